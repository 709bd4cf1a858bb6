"""A user's rule, kept as its primitives, and how it is checked without a solver."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import field
from itertools import product
from math import prod
from operator import contains
from typing import Any

from satdoku.model.board import Board
from satdoku.model.cell import Cell, pieces_of
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.model.primitives import (
    AllDifferent,
    AnyOf,
    Automaton,
    Count,
    Hidden,
    Linear,
    Primitive,
    Table,
    Variable,
)
from satdoku.model.rule import Rule

Open = dict[Variable, Sequence[int]]  # the values that each variable may still take
Options = list[Sequence[int]]  # the same, for the cells of one primitive in turn
Question = tuple[list[Primitive], Open]


@frozen_dataclass
class Stored(Rule):
    """A user's rule, kept as its primitives, so that a file never names code to run."""

    name: str
    parts: tuple[Any, ...]
    own_layers: tuple[Layer, ...] = ()
    meaning: str = field(default="", compare=False)

    def holds(self, grid: Grid) -> bool:
        cells = (cell for part in self.parts for cell in part.cells)
        known: Open = {c: c.values if isinstance(c, Hidden) else [grid[c]] for c in cells}
        return can_hold(list(self.parts), known)

    def layers(self, board: Board) -> Iterable[Layer]:
        return self.own_layers

    def validate(self, board: Board) -> None:
        for cell in (cell for part in self.parts for cell in part.cells):
            if isinstance(cell, Cell):
                board.index(cell)

    def lower(self, board: Board) -> Iterable[Primitive]:
        return self.parts

    def sentence(self, board: Board) -> str:
        return self.meaning or f"{self.name}."

    def __str__(self) -> str:
        return self.name


def _has_row(table: Table, options: Options) -> bool:
    if prod(map(len, options)) <= len(table.allowed):
        return not table.allowed.isdisjoint(product(*options))
    return any(all(map(contains, options, row)) for row in table.allowed)


def _has_run(automaton: Automaton, options: Options) -> bool:
    states = set(automaton.starts)
    for values in options:
        states = {after for s in states for v in values for after in automaton.following(s, v)}
    return any(map(automaton.accept, states))


def _may_hold(part: Primitive, known: Open) -> bool:
    """False only if the part cannot hold; and exact once each of its variables has one value."""
    if isinstance(part, AnyOf):
        return any(all(_may_hold(p, known) for p in branch) for branch in part.branches)
    options = [known[cell] for cell in part.cells]
    match part:
        case AllDifferent():
            settled = [values[0] for values in options if len(values) == 1]
            return len(set(settled)) == len(settled) and len(set().union(*options)) >= len(options)
        case Table():
            return _has_row(part, options)
        case Automaton():
            return _has_run(part, options)
        case Linear():
            terms = [[w * v for v in own] for w, own in zip(part.weights, options, strict=True)]
        case Count():
            terms = [[int(v in part.values) for v in own] for own in options]
        case _:
            members = [cell for cell in part.cells if known[cell][0] in part.values]
            return len(list(pieces_of(members))) <= 1
    return max(part.low, sum(map(min, terms))) <= min(part.high, sum(map(max, terms)))


def _narrowed(parts: list[Primitive], known: Open) -> bool:
    """Drop the values with which some part cannot hold. False if that leaves a variable none."""
    changed = True
    while changed:
        changed = False
        for part in parts:
            if not _may_hold(part, known):
                return False
            for cell in () if isinstance(part, AnyOf) else part.cells:
                values = known[cell]
                if len(values) > 1:
                    own = {other: known[other] for other in part.cells}
                    known[cell] = [v for v in values if _may_hold(part, own | {cell: [v]})]
                    if not known[cell]:
                        return False
                    changed |= len(known[cell]) < len(values)
    return True


def _apart(parts: list[Primitive], known: Open) -> Iterator[list[Primitive]]:
    """The parts that are still undecided, in groups that share no open variable."""
    opens = [[cell for cell in part.cells if len(known[cell]) > 1] for part in parts]
    users: dict[Variable, list[int]] = {}
    for place, cells in enumerate(opens):
        for cell in cells:
            users.setdefault(cell, []).append(place)

    def sharing(place: int) -> list[int]:
        return [other for cell in opens[place] for other in users.pop(cell, ())]

    for group in pieces_of([place for place, cells in enumerate(opens) if cells], sharing):
        yield [parts[place] for place in sorted(group)]


def _cases(group: list[Primitive], known: Open) -> Iterator[Question]:
    """The branches of a choice, or else the values of the variable that has fewest."""
    own = {cell: known[cell] for part in group for cell in part.cells}
    if choice := next((part for part in group if isinstance(part, AnyOf)), None):
        rest = [part for part in group if part is not choice]
        return (([*branch, *rest], dict(own)) for branch in choice.branches)
    cell = min((cell for cell in own if len(own[cell]) > 1), key=lambda cell: len(own[cell]))
    return ((group, own | {cell: [value]}) for value in own[cell])


def _search(parts: list[Primitive], known: Open) -> Generator[Question, Any, bool]:
    if not _narrowed(parts, known):
        return False
    for group in _apart(parts, known):
        for case in _cases(group, known):
            if (yield case):
                break
        else:
            return False
    return True


def can_hold(parts: list[Primitive], known: Open) -> bool:
    """Whether some choice among the open values makes every part hold.

    Each search yields its smaller questions, since they can nest deeper than Python's calls may.
    """
    searches = [_search(parts, known)]
    answer = None
    while searches:
        try:
            searches.append(_search(*searches[-1].send(answer)))
            answer = None
        except StopIteration as done:
            searches.pop()
            answer = done.value
    return bool(answer)
