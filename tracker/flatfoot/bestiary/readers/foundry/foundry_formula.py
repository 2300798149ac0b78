"""Foundry's roll formulas, such as "(@level - 4)d4 + max(1, @mod)", reduced to dice and a number."""

import math
import re
from collections.abc import Callable
from functools import lru_cache

from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.refusal import Refusal, quoted

_LONGEST = 1000  # characters
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "min": min,
    "max": max,
    "floor": lambda numbers: math.floor(numbers[0]),
    "ceil": lambda numbers: math.ceil(numbers[0]),
    "round": lambda numbers: math.floor(numbers[0] + 0.5),
    "abs": lambda numbers: abs(numbers[0]),
}
_REFERENCE = re.compile(r"@([\w.]{1,80}(?:-[a-z][a-z.]{0,30}){0,4})")
_FLAVOR = re.compile(r"\[[^\[\]]{0,80}\]|\s")
_NUMBER = r"\d{1,9}(?:\.\d{1,20})?"
_BRACKET = re.compile(rf"({'|'.join(_FUNCTIONS)})?\(([^()]*)\)")
_PRODUCT = re.compile(rf"(?<![\w.])({_NUMBER})([*/])([-+]?{_NUMBER})(?![\w.])", re.ASCII)
_TERM = re.compile(rf"([-+]+|^)({_NUMBER})(?=[-+]|$)", re.ASCII)


def evaluate_formula(formula: str, value_of: Callable[[str], str | None]) -> Dice:
    """Return the formula as dice and a number.

    `value_of` gives what an @reference stands for, or None if it is unknown.
    """

    def value(reference: re.Match[str]) -> str:
        if (found := value_of(reference[1])) is None:
            raise ValueError(reference[0])
        return found

    try:
        return _reduced(_REFERENCE.sub(value, formula) if "@" in formula else formula)
    except (ValueError, ZeroDivisionError):
        raise Refusal(f"The formula {quoted(formula)} needs Foundry to work it out.") from None


@lru_cache(maxsize=1024)
def _reduced(formula: str) -> Dice:
    if len(formula) > _LONGEST:
        raise ValueError(formula)
    text, found = _FLAVOR.sub("", formula), 1
    while found:
        text, found = _BRACKET.subn(_opened, text, 1)
    dice, number = _summed(text)
    return parse_dice(dice or "0").plus(parse_dice(str(math.floor(number))))


def _opened(bracket: re.Match[str]) -> str:
    sums = [_summed(argument) for argument in bracket[2].split(",")]
    if not any(dice for dice, _ in sums):
        return _written(_FUNCTIONS.get(bracket[1], sum)([number for _, number in sums]))
    before, after = bracket.string[: bracket.start()][-1:], bracket.string[bracket.end() :][:1]
    if bracket[1] or before not in "+(" or after not in "+-)":
        raise ValueError(bracket[0])  # dice can only be added
    return bracket[2]


def _summed(text: str) -> tuple[str, float]:
    """Return the terms that are not plain numbers, and the sum of those that are."""
    found = 1
    while found:
        text, found = _PRODUCT.subn(_multiplied, text, 1)
    return _TERM.sub("", text), sum(float(size) * (-1) ** signs.count("-") for signs, size in _TERM.findall(text))


def _multiplied(product: re.Match[str]) -> str:
    one, other = float(product[1]), float(product[3])
    return _written(one * other if product[2] == "*" else one / other)


def _written(number: float) -> str:
    return f"{number:f}".rstrip("0").rstrip(".")
