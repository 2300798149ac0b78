"""Healing by the day, in a game where a night's rest does not heal every wound."""

from flatfoot.fight.damage.healing import heal
from flatfoot.fight.draft import FightDraft
from flatfoot.rules.clock import SECONDS
from flatfoot.rules.dice import Dice


def heal_for_days_since(draft: FightDraft, began: int) -> None:
    """Heal the wounded for each day of the campaign's clock that has ended since then."""
    days = draft.fight.time // SECONDS["day"] - began // SECONDS["day"]
    if amount := days * draft.rules.game.daily_healing:
        wounded = tuple(who.id for who in draft.order() if who.lost and who.state != "dead")
        if wounded:
            heal(draft, wounded, Dice((), amount), exact=True)
