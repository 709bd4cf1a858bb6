"""Chapter 14: trust and experiments."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, islice
from typing import Any

from satdoku import Board, Puzzle, check_unique, solutions
from satdoku.course.counterexamples import EMPTY, all_grids, only_solution, puzzles
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import items_of, puzzle_from
from satdoku.render.stories import View

MOST_CATCHERS = 20


@exercise
def check_witness(answer: Any) -> None:
    puzzle = puzzle_from(answer())
    solution = only_solution(puzzle)
    boxless = Puzzle(Board(puzzle.size, box="none"), puzzle.rules, puzzle.givens.digits)
    if check_unique(boxless):
        raise Mistake(
            "Rows and columns alone force this puzzle's solution, so the faulty solver gets it "
            "right. Look for blanks that only the boxes can settle.",
            View(puzzle, solution),
        )


def _solves_to(wanted: list[Any], trial: Puzzle) -> bool:
    return list(islice(solutions(trial, "backtrack"), 2)) == wanted


@exercise
def check_shrink(answer: Any) -> None:
    cases: list[tuple[Puzzle, Callable[[Puzzle], bool]]] = []
    for puzzle in puzzles()[:4]:
        solution = only_solution(puzzle)
        cases.append((puzzle.with_givens(solution), partial(_solves_to, [solution])))
    cases.append((cases[0][0], lambda trial: True))
    for start, fails in cases:
        small = puzzle_from(answer(start, fails))
        boards = "The first board is the input, and the second is your result."
        if small.board != start.board or small.clues.items() - start.clues.items():
            raise Mistake(f"{boards} You may only take givens out.", View(start), View(small))
        if not fails(small):
            raise Mistake(f"{boards} The fault no longer shows on it.", View(start), View(small))
        for cell in small.clues:
            if fails(small.without(cell)):
                words = f"{boards} The fault still shows without {cell}, so it can shrink further."
                raise Mistake(words, View(start), View(small, marked=[cell]))


@exercise
def check_virtual_best(answer: Any) -> None:
    cases: list[dict[str, list[Any]]] = [
        {"a": [1, 8, 3], "b": [5, 2, 4]},
        {"a": [7, None, 2, None], "b": [None, 9, 6, None], "c": [4, None, None, None]},
        {"a": [0, 3000], "b": [2, None]},
    ]
    for times in cases:
        got = items_of(answer({name: list(these) for name, these in times.items()}), "times")
        by_puzzle = list(zip(*times.values(), strict=True))
        if len(got) != len(by_puzzle):
            words = f"For {times} you gave {got!r:.80}. Give one entry for each puzzle"
            raise Mistake(f"{words}, with None where no solver finished.")
        for index, (mine, these) in enumerate(zip(got, by_puzzle, strict=True)):
            best = min((time for time in these if time is not None), default=None)
            if mine != best:
                truth = "no solver finished" if best is None else f"the best time is {best}"
                raise Mistake(f"For {times} you gave {mine!r:.40} at index {index}, but {truth}.")


@exercise
def check_mutant_catchers(answer: Any) -> None:
    tests = [puzzle_from(item) for item in items_of(answer(), "puzzles")]
    if len(tests) > MOST_CATCHERS:
        raise Mistake(f"You gave {len(tests)} puzzles. Catch them with at most {MOST_CATCHERS}.")
    if any(test.board != EMPTY.board for test in tests):
        raise Mistake("The mutants are for the usual 4x4 board, so each puzzle must be on it.")
    grids = list(map(only_solution, tests))
    caught = {
        (a, b, grid[a])
        for grid in grids
        for a, b in combinations(EMPTY.board.cells, 2)
        if grid[a] == grid[b]
    }
    for grid in all_grids():
        for a, b in combinations(EMPTY.board.cells, 2):
            if grid[a] == grid[b] and (a, b, grid[a]) not in caught:
                raise Mistake(
                    f"The mutant that forbids {grid[a]} in both {a} and {b} passes all your "
                    "puzzles. This grid would catch it.",
                    View(EMPTY, grid, (a, b)),
                )
