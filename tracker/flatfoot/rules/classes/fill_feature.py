"""Fills a character's numbers into a feature's table, where it has such names as {level}, {cha} and {dc}."""

from msgspec.structs import replace

from flatfoot.phrases import listed
from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.classes.feature_files import Listing
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.combat.spell_dc import DC_BASE
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import ABILITIES, Creature
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import Edition
from flatfoot.rules.features.read_rules import filled_in, read_rules

_HIGHEST_MODIFIER = 45  # of a score of 100; some features roll that many dice


class _Numbers(dict[str, int | str]):
    """The numbers by name. It notes each ability that was asked for, and whose score nobody has stated."""

    def __init__(self, listing: Listing, level: int, creature: Creature, game: Edition) -> None:
        proficiency = creature.proficiency_bonus
        super().__init__(
            level=level,
            half_level=level // 2,
            half_level_up=(level + 1) // 2,
            half_level_hours=level // 2 * 3600,  # in seconds
            two_per_level=2 * level,
            three_per_level=3 * level,
            five_per_level=5 * level,
            proficiency=proficiency,
            half_proficiency=proficiency // 2,
            half_proficiency_up=(proficiency + 1) // 2,
            dex_dc=max(1, DC_BASE + proficiency + min(game.ability(creature, "dex"), _HIGHEST_MODIFIER)),
            type="".join(listing.types),
        )
        for name, steps in listing.by_level.items():
            self[name] = steps[max((start for start in steps if start <= level), default=min(steps))]
        self.update({name: values[game.key] for name, values in listing.by_edition.items()})
        self._creature, self._game, self._dc_ability = creature, game, listing.ability
        self._casts = listing.ability and listing.ability == _casting_ability(listing)
        self.assumed: dict[str, None] = {}

    def __missing__(self, name: str) -> int:
        if name == "dc" and self._casts and self._creature.spell_dc is not None:
            return self._creature.spell_dc
        if name == "dc":
            return max(1, DC_BASE + self._creature.proficiency_bonus + self.__missing__(self._dc_ability))
        ability, at_least_one, _ = name.partition("_or_1")
        if ability not in ABILITIES:
            raise KeyError(name)
        if ability not in self._creature.scores:
            self.assumed[SAVE_NAMES[ability]] = None
        modifier = min(self._game.ability(self._creature, ability), _HIGHEST_MODIFIER)
        return max(modifier, 1) if at_least_one else modifier


def filled(listing: Listing, level: int, creature: Creature, game: Edition, origin: str) -> Feature:
    """Return the feature as this creature has it, at this level in the feature's class."""
    numbers = _Numbers(listing, level, creature, game)
    body = filled_in(listing.body, numbers)
    if listing.at_least_one:
        for outcome in (outcome for rule in body["rules"] for outcome in rule["then"]):
            outcome["dice"] = _at_least_one(outcome["dice"])
    if "uses" in body:
        body["uses"] = max(1, parse_dice(body["uses"]).modifier) if body["uses"] else 0
    if numbers.assumed:
        note = f"It counts {listed(list(numbers.assumed))} as 10, since that was not given."
        body["yours"] = f"{body.get('yours', '')} {note}".strip()
    return read_rules({**body, "name": listing.name, "origin": origin}, Feature)


def _at_least_one(text: str) -> str:
    """Return a number, or one die and a modifier, that cannot come to less than 1."""
    dice = parse_dice(text)
    if not dice.groups:
        return str(max(1, dice.modifier))
    die = dice.groups[0]
    return str(dice.replacing(0, replace(die, least=min(die.sides, max(1, 1 - dice.modifier)))))


def _casting_ability(listing: Listing) -> str:
    known = classes().get(listing.file)
    return known.casts if known else ""
