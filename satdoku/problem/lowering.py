"""From a puzzle to a `Problem`. What its rules lower to is worked out once per board and rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import field
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple, assert_never

from satdoku.deadline import NEVER, Deadline
from satdoku.errors import PuzzleError
from satdoku.model.board import Board
from satdoku.model.cell import HIGHEST_VALUE, Cell, mask_of
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.model.model import Model, model_puzzle
from satdoku.model.primitives import (
    AllDifferent,
    AnyOf,
    Automaton,
    Connected,
    Count,
    Hidden,
    Linear,
    Primitive,
    Table,
    Variable,
)
from satdoku.model.puzzle import Puzzle, require_puzzle, with_details
from satdoku.model.rule import Rule, Unit, units
from satdoku.problem.graph import Unroller, supports_of, table_automaton
from satdoku.problem.implied import strengthened, with_full_groups
from satdoku.problem.problem import (
    Choice,
    Constraint,
    Distinct,
    Partners,
    Paths,
    Piece,
    Problem,
    Total,
)


class _Folded(NamedTuple):
    """An automaton that is not unrolled yet: the fewer values are open, the smaller its graph."""

    variables: tuple[int, ...]
    rule: Rule
    automaton: Automaton


def _is_true_without_cells(primitive: Primitive) -> bool:
    if isinstance(primitive, Linear | Count):
        return primitive.low <= 0 <= primitive.high
    if isinstance(primitive, AnyOf):
        return any(all(map(_is_true_without_cells, branch)) for branch in primitive.branches)
    return not isinstance(primitive, Automaton) or any(map(primitive.accept, primitive.starts))


def _bounds(total: Linear | Count, beyond: int) -> tuple[int, int]:
    """No sum reaches `beyond`, so a farther bound, which might not fit a solver, says no more."""
    return min(max(total.low, -beyond), beyond), min(max(total.high, -beyond), beyond)


class _LabelOrder(Unit):
    def __str__(self) -> str:
        return f"order in which the {self.kind} first appear"


def labelling(board: Board, layer: Layer) -> tuple[Rule, Automaton]:
    """Regions take their labels in the order in which they appear. The state counts those used."""
    cells, labels = board.cells_of(layer.name), layer.values

    def step(used: int, label: int) -> int | None:
        place = labels.index(label)
        return max(used, place + 1) if place <= used else None

    return _LabelOrder(f"labels of {layer.name}", 1, cells), Automaton(cells, 0, step)


def _unrolled(parts: list[Constraint | _Folded], unroller: Unroller) -> tuple[Constraint, ...]:
    return tuple(
        [Paths(*p[:2], unroller.graph(*p)) if isinstance(p, _Folded) else p for p in parts]
    )


@lru_cache(maxsize=32)
def _houses(board: Board) -> tuple[Distinct, ...]:
    return tuple(_distinct(board.indices(unit.cells), unit, board.ranges) for unit in units(board))


@lru_cache(maxsize=8)
def _neighbours(cells: tuple[Cell, ...]) -> tuple[tuple[int, ...], ...]:
    place = {cell: i for i, cell in enumerate(cells)}
    return tuple(tuple(place[n] for n in cell.around() if n in place) for cell in cells)


def _distinct(variables: tuple[int, ...], rule: Rule, ranges: Sequence[int]) -> Distinct:
    values = reduce(or_, map(ranges.__getitem__, variables))
    return Distinct(variables, rule, values if values.bit_count() == len(variables) else 0)


class _Lowered:
    def __init__(self, board: Board, rules: tuple[Rule, ...], deadline: Deadline) -> None:
        self.board, self.deadline = board, deadline
        self.names: list[Variable] = list(board.variables)
        self.ranges = list(board.ranges)
        self.parts: list[Constraint | _Folded] = list(_houses(board))
        self._branches = Unroller(self.ranges, deadline)
        self._hidden: dict[tuple[int, Hashable], int] = {}
        self._blank: dict[bool, Problem] = {}
        for number, rule in enumerate(rules):
            self._number = number  # which keeps the hidden variables of two rules apart
            self.parts += self._together(rule.lower(board), rule, [])
        for rule, fold in (labelling(board, layer) for layer in board.layers if layer.regions):
            self.parts += self._together([fold], rule, [])
        del self._branches  # its notes are of no more use
        self.is_folded = any(isinstance(part, _Folded) for part in self.parts)

    def _index(self, variable: Variable) -> int:
        if not isinstance(variable, Hidden):
            return self.board.index(variable)
        key = -1 if variable.shared else self._number, variable.name
        if (index := self._hidden.setdefault(key, len(self.names))) == len(self.names):
            self.names.append(variable)
            self.ranges.append(mask_of(variable.values))
        elif self.names[index] is not variable and self.names[index] != variable:
            raise PuzzleError(f"two different hidden variables are named {variable}")
        return index

    def _together(
        self, primitives: Iterable[Primitive], rule: Rule, groups: list[set[int]]
    ) -> list[Constraint | _Folded]:
        """Primitives that hold together. `groups` are the variables that they say to differ."""
        found: list[Constraint | _Folded] = []
        for primitive in primitives:
            self.deadline.check()
            if not isinstance(primitive, Primitive):
                raise PuzzleError(f"{rule}: lower() gave {primitive!r:.40}, which is no primitive")
            if cells := primitive.cells:
                found.append(self._constraint(primitive, cells, rule, groups))
            elif not _is_true_without_cells(primitive):
                found.append(Partners((0, 0), rule, (0,) * self.ranges[0].bit_length()))
        if Piece in map(type, found):
            counts = [c for c in found if isinstance(c, Total) and set(c.weights) == {1}]
            sizes = {(c.variables, c.counted): c for c in counts}
            for place, part in enumerate(found):
                if isinstance(part, Piece) and (part.variables, part.members) in sizes:
                    size = sizes[part.variables, part.members]
                    found[place] = part._replace(least=size.low, most=size.high)
        return found

    def _constraint(
        self, primitive: Primitive, cells: Sequence[Variable], rule: Rule, groups: list[set[int]]
    ) -> Constraint | _Folded:
        has_hidden, ranges = Hidden in map(type, cells), self.ranges
        variables = tuple(map(self._index, cells)) if has_hidden else self.board.indices(cells)
        match primitive:
            case AllDifferent():
                groups.append(set(variables))
                return _distinct(variables, rule, ranges)
            case Table() if len(variables) <= 2:
                a, b = variables[0], variables[-1]
                supports = supports_of(primitive.allowed, ranges[a], ranges[b], a == b)
                return Partners((a, b), rule, supports)
            case Table():
                return _Folded(variables, rule, table_automaton(primitive))
            case Linear():
                primitive.check_weights(rule)
                beyond = (HIGHEST_VALUE + 1) * sum(map(abs, primitive.weights))
                low, high = _bounds(primitive, beyond)
                distinct = any(group.issuperset(variables) for group in groups)
                return Total(variables, rule, primitive.weights, low, high, distinct)
            case Count():
                low, high = _bounds(primitive, len(cells) + 1)
                times, counted = dict.fromkeys(variables, 0), _mask(primitive.values)
                for variable in variables:
                    times[variable] += 1
                return Total(tuple(times), rule, tuple(times.values()), low, high, False, counted)
            case Automaton():
                return _Folded(variables, rule, primitive)
            case Connected():
                near = _neighbours(primitive.cells)
                return Piece(variables, rule, _mask(primitive.values), near, 0, len(near))
            case AnyOf():
                parts = (
                    self._together(branch, rule, list(groups)) for branch in primitive.branches
                )
                branches = tuple(_unrolled(own, self._branches) for own in parts)
                used = {v: None for branch in branches for c in branch for v in c.variables}
                return Choice(tuple(used), rule, branches)
            case _:
                assert_never(primitive)

    def _problem(self, domains: Sequence[int], constraints: Iterable[Constraint]) -> Problem:
        every, board = (*domains, *self.ranges[len(domains) :]), self.board
        sizes = len(board.cells), len(board.variables)
        return Problem(tuple(self.names), tuple(self.ranges), every, tuple(constraints), *sizes)

    def fitted(self, puzzle: Puzzle, implied: bool, deadline: Deadline) -> Problem:
        graphs = _unrolled(self.parts, Unroller(self.by_sight(puzzle), deadline))
        problem = self._problem(puzzle.domains(), graphs)
        return strengthened(with_full_groups(problem), self.board, deadline) if implied else problem

    def blank(self, implied: bool, deadline: Deadline) -> Problem:
        if implied not in self._blank:
            problem = self._problem((), _unrolled(self.parts, Unroller(self.ranges, deadline)))
            if implied:
                problem = strengthened(problem, self.board, deadline)
            self._blank[implied] = problem
        return self._blank[implied]

    def by_sight(self, puzzle: Puzzle) -> list[int]:
        groups = (part for part in self.parts if isinstance(part, Distinct))
        return self._problem(puzzle.domains(), groups).open_domains()


@lru_cache(maxsize=256)
def _mask(values: frozenset[int]) -> int:
    """A mask that is never 0: where no value can occur, it holds one that none takes."""
    return mask_of(v for v in values if 0 <= v <= HIGHEST_VALUE) or 1 << HIGHEST_VALUE + 1


@frozen_dataclass
class Uncached:
    """A deadline that plays no part in a cache's key."""

    deadline: Deadline = field(compare=False)


@lru_cache(maxsize=16)
def _lowered(board: Board, rules: tuple[Rule, ...], limit: Uncached) -> _Lowered:
    return _Lowered(board, rules, limit.deadline)


@frozen_dataclass
class Postponed(Rule):
    """It stands in for a predicate, and keeps nothing of it but its layers."""

    kept: tuple[Layer, ...]

    def holds(self, grid: Grid) -> bool:
        return True

    def lower(self, board: Board) -> Iterable[Primitive]:
        return ()

    def layers(self, board: Board) -> Iterable[Layer]:
        return self.kept


def has_predicates(puzzle: Puzzle) -> bool:
    return any(rule.is_predicate for rule in puzzle.rules)


def relaxed(puzzle: Puzzle) -> Puzzle:
    """The puzzle without its predicates, which `problem_of` refuses. The caller must check them."""
    rules = tuple(
        Postponed(tuple(rule.layers(puzzle.board))) if rule.is_predicate else rule
        for rule in puzzle.rules
    )
    return with_details(puzzle, rules=rules)


def open_domains(puzzle: Puzzle, deadline: Deadline = NEVER) -> list[int]:
    """For each of `board.variables` a mask of its values, less those ruled out by sight."""
    domains = _lowered(puzzle.board, relaxed(puzzle).rules, Uncached(deadline)).by_sight(puzzle)
    return domains[: len(puzzle.board.variables)]


def problem_of(
    puzzle: Puzzle | Model,
    deadline: Deadline = NEVER,
    *,
    implied: bool = False,
    fitted: bool = False,
) -> Problem:
    """The puzzle's variables and constraints. Each constraint rests on its own rule alone, unless
    `implied` adds what follows from several. A `fitted` problem holds only for the puzzle's own clues.
    """
    if isinstance(puzzle, Model):
        puzzle = model_puzzle(puzzle.variables, puzzle.primitives)
    require_puzzle(puzzle)
    lowered = _lowered(puzzle.board, puzzle.rules, Uncached(deadline))
    if fitted and (lowered.is_folded or (puzzle.candidates and not puzzle.board.is_classic)):
        return lowered.fitted(puzzle, implied, deadline)
    return lowered.blank(implied, deadline).with_domains(puzzle.domains())
