"""A printed AC is one number. This splits it into parts by the book's rules, so the table's rules can rebuild it."""

from msgspec.structs import replace

from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import BASIC, FIFTH, Edition

UNARMORED_DEFENSE = "Unarmored Defense"


def printed_game(creature: Creature) -> Edition:
    """Return the game that an imported stat block was written for. Only B/X measures strength in hit dice."""
    return FIFTH if creature.hd is None else BASIC


def unarmored_ability(creature: Creature, game: Edition) -> str:
    """Return the ability that Unarmored Defense adds just now, or "". A shield ends a monk's."""
    own = (classes().get(name or "") for name in creature.levels or [creature.class_name])
    ability = next((known.unarmored for known in own if known and known.unarmored), "")
    if not ability or game.armor(creature) or (ability == "wis" and creature.shield):
        return ""
    return "" if UNARMORED_DEFENSE in creature.forgotten else ability


def book_ac(creature: Creature, game: Edition) -> int:
    """Return the AC with no house rule in play and the armor intact."""
    armor, ability = game.armor(creature), unarmored_ability(creature, game)
    return (
        10
        + (armor.bonus + creature.armor_magic if armor else creature.natural)
        + game.dex_in(armor.category if armor else "none", game.ability(creature, "dex"))
        + (game.shield + creature.shield_magic if creature.shield else 0)
        + (game.ability(creature, ability) if ability else 0)
        + creature.dodge
        + creature.deflection
        + creature.remainder
    )


def is_split(creature: Creature) -> bool:
    """Return whether the creature's parts add up to its `ac`, under either 5e or B/X."""
    return creature.ac in (None, book_ac(creature, FIFTH), book_ac(creature, BASIC))


def split_ac(creature: Creature, ac: int, game: Edition, *, character: bool = False) -> Creature:
    """Return the creature with this ascending AC, explained as far as its known facts go."""
    bare = replace(creature, ac=ac, remainder=0, inferred_dex=None, unnamed=character and creature.armor is None)
    rest = ac - book_ac(bare, game)
    if character and creature.armor and "dex" not in creature.scores:
        armor = game.armor(creature)
        category = armor.category if armor else "none"
        if game.dex_in(category, 1):
            dex = game.dex_in(category, rest)
            return replace(bare, inferred_dex=dex, remainder=rest - dex)
    return replace(bare, remainder=rest)
