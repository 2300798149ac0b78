"""Reads rules from a file's plain values. An unknown word is refused, naming it and the choices."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from flatfoot.rules.refusal import Refusal, nearest, quoted

T = TypeVar("T")
MAX_NESTING = 40  # tables and lists inside each other


def read_rules(raw: Any, shape: type[T]) -> T:
    """Return the record that decoded TOML or JSON stands for. `shape` is a rule, or anything that holds rules."""
    _check_nesting(raw, 0)
    try:
        return msgspec.convert(raw, shape, strict=False)
    except msgspec.ValidationError as error:
        _check_words(raw, _type_of(shape), "word")  # type: ignore[arg-type]
        raise Refusal(f"A rule cannot be read: {str(error).rstrip('.')}.") from error


def filled_in(template: Any, values: Mapping[str, Any]) -> Any:
    """Return a file's plain values with their {blanks} filled. A blank that stands alone can be a list or a table."""
    if isinstance(template, dict):
        return {key: filled_in(value, values) for key, value in template.items()}
    if isinstance(template, list):
        items = [filled_in(item, values) for item in template]
        return [one for item in items for one in (item if isinstance(item, list) else [item])]
    if not isinstance(template, str):
        return template
    whole = values.get(template[1:-1]) if template.startswith("{") else None
    return whole if isinstance(whole, list | dict) else template.format_map(values).replace("+-", "-")


@cache
def _type_of(shape: type) -> inspect.Type:
    return inspect.type_info(shape)


def _check_nesting(raw: Any, depth: int) -> None:
    if depth > MAX_NESTING:
        raise Refusal(f"A rule can be nested at most {MAX_NESTING} deep.")
    for inner in raw.values() if isinstance(raw, dict) else raw if isinstance(raw, list) else ():
        _check_nesting(inner, depth + 1)


def _check_words(raw: Any, kind: inspect.Type, key: str) -> None:
    options = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    structs = [option for option in options if isinstance(option, inspect.StructType)]
    words = [str(value) for option in options if isinstance(option, inspect.LiteralType) for value in option.values]
    if words and isinstance(raw, str) and raw not in words:
        raise _unknown(f"as {quoted(key)}", raw, words)
    if isinstance(raw, list) and isinstance(kind, inspect.VarTupleType | inspect.ListType):
        for item in raw:
            _check_words(item, kind.item_type, key)
    if isinstance(raw, dict) and structs:
        _check_table(raw, structs, key)


def _check_table(raw: dict[str, Any], structs: list[inspect.StructType], key: str) -> None:
    struct = structs[0]
    if tag_field := struct.tag_field:
        tagged = {str(one.tag): one for one in structs}
        word = str(raw.get(tag_field, next(iter(raw), "")))
        if word not in tagged:
            raise _unknown("as an outcome", word, tagged)
        struct, key = tagged[word], word
    fields = {field.encode_name: field.type for field in struct.fields}
    for name, value in raw.items():
        if name in fields:
            _check_words(value, fields[name], name)
        elif name != tag_field:
            raise _unknown(f"in {quoted(key)}", name, fields)


def _unknown(where: str, word: str, choices: Iterable[str]) -> Refusal:
    known = [choice for choice in choices if choice]
    guess = nearest(word, known)
    hint = f" Did you mean {quoted(guess)}?" if guess else ""
    return Refusal(f"A rule has no word {quoted(word)} {where}.{hint} The choices are: {', '.join(known) or 'none'}.")
