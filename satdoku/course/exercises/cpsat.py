"""Chapter 10: CP-SAT."""

import random
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations
from typing import Any

from satdoku import Board, Grid, Puzzle, to_cpsat
from satdoku.course.counterexamples import EMPTY, Fault, all_grids, same_grids, var
from satdoku.course.grading import COUNTING, Mistake, exercise
from satdoku.course.reading import clause_from, items_of
from satdoku.deadline import NEVER
from satdoku.model.cell import to_cells
from satdoku.render.stories import View


def _allowed(answer: Any) -> Iterator[Grid]:
    """The 4x4 grids that are left when the answer has added its constraints."""
    from satdoku.solvers.cpsat import CpSatSearch

    try:
        encoded = to_cpsat(EMPTY)
        answer(encoded)
    except NotImplementedError:  # OR-Tools' refusal to give an expression a truth value
        raise Mistake(
            "A variable has no value until the solver runs, so Python's `if`, `and` and `or` "
            "cannot test it. Add each constraint by itself, or reify it with `only_enforce_if`."
        ) from None
    search = CpSatSearch(encoded, NEVER)
    while grid := search.solve():
        yield grid
        search.block(grid)


@exercise
def check_rising_corner(answer: Any) -> None:
    def fault(grid: Grid) -> Fault:
        if grid[0, 0] >= grid[0, 1]:
            return "In it, r1c1 is not less than r1c2.", to_cells("r1c1 r1c2")
        if (total := grid[0, 0] + grid[3, 3]) != 5:
            return f"In it, r1c1 and r4c4 add up to {total}, not 5.", to_cells("r1c1 r4c4")
        return None

    same_grids(set(_allowed(answer)), fault)


@exercise
def check_one_rise(answer: Any) -> None:
    diagonal = to_cells("r1c1 r2c2 r3c3 r4c4")

    def fault(grid: Grid) -> Fault:
        rises = [(a, b) for a, b in pairwise(diagonal) if grid[a] < grid[b]]
        if not rises:
            return "No step of its diagonal rises.", diagonal
        if len(rises) == 1:
            return None
        words = f"Its diagonal rises {len(rises)} times. Is each step reified in both directions?"
        return words, sorted({cell for step in rises for cell in step})

    allowed = set(_allowed(answer))
    right = [grid for grid in all_grids() if not fault(grid)]
    level = [grid for grid in right if grid[1, 1] == grid[2, 2]]
    if allowed == set(right) - set(level):
        raise Mistake(
            "Your answer rejects this grid, and every other in which r2c2 and r3c3 are equal. "
            "The opposite of `a < b` is `a >= b`.",
            View(EMPTY, level[0], diagonal[1:3]),
        )
    same_grids(allowed, fault)


@exercise
def check_hall_reason(answer: Any) -> None:
    board = Board(9)
    names = {var(cell, d, 9): (cell, d) for cell in board.cells for d in board.digits}
    for group, digits, last, digit in [
        ("r1c1 r1c5", {1, 2}, "r1c8", 1),
        ("r2c4 r5c4 r6c4", {3, 5, 9}, "r9c4", 5),
        ("r7c7", {4}, "r8c9", 4),
    ]:
        cells, other = list(to_cells(group)), to_cells(last)[0]
        clause = set(clause_from(answer(list(cells), set(digits), other, digit)))
        removal = -var(other, digit, 9)
        escapes = {var(cell, d, 9) for cell in cells for d in board.digits if d not in digits}
        pencilled = dict.fromkeys(cells, sorted(digits)) | {other: [digit]}
        left = [pencilled.get(cell, []) for cell in board.cells]
        case = f"The Hall set {group} has the digits {sorted(digits)}, so {other} loses {digit}."
        if any(abs(x) not in names for x in clause):
            raise Mistake(f"Your clause has a variable that is not on the board. {COUNTING}")
        if removal not in clause:
            cell, words = other, f"Your clause lacks the conclusion, that {other} is not {digit}."
        elif extra := sorted(clause - escapes - {removal}):
            cell, d = names[abs(extra[0])]
            verb = "is not" if extra[0] < 0 else "is"
            words = (
                f"Your literal {extra[0]}, which says that {cell} {verb} {d}, "
                "is not known to be false. All but the conclusion must be, or nothing is forced."
            )
        elif missing := sorted(escapes - clause):
            cell, d = names[missing[0]]
            words = (
                f"Your clause rejects a valid grid in which {cell} is {d} and {other} is {digit}. "
                "A reason must be true in every solution."
            )
        else:
            continue
        raise Mistake(case, words, View(Puzzle(board), candidates=left, marked=[cell]))


def _candidate_lists() -> Iterator[list[set[int]]]:
    yield [{1, 2}, {2, 3}, {1}]
    yield [{1, 2}, {1, 2}, {1, 2}, {3, 4, 5}]
    yield [{1, 2}, {2, 3}, {3, 4}, {4, 5}, {1}]
    rng = random.Random(0)
    for _ in range(60):
        yield [set(rng.sample(range(1, 7), rng.randint(1, 3))) for _ in range(rng.randint(3, 6))]


@exercise
def check_matching(answer: Any) -> None:
    for candidates in _candidate_lists():
        result = answer([set(digits) for digits in candidates])
        case = f"For {candidates}, you gave {result!r:.60}"
        if result is None:
            for choice in permutations(range(1, 7), len(candidates)):
                if all(d in digits for d, digits in zip(choice, candidates, strict=True)):
                    raise Mistake(f"{case}, but {list(choice)} is a matching.")
            continue
        chosen = items_of(result, "digits")
        if isinstance(result, dict | set) or len(chosen) != len(candidates):
            raise Mistake(f"{case}. Give a list with one digit for each cell, in order, or None.")
        for digit, digits in zip(chosen, candidates, strict=True):
            if digit not in digits:
                raise Mistake(f"{case}, but {digit} is not among the candidates {digits}.")
        for a, b in combinations(chosen, 2):
            if a == b:
                raise Mistake(f"{case}, which uses {a} twice.")
