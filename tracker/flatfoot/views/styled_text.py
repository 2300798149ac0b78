"""Lines of text whose pieces have styles, as the log and the hints show them."""

import re
from functools import cache

Line = tuple[tuple[str, str], ...]  # each piece is a style and its text
DOT = ("", " · ")
_STYLES = {"*": "strong", "^": "accent", "~": "danger", "|": "plain", "`": "em"}


def plain(line: Line) -> str:
    return re.sub(" {2,}", " ", "".join(text for _, text in line)).strip()


def joined(lines: list[Line]) -> Line:
    """Return the lines as one, with dots between them."""
    return tuple(span for line in lines for span in (DOT, *line))[1:]


def filled(template: str, values: dict[str, object]) -> Line:
    """Fill in a template such as "*{who}* is ~dead~". Only the template is parsed, never what fills it."""
    return tuple([(style, text.format_map(values)) for style, text in _spans(template)])


@cache
def _spans(template: str) -> Line:
    pieces = re.finditer(r"([*^~|`])(.+?)\1|[^*^~|`]+", template)
    return tuple((_STYLES[piece[1]], piece[2]) if piece[1] else ("", piece[0]) for piece in pieces)
