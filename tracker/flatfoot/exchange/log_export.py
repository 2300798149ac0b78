"""A fight's log as Markdown."""

import re

from flatfoot.encounters.end_fight import ENDED
from flatfoot.fight.rolls import Line
from flatfoot.storage.campaign import Campaign

_MARKS = {"strong": "**", "accent": "**", "danger": "**", "em": "*"}
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$@]|(?<=\w):(?=//)|(?<=www)\.")
_LIST = re.compile(r"^(\d*)([-+=.)])")
_HEADING = re.compile(r"Round \d+|The fight is over")


def last_fight(campaign: Campaign) -> list[Line]:
    """Since the fight before it ended. Between fights, that is the one which was just fought."""
    ends, steps = 0 if campaign.fight.round else 1, []
    for title, lines in campaign.store.log():
        ends -= title == ENDED
        if ends < 0:
            break
        steps.append(lines)
    return [line for lines in reversed(steps) for line in lines]


def markdown(title: str, lines: list[Line]) -> str:
    written = [f"# {_escaped(title)}", ""]
    for line in filter(None, lines):
        style, first = line[0]
        if style == "accent" and _HEADING.fullmatch(first):
            written += [""] * bool(written[-1]) + [f"## {_escaped(''.join(text for _, text in line))}", ""]
        else:
            written.append("- " + _LIST.sub(r"\1\\\2", "".join(_span(*span) for span in line).strip()))
    return "\n".join(written).rstrip() + "\n"


def log_as_markdown(campaign: Campaign) -> str:
    own = campaign.store.path
    return markdown(campaign.fight.title or (own.stem if own else "Fight"), last_fight(campaign))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))


def _span(style: str, text: str) -> str:
    """Emphasis only counts when it touches the words."""
    text, mark = _escaped(text), _MARKS.get(style, "")
    words = text.strip()
    return text.replace(words, f"{mark}{words}{mark}", 1) if words else text
