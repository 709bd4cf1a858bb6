"""Chapter 8: which encoding?"""

from copy import deepcopy
from itertools import combinations, pairwise, product
from math import isqrt
from operator import lt
from typing import Any

from satdoku import Board, Cell, Puzzle, check_encoding, to_cnf
from satdoku.course.counterexamples import EMPTY, Demand, all_grids, grid_of, same_clauses, var
from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import clause_from, clauses_over
from satdoku.course.small_formulas import (
    judge,
    propagated,
    require_full,
    same_count,
    same_gate,
    written_with_new,
)
from satdoku.encodings.cnf.formula import Clause
from satdoku.model.cell import to_cells
from satdoku.model.rule import units
from satdoku.render.stories import View
from satdoku.rules import Cage, Thermometer
from satdoku.solvers.sat.engine import PysatEngine

LONGEST_LINK = 3  # literals between one variable of a chain and the next


@exercise
def check_order_less(answer: Any) -> None:
    for size in 4, 9:
        _check_order_less(answer, Board(size))


def _check_order_less(answer: Any, board: Board) -> None:
    size, side = board.size, isqrt(board.size)
    cells = Cell(side - 1, side - 1), Cell(side, side)  # in no one house, so any two digits fit
    shown = Puzzle(board, [Thermometer(cells)])
    a, b = ({d: base + d for d in range(2, size + 1)} for base in (10, 20))
    rungs = [*a.values(), *b.values()]
    clauses = clauses_over(answer(dict(a), dict(b)), rungs)
    ladders = [[low, -high] for cell in (a, b) for low, high in pairwise(cell.values())]
    digits = {
        tuple(digit >= d for digit in pair for d in a): pair
        for pair in product(board.digits, repeat=2)
    }
    judge(
        check_encoding(clauses + ladders, rungs, lambda row: row in digits and lt(*digits[row])),
        lambda row: "a = {} with b = {}".format(*digits[row]),
        lambda row: View(shown, grid_of(board, dict(zip(cells, digits[row], strict=True))), cells),
    )
    if len(clauses) > size:
        raise Mistake(
            f"The meaning is right, but {size} digits take {len(clauses)} clauses. "
            f"{size} are enough: what does a >= d tell you about b?"
        )


def _is_chain(clauses: list[Clause], literals: list[int], auxiliaries: range) -> bool:
    """A chain's variable cuts the literals in two: those before it force it one way, and those
    after it the other. The cuts are nested, and lead in short steps from one end to the other."""
    forced = {x: propagated(clauses, [x]) or set() for x in literals}
    everything, cuts = frozenset(literals), set()
    for v in auxiliaries:
        sides = [frozenset(x for x in literals if sign * v in forced[x]) for sign in (1, -1)]
        if sides[0] | sides[1] == everything:
            cuts.update(sides)
    reached: list[frozenset[int]] = [frozenset()]
    for cut in sorted(cuts | {everything}, key=len):
        if any(before < cut and len(cut - before) <= LONGEST_LINK for before in reached):
            reached.append(cut)
    return everything in reached


@exercise
def check_ladder(answer: Any) -> None:
    short = [1, 2], [1, 2, 3], [1, 2, 3, 4], [8, -3, 5, 12, -6], [*range(1, 8)]
    for literals in *short, [*range(1, 37)]:
        clauses, auxiliaries = written_with_new(answer, literals, list(literals))
        same_count(clauses, literals, 1)
    if len(clauses) > 5 * 36:
        raise Mistake(
            f"It says at most one, but 36 literals take {len(clauses)} clauses. "
            "A chain takes about 108."
        )
    if not _is_chain(clauses, literals, auxiliaries):
        raise Mistake(
            "It says at most one, but it is not a chain. In a chain, a true literal makes "
            '"one of the literals so far" true at every later place, and false at every earlier '
            "one. With 36 literals, your new variables do not line up in that way."
        )


@exercise
def check_dual(answer: Any) -> None:
    formula, board = to_cnf(EMPTY, answer), EMPTY.board
    if not formula.standard:
        raise Mistake("Start with b.direct(), which makes a variable for each cell and digit.")
    written = set(map(frozenset, formula.clauses))
    demands = []
    for house, digit in product(units(board), board.digits):
        somewhere = [var(cell, digit) for cell in house.cells]
        words = f"None of your clauses says that {digit} is somewhere in the marked house."
        if frozenset(somewhere) not in written:
            raise Mistake(words, View(EMPTY, marked=house.cells))
        written.remove(frozenset(somewhere))
        demands.append(Demand(somewhere, words, house.cells))
    _check_one_digit(formula.clauses)
    same_clauses(formula.clauses, demands)
    for clause in sorted(written, key=sorted):
        cells = sorted({board.cells[(abs(x) - 1) // 4] for x in clause if abs(x) <= 64})
        if len(cells) > 1 or all(0 < x <= 64 for x in clause):
            raise Mistake(
                f"The grids are right, but your clause {formula.describe(sorted(clause))} is "
                "neither of the two kinds that were asked for. The dual does without it.",
                View(EMPTY, marked=cells),
            )
    _check_with_a_cage(answer)


def _check_one_digit(clauses: list[Clause]) -> None:
    board = EMPTY.board
    with PysatEngine(clauses) as engine:
        for cell, (a, b) in product(board.cells, combinations(board.digits, 2)):
            if engine.solve([var(cell, a), var(cell, b)]):
                held = [[d for d in board.digits if var(c, d) in engine.model] for c in board.cells]
                words = (
                    f"Your clauses accept this model, which gives {cell} both digits {a} and {b}."
                )
                raise Mistake(words, View(EMPTY, candidates=held, marked=[cell]))


def _check_with_a_cage(answer: Any) -> None:
    """Two cells that differ, and share no house, need not hold every digit."""
    cage = Cage(to_cells("r2c2 r3c3"))
    puzzle = Puzzle(EMPTY.board, [cage])
    formula = to_cnf(puzzle, answer)
    with PysatEngine(formula.clauses) as engine:
        for grid in all_grids():
            accepted = engine.solve([var(cell, grid[cell]) for cell in grid.board.cells])
            if accepted != cage.holds(grid):
                fault = "accept this grid, with a repeat in it" if accepted else "reject this grid"
                raise Mistake(
                    f"The houses are right. But with a cage on the marked cells, your clauses "
                    f"{fault}. A digit that a group does not `need` has at most one place there.",
                    View(puzzle, grid, cage.cells),
                )


@exercise
def check_choice_clauses(answer: Any) -> None:
    _, found = same_gate(answer, ["g", "c", "t", "e"], lambda c, t, e: t if c else e)
    require_full(found)


def _missed(clauses: list[Clause], assumed: list[int]) -> set[int]:
    """What holds in every model but is not propagated."""
    found = propagated(clauses, assumed) or set()
    free = {y for clause in clauses for x in clause for y in (x, -x)} - found
    with PysatEngine(clauses) as engine:
        return {x for x in free if not engine.solve([*assumed, -x])}


@exercise
def check_missed_literals(answer: Any) -> None:
    choice = [[-2, -3, 1], [-2, 3, -1], [2, -4, 1], [2, 4, -1]]
    cases: list[tuple[list[Clause], list[int]]] = [
        ([[1, 2], [1, -2]], []),
        ([[-1, 2], [-2, 3], [4, 5]], [1]),
        ([[-7, 2], [-7, -2], [3]], []),
        (choice, [3, 4]),
        (choice, [-3, -4]),
        (choice, [3]),
        ([[1, 2], [1, -2], [-1, 3], [-3, -4]], []),
        ([[1, a, b] for a in (2, -2) for b in (3, -3)], []),
    ]
    for clauses, assumed in cases:
        got = set(clause_from(answer(deepcopy(clauses), list(assumed))))
        wanted = _missed(clauses, assumed)
        for x in sorted(got ^ wanted):
            if x in wanted:
                why = "is missing: it is true in every model, and propagation does not find it"
            elif x in (propagated(clauses, assumed) or ()):
                why = "does not belong: it is assumed, or propagation finds it"
            else:
                why = "does not belong: it is false in some model"
            raise Mistake(f"With the clauses {clauses} and {assumed} assumed, {x} {why}.")
