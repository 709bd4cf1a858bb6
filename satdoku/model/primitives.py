"""What rules lower to. Backends know these, and no rule by name.

Wherever a primitive takes cells, it also takes cells of layers, `Hidden` variables, and those
of a `Model`.
"""

from __future__ import annotations

import copy
import operator
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from satdoku.errors import PuzzleError
from satdoku.model.cell import (
    Cell,
    CellLike,
    LayerCell,
    ModelVariable,
    to_cell,
    to_cells,
    to_values,
)
from satdoku.model.deferred import frozen_dataclass

_FLAG = 0, 1
HEAVIEST = 1_000_000  # a weight; the ILP solvers count in floating point


@frozen_dataclass
class Hidden:
    """A variable that a rule makes for itself. It is no part of the answer: some value must fit.

    Within one rule, equal names are one variable. A `shared` one is that across rules too, which
    is right only if each of them defines it, in the same way, from the cells.
    """

    name: Hashable
    values: tuple[int, ...]
    shared: bool

    def __init__(self, name: Hashable, values: Iterable[int] = _FLAG, shared: bool = False) -> None:
        listed = values if values is _FLAG else to_values(values)
        self.__dict__.update(name=name, values=listed, shared=shared)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return f"({' '.join(map(str, self.name)) if type(self.name) is tuple else self.name})"


Variable = Cell | Hidden
Variables = Iterable[CellLike | Hidden]
_KINDS = {Cell, LayerCell, ModelVariable, Hidden}


def _variables(items: Any) -> tuple[Variable, ...]:
    if not isinstance(items, str) and hasattr(items, "__iter__"):
        items = (items,) if isinstance(items, Cell) else tuple(items)
        if _KINDS.issuperset(map(type, items)):
            return tuple(items)
    try:
        if not isinstance(items, tuple):
            return to_cells(items)
        return tuple([x if isinstance(x, Variable) else to_cell(x) for x in items])
    except PuzzleError as error:
        raise PuzzleError(f"{error}. In a Model, list what model.variable() returns") from None


def _whole(numbers: Iterable[Any], cause: str) -> tuple[int, ...]:
    """As plain integers, which NumPy's are not."""
    try:
        return tuple(map(operator.index, numbers))
    except TypeError:
        raise PuzzleError(cause) from None


@frozen_dataclass
class AllDifferent:
    """No two of the cells hold the same digit. A board's cell that is listed twice counts once."""

    cells: tuple[Variable, ...]

    def __init__(self, cells: Variables) -> None:
        listed = _variables(cells)
        self.__dict__.update(cells=tuple(dict.fromkeys(listed)))
        if len(self.cells) < len(listed) and isinstance(listed[0], ModelVariable):
            twice = max(listed, key=listed.count)
            raise PuzzleError(
                f"an AllDifferent lists {twice} twice, and it cannot differ from itself"
            )


@lru_cache(maxsize=256)
def _rows(allowed: Any) -> tuple[frozenset[tuple[int, ...]], set[int]]:
    cause = "a Table takes a list of rows of whole numbers"
    try:
        rows = frozenset(tuple(row) if hasattr(row, "__iter__") else (row,) for row in allowed)
    except TypeError:
        raise PuzzleError(cause) from None
    if not {int}.issuperset(map(type, chain.from_iterable(rows))):
        rows = frozenset(_whole(row, cause) for row in rows)
    return rows, set(map(len, rows))


@frozen_dataclass
class Table:
    """The cells take one of the allowed tuples of digits."""

    cells: tuple[Variable, ...]
    allowed: frozenset[tuple[int, ...]]

    def __init__(self, cells: Variables, allowed: Iterable[Iterable[int] | int]) -> None:
        # Many tables of one rule often share a frozenset, which is then read once.
        rows, lengths = (
            _rows(allowed) if isinstance(allowed, frozenset) else _rows.__wrapped__(allowed)
        )
        self.__dict__.update(cells=_variables(cells), allowed=rows)
        if not self.cells or lengths - {len(self.cells)}:
            raise PuzzleError(
                "a Table has at least one cell or variable, and a value for each in every tuple"
            )


@frozen_dataclass
class Linear:
    """The weighted sum of the cells lies from `low` to `high`; without `high` it equals `low`."""

    cells: tuple[Variable, ...]
    low: int
    high: int
    weights: tuple[int, ...]

    def __init__(
        self,
        cells: Variables,
        low: int,
        high: int | None = None,
        weights: Iterable[int] | None = None,
    ) -> None:
        listed = _variables(cells)
        cause = "a Linear has whole bounds, and a whole weight for each cell or variable"
        factors = (1,) * len(listed) if weights is None else _whole(weights, cause)
        low, high = _whole([low, low if high is None else high], cause)
        if len(factors) != len(listed):
            raise PuzzleError(cause)
        merged = dict.fromkeys(listed, 0)
        for cell, weight in zip(listed, factors, strict=True):
            merged[cell] += weight
        kept = {cell: weight for cell, weight in merged.items() if weight}
        self.__dict__.update(cells=tuple(kept), low=low, high=high, weights=tuple(kept.values()))

    def check_weights(self, rule: object) -> None:
        if any(abs(weight) > HEAVIEST for weight in self.weights):
            raise PuzzleError(f"{rule}: weights run from {-HEAVIEST:,} to {HEAVIEST:,}")


def _value_set(values: Iterable[int] | int) -> frozenset[int]:
    listed = values if hasattr(values, "__iter__") else [values]
    return frozenset(_whole(listed, f"{values!r:.40} is not a value or a list of values"))


@frozen_dataclass
class Count:
    """From `low` to `high` of the cells hold one of the values; without `high`, exactly `low`.

    A cell counts as often as it is listed.
    """

    cells: tuple[Variable, ...]
    values: frozenset[int]
    low: int
    high: int

    def __init__(
        self, cells: Variables, values: Iterable[int] | int, low: int, high: int | None = None
    ) -> None:
        low, high = _whole([low, low if high is None else high], "a Count has whole bounds")
        self.__dict__.update(cells=_variables(cells), values=_value_set(values), low=low, high=high)


@frozen_dataclass
class Connected:
    """Those of the cells that hold one of the values form one piece, joined by edges, or none do."""

    cells: tuple[Cell, ...]
    values: frozenset[int]

    def __init__(self, cells: Iterable[CellLike], values: Iterable[int] | int) -> None:
        self.__dict__.update(cells=tuple(dict.fromkeys(to_cells(cells))), values=_value_set(values))


def _any_state(state: Any) -> bool:
    return True


@frozen_dataclass
class Automaton:
    """A fold along the cells: from `start`, `step(state, digit)` gives the next state, or None to
    refuse. The last state must pass `accept`, if there is one. States are any hashable values.

    In a `branching` one, `start` and each step's result are lists of states, and some run must pass.
    """

    cells: tuple[Variable, ...]
    start: Any
    step: Callable[[Any, int], Any]
    accept: Callable[[Any], bool]
    branching: bool

    def __init__(
        self,
        cells: Variables,
        start: Any,
        step: Callable[[Any, int], Any],
        accept: Callable[[Any], bool] | None = None,
        *,
        branching: bool = False,
    ) -> None:
        self.__dict__.update(cells=_variables(cells), step=step, accept=accept or _any_state)
        self.__dict__.update(start=tuple(start) if branching else start, branching=branching)
        if not (callable(step) and callable(self.accept)):
            raise PuzzleError("an Automaton's step and accept are functions")
        if not isinstance(self.start, Hashable):
            raise PuzzleError(f"an Automaton's states must be hashable, unlike {start!r:.40}")

    @property
    def starts(self) -> tuple[Any, ...]:
        return tuple(self.start) if self.branching else (self.start,)

    def following(self, state: Any, digit: int) -> Iterable[Any]:
        after = self.step(state, digit)
        if after is None:
            return ()
        return after if self.branching else (after,)


@frozen_dataclass
class AnyOf:
    """At least one branch holds. A branch is a primitive, or several that hold together."""

    branches: tuple[tuple[Primitive, ...], ...]

    def __init__(self, branches: Iterable[Primitive | Iterable[Primitive]]) -> None:
        found = tuple(tuple(b) if isinstance(b, Iterable) else (b,) for b in branches)
        if not all(isinstance(part, Primitive) for branch in found for part in branch):
            raise PuzzleError("the branches of an AnyOf are primitives, or lists of them")
        self.__dict__.update(branches=found)

    @property
    def cells(self) -> tuple[Variable, ...]:
        return tuple({c: None for branch in self.branches for part in branch for c in part.cells})


Primitive = AllDifferent | Table | Linear | Automaton | Count | Connected | AnyOf


def set_apart(primitive: Primitive, tag: Hashable) -> Primitive:
    """The primitive with a tag on its own hidden variables, for a rule that is inside another."""
    if isinstance(primitive, AnyOf):
        return AnyOf([set_apart(part, tag) for part in branch] for branch in primitive.branches)
    made = copy.copy(primitive)
    vars(made)["cells"] = tuple(
        Hidden((tag, cell.name), cell.values)
        if isinstance(cell, Hidden) and not cell.shared
        else cell
        for cell in primitive.cells
    )
    return made


class SharedRows(tuple[tuple[int, ...], ...]):
    """Rows that are known to hold whole numbers, and that work out their hash only once."""

    @cached_property
    def _hash(self) -> int:
        return tuple.__hash__(self)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or tuple.__eq__(self, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedRows, (tuple(self),)


@lru_cache(maxsize=256)
def _first_equal(rows: SharedRows) -> SharedRows:
    return rows


def shared(rows: Any) -> Any:
    """Rows of whole numbers as `SharedRows`, with one object for equal ones; all else as it is.

    A reader that gives one table to many rules calls this first, so that it is checked only once.
    """
    if type(rows) is not tuple or set(map(type, rows)) - {tuple}:
        return rows
    if set(map(type, chain(*rows))) - {int} or max(map(abs, chain([0], *rows))) >= 10**6:
        return rows
    return _first_equal(SharedRows(rows))
