"""Lowerings that several rules share: where a value is, a cell that points, and sandwiches.

A function that makes a variable yields its definition and returns it:
`flag = yield from occurs(board, cells, 5)`.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import TypeVar

from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.primitives import (
    AnyOf,
    Automaton,
    Count,
    Hidden,
    Linear,
    Primitive,
    Table,
    Variable,
)
from satdoku.rules.base import in_one_unit

T = TypeVar("T")
Defined = Generator[Primitive, None, T]

MOST_VALUES_IN_ONE_TABLE = 16  # beyond, two small tables and a hidden Boolean are cheaper
LONGEST_CHOICE = 16  # cells; there is a sum for each way to place the crusts
LONGEST_WITH_REST = 9  # up to here, it pays to say what the rest of a line adds up to

# What a cell is in a sandwich, and the orders in which those roles may come.
ROLES = OUTSIDE, INSIDE, LEAST, GREATEST = range(4)
_ORDER = {
    ("before", OUTSIDE): "before",
    ("before", LEAST): "rising",
    ("before", GREATEST): "falling",
    ("rising", INSIDE): "rising",
    ("rising", GREATEST): "after",
    ("falling", INSIDE): "falling",
    ("falling", LEAST): "after",
    ("after", OUTSIDE): "after",
}

# Tables on two flags.
AGREE = frozenset({(0, 0), (1, 1)})
IMPLIES = AGREE | {(0, 1)}


@lru_cache(maxsize=256)
def _rows(values: tuple[int, ...], value: int, both_ways: bool) -> frozenset[tuple[int, int]]:
    """Rows for a cell and a flag that the value raises; with `both_ways`, nothing else does."""
    exact = frozenset((v, int(v == value)) for v in values)
    return exact if both_ways else exact | {(v, 1) for v in values}


def places(board: Board, cells: Sequence[Cell], value: int) -> Defined[list[Hidden]]:
    """For each listed cell, a variable that is 1 if it holds the value."""
    flags = {cell: Hidden((cell, "is", value), shared=True) for cell in cells}
    yield from (Table(pair, _rows(board.values, value, True)) for pair in flags.items())
    return [flags[cell] for cell in cells]


def occurs(board: Board, cells: Sequence[Variable], value: int) -> Defined[Hidden]:
    """A variable that is 1 if any of the cells holds the value."""
    own = tuple(dict.fromkeys(cells))
    shared = all(isinstance(cell, Cell) for cell in own)
    flag = Hidden((value, "in", *own), shared=shared)
    for cell in own:
        values = cell.values if isinstance(cell, Hidden) else board.values
        yield Table([cell, flag], _rows(values, value, False))
    # A stand-in holds the value unless the flag is up, and then one of the cells has to.
    stand_in = Hidden((value, "not in", *own), (value, value ^ 1), shared=shared)
    yield Table([stand_in, flag], [(value, 0), (value ^ 1, 1)])
    yield Count([*own, stand_in], value, 1, len(own) + 1)
    return flag


def occurring(
    board: Board, cells: Sequence[Variable], values: Iterable[int]
) -> Defined[dict[int, Hidden]]:
    """For each value, the variable of `occurs`."""
    flags = {}
    for value in values:
        flags[value] = yield from occurs(board, cells, value)
    return flags


def balance(left: Sequence[Variable], right: Sequence[Variable], more: int = 0) -> Linear:
    """The left list has the same sum as the right, or so much `more`."""
    return Linear([*left, *right], more, weights=[1] * len(left) + [-1] * len(right))


@lru_cache(maxsize=512)
def _linked(
    mine: tuple[int, ...], x: int, theirs: tuple[int, ...], y: int, both_ways: bool
) -> frozenset[tuple[int, int]]:
    """The pairs in which x comes only with y and, if `both_ways`, y only with x."""
    return frozenset(
        (a, b) for a in mine for b in theirs if (b == y if a == x else b != y or not both_ways)
    )


def pointing(board: Board, cell: Cell, line: Sequence[Cell], wanted: int) -> Iterator[Primitive]:
    """The cell's value is a place in the line, counted from 1, and that place holds `wanted`."""
    values = tuple(board.values_of(cell))
    targets = {place: other for place, other in enumerate(line, 1) if other in board}
    once = in_one_unit(board, tuple(targets.values()))  # then `wanted` gives the place away
    places = [v for v in values if v in targets and (targets[v] != cell or v == wanted)]
    if len(places) < len(values):
        yield Table([cell], places)
    for place, other in targets.items():
        if other == cell:
            continue
        if len(values) <= MOST_VALUES_IN_ONE_TABLE:
            yield Table([cell, other], _linked(values, place, values, wanted, once))
        else:
            points = Hidden((cell, "points at", other))
            yield Table([cell, points], _linked(values, place, points.values, 1, True))
            yield Table([points, other], _linked(points.values, 1, values, wanted, once))


def between_crusts(
    cells: Sequence[Cell], values: tuple[int, ...], total: int
) -> Iterator[Primitive]:
    """A sandwich: the cells between the *crusts*, which hold the least and the greatest value, add
    up to `total`. Something else must make the cells differ.
    """
    if 2 <= len(cells) == len(values) <= LONGEST_CHOICE:
        yield _placed(cells, values, total)
    else:
        roles = [Hidden(("role of", cell), ROLES) for cell in cells]
        yield Automaton(roles, "before", lambda *move: _ORDER.get(move), "after".__eq__)
        yield from _crusts(cells, roles, values)
        yield from _filling(cells, roles, values, total)


def _placed(cells: Sequence[Cell], values: tuple[int, ...], total: int) -> AnyOf:
    """For a line that holds every value: a choice of where the crusts stand."""
    low, *middle, high = values
    ends = frozenset({(low, high), (high, low)})

    def crusts_at(first: int, last: int) -> Iterator[Primitive]:
        yield Table([cells[first], cells[last]], ends)
        yield Count([c for i, c in enumerate(cells) if i not in (first, last)], (low, high), 0)
        yield Linear(cells[first + 1 : last], total)
        if len(cells) <= LONGEST_WITH_REST:
            yield Linear([*cells[:first], *cells[last + 1 :]], sum(middle) - total)

    counts = (k for k in range(len(cells) - 1) if sum(middle[:k]) <= total <= sum(middle[::-1][:k]))
    return AnyOf([[*crusts_at(i, i + k + 1)] for k in counts for i in range(len(cells) - k - 1)])


@lru_cache(maxsize=16)
def _crust_rows(
    values: tuple[int, ...], crusts: tuple[int, ...], role: int
) -> frozenset[tuple[int, ...]]:
    """A crust's value, a cell's, and the cell's role."""
    return frozenset(
        (crust, value, own)
        for crust, value, own in product(crusts, values, ROLES)
        if (value == crust) == (own == role)
        and (crust <= value if role == LEAST else crust >= value)
    )


def _crusts(
    cells: Sequence[Cell], roles: list[Hidden], values: tuple[int, ...]
) -> Iterator[Primitive]:
    """Which cells are crusts. With values to spare, what those hold is to be found too."""
    choices = max(len(values) - len(cells), 0) + 1
    for role, name, crusts in (
        (LEAST, "least", values[:choices]),
        (GREATEST, "greatest", values[-choices:]),
    ):
        rows = _crust_rows(values, crusts, role)
        crust = [Hidden(name, crusts)] if choices > 1 else []
        rows = rows if crust else frozenset(row[1:] for row in rows)
        yield from (Table([*crust, *pair], rows) for pair in zip(cells, roles, strict=True))


def _filling(
    cells: Sequence[Cell], roles: list[Hidden], values: tuple[int, ...], total: int
) -> Iterator[Primitive]:
    """Each value is in the filling once or is left out, so the sum needs no cell's position."""
    middle, nothing = values[1:-1], values[-1]  # the highest value is never in the filling
    held = (*middle, nothing)
    copied = frozenset((a, b) for a in values for b in held if b in (a, nothing))
    inside = frozenset((a, b) for a in ROLES for b in held if (a == INSIDE) == (b != nothing))
    filling = [Hidden(("filling at", cell), held) for cell in cells]
    for cell, role, part in zip(cells, roles, filling, strict=True):
        yield Table([cell, part], copied)
        yield Table([role, part], inside)
    left_out = [Hidden(("left out", value), (0, value)) for value in middle]
    for value, rest in zip(middle, left_out, strict=True):
        yield Count([*filling, rest], value, 1)
    yield Linear(left_out, sum(middle) - total)
    # It follows that the filling has as many cells as values, but a solver would not see that.
    yield Count([*filling, *left_out], (nothing, 0), len(cells))
