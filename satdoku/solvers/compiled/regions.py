"""Chaos construction as one record, and its propagator for Numba.

A region's label depends on all the cells before it, so it is known late. This reasons without it,
on *links*: variables that say whether two cells share a region. A *shard* is a set of cells that
are known to. Each shard is named by its first cell. The idea is from the Interactive Sudoku Solver.

The record's variables are the digits, the labels and the links. Its data are the number of cells,
the size of a region, the digits that each needs, four neighbours per cell and two cells per link.
"""

from dataclasses import replace
from itertools import chain, combinations
from typing import Any, NamedTuple

from satdoku.problem.problem import Constraint, Distinct, Partners, Paths, Piece, Problem
from satdoku.rules.chaos import NONE_ALONE, ChaosConstruction, same_region
from satdoku.solvers.compiled.jit import lowest_bit, step

APART, TOGETHER, OPEN = 0b01, 0b10, 0b11  # the masks of a link


class Regions(NamedTuple):
    """The record, and the room that it needs to work in."""

    variables: tuple[int, ...]
    data: tuple[int, ...]
    scratch: int


def _said_by(c: Constraint) -> int:
    """What a constraint says of any two of its variables: that they differ, agree, or neither."""
    if isinstance(c, Partners):
        if not any(mask & ~(1 << value) for value, mask in enumerate(c.supports)):
            return TOGETHER
        if not any(mask >> value & 1 for value, mask in enumerate(c.supports)):
            return APART
    return APART if isinstance(c, Distinct) else OPEN


def _defines_link(problem: Problem, c: Constraint) -> bool:
    if not isinstance(c, Paths) or len(c.variables) != 3:
        return False
    a, b, link = (problem.names[variable] for variable in c.variables)
    return link == same_region(a, b)


def with_regions(problem: Problem) -> tuple[Problem, Regions | None]:
    """The problem without the rule's many parts, which the record replaces, and with a variable
    for each further link."""
    pieces = (c for c in problem.constraints if isinstance(c, Piece))
    piece = next((c for c in pieces if type(c.rule) is ChaosConstruction), None)
    if piece is None:
        return problem, None
    cell_of = {label: cell for cell, label in enumerate(piece.variables)}
    ranges, kept = list(problem.ranges), []
    links: dict[int, tuple[int, ...]] = {}  # by variable, its two cells
    further = {(a, b): OPEN for a, around in enumerate(piece.neighbours) for b in around if a < b}
    for c in problem.constraints:
        last = c.variables[-1]
        cells = tuple(sorted(cell_of[variable] for variable in c.variables if variable in cell_of))
        if _defines_link(problem, c):
            links[last] = cells
        elif c.rule != piece.rule or problem.names[last] == NONE_ALONE:
            kept.append(c)
            if (said := _said_by(c)) != OPEN:
                further |= dict.fromkeys(combinations(cells, 2), said)
        elif last >= problem.answers:
            ranges[last] &= -ranges[last]  # nothing speaks of it now, so one value will do
    of_clues = set(links.values())
    for cells, mask in further.items():
        if mask != OPEN or cells not in of_clues:
            links[len(ranges)] = cells
            ranges.append(mask)
    n, digits = problem.cells, ranges[0]
    needs = digits if digits.bit_count() == piece.most else 0
    near = chain(*((*around, -1, -1, -1, -1)[:4] for around in piece.neighbours))
    regions = Regions(
        variables=(*range(n), *piece.variables, *links),
        data=(n, piece.most, needs, *near, *chain(*links.values())),
        scratch=(n + 8) * n + 64,
    )
    return replace(problem.with_constraints(kept), ranges=tuple(ranges)), regions


class _Shards(NamedTuple):
    """Where each part of `work` starts. The first part has each cell's shard."""

    cells: int
    after: int  # by cell, the next one of its shard, or -1
    size: int
    placed: int  # by shard, its known digits
    steps: int  # by cell, how many cells it takes to reach it; -1 if it is out of reach
    waiting: int  # by cell, the next one with as many steps; then by steps, the first one
    walked: int  # by cell, whether a walk from it would repeat an earlier one
    links: int  # by pair of shards, the mask of their link


@step
def _unite(work: Any, a: int, b: int) -> None:
    while work[a] != a:
        a = work[a]
    while work[b] != b:
        b = work[b]
    work[max(a, b)] = min(a, b)


@step
def _gather(code: Any, ends: int, masks: Any, links: int, work: Any, s: _Shards) -> bool:
    """Find the shards. Their cells share the labels, and no digit."""
    n = s.cells
    for cell in range(n):
        work[cell], work[s.after + cell] = cell, -1
        work[s.size + cell] = work[s.placed + cell] = work[s.walked + cell] = 0
        work[s.steps + cell] = work[s.waiting + cell] = -1
    for link in range(links):
        if masks[2 * n + link] == TOGETHER:
            _unite(work, code[ends + 2 * link], code[ends + 2 * link + 1])
    for label in range(64):  # for now, `links` has by label a cell that is known to have it
        work[s.links + label] = -1
    for cell in range(n):
        if not masks[n + cell] & masks[n + cell] - 1:
            home = s.links + lowest_bit(masks[n + cell])
            if work[home] >= 0:
                _unite(work, cell, work[home])
            work[home] = cell
    for cell in range(n):
        work[cell] = shard = work[work[cell]]
        if shard != cell:
            work[s.after + cell], work[s.after + shard] = work[s.after + shard], cell
        work[s.size + shard] += 1
        masks[n + shard] &= masks[n + cell]
        if not masks[cell] & masks[cell] - 1:
            if work[s.placed + shard] & masks[cell]:
                return False
            work[s.placed + shard] |= masks[cell]
    for cell in range(n):
        if masks[cell] & masks[cell] - 1:
            masks[cell] &= ~work[s.placed + work[cell]]
    return True


@step
def _relate(masks: Any, work: Any, s: _Shards, a: int, b: int, link: int) -> None:
    """Narrow the link of two shards, and their labels with it."""
    n = s.cells
    work[s.links + a * n + b] &= link
    work[s.links + b * n + a] &= link
    mine, theirs = masks[n + a], masks[n + b]
    if link == TOGETHER:
        masks[n + a] = masks[n + b] = mine & theirs
    elif not mine & mine - 1:
        masks[n + b] &= ~mine
    elif not theirs & theirs - 1:
        masks[n + a] &= ~theirs


@step
def _wait(work: Any, s: _Shards, cell: int, steps: int) -> None:
    first = s.waiting + s.cells + steps
    work[s.steps + cell], work[s.waiting + cell], work[first] = steps, work[first], cell


@step
def _may_join(masks: Any, work: Any, s: _Shards, shard: int, cell: int) -> bool:
    """Whether links, labels and digits allow a cell of another shard into this one's region."""
    n, other, placed = s.cells, work[cell], work[s.placed + shard]
    return bool(
        work[s.links + shard * n + other] & TOGETHER
        and masks[n + shard] & masks[n + other]
        and masks[cell] & ~placed
        and not placed & work[s.placed + other]
    )


@step
def _after_walk(masks: Any, work: Any, s: _Shards, shard: int, rare: int, is_full: bool) -> bool:
    """What was not reached is in another region. A cell is in this one if it is the only place
    for one of the `rare` digits, or if no more cells were reached than the region needs."""
    for cell in range(s.cells):
        alone = masks[cell] & rare
        if work[s.steps + cell] < 0:
            if work[cell] == shard:
                return False
            _relate(masks, work, s, shard, work[cell], APART)
        elif alone or is_full:
            masks[cell] = alone or masks[cell]
            _relate(masks, work, s, shard, work[cell], TOGETHER)
    return True


@step
def _walk(code: Any, data: int, masks: Any, work: Any, s: _Shards, start: int) -> bool:
    """Find what the region of a cell can reach, nearest first. To enter a shard costs its size.

    It must reach the rest of its own shard, enough cells and every digit, and take its only door.
    """
    n, size, needs, shard = s.cells, code[data + 1], code[data + 2], work[start]
    spare, placed = size - work[s.size + shard], work[s.placed + shard]
    is_lone = work[s.size + shard] == 1 and masks[n + shard] & masks[n + shard] - 1
    for cell in range(n):
        work[s.steps + cell] = -1
    for steps in range(size):
        work[s.waiting + n + steps] = -1
    _wait(work, s, start, 0)
    reached = once = twice = doors = door = 0
    for steps in range(spare + 1):
        while work[s.waiting + n + steps] >= 0:
            cell = work[s.waiting + n + steps]
            work[s.waiting + n + steps] = work[s.waiting + cell]
            reached, once, twice = reached + 1, once | masks[cell], twice | once & masks[cell]
            work[s.walked + cell] |= steps == 0
            for at in range(data + 3 + 4 * cell, data + 7 + 4 * cell):
                near = code[at]
                if near < 0 or work[s.steps + near] >= 0:
                    continue
                other = work[near]
                cost = steps + work[s.size + other]
                if other == shard:
                    _wait(work, s, near, steps)
                elif cost <= spare and _may_join(masks, work, s, shard, near):
                    if not steps:
                        doors, door = doors + 1, other
                    while other >= 0:
                        _wait(work, s, other, cost)
                        other = work[s.after + other]
                elif not steps:
                    _relate(masks, work, s, shard, other, APART)
        if is_lone and doors > 1 and reached > size and not needs & ~twice & ~placed:
            return True  # it has room, and to go on would cost more than it finds
    if reached < size or needs & ~once:
        return False
    if doors == 1:
        _relate(masks, work, s, shard, door, TOGETHER)
    return _after_walk(masks, work, s, shard, needs & ~twice & ~placed, reached == size)


@step
def _accuse(code: Any, ends: int, masks: Any, links: int, work: Any, n: int, shard: int) -> None:
    """Empty the digits and links of a shard that is stuck, so that the search guesses near it."""
    for end in range(2 * links):
        if work[code[ends + end]] == shard:
            masks[2 * n + end // 2] = 0
    for cell in range(n):
        if work[cell] == shard:
            masks[cell] = 0


@step
def regions(code: Any, data: int, masks: Any, variables: int, work: Any) -> int:
    n = code[data]
    links, ends = variables - 2 * n, data + 3 + 4 * n
    s = _Shards(n, n, 2 * n, 3 * n, 4 * n, 5 * n, 7 * n, 8 * n)
    if not _gather(code, ends, masks, links, work, s):
        return -1
    for pair in range(n * n):
        work[s.links + pair] = OPEN
    for cell in range(n):
        work[s.links + cell * n + cell] = TOGETHER
    for link in range(links):
        if masks[2 * n + link] == APART:
            a, b = work[code[ends + 2 * link]], work[code[ends + 2 * link + 1]]
            _relate(masks, work, s, a, b, APART)
    for cell in range(n):
        if not work[s.walked + cell] and not _walk(code, data, masks, work, s, cell):
            _accuse(code, ends, masks, links, work, n, work[cell])
            return -1
    for cell in range(n):
        masks[n + cell] = masks[n + work[cell]]
    for link in range(links):
        a, b = work[code[ends + 2 * link]], work[code[ends + 2 * link + 1]]
        masks[2 * n + link] &= work[s.links + a * n + b]
        would_repeat = a != b and work[s.placed + a] & work[s.placed + b]
        if would_repeat or not masks[n + a] & masks[n + b]:
            masks[2 * n + link] &= APART
    return 0
