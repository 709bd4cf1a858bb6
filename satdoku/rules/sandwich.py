"""The primitives of a sandwich: the sum between the least and the greatest of different values."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from satdoku.model.cell import Cell
from satdoku.model.primitives import AnyOf, Automaton, Count, Hidden, Linear, Primitive, Table

LONGEST_CHOICE = 16  # cells; there is a sum for each way to place the crusts
LONGEST_WITH_REST = 9  # up to here, it pays to say what the rest of a line adds up to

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


def between_crusts(
    cells: Sequence[Cell], values: tuple[int, ...], total: int
) -> Iterator[Primitive]:
    """The cells between the crusts add up to `total`. Something else must make the cells differ."""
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
