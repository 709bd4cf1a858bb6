"""The encoding of proofs, version 1.

Stored proofs are checked by encoding their puzzle again, so these clauses, their order and their
variables must never change. A different encoding needs a new version beside this one. That is why
it shares no code with the catalogue.
"""

from __future__ import annotations

from itertools import combinations

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.formula import Clause
from satdoku.model.grid import Grid
from satdoku.model.lowering import lower
from satdoku.model.puzzle import Puzzle

VERSION = 1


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
    for _, cells, _ in lower(puzzle.board, puzzle.rules):
        for digit in digits:
            at_most_one([size * cell + digit for cell in cells], len(cells) == size)
    if blocked is not None:
        clauses.append([-(size * cell + d) for cell, d in enumerate(blocked.digits)])
    return clauses
