"""Chaos construction as one record, which the compiled search takes in place of its many parts."""

from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

from satdoku.problem.problem import Constraint, Distinct, Partners, Paths, Piece, Problem
from satdoku.rules.chaos import NONE_ALONE, ChaosConstruction, same_region
from satdoku.solvers.compiled.regions import APART, OPEN, TOGETHER


class Regions(NamedTuple):
    """The record that `regions.py` reads, and the room that it needs to work in."""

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
    """The problem without what the record replaces, and with a variable for each further link."""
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
