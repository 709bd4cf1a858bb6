"""Declaring options, and checking what callers pass for them.

An option is a dataclass field made by `option`. Its flag, its help, its check and its column in
`compare` all follow from that one declaration.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import field, fields
from fnmatch import fnmatchcase
from numbers import Integral
from typing import Any, NamedTuple

from satdoku.errors import OptionError
from satdoku.user_code import loaded

Value = str | int | float | bool
Params = tuple[tuple[str, Value], ...]  # settings for a solver, as from `--param NAME=VALUE`


class Option(NamedTuple):
    default: Any
    help: str
    choices: tuple[str, ...] = ()
    kind: type = str  # or bool for a switch, int for a count, tuple for a solver's settings
    noun: str = ""  # for messages, where the field's name will not do
    takes_function: bool = False  # in place of a choice, itself or as `FILE.py:NAME`
    takes_other_text: bool = False  # which the class checks itself


def option(default: Any, help: str, choices: Iterable[str] = (), **details: Any) -> Any:
    """A field that users may set. The `details` are the other fields of `Option`."""
    declared = Option(default, help, tuple(choices), **details)
    return field(default=default, metadata={"option": declared})


def declared_options(holder: Any) -> dict[str, Option]:
    """The options of a dataclass, or of an instance, in the order of its arguments."""
    ordered = sorted(fields(holder), key=lambda each: bool(each.kw_only))
    return {each.name: each.metadata["option"] for each in ordered if "option" in each.metadata}


def check_options(holder: Any) -> None:
    """Refuse a value that is not among its option's choices. Call it in `__post_init__`.

    It also puts the function in place of a `FILE.py:NAME`.
    """
    for name, declared in declared_options(holder).items():
        value = getattr(holder, name)
        if value is declared.default or not declared.choices:
            continue
        function = loaded(value) if declared.takes_function else None
        if callable(function):
            object.__setattr__(holder, name, function)
            continue
        if declared.takes_other_text and isinstance(value, str):
            continue
        own = ["FILE.py:NAME"] if declared.takes_function else []
        require_choice(declared.noun or name, value, [*declared.choices, *own])


def require_known(owner: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            hint = f"; it has {', '.join(known)}" if known else ""
            raise OptionError(f"{owner} has no option {name!r}{hint}")


def listed(items: Any) -> list[Any]:
    """A list of options, where one may stand alone."""
    is_many = isinstance(items, Iterable) and not isinstance(items, str | bytes | Mapping)
    return list(items) if is_many else [items]


def whole_number(name: str, value: Any, least: int | None = None) -> int:
    if isinstance(value, Integral) and (least is None or int(value) >= least):
        return int(value)
    span = "" if least is None else f" from {least} up"
    raise OptionError(f"{name} is a whole number{span}, not {value!r:.40}")


def require_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"unknown {name} {value!r:.40}; choose from {', '.join(choices)}")


def chosen_names(noun: str, wanted: Any, choices: Collection[str]) -> tuple[str, ...]:
    """Some of the choices, from names or lists with commas.

    Case, hyphens and plurals do not matter, and the start of a name will do if it fits no other.
    """

    def plain(name: str) -> str:
        return "".join(filter(str.isalnum, name.lower())).removesuffix("s")

    known, found = {plain(name): name for name in choices}, []
    text = "" if wanted is None else ",".join(map(str, listed(wanted)))
    for word in filter(None, map(str.strip, text.split(","))):
        begun = [name for key, name in known.items() if key.startswith(plain(word))]
        name = begun[0] if len(begun) == 1 else known.get(plain(word), word)
        require_choice(noun, name, choices)
        found.append(name)
    return tuple(dict.fromkeys(found))


def params_option() -> Any:
    return option((), "a setting for the solver. Repeat it.", kind=tuple)


def pairs(params: Any) -> Params:
    """Settings as (name, value) pairs, from a mapping, from pairs, or from texts `NAME=VALUE`."""
    if isinstance(params, Mapping):
        params = params.items()
    elif isinstance(params, str) or not isinstance(params, Iterable):
        params = [] if params is None else [params]
    found: dict[str, Value] = {}
    for item in params:
        pair = [part.strip() for part in item.split("=", 1)] if isinstance(item, str) else item
        match pair:
            case [str(name), str() | int() | float() as value] if name and value != "":
                if not f"{name}{value}".isprintable():
                    raise OptionError(f"a setting is one line of text, not {item!r:.40}")
                if found.setdefault(name, value) != value:
                    raise OptionError(f"the setting {name} is given twice, with different values")
            case _:
                raise OptionError(f"write a setting as NAME=VALUE, not {item!r:.40}")
    return tuple(found.items())


def refuse(name: str, reserved: Iterable[str]) -> None:
    """Refuse a setting whose name fits one of the patterns, in which * stands for any text."""
    if any(fnmatchcase(name, pattern) for pattern in reserved):
        raise OptionError(f"satdoku's verdicts rely on the setting {name}, so it cannot be changed")


def as_word(name: str, value: Value) -> str:
    """The value as text. It and the name are single words, so neither can hold a second setting."""
    word = str(value).lower() if isinstance(value, bool) else str(value)
    if not re.fullmatch(r"[\w/.+-]+=[\w.+-]+", f"{name}={word}", re.ASCII):
        raise OptionError(f"a setting has one name and one word or number, not {name}={word:.40}")
    return word
