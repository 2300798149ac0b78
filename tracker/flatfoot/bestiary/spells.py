"""A spell as it is printed."""

from collections.abc import Mapping

from flatfoot.rules.record import Record


class Spell(Record, frozen=True):
    name: str
    level: int  # 0 for a cantrip
    school: str
    lines: dict[str, str]  # Casting Time, Range, Components, Duration
    text: str

    @property
    def concentration(self) -> bool:
        return "concentration" in self.lines.get("Duration", "").lower()

    @property
    def is_reaction(self) -> bool:
        return "reaction" in self.lines.get("Casting Time", "")[:12].lower()

    def __hash__(self) -> int:
        return hash(self.text)


Spellbook = Mapping[str, Spell]  # by folded name
