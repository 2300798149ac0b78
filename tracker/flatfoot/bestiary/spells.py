"""A spell as it is printed."""

import re
from collections.abc import Mapping

from flatfoot.rules.record import Record

_SECONDS = {"round": 6, "minute": 60, "hour": 3600, "day": 86400}
_DURATION = re.compile(r"(\d+|one) (round|minute|hour|day)")


class Spell(Record, frozen=True):
    name: str
    level: int  # 0 for a cantrip
    school: str
    lines: dict[str, str]  # Casting Time, Range, Components, Duration
    text: str
    source: str = ""

    @property
    def concentration(self) -> bool:
        return "concentration" in self.lines.get("Duration", "").lower()

    @property
    def seconds(self) -> int:
        """The longest that it lasts, or 0 if it is over at once or never."""
        found = _DURATION.search(self.lines.get("Duration", ""))
        return (int(found[1]) if found[1].isdecimal() else 1) * _SECONDS[found[2]] if found else 0

    @property
    def is_quick(self) -> bool:
        """Whether it is cast with an action, a bonus action or a reaction."""
        return "action" in self.lines.get("Casting Time", "").lower()

    @property
    def is_reaction(self) -> bool:
        return "reaction" in self.lines.get("Casting Time", "")[:12].lower()

    def has_component(self, letter: str) -> bool:
        return letter in self.lines.get("Components", "").partition("(")[0]

    def __hash__(self) -> int:
        return hash(self.text)


Spellbook = Mapping[str, Spell]  # by folded name
