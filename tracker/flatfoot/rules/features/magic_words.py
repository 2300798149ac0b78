"""The words of a rule's `then` that spells need most: wards, illusions, and ending other magic."""

from typing import Annotated

from msgspec import Meta

from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.outcomes import Change, Modifier
from flatfoot.rules.features.predicate import Setting
from flatfoot.rules.terms import Count, Number


class LeastDefense(Modifier, frozen=True, tag="least-defense"):
    """The defense is raised to this, if it is lower."""

    amount: Number


class Suppress(Modifier, frozen=True, tag="suppress"):
    """These conditions do nothing while an effect of the same bearer holds this rule."""

    conditions: tuple[str, ...]


class SeeThrough(Modifier, frozen=True, tag="see-through"):
    """These conditions of others count for nothing in attacks between them and me."""

    conditions: tuple[str, ...]
    marked: str = ""  # only of those who bear an effect of this label


class LeastFace(Modifier, frozen=True, tag="least-face"):
    """The d20 of a spellcasting check counts as this, if it shows less."""

    face: Annotated[int, Meta(ge=2, le=20)]


class Vulnerable(Modifier, frozen=True, tag="vulnerable"):
    """Vulnerability to these types of damage, or to "all"."""

    types: tuple[str, ...]


class MagicWeapon(Modifier, frozen=True, tag="magic-weapon"):
    """The attack counts as magical."""


class Decoys(Modifier, frozen=True, tag="decoys"):
    """One of the effect's `count` of duplicates may take the attack, and a hit destroys it."""

    sides: Annotated[int, Meta(ge=2, le=100)]
    needs: Annotated[tuple[Count, ...], Meta(min_length=1)]  # the least face that turns it, with one left, two…
    on_hit: bool = False  # they turn only hits, with a die for each; otherwise the attack rolls against 10 + Dex


class FoilAttack(Change, frozen=True, tag="foil"):
    """The attack or the spell that is taking me as its target is lost. When `use`, the spell that I am casting is."""

    delays: bool = False  # its slot is kept, to finish the casting later


class Surround(Modifier, frozen=True, tag="setting"):
    """The fight is in this setting, for as long as the rule is held."""

    setting: Setting


class GrowDamage(Change, frozen=True, tag="grow"):
    """The damage of the effect that holds the rule, and of the action that it grants, gains these dice."""

    dice: str

    def __post_init__(self) -> None:
        parse_dice(self.dice)


class BindWeapon(Change, frozen=True, tag="bind-weapon"):
    """From now on, the effect that holds the rule bears only on the weapon of this attack."""


class DispelSpells(Change, frozen=True, tag="dispel"):
    """The spells on it end: those up to the level of this one at once, and each higher one on an ability check."""

    level: Count = 0  # casting sets it
