"""Does a formula imply the rules of Sudoku? Variables are in the standard numbering."""

import math
from collections.abc import Iterator
from itertools import chain, combinations, product
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Clause
from satdoku.errors import OutOfTime
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.checker import check, is_solution
from satdoku.model.primitives import AllDifferent
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import units
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.study.submissions.classic import grid_of

Loophole = tuple[str, set[int]]  # a rule, and the true literals of a model that breaks it


class _Claim(NamedTuple):
    """At least one, or at most one, of some literals. `open` holds its clauses not yet proved."""

    words: str
    open: list[Clause]


class _Rules:
    """The claims of the extended encoding, and the counting argument that ties them together."""

    def __init__(self, board: Board, clauses: list[Clause], deadline: Deadline) -> None:
        self.deadline, self._stated = deadline, set(map(frozenset, deadline.watching(clauses)))
        first = {cell: board.size * index for index, cell in enumerate(board.cells)}
        cells = {
            cell: self._exactly_one([first[cell] + d for d in board.digits], cell, "digit")
            for cell in board.cells
        }
        self.of_cells = list(chain(*cells.values()))
        self.claims = list(self.of_cells)
        self.arguments: list[tuple[list[_Claim], list[_Claim]]] = []  # premises, consequences
        for unit in units(board):
            digits = [
                self._exactly_one([first[c] + d for c in unit.cells], unit, d) for d in board.digits
            ]
            self.claims += chain(*digits)
            # n cells that each have a digit, none twice, have each digit once; and the reverse.
            own = [cells[cell] for cell in unit.cells]
            filled = [least for least, _ in own] + [most for _, most in digits]
            covered = [most for _, most in own] + [least for least, _ in digits]
            self.arguments += (filled, covered), (covered, filled)

    def _exactly_one(self, literals: list[int], where: object, what: object) -> list[_Claim]:
        """What the formula states needs no proof."""
        self.deadline.check()
        pairs = [[-a, -b] for a, b in combinations(literals, 2)]
        both = []
        for end, clauses in ("least", [literals]), ("most", pairs):
            unstated = [clause for clause in clauses if frozenset(clause) not in self._stated]
            both.append(_Claim(f"{where} has at {end} one {what}", unstated))
        return both

    def count(self, engine: PysatEngine) -> None:
        """Hand the solver whatever follows by counting, which it could not prove in any time."""
        progress = True
        while progress:
            progress = False
            for premises, consequences in self.arguments:
                if not any(claim.open for claim in premises):
                    self.deadline.check()
                    for claim in consequences:
                        while claim.open:
                            engine.add(claim.open.pop())
                            progress = True

    def counterexample(self, engine: PysatEngine, claim: _Claim, denial: list[int]) -> Loophole:
        """It is easier to read with one digit in each cell, if there is such a one. If not, a cell
        without its one digit breaks its houses too, but it is the cause to name."""
        model = {*engine.model, *denial}
        for clause in chain(*(own.open for own in self.of_cells)):
            engine.add(clause)
        if engine.attempt(denial, 5000, self.deadline):
            model = set(engine.model)
        false = {-literal for literal in model}
        broken = (own for own in self.of_cells if any(map(false.issuperset, own.open)))
        return next(broken, claim).words, model


def loophole(
    clauses: list[Clause], board: Board, deadline: Deadline, effort: float = math.inf
) -> Loophole | None:
    """A rule that the clauses do not imply; None if there is none.

    It raises `OutOfTime` once `effort` conflicts have been spent in vain.
    """
    rules = _Rules(board, clauses, deadline)
    with PysatEngine(clauses, deadline) as engine:
        rules.count(engine)
        budget = 4
        while pending := [claim for claim in rules.claims if claim.open]:
            for claim in sorted(pending, key=lambda claim: len(claim.open)):
                while claim.open:
                    denial = [-literal for literal in claim.open[-1]]
                    found = engine.attempt(denial, budget, deadline)
                    if found:
                        return rules.counterexample(engine, claim, denial)
                    if found is None:
                        effort -= budget
                        if effort < 0:
                            raise OutOfTime
                        break
                    engine.add(claim.open.pop())
                    if not claim.open:
                        rules.count(engine)
            budget *= 4
    return None


def _parts(puzzle: Puzzle) -> Iterator[tuple[list[int], bool]]:
    """Sets of cells whose digits decide a part of a rule, and whether it says that they differ."""
    board = puzzle.board
    for rule in puzzle.rules:
        primitives = list(rule.lower(board))
        is_open = all(isinstance(x, Cell) for p in primitives for x in p.cells)
        for part in [[primitive] for primitive in primitives] if is_open else [primitives]:
            cells = {board.index(x) for p in part for x in p.cells if isinstance(x, Cell)}
            yield sorted(cells), is_open and isinstance(part[0], AllDifferent)


def _models(engine: PysatEngine, puzzle: Puzzle, last: int, deadline: Deadline) -> Iterator[Clause]:
    """A model for each digit that a cell must not have, and for each way in which the formula
    fills a part of a rule. Each is the true literal of every cell, or empty if there is none.

    The variables after `last` are free for our use.
    """
    board, size = puzzle.board, puzzle.size

    def model(*assumptions: int) -> Clause:
        found = engine.model if engine.solve(assumptions, deadline) else []
        return [x for x in found[: size**3] if x > 0]

    for cell, mask in enumerate(puzzle.domains()):
        yield from (model(size * cell + d) for d in board.digits if not mask >> d & 1)
    parts = sorted(_parts(puzzle), key=lambda part: len(part[0]))
    for switch, (cells, differ) in enumerate(parts, last + 1):
        if differ:
            for (a, b), digit in product(combinations(cells, 2), board.digits):
                yield model(size * a + digit, size * b + digit)
            continue
        while found := model(switch):
            yield found
            engine.add([-switch, *(-found[cell] for cell in cells)])
        engine.add([-switch])


def variant_loophole(clauses: list[Clause], puzzle: Puzzle, deadline: Deadline) -> Loophole | None:
    """A rule or given that a model breaks; None if every model is a solution.

    The checker is the judge, so a fault that our own encoding shares is found too.
    """
    last = max([puzzle.size**3, *(abs(x) for clause in clauses for x in clause)])
    with PysatEngine(clauses, deadline) as engine:
        for model in filter(None, _models(engine, puzzle, last, deadline)):
            grid = grid_of(model, puzzle.board)
            if not is_solution(puzzle, grid):
                rule, cells = check(puzzle, grid).violations[0]
                words = f"{rule} in {cells[0]}" if rule.startswith("the ") else rule
                return words, set(engine.model)
    return None
