"""The rule record's keys and choices, read from its types, and the plain words for each."""

from functools import cache
from string import Formatter
from typing import Any, get_args

from msgspec import NODEFAULT, inspect

from flatfoot.rules.features.predicate import Facts, Predicate
from flatfoot.rules.features.rule import Outcome, Rule
from flatfoot.rules.record import Record, table

Plain = dict[str, Any]  # a record as a file has it
_SHARED_VALUES = {"save": "ability", "what": "ability", "scores": "ability"}


class MomentWords(Record, frozen=True):
    does: str
    other: str = "the other one"
    thing: str = "cause"


class OutcomeWords(Record, frozen=True):
    says: tuple[str, ...]
    starts: dict[str, Plain] = {}
    signed: bool = False  # its number is shown with a sign
    helps: bool = False  # it usually falls on its holder


class PlainWords(Record, frozen=True, rename="kebab"):
    unoffered: frozenset[str]
    moments: dict[str, MomentWords]
    tests: dict[str, str]
    facts: dict[str, str]
    phrases: dict[str, str]
    values: dict[str, dict[str, str]]
    outcomes: dict[str, OutcomeWords]

    def moment(self, when: str) -> MomentWords:
        return self.moments.get(when) or MomentWords(f"comes to “{spelled(when)}”")

    def outcome(self, word: str) -> OutcomeWords:
        whom = " for {on}" if "on" in fields_of(word) else ""
        return self.outcomes.get(word) or OutcomeWords((f"“{spelled(word)}” follows{whom}",))

    def phrase(self, key: str) -> str:
        return self.phrases.get(key) or self.tests.get(key) or f"“{spelled(key)}” {{}}"

    def fact(self, key: str) -> str:
        return self.facts.get(key) or f"for {{who}}, “{spelled(key)}” {{}}"

    def test(self, key: str) -> str:
        return self.tests.get(key) or f"“{spelled(key)}” {{}}"

    def value(self, key: str, word: str) -> str | None:
        """Return the wording of one of a key's choices, if it has one of its own."""
        return self.values.get(key, {}).get(word) or self.values.get(_SHARED_VALUES.get(key, ""), {}).get(word)


def spelled(word: str) -> str:
    """Return a word that has no wording of its own, as it is shown."""
    return word.replace("-", " ")


@cache
def words() -> PlainWords:
    return table("plain-words", PlainWords)


@cache
def outcome_types() -> dict[str, type]:
    return {str(kind.__struct_config__.tag): kind for kind in get_args(Outcome)}


@cache
def fields_of(word: str) -> dict[str, inspect.Field]:
    """Return the keys of an outcome, or those of a "rule", its "test" or the "facts" in that."""
    kind: type = {"rule": Rule, "test": Predicate, "facts": Facts}.get(word) or outcome_types()[word]
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: field for field in info.fields}


def default_of(field: inspect.Field) -> Any:
    return None if field.default is NODEFAULT else field.default


def shapes_of(field: inspect.Field) -> list[inspect.Type]:
    """Return the types that a key takes, or that the items of its list do."""
    kind = field.type.item_type if isinstance(field.type, inspect.VarTupleType) else field.type
    options = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    return [option for option in options if not isinstance(option, inspect.NoneType)]


def is_list(field: inspect.Field) -> bool:
    return isinstance(field.type, inspect.VarTupleType)


def choices_of(field: inspect.Field) -> list[str]:
    """Return the words that a key takes, in the order of their wordings, or none if it takes any."""
    literals = (shape for shape in shapes_of(field) if isinstance(shape, inspect.LiteralType))
    taken = [str(value) for shape in literals for value in shape.values if value]
    key = field.encode_name
    worded = [*words().values.get(key, ()), *words().values.get(_SHARED_VALUES.get(key, ""), ())]
    return list(dict.fromkeys(word for word in (*worded, *taken) if word in taken))


def pieces_of(template: str) -> list[tuple[str, str | None]]:
    """Return a template's runs of text, each with the key that follows it. A bare {} is the key ""."""
    return [(text, key) for text, key, _, _ in Formatter().parse(template)]


def template_of(outcome: Plain) -> str:
    """Return the sentence for an outcome that has these keys."""
    says, fields = words().outcome(outcome["do"]).says, fields_of(outcome["do"])
    for template in says:
        if all(key in outcome for _, key in pieces_of(template) if key in fields and key != "on"):
            return template
    return says[-1]
