"""The same question in another guise, so that repeats show how much of a time is luck."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Formula
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.base import Backend
from satdoku.solvers.cpsat import CpSat
from satdoku.solvers.ilp import Ilp

SEED_SETTINGS = {
    "cpsat": "random_seed",
    "scip": "randomization/randomseedshift",
    "highs": "random_seed",
}


def shuffled(formula: Formula, seed: int, deadline: Deadline) -> Formula:
    """With its variables renumbered and its clauses in another order. Only for solving."""
    random, waiting, clauses = Random(seed), list(formula.clauses), []
    old = sorted({abs(literal) for clause in waiting for literal in clause})
    new = dict(zip(old, random.sample(old, len(old)), strict=True))
    new |= {-before: -after for before, after in new.items()}
    # `random.shuffle` would not see the clock.
    for last in deadline.watching(reversed(range(len(waiting)))):
        drawn = int(random.random() * (last + 1))
        clauses.append(sorted(map(new.__getitem__, waiting[drawn]), key=abs))
        waiting[drawn] = waiting[last]

    def renamed(literals: Iterable[int]) -> list[int]:
        return [new.get(x, x) for x in literals]

    cubes = [{value: tuple(renamed(cube)) for value, cube in own.items()} for own in formula.cubes]
    later = []
    for cuts in formula.later:
        members = {cell: new.get(x, x) for cell, x in cuts.members.items()}
        later.append(cuts._replace(members=members, guard=renamed(cuts.guard)))
    return replace(formula, clauses=clauses, cubes=cubes, later=later, standard=False)


def _equivalent(puzzle: Puzzle, random: Random) -> Puzzle:
    """A classic puzzle with its digits renamed, and its bands, stacks and their lines reordered."""
    board, size = puzzle.board, puzzle.size
    assert board.box

    def sample(items: range) -> list[int]:
        return random.sample(items, len(items))

    rows, columns = (
        [first + line for first in sample(range(0, size, side)) for line in sample(range(side))]
        for side in board.box
    )
    names, old = [0, *sample(range(1, size + 1))], puzzle.givens.digits
    return Puzzle(board, (), Grid(board, (names[old[r * size + c]] for r in rows for c in columns)))


def disguised(backend: Backend, puzzle: Puzzle, seed: int) -> tuple[Backend, Puzzle, str | None]:
    """For a backend other than `sat`: what to run on what, and what was shuffled.

    A seed is not enough: without presolve, CP-SAT may take the same course under every seed.
    """
    random, changed = Random(seed), []
    if puzzle.is_plain:
        puzzle = _equivalent(puzzle, random)
        changed.append("board")
    elif len(puzzle.rules) > 1:
        puzzle = puzzle.with_rules(random.sample(puzzle.rules, len(puzzle.rules)))
        changed.append("rules")
    if isinstance(backend, CpSat | Ilp):
        setting = SEED_SETTINGS.get(getattr(backend, "solver", backend.name))
        if setting and setting not in dict(backend.params):
            backend = replace(backend, params=(*backend.params, (setting, seed)))
            changed.append("seed")
    return backend, puzzle, " ".join(changed) or None
