"""A fight's log as Markdown."""

import re

from flatfoot.fight.events import FightEnded, Format1Line
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.journal import LogEntry
from flatfoot.views.styled_text import Line

_MARKS = {"strong": "**", "accent": "**", "danger": "**", "em": "*"}
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$@]|(?<=\w):(?=//)|(?<=www)\.")
_LIST = re.compile(r"^(\d*)([-+=.)])")
_HEADING = re.compile(r"Round \d+|The fight is over")


def last_fight(campaign: Campaign) -> list[LogEntry]:
    """Return the steps since the fight before it ended. Between fights, those of the one that was just fought."""
    ends, steps = 0 if campaign.fight.round else 1, []
    for _, entry in campaign.log():
        ends -= _ends_fight(entry)
        if ends < 0:
            break
        steps.append(entry)
    return steps[::-1]


def _ends_fight(entry: LogEntry) -> bool:
    return entry.closes_fight and any(isinstance(event, FightEnded | Format1Line) for event in entry.events)


def markdown(title: str, lines: list[Line]) -> str:
    written = [f"# {_escaped(title)}", ""]
    for line in filter(None, lines):
        style, first = line[0]
        if style == "accent" and _HEADING.fullmatch(first):
            if written[-1]:
                written.append("")
            written += [f"## {_escaped(''.join(text for _, text in line))}", ""]
        else:
            written.append("- " + _LIST.sub(r"\1\\\2", "".join(_span(*span) for span in line).strip()))
    return "\n".join(written).rstrip() + "\n"


def log_as_markdown(campaign: Campaign) -> str:
    own = campaign.store.path
    return markdown(
        campaign.fight.title or (own.stem if own else "Fight"),
        [line for entry in last_fight(campaign) for line in entry.lines],
    )


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))


def _span(style: str, text: str) -> str:
    """Emphasis only counts when it touches the words."""
    text, mark = _escaped(text), _MARKS.get(style, "")
    words = text.strip()
    return text.replace(words, f"{mark}{words}{mark}", 1) if words else text
