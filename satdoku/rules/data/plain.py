"""Plain data is what JSON and TOML can hold. These write a dataclass as that, and read it back."""

from collections.abc import Collection, Iterator
from typing import Any

from satdoku.errors import InputError
from satdoku.model.cell import Cell
from satdoku.model.fields import stated_fields


def plain(value: Any) -> Any:
    """Tuples and sets become lists, but cells become one text."""
    if isinstance(value, Cell):
        return str(value)
    if isinstance(value, frozenset):
        return [list(item) if isinstance(item, tuple) else item for item in sorted(value)]
    if not isinstance(value, tuple):
        return value
    if value and isinstance(value[0], Cell):
        return " ".join(map(str, value))
    return list(map(plain, value))


def written_fields(thing: Any, always: Collection[str] = ()) -> Iterator[tuple[str, Any]]:
    """The fields that differ from their defaults, and those that are `always` written."""
    for name, field in stated_fields(thing.__class__).items():
        value = getattr(thing, name)
        if value is not None and (name in always or value != field.default):
            yield name, value


def require_keys(data: Any, keys: Collection[str], needed: Collection[str] = ()) -> None:
    listed = ", ".join(keys)
    if not isinstance(data, dict):
        raise InputError(f"expected a table with {listed}, not {data!r:.30}")
    if unknown := data.keys() - keys:
        raise InputError(f"unknown key {min(map(str, unknown))!r:.40}; the keys are {listed}")
    if missing := [f"`{key}`" for key in needed if key not in data]:
        raise InputError(f"it lacks {' and '.join(missing)}; the keys are {listed}")


def text_in(data: dict[str, Any], key: str) -> str:
    text = data.get(key, "")
    if not isinstance(text, str):
        raise InputError(f"`{key}` is text in quotes, not {text!r:.30}")
    return text


def tables_in(data: dict[str, Any], key: str) -> list[dict[str, Any]]:
    listed = data.get(key, [])
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        raise InputError(f"`{key}` is a list of tables")
    return listed
