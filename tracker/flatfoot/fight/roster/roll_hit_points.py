"""Rolling a combatant's maximum hit points."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.facts.field_table import MOST, field_named
from flatfoot.fight.facts.parse_values import hit_point_dice
from flatfoot.fight.facts.set_facts import Facts
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.refusal import Refusal


class RollHitPoints(Command, frozen=True):
    """Rolls each one's own hit dice. Those who have none are left as they are."""

    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        rollers = tuple(who for who in self.who if can_roll_hit_points(draft[who]))
        if not rollers:
            names = draft.names(self.who)
            raise Refusal(f"No hit dice are known for {names}. Give them as the hit points, as in hp=2d8+2.")
        for who in sorted(rollers):
            roll_hit_points(draft, who, parse_dice(draft[who].creature.hit_dice))
        return f"rolling hit points for {draft.names(rollers)}"


def can_roll_hit_points(who: Combatant) -> bool:
    return bool(who.creature.hit_dice)


def dice_in(facts: Facts) -> Dice | None:
    """Return the dice that these facts give as the hit points, if they do."""
    given = [text for key, text in facts if field_named(key) == "hp"]
    return hit_point_dice(given[-1]) if given else None


def roll_hit_points(draft: FightDraft, who: int, dice: Dice) -> None:
    """Make the roll its book maximum. Its wounds stay, and nobody drops."""
    old = draft[who]
    roll = draft.dice.roll(RollRequest("hit points", None, f"{old.name}: {dice} hit points", dice, about=who))
    total = min(max(1, roll.value(dice)), MOST)
    draft.change(who, creature=replace(old.creature, hp=total), earlier_health=None)
    draft.log(events.HitPointsRolled(who, total, roll.for_log(dice)))
