"""A spell as it is printed."""

from collections.abc import Mapping

from flatfoot.rules.record import Record


class Spell(Record, frozen=True):
    name: str
    level: int  # 0 for a cantrip
    school: str
    lines: dict[str, str]  # Casting Time, Range, Components, Duration
    text: str

    def __hash__(self) -> int:
        return hash(self.text)


Spellbook = Mapping[str, Spell]  # by folded name
