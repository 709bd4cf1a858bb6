"""Chapter 3: Sudoku as CNF."""

from itertools import combinations, product, zip_longest
from typing import Any

from satdoku import Cell, Puzzle
from satdoku.course.counterexamples import EMPTY, Demand, same_clauses, var
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import candidates_from, clauses_from
from satdoku.model.cell import to_cells
from satdoku.render.stories import View
from satdoku.rules import Diagonal, Thermometer
from satdoku.solvers.sat.engine import PysatEngine

BOARD = EMPTY.board
# What is special about a file, its text, and its clauses.
DIMACS_FILES: list[tuple[str, str, list[list[int]]]] = [
    ("is tidy", "c tidy\np cnf 30 3\n1 20 0\n-10 30 0\n-3 0\n", [[1, 20], [-10, 30], [-3]]),
    ("has no comment", "p cnf 2 2\n1 2 0\n-1 0\n", [[1, 2], [-1]]),
    ("has two clauses on a line", "c\np cnf 3 2\n1 -2 0 2 3 0\n", [[1, -2], [2, 3]]),
    ("has a clause over two lines", "c\np cnf 4 2\n1 2\n3 0\n-4 0\n", [[1, 2, 3], [-4]]),
    ("has several comments", "c 1 0\nc\np cnf 2 2\n1 0\nc 7 of 9\n-2 0\n", [[1], [-2]]),
    ("has blank lines and spaces", "c\np cnf 2 2\n\n  1\t 2  0 \n\n-1 0", [[1, 2], [-1]]),
    ("has an empty clause", "c\np cnf 1 2\n1 0\n0\n", [[1], []]),
]


@exercise
def check_statement_of(answer: Any) -> None:
    for cell, digit in product(BOARD.cells, BOARD.digits):
        number = var(cell, digit)
        result = answer(number)
        words = f"Variable {number} says that {cell} holds {digit}, which is {tuple(cell), digit}."
        view = View(EMPTY.with_givens({cell: digit}), marked=[cell])
        try:
            is_right = candidates_from([result], BOARD) == [(cell, digit)]
        except Mistake as advice:
            raise Mistake(words, *advice.args, view) from None
        if not is_right:
            raise Mistake(f"{words} You gave {result}.", view)


@exercise
def check_box_clauses(answer: Any) -> None:
    demands = [
        Demand([var(cell, digit) for cell in box], f"The marked box has no {digit}.", box)
        for box in BOARD.boxes
        for digit in BOARD.digits
    ]
    clauses = clauses_from(answer())
    same_clauses(clauses, demands)
    # In a full grid, forbidding repeats comes to the same. Only a blank tells the two apart.
    with PysatEngine(clauses) as engine:
        for clause, fault, box in demands:
            if engine.solve([-literal for literal in clause]):
                raise Mistake(
                    "Your clauses work only if others fill the cells. Alone, they allow this: "
                    f"{fault} Do not forbid repeats, but ask for each digit.",
                    View(EMPTY, marked=box),
                )


@exercise
def check_diagonal_clauses(answer: Any) -> None:
    demands = [
        Demand([-var(a, d), -var(b, d)], f"On the diagonal, {a} and {b} are both {d}.", (a, b))
        for a, b in combinations([Cell(i, i) for i in range(4)], 2)
        for d in BOARD.digits
    ]
    same_clauses(answer(), demands, Puzzle(BOARD, [Diagonal()]))


@exercise
def check_smaller_clauses(answer: Any) -> None:
    # The two cells share no house, so that a legal grid can show any fault.
    for a, b in map(to_cells, ["r3c3 r2c2", "r1c2 r2c3", "r3c1 r2c2"]):
        demands = [
            Demand(
                [-var(a, d), -var(b, e)],
                f"{a} should be smaller than {b}, but they hold {d} and {e}.",
                (a, b),
            )
            for d, e in product(BOARD.digits, repeat=2)
            if d >= e
        ]
        same_clauses(answer(a, b), demands, Puzzle(BOARD, [Thermometer((a, b))]))


@exercise
def check_parse_dimacs(answer: Any) -> None:
    for feature, text, wanted in DIMACS_FILES:
        tried = f"This file {feature}: {text!r}."
        try:
            result = answer(text)
        except (ValueError, IndexError) as error:
            raise Mistake(tried, f"On it, your function raises {error!r}.") from None
        if isinstance(result, list) and any(isinstance(x, list) and 0 in x for x in result):
            raise Mistake(tried, "You keep a 0 in a clause. It marks the end, and is no literal.")
        for number, (got, clause) in enumerate(zip_longest(clauses_from(result), wanted), 1):
            if clause is None:
                raise Mistake(tried, f"It has {len(wanted)} clauses, but you also give {got}.")
            if got is None or sorted(got) != sorted(clause):
                yours = "is missing" if got is None else f"is {got}"
                raise Mistake(tried, f"Clause {number} should be {clause}, but yours {yours}.")
