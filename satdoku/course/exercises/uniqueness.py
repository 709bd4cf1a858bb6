"""Chapter 6: uniqueness and counting."""

from copy import deepcopy
from itertools import product
from typing import Any

from satdoku import Cell, Puzzle, check_unique, parse
from satdoku.course.counterexamples import (
    EMPTY,
    all_grids,
    only_solution,
    puzzles,
    same_set,
    satisfies,
)
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import cells_from, clause_from, clauses_from, number_from, puzzle_from
from satdoku.course.small_formulas import models_of, random_formulas
from satdoku.encodings.cnf.formula import Clause
from satdoku.render.stories import View, verdict_story
from satdoku.solvers.sat.engine import PysatEngine


@exercise
def check_blocking_clause(answer: Any) -> None:
    for grid in all_grids()[::100]:
        clause = clause_from(answer(grid))
        if satisfies(grid, clause):
            raise Mistake(
                "Your clause still allows the grid that it was to block. Each of its literals "
                "must be false in this grid.",
                View(EMPTY, grid),
            )
        for other in all_grids():
            if other != grid and not satisfies(other, clause):
                raise Mistake(
                    "Your clause should block only the first grid, but it rejects the second too. "
                    "None of its literals notices the change in the marked cells.",
                    View(EMPTY, grid),
                    View(EMPTY, other, grid.differences(other)),
                )
        if stray := [x for x in clause if abs(x) > 64]:
            raise Mistake(f"{stray[0]} is about no cell: the variables run from 1 to 64.")


@exercise
def check_needless_givens(answer: Any) -> None:
    def needless(puzzle: Puzzle) -> set[Cell]:
        return {cell for cell in puzzle.clues if check_unique(puzzle.without(cell))}

    def why(puzzle: Puzzle, cell: Cell) -> str:
        if cell not in puzzle.clues:
            return "It is not a given."
        if check_unique(puzzle.without(cell)):
            return "With only that given taken out, the puzzle is still unique."
        return "Without that given, the puzzle has several solutions."

    same_set(cells_from, answer, puzzles(), needless, why)


@exercise
def check_projected_count(answer: Any) -> None:
    cases = [
        ([[1, 2], [-2, 3]], [1, 3]),
        ([[1, 2, 3]], [1, 2, 3]),
        ([[1], [-2], [2, 3, 4]], [3, 4]),
        ([[1, 2], [-1, 3, 4], [-2, -4]], [4, 2]),
        ([[1, 2], [-1, 2], [1, -2], [-1, -2]], [1]),
        ([[1, 2, 3], [-1, -2], [4, 5], [-5, 3]], [5]),
        # Blocking only the true variables loses an answer in one of these, if both start alike.
        ([[1, 2], [-1, -2]], [1]),
        ([[1, 2], [-1, -2]], [2]),
    ]
    for clauses, shown in cases:
        top = max(abs(x) for clause in clauses for x in clause)
        models = models_of(clauses, range(1, top + 1))
        parts = sorted({tuple(model[v - 1] for v in shown) for model in models})
        got = number_from(answer([*map(list, clauses)], list(shown)), "a whole number")
        if got != len(parts):
            listed = ", ".join(str(list(part)) for part in parts) or "there is no model"
            advice = " You counted whole models." if got == len(models) else ""
            if got < len(parts):
                advice = " Does your blocking clause name every shown variable, true or false?"
            raise Mistake(
                f"For the clauses {clauses} and the variables {shown} you gave {got}, but the "
                f"count is {len(parts)}: {listed}.{advice}"
            )


def _eliminated(clauses: list[Clause], v: int) -> tuple[list[Clause], list[Clause]]:
    """The formula without the variable, and the clauses that were removed."""
    removed = [clause for clause in clauses if v in clause or -v in clause]
    pairs = [{*a, *b} - {v, -v} for a, b in product(removed, repeat=2) if v in a and -v in b]
    resolvents = [sorted(each, key=abs) for each in pairs if not any(-x in each for x in each)]
    return [clause for clause in clauses if clause not in removed] + resolvents, removed


@exercise
def check_rebuild(answer: Any) -> None:
    for gone, (clauses, n) in product([(2,), (1, 3), (3, 1, 2)], random_formulas()):
        rest, removed = clauses, []
        for v in gone:
            rest, its_clauses = _eliminated(rest, v)
            removed.append((v, its_clauses))
        for model in models_of(rest, [v for v in range(1, n + 1) if v not in gone]):
            got = set(clause_from(answer(list(model), deepcopy(removed))))
            case = f"For rebuild({list(model)}, {removed}) you gave {sorted(got, key=abs)}"
            if sorted(map(abs, got)) != list(range(1, n + 1)) or not got.issuperset(model):
                advice = "Keep the model, and add one literal for each eliminated variable."
                raise Mistake(f"{case}. {advice}")
            for clause in filter(got.isdisjoint, clauses):
                advice = " Which variable must get its value first?" if gone[1:] else ""
                raise Mistake(f"{case}, which makes the clause {clause} false.{advice}")


def _verdict_with(answer: Any, puzzle: Puzzle, lucky: int) -> Any:
    """The answer, when the search gives up on every call after its `lucky` first ones."""
    calls = 0

    def search(clauses: Any) -> list[int] | None:
        nonlocal calls
        calls += 1
        if calls > 1000:
            raise Mistake("You have searched 1,000 times. The search may never succeed.")
        with PysatEngine(clauses_from(clauses)) as engine:
            return engine.model if calls <= lucky and engine.solve() else None

    return answer(puzzle, search)


@exercise
def check_local_verdict(answer: Any) -> None:
    loose = parse("..343412..434321")
    for puzzle, lucky in product([loose, puzzles()[0]], [1, 0, 1000]):
        got, truth = _verdict_with(answer, puzzle, lucky), check_unique(puzzle, "sat")
        found = min(lucky, 1 if truth else 2)
        wanted = "multiple" if found == 2 else "unknown"
        if got != wanted:
            luck = ["no solution", "one solution, and then gives up", "two, if you block the first"]
            words = f"Here the search finds {luck[found]}. That shows {wanted!r}, not {got!r:.30}."
            raise Mistake(words, "A complete solver says:", *verdict_story(truth))


@exercise
def check_symmetric_puzzle(answer: Any) -> None:
    for grid in map(only_solution, puzzles()[1:5]):
        made, last = puzzle_from(answer(grid)), grid.board.size - 1
        if made.board != grid.board or only_solution(made) != grid:
            words = "Your puzzle is the first board. Its solution should be the second."
            raise Mistake(words, View(made), View(Puzzle(grid.board), grid))
        opposite = {cell: Cell(last - cell.row, last - cell.column) for cell in made.clues}
        for cell, other in opposite.items():
            if other not in made.clues:
                words = f"In your puzzle {cell} is a given, but the opposite cell {other} is blank."
                raise Mistake(words, View(made, marked=[cell, other]))
        for cell, other in opposite.items():
            if check_unique(made.without(cell, other)):
                words = f"Your puzzle is still unique without the pair {cell} and {other}."
                raise Mistake(words, View(made, marked=[cell, other]))
