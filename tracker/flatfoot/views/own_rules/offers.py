"""What the rule editor offers at each place of a rule: only the words that can mean something there."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, inspect

from flatfoot.rules.creatures.gear import weapons
from flatfoot.rules.effect import conditions
from flatfoot.rules.features.outcomes import Modifier
from flatfoot.rules.features.rule import MODIFIERS_AT, WITHOUT_CHANGES, When
from flatfoot.rules.own_rules import what_is_known
from flatfoot.rules.own_rules.what_is_known import DAMAGE_TYPES, ONLY_MODIFIERS, PARTICULAR_KEYS, Holder, known_at
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.terms import SIZES
from flatfoot.views.own_rules import vocabulary
from flatfoot.views.own_rules.plain_sentences import DURATIONS, Voice, voice_of
from flatfoot.views.own_rules.rule_draft import Condition, draft_of
from flatfoot.views.own_rules.vocabulary import Plain, default_of, fields_of, is_list, shapes_of, words

CREATURE_TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant", "humanoid"),
    *("monstrosity", "ooze", "plant", "undead"),
)
_CONDITION_KEYS = ("has", "given", "against", "immune-to", "conditions", "labels")
_FALLS_ON_THE_OTHER = ("use", "attack", "hit", "attacked", "struck")
_ADVANTAGE = ("advantage", "disadvantage", "no-advantage")
_USUAL_NUMBER = 10


class Offers(Struct, frozen=True):
    """The offers for one rule's draft."""

    rule: Plain
    holder: Holder
    holder_name: str
    rules: RuleSet

    @property
    def voice(self) -> Voice:
        return voice_of(self.rule, self.holder_name)

    @property
    def when(self) -> When:
        when: When = self.rule["when"]
        return when

    @property
    def has_other(self) -> bool:
        return bool(known_at(self.when).has_other or self.rule.get("each") or self.rule.get("of", "self") != "self")

    def moments(self) -> list[str]:
        reached = what_is_known.moments_for(self.holder)
        return [when for when in words().moments if when in reached and (self.rules.game.morale or when != "morale")]

    def choices(self, owner: str, key: str) -> list[str]:
        """Return the words to pick from for a key, or none if it takes any text. `owner` is as for `fields_of`."""
        known, game = known_at(self.when), self.rules.game
        taken = vocabulary.choices_of(fields_of(owner)[key])
        in_effect = self.holder == "effect"
        narrowed: dict[str, Any] = {
            "by": what_is_known.means_at(self.when, before_roll=False),
            "result": known.verdicts,
            "to": known.scales,
            "ability": game.saves,
            "save": game.saves,
            "took": DAMAGE_TYPES,
            "on": ("me", "other" if self.has_other else "", *(("source", "held") if in_effect else ())),
            "of": ("self", *(() if self.holder == "attack" else taken[:-1]), "source" if in_effect else ""),
            "what": ("maximum", *game.saves) if owner == "drain" else taken,
        }
        if key == "largest":
            return list(SIZES)
        if taken:
            usable = (word for word in taken if game.advantage or word not in _ADVANTAGE)
            return [word for word in usable if word in narrowed.get(key, taken)]
        suggested = {"is": CREATURE_TYPES, "weapon": (*self.rules.weapons, *sorted(weapons()))}
        suggested |= dict.fromkeys(_CONDITION_KEYS, tuple(conditions(game))) | {"types": (*DAMAGE_TYPES, "all")}
        return list(suggested.get(key, ()))

    def conditions(self, who: str) -> Iterator[Condition]:
        """Yield each condition that can be asked of "me", the "other" or, for "", the moment."""
        owner = "facts" if who else "test"
        keys = what_is_known.keys_at(self.when, before_roll=False)
        remembers = who == "me" and self.when in ("turn-start", "turn-end")
        for key in words().facts if who else words().tests:
            is_unknown = (key in PARTICULAR_KEYS and key not in keys) or (key == "took" and not remembers)
            is_alone = key in ("near", "fighting", "ally", "given") and not self.has_other
            if not (
                is_unknown or is_alone or key in words().unoffered or (key == "by" and not self.choices(owner, key))
            ):
                yield Condition(who, key, True if is_switch(owner, key) else self.first_value(owner, key))

    def outcomes(self, *, nested: bool, on: str = "") -> Iterator[tuple[str, Plain]]:
        """Yield a title and a draft for each outcome that can follow. `on` is whom its table or save is for."""
        for word, worded in words().outcomes.items():
            kind = vocabulary.outcome_types()[word]
            if issubclass(kind, Modifier):
                fits = not nested and kind in MODIFIERS_AT.get(self.when, ())
                fits = fits and (word != "verdict" or bool(known_at(self.when).verdicts))
            else:
                fits = self.when not in (*WITHOUT_CHANGES, *ONLY_MODIFIERS)
            if fits and (self.rules.game.advantage or word not in _ADVANTAGE):
                for title, start in worded.starts.items():
                    yield title, self._fitted(draft_of({"do": word, **start}), on)

    def more_keys(self, owner: str, draft: Plain) -> list[str]:
        """Return the keys that can be added to an outcome or a rule, or taken off it again."""
        placed = [key for _, key in vocabulary.pieces_of(vocabulary.template_of(draft))] if "do" in draft else []
        kept = (*placed, "once", "then")
        fields = fields_of(owner)
        return [key for key in words().phrases if key in fields and key not in (*words().unoffered, *kept)]

    def first_value(self, owner: str, key: str) -> Any:
        """Return the value with which a key is added."""
        field, choices = fields_of(owner)[key], self.choices(owner, key)
        if is_switch(owner, key):
            return not default_of(field)
        if is_list(field):
            return choices[:1]
        if isinstance(shapes_of(field)[0], inspect.IntType | inspect.FloatType):
            return 60 if key in DURATIONS else _USUAL_NUMBER
        return next((word for word in choices if word != default_of(field)), "")

    def _fitted(self, outcome: Plain, on: str) -> Plain:
        word = outcome["do"]
        if "on" in fields_of(word):
            is_aimed = (
                self.when in _FALLS_ON_THE_OTHER or self.rule.get("each") or self.rule.get("of", "self") != "self"
            )
            outcome["on"] = on or ("other" if is_aimed and not words().outcome(word).helps else "me")
        for key in ("result", "to", "ability"):
            if key in outcome and (choices := self.choices(word, key)) and outcome[key] not in choices:
                outcome[key] = choices[0]
        if word == "save" and self.rules.game.has_thac0:
            del outcome["dc"]
        for row in outcome.get("rows", ()):
            row["then"].append({"do": "note", "text": "", "on": outcome["on"]})
        return outcome


def is_switch(owner: str, key: str) -> bool:
    return isinstance(shapes_of(fields_of(owner)[key])[0], inspect.BoolType)


def retarget(draft: Any, old: str, new: str) -> None:
    """Make whatever falls on one combatant, at any depth, fall on another. An effect's own rules stay as they are."""
    if isinstance(draft, list):
        for item in draft:
            retarget(item, old, new)
    elif isinstance(draft, dict):
        if "do" in draft and "on" in fields_of(draft["do"]) and draft.get("on", "other") == old:
            draft["on"] = new
        retarget([value for key, value in draft.items() if key != "rules"], old, new)


def spread_rows(rows: list[Plain], sides: int) -> None:
    """Share the faces of a die evenly among a table's rows."""
    for n, row in enumerate(rows, 1):
        row["up-to"] = n * max(sides, len(rows)) // len(rows)
