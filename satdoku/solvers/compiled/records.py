"""A problem as one array of integers.

A constraint is a *record*: the three fields below, then its variables, then data that depend on its
kind. Large data (tables, combinations, graphs) stand once, and records point to them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, chain, combinations
from operator import or_
from typing import Any, assert_never

from satdoku.model.cell import HIGHEST_VALUE, digits_of, mask_of
from satdoku.problem.problem import (
    Choice,
    Constraint,
    Distinct,
    Graph,
    Partners,
    Paths,
    Piece,
    Problem,
    Total,
)

KIND, LENGTH, LEVEL, VARIABLES = range(4)
# From CAGE on, a record is too costly to run again for its own changes.
HOUSE, POINTING, DISTINCT, PAIR, REGIONS, CAGE, SUM, COUNT, PATHS, PIECE, CHOICE = range(11)
LEVELS = 3  # of cost: the cheap constraints run first
MOST_COMBINATIONS = 1000
MOST_BRANCHES = 60  # a choice's live branches are a mask

Record = tuple[int, int, Sequence[int], Sequence[int]]  # kind, level, variables, data


@lru_cache(maxsize=256)
def _by_total(values: int, length: int) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for some in combinations(digits_of(values), length):
        found.setdefault(sum(some), []).append(mask_of(some))
    return found


@lru_cache(maxsize=1024)
def _combinations(values: int, length: int, low: int, high: int, by_total: bool) -> tuple[int, ...]:
    """Where each list of masks starts, and the lists: one for each total from `low` up, or just one."""
    known = _by_total(values, length)
    if by_total:
        lists = [known.get(low + more, []) for more in range(HIGHEST_VALUE + 1)]
    else:
        lists = [[mask for total in known if low <= total <= high for mask in known[total]]]
    return *accumulate(map(len, lists), initial=len(lists) + 1), *chain(*lists)


def _edges(graph: Graph) -> list[int]:
    """The number of nodes, where each layer's edges start, and the edges, with nodes numbered through."""
    starts, edges, first, following = [], list[int](), 0, 1
    for layer in graph:
        starts.append(len(graph) + 2 + len(edges))
        edges += [x for a, b, mask in layer for x in (first + a, following + b, mask)]
        first, following = following, following + 1 + max([edge[1] for edge in layer], default=0)
    return [following, *starts, len(graph) + 2 + len(edges), *edges]


class Records:
    """`code` holds the records at `starts`. `groups` are the records of variables that differ.

    `houses` are the groups that hold every value, and have no hidden variable.
    Each choice adds a hidden variable, whose values are its branches.
    """

    def __init__(self, problem: Problem) -> None:
        self.ranges = list(problem.ranges)
        self.code: list[int] = []
        self.starts: list[int] = []
        self.groups: list[int] = []
        self.houses: list[int] = []
        self.scratch = 64  # the room that any one record needs to work in
        self._shared: dict[Hashable, int] = {}
        for constraint in problem.constraints:
            if isinstance(constraint, Choice):
                self._choice(constraint)
            elif isinstance(constraint, Distinct):
                self._group(constraint, problem.answers)
            else:
                self.starts.append(self._put(*self._record(constraint)))

    def _group(self, group: Distinct, answers: int) -> None:
        start = self._put(*self._record(group))
        self.groups.append(start)
        if group.needs:
            self.starts.append(self._put(HOUSE, 0, group.variables, [group.needs]))
            self.starts.append(self._put(POINTING, 2, group.variables, ()))
            if max(group.variables) < answers:
                self.houses.append(start)
        elif len(group.variables) > 2:
            self.starts.append(start)

    def add_regions(self, variables: Sequence[int], data: Sequence[int], scratch: int) -> None:
        self.starts.append(self._put(REGIONS, 2, variables, data))
        self.scratch = max(self.scratch, scratch)

    def _put(self, kind: int, level: int, variables: Sequence[int], data: Sequence[int]) -> int:
        start, length = len(self.code), len(variables)
        self.code += (kind, length, level, *variables, *data)
        if 6 * length + 8 > self.scratch:
            self.scratch = 6 * length + 8
        return start

    def _once(self, key: Hashable, make: Callable[[Any], Iterable[int]], source: Any) -> int:
        if key not in self._shared:
            self._shared[key] = len(self.code)
            self.code += make(source)
        return self._shared[key]

    def _record(self, c: Distinct | Partners | Total | Paths | Piece) -> Record:
        match c:
            case Distinct():
                return DISTINCT, 1, c.variables, ()
            case Partners():
                return PAIR, 0, c.variables, [self._once(id(c.supports), iter, c.supports)]
            case Total():
                return self._sum(c)
            case Paths():
                at = self._once(id(c.graph), _edges, c.graph)
                self.scratch = max(self.scratch, 2 * self.code[at])
                return PATHS, 1 if sum(map(len, c.graph)) < 100 else 2, c.variables, [at]
            case Piece():
                near = [x for cells in c.neighbours for x in (*cells, -1, -1, -1, -1)[:4]]
                return PIECE, 2, c.variables, [c.members, c.least, c.most, *near]
            case _:
                assert_never(c)

    def _sum(self, c: Total) -> Record:
        low, high = c.low, c.high
        if c.counted:
            return COUNT, 1, c.variables, [low, high, c.counted, *c.weights]
        cells = c.variables[:-1] if c.has_total else c.variables
        if len(cells) > 1 and (c.has_total or (c.distinct and set(c.weights) == {1})):
            values = reduce(or_, map(self.ranges.__getitem__, cells))
            if math.comb(values.bit_count(), len(cells)) <= MOST_COMBINATIONS:
                sets = _combinations(values, len(cells), low, high, c.has_total)
                return CAGE, 1, c.variables, [c.has_total, self._once(sets, iter, sets)]
        return SUM, 1, c.variables, [low, high, *c.weights]

    def _choice(self, choice: Choice) -> None:
        """A choice inside a branch becomes a record of its own, with one more way to hold: that
        the branch is not taken. That way comes first, so that the search tries it first."""
        branches = _few_branches(choice)
        selector, used = len(self.ranges), dict[int, int]()
        self.ranges.append((1 << len(branches)) - 1)
        lists = []
        for number, branch in enumerate(branches):
            records = []
            for part in branch:
                if isinstance(part, Choice):
                    not_taken = Total((selector,), part.rule, (1,), 0, 0, counted=1 << number)
                    self._choice(part._replace(branches=((not_taken,), *part.branches)))
                    continue
                kind, level, variables, data = self._record(part)
                places = [used.setdefault(variable, len(used) + 1) for variable in variables]
                records.append(self._put(kind, level, places, data))
            lists.append(len(self.code))
            self.code += (len(records), *records)
        self.starts.append(self._put(CHOICE, 2, [selector, *used], lists))


def _few_branches(choice: Choice) -> Sequence[Sequence[Constraint]]:
    """Where there are too many for a mask, each branch is a choice among some of them."""
    branches = choice.branches
    if len(branches) <= MOST_BRANCHES:
        return branches
    size = max(MOST_BRANCHES - 1, math.ceil(len(branches) / MOST_BRANCHES))
    starts = range(0, len(branches), size)
    return [[choice._replace(branches=branches[start : start + size])] for start in starts]
