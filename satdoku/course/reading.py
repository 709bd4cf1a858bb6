"""Reading what an answer gives. Where it has the wrong shape, a `Mistake` says what to give."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from satdoku import Board, Cell, Grid, Puzzle
from satdoku.arguments import to_puzzle
from satdoku.course.grading import COUNTING, Mistake
from satdoku.encodings.cnf.formula import Clause

Candidate = tuple[Cell, int]


def shaped(result: Any, kind: Any, what: str) -> Any:
    """The result, which is to be of this `kind`. A truth value is no number, nor a text a list."""
    is_lookalike = isinstance(result, bool | str) and kind in (Integral, Iterable)
    if is_lookalike or not isinstance(result, kind):
        advice = " Is a `return` missing?" if result is None else ""
        raise Mistake(f"Your function gave {result!r:.60}. It should give {what}.{advice}")
    return result


def number_from(result: Any, what: str) -> int:
    return int(shaped(result, Integral, what))


def items_of(result: Any, what: str) -> list[Any]:
    """A reader's list, set or generator of `what`."""
    return list(shaped(result, Iterable, f"a list of {what}"))


def pair_from(result: Any, what: str) -> tuple[Any, Any]:
    if len(shaped(result, tuple | list, f"two things: {what}")) != 2:
        raise Mistake(f"You gave {result!r:.60}. Give two things: {what}.")
    return result[0], result[1]


def cell_from(item: Any, board: Board) -> Cell:
    if isinstance(item, str):
        raise Mistake(
            f"You gave the name {item!r:.20}. Give a cell as a (row, column) pair that counts "
            "from 0: r1c3 is (0, 2)."
        )
    is_pair = isinstance(item, Sequence) and len(item) == 2
    if not is_pair or not all(isinstance(x, Integral) for x in item):
        raise Mistake(f"{item!r:.40} is not a cell. Give each cell as a (row, column) pair.")
    if isinstance(item, Cell) and item not in board.cells:
        raise Mistake(
            f"You gave {item}, but the board that was tried is {board.size}x{board.size}. Take "
            f"the board from your arguments, and not from the chapter. {COUNTING}"
        )
    if tuple(item) not in board.cells:
        raise Mistake(f"{tuple(item)} is not on the board. {COUNTING}")
    return Cell(*map(int, item))


def cells_from(result: Any, board: Board) -> list[Cell]:
    return [cell_from(item, board) for item in items_of(result, "cells")]


def candidates_from(result: Any, board: Board) -> list[Candidate]:
    """A reader's `(cell, digit)` pairs."""
    found = []
    for item in items_of(result, "(cell, digit) pairs"):
        is_pair = isinstance(item, tuple | list) and len(item) == 2
        if not is_pair or isinstance(item[0], Integral) or not isinstance(item[1], Integral):
            raise Mistake(f"{item!r:.40} is not a (cell, digit) pair, such as ((0, 2), 4).")
        if item[1] not in board.digits:
            raise Mistake(f"You gave the digit {item[1]}, but digits count from 1 to {board.size}.")
        found.append((cell_from(item[0], board), int(item[1])))
    return found


def clause_from(result: Any) -> Clause:
    """A reader's clause, as plain integers."""
    literals = items_of(result, "literals")
    for x in literals:
        if isinstance(x, list | tuple):
            raise Mistake(f"A clause is one flat list of numbers, but yours holds {x!r:.40}.")
        if isinstance(x, bool) or not isinstance(x, Integral):
            raise Mistake(
                f"{x!r:.40} is not a literal. A literal is a variable's number, or minus it."
            )
        if x == 0:
            raise Mistake("0 is not a literal: variables count from 1, and so do digits.")
        if abs(int(x)) > 1_000_000:
            raise Mistake(f"The variable {abs(int(x))} is far beyond those of the board.")
    return list(map(int, literals))


def clauses_from(result: Any) -> list[Clause]:
    clauses = items_of(result, "clauses")
    if flat := [x for x in clauses if isinstance(x, Integral)]:
        raise Mistake(
            f"You gave a flat list of numbers, with {flat[0]} in it. Give a list of clauses, "
            "each a list of its own, as in [[1, 2], [-1, -3]]."
        )
    return [clause_from(clause) for clause in clauses]


def clauses_over(result: Any, variables: Iterable[int]) -> list[Clause]:
    """A reader's clauses, which may mention only these variables."""
    clauses, own = clauses_from(result), set(map(abs, variables))
    for clause in clauses:
        if strange := [abs(x) for x in clause if abs(x) not in own]:
            raise Mistake(
                f"Your clause {clause} has the variable {strange[0]}, which you were not given. "
                "Build clauses from the function's arguments, and never number variables yourself."
            )
    return clauses


def puzzle_from(result: Any) -> Puzzle:
    """A reader's puzzle, which may also be a grid or a line of text."""
    if not isinstance(result, Puzzle | Grid | str):
        advice = "Is a `return` missing?" if result is None else "Make one with `satdoku.parse`."
        raise Mistake(f"{result!r:.60} is not a puzzle. {advice}")
    return to_puzzle(result)
