"""Experience points: who shares a fight's, and the level that a total is enough for."""

from bisect import bisect_right

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import MAX_EXPERIENCE, Combatant
from flatfoot.rules.editions import Edition


def shares_of_xp(fight: Fight) -> dict[int, float]:
    """Return who gets a share of the fight's XP, and how much of one: a B/X retainer gets half."""
    game = fight.rules.game
    here = (who for who in fight.combatants.values() if who.away != "absent")
    sharing = (who for who in here if who.in_party and (who.state != "dead" or game.dead_share_xp))
    shares = {
        who.id: game.retainers_share if who.retainer and game.retainers_share else who.character for who in sharing
    }
    return {who: float(share) for who, share in shares.items() if share}


def award_experience(draft: FightDraft, xp: int) -> None:
    """Add its share of the XP, rounded down, to each sharer's total."""
    shares = shares_of_xp(draft.fight)
    for who, share in shares.items() if xp else ():
        earned = int(xp * share / sum(shares.values()))
        draft.change(who, experience=min(draft[who].experience + earned, MAX_EXPERIENCE))


def level_earned(who: Combatant, game: Edition) -> int | None:
    """Return the level that a character's XP is enough for, if that is above its stated level."""
    level = bisect_right(game.xp_for_levels, who.experience)
    return level if who.creature.level and level > who.creature.level else None


def xp_for_next_level(who: Combatant, game: Edition) -> int | None:
    level = who.creature.level
    return game.xp_for_levels[level] if level and level < len(game.xp_for_levels) else None
