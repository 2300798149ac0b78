"""The words of a rule's `then` that B/X needs."""

from flatfoot.rules.features.outcomes import Amount, Change, Modifier, RegainHitPoints
from flatfoot.rules.terms import Count


class MissilesDoOne(Modifier, frozen=True, tag="missiles-do-one"):
    """An arrow, a bolt or a sling stone does 1 damage, plus its magic."""


class MoraleScore(Modifier, frozen=True, tag="morale-score"):
    """Its morale score is this, in place of the printed one."""

    score: Count


class TallyAttack(Change, frozen=True, tag="tally"):
    """This attack on the other is counted, until my next turn or Multiattack. `tallied` asks for the count."""


class DrainLevels(Change, frozen=True, tag="drain-levels"):
    """Each level costs a hit die of its maximum, and 1 on attacks and saves. Losing the last one kills."""

    levels: Count = 1
    restore: bool = False  # they come back instead


class Scar(Change, frozen=True, tag="scar"):
    """The moment's damage is added to the count of an effect with this label."""

    label: str
    seconds: Count = 0  # for which the effect lasts, if not until the wounds are healed


class Mend(Amount, frozen=True, tag="mend"):
    """Regeneration, for each round that has passed. It leaves the damage that a `scar` has counted."""

    scars: str = ""  # the label of that effect


class HealByDamage(RegainHitPoints, frozen=True, tag="heal-by-damage"):
    """It regains 1 hit point for each `per` points of the moment's damage."""

    per: Count = 1


class TurnUndead(Change, frozen=True, tag="turn-undead"):
    """The undead among them are turned or damaged, by the table for my level."""
