"""Experience points: who shares a fight's, and the level that a total is enough for."""

from bisect import bisect_right

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import MAX_EXPERIENCE, Combatant
from flatfoot.rules.editions import Edition


def sharers(fight: Fight) -> list[Combatant]:
    """Return those who get a share of the fight's XP."""
    here = (who for who in fight.combatants.values() if who.character and who.away != "absent")
    return [who for who in here if who.state != "dead" or fight.rules.game.dead_share_xp]


def award_experience(draft: FightDraft, xp: int) -> None:
    """Add an equal share of the XP, rounded down, to each sharer's total."""
    sharing = sharers(draft.fight)
    for who in sharing if xp else ():
        draft.change(who.id, experience=min(who.experience + xp // len(sharing), MAX_EXPERIENCE))


def level_earned(who: Combatant, game: Edition) -> int | None:
    """Return the level that a character's XP is enough for, if that is above its stated level."""
    level = bisect_right(game.xp_for_levels, who.experience)
    return level if who.creature.level and level > who.creature.level else None


def xp_for_next_level(who: Combatant, game: Edition) -> int | None:
    level = who.creature.level
    return game.xp_for_levels[level] if level and level < len(game.xp_for_levels) else None
