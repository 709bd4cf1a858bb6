"""An objective as the user states it, and what can be said of it without a solver."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from numbers import Integral
from operator import mul, or_
from typing import Any

from satdoku.errors import OptionError, PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import digits_of
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.primitives import Linear, Primitive
from satdoku.model.rule import Rule
from satdoku.problem.problem import Distinct, Objective

#: A weight for each cell or variable, or text such as "2*r1c1 - r2c3".
Weights = Mapping[Any, int] | str

HEAVIEST = 999_999  # as in a rule; beyond, an ILP solver's rounding could hide a better solution
NO_FLOOR = -(10**15)  # below any cost
_AS_TYPED = str.maketrans({"\u2212": "-", "\u2013": "-", "\xd7": "*"})
_TERM = re.compile(
    r"([-+]) ?(?:([-+]?[0-9]{1,30}) ?\*? ?)?([^\W\d][^-+*/() ]*)(?: ?\* ?([0-9]{1,30}))? ?"
)


def _terms_in(text: str) -> Iterator[tuple[str, int]]:
    typed = " ".join(text.translate(_AS_TYPED).split())
    signed = typed if typed.startswith(("+", "-")) else f"+{typed}"
    place = 0
    while term := _TERM.match(signed, place):
        sign, before, name, after = term.groups()
        yield name, int(f"{sign}1") * int(before or 1) * int(after or 1)
        place = term.end()
    if place < len(signed):
        raise OptionError(
            f"the objective cannot be read from {signed[place:] if place else typed!r:.30}; "
            "write a sum of cells with whole weights, such as 2*r1c1 - r2c3"
        )


def stated_terms(maximize: Weights | None, minimize: Weights | None) -> list[tuple[Any, int]]:
    """Each name with its weight. This much can be checked without a puzzle."""
    if (maximize is None) == (minimize is None):
        raise OptionError("give one objective: either maximize or minimize")
    stated = minimize if maximize is None else maximize
    if isinstance(stated, str):
        return list(_terms_in(stated))
    if not isinstance(stated, Mapping):
        raise OptionError(
            f'an objective is like {{"r1c1": 2}} or "2*r1c1 - r2c3", not {stated!r:.40}'
        )
    for name, weight in stated.items():
        if not isinstance(weight, Integral):
            raise OptionError(f"the weight of {name} is {weight!r:.40}, not a whole number")
    return [(name, int(weight)) for name, weight in stated.items()]


def objective_of(board: Board, maximize: Weights | None, minimize: Weights | None) -> Objective:
    weights = Counter[int]()
    for name, weight in stated_terms(maximize, minimize):
        try:
            weights[board.index(name)] += weight
        except PuzzleError as error:
            raise PuzzleError(f"in the objective: {error}") from None
    for variable, weight in weights.items():
        if abs(weight) > HEAVIEST:
            name = board.variables[variable]
            raise OptionError(f"the weight of {name} is outside -{HEAVIEST:,} to {HEAVIEST:,}")
    sign = 1 if maximize is None else -1
    return Objective(tuple((v, sign * weight) for v, weight in weights.items() if weight), sign)


def objective_if_any(
    board: Board, maximize: Weights | None, minimize: Weights | None
) -> Objective | None:
    if maximize is None and minimize is None:
        return None
    return objective_of(board, maximize, minimize)


@frozen_dataclass
class CostLimit(Rule):
    """The solution is at least this good."""

    objective: Objective
    most: int

    def holds(self, grid: Grid) -> bool:
        return self.objective.cost(grid.values) <= self.most

    def lower(self, board: Board) -> Iterator[Primitive]:
        costs = dict(self.objective.costs)
        yield Linear([board.variables[v] for v in costs], NO_FLOOR, self.most, costs.values())


class LeastCost:
    """A cost that no solution within some domains is below.

    Cells that differ cannot all have the cheapest value, so the terms are taken in such groups.
    """

    def __init__(self, distinct: Sequence[Distinct], objective: Objective) -> None:
        self.groups: list[dict[int, int]] = []
        left = dict(objective.costs)
        shared = ([v for v in group.variables if v in left] for group in distinct)
        for group in sorted(shared, key=len, reverse=True):
            rest = left.keys() & group
            if len(rest) > 1:
                self.groups.append({variable: left.pop(variable) for variable in rest})
        self.groups += ({variable: weight} for variable, weight in left.items())

    def __call__(self, domains: Sequence[int]) -> int:
        return sum(self._of_group(group, domains) for group in self.groups)

    def _of_group(self, group: dict[int, int], domains: Sequence[int]) -> int:
        """At best each has its own cheapest value; and at best the heaviest have the cheapest."""
        placed = apart = 0
        weights, masks = [], []
        for variable, weight in group.items():
            values = digits_of(domains[variable])
            if len(values) == 1:
                placed += weight * values[0]
            else:
                apart += weight * values[0 if weight > 0 else -1]
                weights.append(weight)
                masks.append(domains[variable])
        values = digits_of(reduce(or_, masks, 0))
        costly = sorted((weight for weight in weights if weight > 0), reverse=True)
        gainful = sorted(weight for weight in weights if weight < 0)
        together = sum(map(mul, costly, values)) + sum(map(mul, gainful, reversed(values)))
        return placed + max(apart, together)
