"""From an editor's JSON to a puzzle: fields with their types checked, and what was not read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from satdoku.errors import PuzzleError
from satdoku.formats.editors.drawings import by_look, told_apart
from satdoku.formats.prose import says_more
from satdoku.formats.unread import as_content, says_nothing
from satdoku.model.board import Board
from satdoku.model.checker import check
from satdoku.model.drawings import Drawing
from satdoku.model.marks import Mark
from satdoku.model.puzzle import Givens, Puzzle, Unread, with_details
from satdoku.model.rule import Rule

LONGEST_LIST = 10_000


def _without_point(value: Any) -> Any:
    """To JavaScript, 3.0 is 3."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def whole(value: Any, what: str) -> int:
    """A whole number, which may be written as text."""
    value = _without_point(value)
    if type(value) not in (int, str) or not re.fullmatch(r"-?[0-9]{1,19}", str(value).strip()):
        raise PuzzleError(f"{what} is {value!r:.20}, not a whole number")
    return int(value)


def as_list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise PuzzleError(f"{what} is {value!r:.20}, not a list")
    if len(value) > LONGEST_LIST:
        raise PuzzleError(f"{what} is over the limit of {LONGEST_LIST:,} items")
    return value


class Fields:
    """Asking for a field marks it as read."""

    def __init__(self, data: Any, what: str) -> None:
        if not isinstance(data, dict | None):
            raise PuzzleError(f"{what} is {data!r:.20}, not an object")
        self.data: dict[str, Any] = data or {}
        self._read = set[str]()
        self._inner = list[Fields]()

    def skip(self, *names: str) -> None:
        """These fields have no bearing on the solutions."""
        self._read.update(names)

    def get(self, name: str, default: Any = None) -> Any:
        self._read.add(name)
        return default if self.data.get(name) is None else self.data[name]

    def _needed(self, name: str, default: Any) -> Any:
        value = self.get(name, default)
        if value is None:
            raise PuzzleError(f"the field `{name}` is missing")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.get(name, default)
        if value not in (True, False, "true", "false"):
            raise PuzzleError(f"`{name}` is {value!r:.20}, not true or false")
        return value in (True, "true")

    def number(self, name: str, default: int | None = None) -> int:
        return whole(self._needed(name, default), f"`{name}`")

    def text(self, name: str) -> str:
        """Paragraphs in a list are joined. JSON can spell half a character, which is replaced."""
        value = _without_point(self.get(name, ""))
        text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
        return text.encode(errors="replace").decode().strip()

    def items(self, name: str, default: list[Any] | None = None) -> list[Any]:
        return as_list(self._needed(name, default), f"`{name}`")

    def numbers(self, name: str, default: list[int] | None = None) -> list[int]:
        return [whole(item, f"an item of `{name}`") for item in self.items(name, default)]

    def inner(self, data: Any, what: str) -> Fields:
        """An object inside this one, whose unread fields count as this one's."""
        found = Fields(data, what)
        self._inner.append(found)
        return found

    def objects(self, name: str, default: list[Any] | None = None) -> list[Fields]:
        return [self.inner(item, f"an item of `{name}`") for item in self.items(name, default)]

    def _unread(self) -> Iterator[tuple[str, Any]]:
        for name, value in self.data.items():
            is_empty = value is False or value in (None, "", [], {})
            if not (name in self._read or is_empty or says_nothing(name, value)):
                yield name, value
        for inner in self._inner:
            yield from inner._unread()

    def unread(self, owner: str = "") -> list[Unread]:
        where, values = f" of {owner}" if owner else "", dict[str, list[Any]]()
        for name, value in self._unread():
            values.setdefault(name, []).append(value)
        return [
            Unread("block", f"the field {name!r:.40}{where}", as_content(found))
            for name, found in values.items()
        ]


def only_drawn(what: str, content: Any) -> Unread:
    return Unread("drawing", f"the {what}", as_content(content))


def assembled(board: Board, found: Sequence[object], givens: Givens, **details: Any) -> Puzzle:
    """The puzzle of the rules, drawings, loose marks and unread items that a reader found."""

    def each(kind: Any) -> list[Any]:
        return [item for item in found if isinstance(item, kind)]

    drawings = told_apart([*each(Drawing), *by_look(each(Mark))])
    return Puzzle(board, each(Rule), givens, drawings=drawings, unread=each(Unread), **details)


def with_setters_word(puzzle: Puzzle, is_binding: bool = True) -> Puzzle:
    """The puzzle, with its rules text as unread; and a binding solution too, if it breaks a rule.

    Such a solution shows that the setter meant other rules than those that were read.
    """
    unread = list(puzzle.unread)
    if says_more(puzzle.description, puzzle):
        unread.append(Unread("prose", "the rules text", puzzle.description))
    if puzzle.stored and is_binding:
        for broken in check(puzzle, puzzle.stored).violations[:1]:
            unread.append(Unread("solution", f"the stored solution ({broken})", str(puzzle.stored)))
    return with_details(puzzle, unread=tuple(dict.fromkeys(unread)))
