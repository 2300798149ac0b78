"""A character's features as the lines of a form: each with its switch, and the one number that the GM can change."""

from typing import Literal

from msgspec import Struct

from flatfoot.fight.facts.parse_values import saves_text
from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.classes.feature_files import name_key
from flatfoot.rules.classes.gather_features import features_of, switched_on
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition

NumberField = Literal["saves", "slots", "attacks", "uses", "extra", "crit-range"]


class FeatureNumber(Struct, frozen=True):
    field: NumberField  # that states it
    caption: str
    derived: str
    stated: str  # empty while it follows the rules


class FeatureLine(Struct, frozen=True):
    name: str
    origin: str
    text: str = ""
    yours: str = ""
    on: bool = True
    number: FeatureNumber | None = None

    def switch(self, on: bool) -> tuple[str, str]:
        """Return the fact that switches it on or off."""
        return "feature" if on else "forget", self.name

    def change(self, typed: str) -> tuple[str, str]:
        """Return the fact that gives its number this text. With no text, it follows the rules again."""
        assert self.number
        if self.number.field == "extra":
            return ("extra", f"{self.name} {typed}") if typed else ("forget", self.name)
        text = typed or "auto"
        return self.number.field, f"{self.name} {text}" if self.number.field == "uses" else text


def feature_lines(stated: Creature, game: Edition) -> list[FeatureLine]:
    """Return a line for each feature, after one for each subclass or species that brings some."""
    features = features_of(stated, game)
    on, names = {one.name for one in switched_on(features, stated)}, {one.name for one in features}
    groups = [name for name in stated.features if name not in names] if game.has_class_features else []
    lines = [FeatureLine(name, "chosen", "It brings the features that name it, each at its level.") for name in groups]
    for one in features:
        lines.append(FeatureLine(one.name, one.origin, one.text, one.yours, one.name in on, _number(one, stated, game)))
    return lines


def _number(feature: Feature, stated: Creature, game: Edition) -> FeatureNumber | None:
    if feature.saves and not feature.listed:
        saves = {ability: game.ability(stated, ability) + stated.proficiency_bonus for ability in feature.saves}
        return FeatureNumber("saves", "bonuses", saves_text(saves), saves_text(stated.saves))
    if feature.slots:
        return FeatureNumber("slots", "slots", ", ".join(map(str, feature.slots)), ", ".join(map(str, stated.slots)))
    if feature.attacks > 1:
        count = stated.attacks_per_turn
        return FeatureNumber("attacks", "attacks", str(feature.attacks), str(count) if count > 1 else "")
    if feature.uses:
        return FeatureNumber("uses", "uses", str(feature.uses), str(stated.uses.get(feature.name, "")))
    if feature.extra and not feature.smite:
        own = (rider.damage for rider in stated.extras if name_key(rider.label) == name_key(feature.name))
        return FeatureNumber("extra", "damage", feature.extra, next(own, ""))
    if feature.crit_range < 20:
        return FeatureNumber("crit-range", "from", str(feature.crit_range), str(stated.crit_range or ""))
    return None
