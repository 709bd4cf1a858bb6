"""Two rewritings of long sums for the compiled search. Both look for groups of cells that differ.

*Subtotals*: each group's total is a hidden variable. It and the group's digits then narrow each
other as a cage's do, and sums that share a group, as on a region-sum line, share its total.

*Joint sums*: cells that differ cannot all be high, or all be low. Two sums taken as one, such as
little killers side by side, may have larger groups, and so leave less room than each does alone.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from satdoku.model.cell import HIGHEST_VALUE, digits_of, mask_of
from satdoku.model.primitives import Hidden
from satdoku.problem.implied import IMPLIED
from satdoku.problem.problem import Choice, Constraint, Problem, Total

MOST_COMBINATIONS = 1000
MOST_SUMS = 16  # the tightest are tried
MOST_ROOM = 0.9  # of a union, as a share of that of its parts


def _groups(total: Total, apart: Sequence[int]) -> list[tuple[int, list[int]]]:
    """The variables in groups of one weight that all differ, each with that weight. Large ones first."""
    left, found = dict(zip(total.variables, total.weights, strict=True)), []
    while left:
        best: list[int] = []
        for first, weight in left.items() if len(left) <= 12 else [next(iter(left.items()))]:
            group, fits = [first], apart[first]
            for variable, own in left.items():
                if own == weight and variable != first and fits >> variable & 1:
                    group.append(variable)
                    fits &= apart[variable]
            if len(group) > len(best):
                best = group
            if len(best) == len(left):
                break
        found.append((left[best[0]], sorted(best)))
        for variable in best:
            del left[variable]
    return found


@lru_cache(maxsize=256)
def _totals(mask: int, count: int) -> range | None:
    """Those that so many different values can have, if they are worth a variable."""
    values = digits_of(mask)
    if count > len(values) or math.comb(len(values), count) > MOST_COMBINATIONS:
        return None
    span = range(sum(values[:count]), sum(values[-count:]) + 1)
    return span if len(span) <= HIGHEST_VALUE else None


class _Cutter:
    def __init__(self, problem: Problem, apart: Sequence[int]) -> None:
        self.apart, self.names, self.ranges = apart, list(problem.names), list(problem.ranges)
        self.totals: dict[tuple[int, ...], int] = {}
        self.definitions: list[Constraint] = []

    def _span(self, group: list[int]) -> range | None:
        if len(group) == 1:
            return None
        return _totals(reduce(or_, map(self.ranges.__getitem__, group)), len(group))

    def cut(self, c: Constraint) -> Constraint:
        if isinstance(c, Choice):
            branches = tuple(tuple(map(self.cut, branch)) for branch in c.branches)
            used = {v: None for branch in branches for part in branch for v in part.variables}
            return Choice(tuple(used), c.rule, branches)
        if not isinstance(c, Total) or c.counted or len(c.variables) < 3:
            return c
        if c.distinct and len(set(c.weights)) == 1:
            return c
        groups = _groups(c, self.apart)
        if len(groups) == 1:
            return c._replace(distinct=True)
        (weight, first), (other, second) = groups[:2]
        if len(groups) == 2 and (weight * other, len(second), c.low) == (-1, 1, c.high):
            if self._span(first):  # an arrow, whose bulb is the total
                weights, offset = (1,) * len(first) + (-1,), weight * c.low
                return Total((*first, *second), c.rule, weights, offset, offset, has_total=True)
        terms, shift = {}, 0
        for weight, group in groups:
            if span := self._span(group):
                terms[self._total(group, span, c)] = weight
                shift += weight * span[0]
            else:
                terms.update(dict.fromkeys(group, weight))
        return Total(tuple(terms), c.rule, tuple(terms.values()), c.low - shift, c.high - shift)

    def _total(self, group: list[int], span: range, c: Total) -> int:
        """The variable for how far the group's total is above its least."""
        if (key := tuple(group)) not in self.totals:
            self.totals[key] = total = len(self.names)
            self.names.append(Hidden(("total", key), range(len(span))))
            self.ranges.append((1 << len(span)) - 1)
            weights = (1,) * len(group) + (-1,)
            self.definitions.append(
                Total((*group, total), c.rule, weights, span[0], span[0], has_total=True)
            )
        return self.totals[key]


def with_subtotals(problem: Problem, apart: Sequence[int]) -> Problem:
    """`apart` has for each variable a mask of those that differ from it."""
    cutter = _Cutter(problem, apart)
    constraints = [*map(cutter.cut, problem.constraints), *cutter.definitions]
    wider = replace(problem, names=tuple(cutter.names), ranges=tuple(cutter.ranges))
    return wider.with_constraints(constraints).with_domains(problem.domains)


class _Measured(NamedTuple):
    """`room` is how far the total lies from the least or greatest that its groups allow."""

    room: int
    cells: int  # a bit for each
    total: int
    groups: tuple[int, ...]


def _measured(cells: int, total: int, houses: dict[int, tuple[int, ...]]) -> _Measured:
    """The house that has most of the cells makes a group, and so on with the rest."""
    groups, rest, least, most = [], cells, 0, 0
    masks = [house for house in houses if house & cells]
    while rest:
        counts = [(house & rest).bit_count() for house in masks]
        house = masks[counts.index(max(counts))]
        group = house & rest
        groups.append(group)
        least += sum(houses[house][: group.bit_count()])
        most += sum(houses[house][-group.bit_count() :])
        rest ^= group
    return _Measured(min(total - least, most - total), cells, total, tuple(groups))


def with_joint_sums(problem: Problem) -> Problem:
    """The problem, and the unions of its sums that leave less room than their parts."""
    sums = [
        c
        for c in problem.constraints
        if isinstance(c, Total) and not (c.counted or c.distinct) and c.rule is not IMPLIED
        if c.low == c.high and set(c.weights) == {1}
    ]
    if len(sums) < 2:
        return problem
    houses = {mask_of(c.variables): tuple(digits_of(c.needs)) for c in problem.distinct if c.needs}
    housed = reduce(or_, houses, 0)
    totals = {mask_of(c.variables): c.low for c in sums if not mask_of(c.variables) & ~housed}
    measured = (_measured(cells, total, houses) for cells, total in totals.items())
    pool = sorted(known for known in measured if known.room >= 0)[:MOST_SUMS]
    unions: dict[int, _Measured] = {}
    joint = []
    while True:
        options = []
        for a, b in combinations(pool, 2):
            if not a.cells & b.cells:
                if (cells := a.cells | b.cells) not in unions:
                    unions[cells] = _measured(cells, a.total + b.total, houses)
                if unions[cells].room < MOST_ROOM * (a.room + b.room):
                    options.append((unions[cells].room - a.room - b.room, unions[cells], a, b))
        if not options:
            break
        _, union, *parts = min(options)
        pool = [union, *(known for known in pool if known not in parts)]
        variables = tuple(v for group in union.groups for v in digits_of(group))
        joint.append(Total(variables, IMPLIED, (1,) * len(variables), union.total, union.total))
    return problem.with_constraints([*problem.constraints, *joint])
