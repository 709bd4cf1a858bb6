"""The encoding of proofs, version 1.

Stored proofs are checked by encoding their puzzle again, so these clauses, their order and their
variables must never change. A different encoding needs a new version beside this one. That is why
it shares no code with the catalogue. It does rest on each rule's `lower` and on the layered graph,
and the tests pin the clauses of every rule.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, count, pairwise

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.formula import Clause
from satdoku.model.cell import digits_of
from satdoku.model.graph import Graph, graph_of
from satdoku.model.grid import Grid
from satdoku.model.lowering import distinct_only, lower, others_only
from satdoku.model.puzzle import Puzzle

VERSION = 1


def _path(
    graph: Graph, cells: tuple[int, ...], size: int, fresh: Iterator[int]
) -> Iterator[Clause]:
    """A variable per edge. One leaves the start, and each has its digit and an edge on either side."""
    layers = [{next(fresh): edge for edge in edges} for edges in graph]
    yield list(layers[0])
    for cell, layer in zip(cells, layers, strict=True):
        for x, (_, _, mask) in layer.items():
            yield [-x, *(size * cell + d for d in digits_of(mask))]
        for d in range(1, size + 1):
            yield [-(size * cell + d), *(x for x, edge in layer.items() if edge[2] >> d & 1)]
    for before, after in pairwise(layers):
        meetings: dict[int, tuple[list[int], list[int]]] = {}
        for side, layer in enumerate((before, after)):
            for x, edge in layer.items():
                meetings.setdefault(edge[1 - side], ([], []))[side].append(x)
        for into, out in meetings.values():
            node = next(fresh)
            yield from ([-node, *into], [-node, *out], *([-x, node] for x in into + out))


def frozen_clauses(
    puzzle: Puzzle, blocked: Grid | None, deadline: Deadline = NEVER
) -> list[Clause]:
    """Variable `size * cell + digit`. The givens are unit clauses, and nothing is left out."""
    size, digits = puzzle.size, puzzle.board.digits
    clauses: list[Clause] = []

    def at_most_one(literals: list[int], at_least_one: bool) -> None:
        deadline.check()
        if at_least_one:
            clauses.append(literals)
        clauses.extend([-a, -b] for a, b in combinations(literals, 2))

    for cell, (given, domain) in enumerate(
        zip(puzzle.givens.digits, puzzle.domains(), strict=True)
    ):
        if given and domain:
            clauses.append([size * cell + given])
        else:
            clauses.extend([-(size * cell + d)] for d in digits if not domain >> d & 1)
    for cell in range(size * size):
        at_most_one([size * cell + d for d in digits], True)
    constraints = lower(puzzle.board, puzzle.rules)
    for _, cells, _, _ in distinct_only(constraints):
        for digit in digits:
            at_most_one([size * cell + digit for cell in cells], len(cells) == size)
    fresh, anything = count(size**3 + 1), [puzzle.board.all_digits] * size**2
    for constraint in others_only(constraints):
        clauses += _path(graph_of(constraint, anything, deadline), constraint.cells, size, fresh)
    if blocked is not None:
        clauses.append([-(size * cell + d) for cell, d in enumerate(blocked.digits)])
    return clauses
