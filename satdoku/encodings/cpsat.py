"""A puzzle as an OR-Tools CP-SAT model. OR-Tools is slow to import, so that waits until needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.constraints import Target, Writer
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.encodings.models import ModelChoice, SolverModel
from satdoku.errors import SolverError
from satdoku.model.cell import CellLike, digits_of
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.problem.objective import Weights, objective_if_any
from satdoku.problem.problem import (
    Choice,
    Constraint,
    Distinct,
    Graph,
    Objective,
    Partners,
    Paths,
    Total,
)

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar


class _Clauses(Target):
    """Clauses as protobuf text: one parse of it is several times quicker than a call for each.

    A literal is a Boolean's index plus one, or the negative of that.
    """

    def __init__(self, encoded: CpSatModel) -> None:
        self.encoded, self.variables = encoded, encoded.model.proto.variables
        self.text = encoded._text

    def literal(self, variable: int, value: int) -> int:
        return self.encoded._choices_of(variable)[value] + 1

    def variable(self) -> int:
        self.variables.add().domain.extend([0, 1])
        return len(self.variables)

    def add(self, clause: Sequence[int], kind: str = "bool_or") -> None:
        self.text.append(_group(kind, [x - 1 if x > 0 else x for x in clause]))

    def at_most_one(self, literals: Sequence[int]) -> None:
        self.add(literals, "at_most_one")


class CpSatModel(SolverModel):
    """`model` is the `CpModel`. Add constraints of your own over `cell(...)` and `literal(...)`,
    solve, and `decode`.

    The boolean model has a Boolean per open candidate, and exactly-one constraints. The integer
    model has an integer per cell, and AllDifferent; `integers` lists their indices.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        deadline: Deadline = NEVER,
        model: ModelChoice = "boolean",
        objective: Objective | None = None,
    ) -> None:
        from ortools.sat.python import cp_model

        super().__init__(puzzle, model, True, deadline)
        self.model: CpModel = cp_model.CpModel()
        self._integers: dict[int, IntVar] = {}
        self._text: list[str] = []  # constraints that wait to be parsed
        self._parse("variables{domain:[1,1]}")  # the constant true stands in for every given
        options = CnfOptions(implied=True)
        self._clauses = Writer(_Clauses(self), self._problem, self._domains, deadline, options)
        if model == "boolean":
            self._add_booleans()
        else:
            self._add_integers()
        self._write(self._problem.constraints)
        del self._clauses  # it refers back to this model, which would then wait for the collector
        while self._text:
            deadline.check()
            self._parse("".join(self._text[:20_000]))
            del self._text[:20_000]
        if objective:
            self._write_objective(objective)

    def _write_objective(self, objective: Objective) -> None:
        """CP-SAT makes the cost least, and reports it times `scaling_factor`."""
        terms = Counter({0: 0})
        for variable, weight in objective.costs:
            if self.integers:
                terms[self.integers[variable]] += weight
            else:
                terms.update({x: weight * value for value, x in self.choices[variable].items()})
        written = self.model.proto.objective
        written.vars.extend(list(terms))
        written.coeffs.extend(list(terms.values()))
        written.scaling_factor = objective.sign

    def _parse(self, text: str) -> None:
        if not self.model.proto.merge_text_format(text):
            raise SolverError("OR-Tools did not accept the model")

    def _add_booleans(self) -> None:
        problem, top = self._problem, 1
        for variable, domain in enumerate(self._domains):
            if problem.is_given(variable):
                self.choices[variable] = {domain.bit_length() - 1: 0}
            else:
                self.choices[variable] = {d: i for i, d in enumerate(digits_of(domain), top)}
                top += domain.bit_count()
        self._parse("variables{domain:[0,1]}" * (top - 1))
        self._text += (_group("exactly_one", list(row.values())) for row in self.choices)

    def _add_integers(self) -> None:
        every = [self._integer(variable).index for variable in range(len(self._domains))]
        self.integers = every[: self._problem.answers]
        if not all(self._domains):
            self._clauses.add([])

    def _constrain(self, constraint: Constraint, when: int) -> None:
        """One of CP-SAT's own constraints if it has one that suits the model, or else clauses."""
        if self.integers:
            self._on_integers(constraint, when)
        elif isinstance(constraint, Distinct):
            self._text += self._all_different(constraint)
        elif isinstance(constraint, Total) and not _is_cage(constraint):
            self._linear(constraint)
        else:
            self._clauses.write(constraint)

    def _on_integers(self, constraint: Constraint, when: int) -> None:
        self._deadline.check()
        cells, clauses = [self._integers[v] for v in constraint.variables], self._clauses
        is_plain = not when and len(set(constraint.variables)) == len(cells)
        match constraint:
            case Total():
                self._linear(constraint, when)
            case Distinct() if is_plain:
                self.model.add_all_different(cells)
            case Partners(variables=(a, b), supports=supports) if is_plain:
                mine, theirs = self._domains[a], self._domains[b]
                rows = [(x, y) for x in digits_of(mine) for y in digits_of(supports[x] & theirs)]
                self.model.add_allowed_assignments(cells, rows)
            case Paths() if is_plain and (automaton := _automaton(constraint.graph)):
                self.model.add_automaton(cells, 0, *automaton)
            case Choice():
                selectors = [clauses.variable() for _ in constraint.branches]
                clauses.add([-when - 1, *selectors])
                for selector, branch in zip(selectors, constraint.branches, strict=True):
                    for part in branch:
                        self._on_integers(part, selector - 1)
            case _ if when:
                clauses.write_if(when + 1, [constraint])
            case _:
                clauses.write(constraint)

    def _linear(self, total: Total, when: int = 0) -> None:
        terms: dict[int, int] = {}
        for place, variable in enumerate(total.variables):
            if not total.counted:
                integer = self._integer(variable).index
                terms[integer] = terms.get(integer, 0) + total.weights[place]
                continue
            for value, boolean in self._choices_of(variable).items():
                terms[boolean] = terms.get(boolean, 0) + total.worth(place, value)
        low, high = total.low, total.high
        constraint = self.model.proto.constraints.add()
        constraint.enforcement_literal.extend([when] if when else [])
        linear = constraint.linear
        linear.vars.extend(list(terms))
        linear.coeffs.extend(list(terms.values()))
        linear.domain.extend([low, high] if low <= high else [1 << 51, 1 << 51])

    def _all_different(self, group: Distinct) -> list[str]:
        places: dict[int, list[int]] = {digit: [] for digit in digits_of(group.needs)}
        for variable in group.variables:
            for digit, boolean in self.choices[variable].items():
                places.setdefault(digit, []).append(boolean)
        kind = "exactly_one" if group.needs else "at_most_one"
        return [_group(kind, booleans) for booleans in places.values()]

    def literal(self, cell: CellLike, digit: int) -> IntVar:
        """The Boolean "the cell holds the digit"; a constant if the givens settle it."""
        if (boolean := self._choice(cell, digit)) is None:
            return self.model.new_constant(0)
        return self.model.get_bool_var_from_proto_index(boolean)

    def cell(self, cell: CellLike) -> IntVar:
        """The integer variable for a cell's digit. The boolean model makes it on first use."""
        return self._integer(self.puzzle.board.index(cell))

    def _integer(self, index: int) -> IntVar:
        from ortools.sat.python.cp_model import Domain

        if index not in self._integers:
            # An empty domain is an invalid model; an empty clause already refutes it.
            domain = Domain.from_values(list(digits_of(self._domains[index])) or [1])
            name = str(self._problem.names[index])
            self._integers[index] = self.model.new_int_var_from_domain(domain, name)
            self._tie(index)
        return self._integers[index]

    def _choices_of(self, index: int) -> dict[int, int]:
        if not (row := self.choices[index]):
            for digit in digits_of(self._domains[index]):
                is_given = self._problem.is_given(index)
                row[digit] = 0 if is_given else self.model.new_bool_var("").index
            self._tie(index)
        return row

    def _tie(self, index: int) -> None:
        for digit, boolean in self.choices[index].items():
            holds = self.model.get_bool_var_from_proto_index(boolean)
            self.model.add(self._integers[index] == digit).only_enforce_if(holds)
            self.model.add(self._integers[index] != digit).only_enforce_if(~holds)

    def block(self, grid: Grid, part: Sequence[int] = ()) -> None:
        """Add the no-good "not this grid", or "not these of its values"."""
        if (chosen := self._chosen(grid, part)) is not None:
            negated = [-boolean - 1 for boolean in chosen]
            self.model.proto.constraints.add().bool_or.literals.extend(negated or [-1])

    def decode(self, solver: CpSolver) -> Grid:
        """The grid that a solver has just found."""
        values = list(solver.response_proto.solution)
        if not values:
            raise SolverError("the solver holds no solution")
        return self.grid_from(values.__getitem__)

    def named(self) -> CpSatModel:
        """This model with names on its Booleans, which only a reader needs."""
        variables = self.model.proto.variables
        for cell, row in zip(self._problem.names, self.choices, strict=True):
            for digit, boolean in row.items():
                variables[boolean].name = f"{cell}={digit}" if boolean else "true"
        return self


def _is_cage(total: Total) -> bool:
    """Clauses about a cage's combinations say more than a linear constraint does."""
    return total.distinct and not total.counted and len(total.variables) > 1


def _group(kind: str, booleans: list[int]) -> str:
    return "" if booleans == [0] else f"constraints{{{kind}{{literals:{booleans}}}}}"


def _automaton(graph: Graph) -> tuple[list[int], list[tuple[int, int, int]]] | None:
    """The final states and the transitions from state 0. None if the graph has no path, or a
    value may lead two ways: CP-SAT takes neither."""
    numbers, states = count(1), {0: 0}
    transitions = []
    for edges in graph:
        before, states = states, {target: next(numbers) for _, target, _ in edges}
        for source, target, mask in edges:
            transitions += [(before[source], value, states[target]) for value in digits_of(mask)]
    if not states or len({move[:2] for move in transitions}) < len(transitions):
        return None
    return [states[0]], transitions


def to_cpsat(
    puzzle: PuzzleLike,
    *,
    model: ModelChoice = "boolean",
    maximize: Weights | None = None,
    minimize: Weights | None = None,
) -> CpSatModel:
    """The puzzle as a CP-SAT model of your own: `boolean`, `integer`, or by a function."""
    puzzle = to_puzzle(puzzle)
    return CpSatModel(puzzle, NEVER, model, objective_if_any(puzzle.board, maximize, minimize))
