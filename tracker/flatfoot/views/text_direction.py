"""Keeping a line left to right when names in it are written right to left."""

import re

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_RUN = re.compile(f"[{_RIGHT_TO_LEFT}]+(?:[ '\\-\u200c\u200d]+[{_RIGHT_TO_LEFT}]+)*")
_CONTROLS = re.compile("[\u200f\u202a-\u202e\u2066-\u2069]")


def isolated(text: str) -> str:
    """Wrap each run of right-to-left words in Unicode isolates, so that it cannot reorder the numbers beside it."""
    if text.isascii():
        return text
    return _RUN.sub("\u2067\\g<0>\u2069", _CONTROLS.sub("", text))
