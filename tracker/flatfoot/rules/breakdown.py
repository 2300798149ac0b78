"""Derived numbers, such as an AC, kept as a sum of labelled terms so that the arithmetic can be shown."""

from msgspec import Struct

# The kinds of term. One that comes from an ability has that ability's name.
BASE = "base"
ARMOR = "armor"
WEAR = "wear"
SHIELD = "shield"
DEX = "dex"
CON = "con"
DODGE = "dodge"
DEFLECTION = "deflection"
SIZE = "size"
TRAINING = "training"
COVER = "cover"
PENALTY = "penalty"


class Term(Struct, frozen=True):
    kind: str
    label: str
    value: int
    lacks: str = ""  # the fact that nobody has stated, without which this is a guess
    passing: bool = False  # from an effect, so it counts on top of an override


class Breakdown(Struct, frozen=True):
    terms: tuple[Term, ...]
    overridden: bool = False

    @property
    def total(self) -> int:
        return sum([term.value for term in self.terms])

    @property
    def lacks(self) -> str:
        """The first missing fact that makes this an estimate."""
        return next((term.lacks for term in self.terms if term.lacks), "")

    def only(self, *kinds: str) -> "Breakdown":
        return Breakdown(tuple([term for term in self.terms if term.kind in kinds]))

    def without(self, *kinds: str) -> "Breakdown":
        return Breakdown(tuple([term for term in self.terms if term.kind not in kinds]))

    def plus(self, *terms: Term) -> "Breakdown":
        return Breakdown(self.terms + terms, self.overridden)

    def certain(self) -> "Breakdown":
        """Return the same terms, with none marked as an estimate."""
        return Breakdown(tuple([Term(t.kind, t.label, t.value, "", t.passing) for t in self.terms]))

    def override(self, number: int | None) -> "Breakdown":
        """Return the GM's number plus the terms from effects. With no number, return the breakdown as it is."""
        if number is None:
            return self
        return Breakdown((Term(BASE, "set by the GM", number), *(t for t in self.terms if t.passing)), overridden=True)

    def __str__(self) -> str:
        first, *rest = self.terms
        signed = (f" {'−' if t.value < 0 else '+'} {t.label} {abs(t.value)}" for t in rest if t.value)
        return f"{first.label} {first.value}".strip() + "".join(signed)


def total(breakdown: Breakdown) -> int:
    return breakdown.total
