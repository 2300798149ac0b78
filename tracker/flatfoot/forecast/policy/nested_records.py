"""Walks the records that make up some rules, at any depth."""

from collections.abc import Callable, Iterator
from functools import cache

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields


@cache
def _defaults(kind: type[Struct]) -> tuple[tuple[str, object], ...]:
    return tuple(
        (one.name, one.default if one.default_factory is NODEFAULT else one.default_factory()) for one in fields(kind)
    )


def stated(record: Struct) -> dict[str, object]:
    """Return the fields of a record that differ from their defaults."""
    return {name: value for name, usual in _defaults(type(record)) if (value := getattr(record, name)) != usual}


def records_in(value: object, enters: Callable[[Struct], bool] = lambda _: True) -> Iterator[Struct]:
    """Yield every record in a record or a sequence, apart from those that `enters` refuses and all that they hold."""
    if isinstance(value, tuple | list):
        for item in value:
            yield from records_in(item, enters)
    elif isinstance(value, Struct) and enters(value):
        yield value
        for name in value.__struct_fields__:
            if (inner := getattr(value, name)) and isinstance(inner, tuple | Struct):
                yield from records_in(inner, enters)
