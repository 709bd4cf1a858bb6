"""A puzzle as an integer program, apart from any solver."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.constraints import Target, Writer
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.encodings.models import ModelChoice, SolverModel
from satdoku.errors import OptionError
from satdoku.model.cell import CellLike, digits_of
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.options import require_choice
from satdoku.problem.graph import needs
from satdoku.problem.numbering import NUMBERINGS, booleans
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

Terms = list[tuple[int, int]]  # (variable, weight), where the variable 0 is the constant 1


@lru_cache(maxsize=256)
def _as_sum(supports: tuple[int, ...], mine: int, theirs: int) -> tuple[int, list[int]] | None:
    """A sign such that `a + sign * b` tells whether a pair is allowed, and the results that are."""
    for sign in -1, 1:
        allowed, refused = set[int](), set[int]()
        for a in digits_of(mine):
            for b in digits_of(theirs):
                (allowed if supports[a] >> b & 1 else refused).add(a + sign * b)
        if allowed and allowed.isdisjoint(refused):
            return sign, sorted(allowed)
    return None


class Inequality(NamedTuple):
    """`sum(weight * variable) relation bound`, where the relation is `=`, `<=` or `>=`."""

    label: str
    terms: dict[int, int]
    relation: str
    bound: int


class _Rows(Target):
    """Clauses as rows. A literal is a variable's number plus one, so that the constant has one."""

    def __init__(self, program: IntegerProgram) -> None:
        self.program = program

    def literal(self, variable: int, value: int) -> int:
        return self.program._choices_of(variable)[value] + 1

    def variable(self) -> int:
        return self.program.variable("reach") + 1

    def add(self, clause: Sequence[int], relation: str = ">=") -> None:
        terms = [(abs(x) - 1, 1 if x > 0 else -1) for x in clause]
        self.program.add(self.program._label, terms, relation, 1 - sum(x < 0 for x in clause))

    def at_most_one(self, literals: Sequence[int]) -> None:
        self.add(literals, "<=")


class IntegerProgram(SolverModel):
    """Variables and linear constraints. A variable is binary, unless it has `bounds`.

    The boolean model has a variable per candidate, numbered as in the direct CNF encodings. The
    integer model has one per cell, listed in `integers`, and big-M rows where cells differ.
    When reduced, a given cell has no variables, and neither has a digit that a given rules out.
    `objective` has a weight for each variable of the sum that `sense` says to minimize or maximize.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        reduce: bool = True,
        numbering: str = "standard",
        deadline: Deadline = NEVER,
        model: ModelChoice = "boolean",
        objective: Objective | None = None,
    ) -> None:
        super().__init__(puzzle, model, reduce, deadline)
        problem, self.top = self._problem, 0
        cell, digit = puzzle.board.nouns
        self._has_one, self._its_value = f"each {cell} has one {digit}", f"a {cell}'s {digit}"
        self.names: dict[int, str] = {}
        self.bounds: dict[int, tuple[int, int]] = {}
        self.rows: list[Inequality] = []
        self.value_terms: Terms = []  # in the integer model, each variable's value as one term
        self.objective: dict[int, int] = {}
        self.sense = objective.sense if objective else "minimize"
        if model == "boolean":
            self._add_booleans(reduce, numbering)
        elif numbering == "standard":
            self._add_integers(reduce)
        else:
            raise OptionError(f"the {numbering} numbering is for the boolean model only")
        self._clauses = Writer(_Rows(self), problem, self._domains, deadline, CnfOptions())
        self._write(problem.distinct + problem.others)
        if objective:
            self._add_objective(objective)

    def _add_objective(self, objective: Objective) -> None:
        """Few formats take a constant, so what the givens add is the weight of a variable that is 1."""
        terms = self._sum(*objective.terms)
        self.objective = {x: weight for x, weight in terms if x and weight}
        if constant := sum(weight for x, weight in terms if not x):
            one = self.variable("one")
            self.add("one", [(one, 1)], "=", 1)
            self.objective[one] = constant

    def costs(self) -> dict[int, int]:
        """The objective as a sum to minimize."""
        sign = 1 if self.sense == "minimize" else -1
        return {x: sign * weight for x, weight in self.objective.items()}

    def _add_booleans(self, reduce: bool, numbering: str) -> None:
        problem = self._problem
        numbers = booleans(problem.names, problem.ranges, numbering)
        self.top = max(numbers[-1].values())
        for index, domain in enumerate(self._domains):
            is_constant = reduce and problem.is_given(index)
            row = {d: 0 if is_constant else numbers[index][d] for d in digits_of(domain)}
            self.choices[index] = row
            self.names.update({x: f"{problem.names[index]}={d}" for d, x in row.items() if x})
            self.add(self._has_one, [(x, 1) for x in row.values()], "=", 1)
        for index, domain in enumerate(problem.domains):
            if not reduce and domain != problem.ranges[index]:
                terms = self._terms(index, digits_of(domain), 1)
                self.add(f"given at {problem.names[index]}", terms, "=", 1)

    def _add_integers(self, reduce: bool) -> None:
        problem = self._problem
        for index, domain in enumerate(self._domains):
            values = digits_of(domain) or (0,)
            if reduce and problem.is_given(index):
                self.value_terms.append((0, values[0]))
            else:
                name = str(problem.names[index])
                self.value_terms.append((self.variable(name, values[0], values[-1]), 1))
                self.bounds[self.top] = values[0], values[-1]
        self.integers = [x for x, _ in self.value_terms[: problem.answers]]
        for index, domain in enumerate(problem.domains):
            self._label = f"given at {problem.names[index]}"
            if not (allowed := digits_of(domain & self._domains[index])):
                self.add(self._label, [], "=", 1)
                continue
            # A gap that a given makes by sight needs no row: the two cells differ anyway.
            kept = [v for v in digits_of(domain) if allowed[0] <= v <= allowed[-1]]
            self._one_of([self.value_terms[index]], kept, 0)

    def variable(self, name: str, low: int = 0, high: int = 1) -> int:
        """A new variable for a whole number from `low` to `high`."""
        self.top += 1
        self.names[self.top] = name
        if (low, high) != (0, 1):
            self.bounds[self.top] = low, high
        return self.top

    def cell(self, cell: CellLike) -> int:
        """The variable for a cell's digit. Where there is none, this ties a new one to the cell."""
        index = self.puzzle.board.index(cell)
        if self.integers and self.integers[index]:
            return self.integers[index]
        values = digits_of(self._domains[index]) or (0,)
        new = self.variable(str(self._problem.names[index]), values[0], values[-1])
        self.add(self._its_value, [(new, -1), *self._sum((index, 1))], "=", 0)
        return new

    def literal(self, cell: CellLike, digit: int) -> int:
        """The binary variable "the cell holds the digit"; a constant if the givens settle it."""
        chosen = self._choice(cell, digit)
        return self._false if chosen is None else chosen

    @cached_property
    def _false(self) -> int:
        return self.variable("false", 0, 0)

    def _choices_of(self, index: int) -> dict[int, int]:
        row = self.choices[index]
        if self.value_terms and not row:
            name, (integer, weight) = self._problem.names[index], self.value_terms[index]
            for digit in digits_of(self._domains[index]):
                row[digit] = self.variable(f"{name}={digit}") if integer else 0
            if row:
                self.add(self._has_one, [(x, 1) for x in row.values()], "=", 1)
                digits = [(x, digit) for digit, x in row.items()]
                self.add(self._its_value, [(integer, -weight), *digits], "=", 0)
        return row

    def _sum(self, *weighted: tuple[int, int]) -> Terms:
        """The terms for the digits of some cells, each with its weight."""
        if own := self.value_terms:
            return [(own[cell][0], own[cell][1] * weight) for cell, weight in weighted]
        return [(x, d * weight) for cell, weight in weighted for d, x in self.choices[cell].items()]

    def _reach(self, terms: Terms) -> tuple[int, int]:
        """The least and the greatest that a sum can be, by the bounds of its variables."""
        least = most = 0
        for variable, weight in terms:
            is_constant = self.value_terms and not variable
            low, high = (1, 1) if is_constant else self.bounds.get(variable, (0, 1))
            least += weight * (low if weight > 0 else high)
            most += weight * (high if weight > 0 else low)
        return least, most

    def _row(self, terms: Terms, relation: str, bound: int, when: int) -> None:
        """A row that holds where the variable `when` is 1, by a weight as large as it needs."""
        if not when:
            self.add(self._label, terms, relation, bound)
            return
        least, most = self._reach(terms)
        if relation != ">=" and most > bound:
            self.add(self._label, [*terms, (when, most - bound)], "<=", most)
        if relation != "<=" and least < bound:
            self.add(self._label, [*terms, (when, least - bound)], ">=", least)

    def _within(self, terms: Terms, low: int, high: int, when: int) -> None:
        """The sum lies from `low` to `high`."""
        least, most = self._reach(terms)
        if least < low:
            self._row(terms, ">=", low, when)
        if most > high:
            self._row(terms, "<=", high, when)

    def _one_of(self, terms: Terms, values: list[int], when: int) -> None:
        """The sum is one of the values, which rise."""
        self._within(terms, values[0], values[-1], when)
        for below, above in pairwise(values):
            if above > below + 1:
                self._either(terms, below, above, when)

    def _either(self, terms: Terms, below: int, above: int, when: int) -> None:
        """The sum is at most `below` or at least `above`: two big-M rows, and a variable that
        says which of them holds."""
        least, most = self._reach(terms)
        if most > below and least < above:
            side = self.variable("above")
            self._row([*terms, (side, below - most)], "<=", below, when)
            self._row([*terms, (side, least - above)], ">=", least, when)

    def _constrain(self, constraint: Constraint, when: int) -> None:
        if not when:
            self._label = str(constraint.rule)
        if not (self.value_terms and self._on_integers(constraint, when)):
            self._on_booleans(constraint, when)

    def _on_integers(self, constraint: Constraint, when: int) -> bool:
        """Write rows over the cells' own numbers, and say whether the constraint allows that."""
        cells, ranges = constraint.variables, self._problem.ranges
        match constraint:
            case Distinct():
                for a, b in combinations(cells, 2):
                    self._either(self._sum((a, 1), (b, -1)), -1, 1, when)
            case Partners(variables=(a, b)) if a != b:
                if not (linear := _as_sum(constraint.supports, ranges[a], ranges[b])):
                    return False
                sign, results = linear
                self._one_of(self._sum((a, 1), (b, sign)), results, when)
            case Total(counted=0):
                terms = self._sum(*zip(cells, constraint.weights, strict=True))
                self._within(terms, constraint.low, constraint.high, when)
            case _:
                return False
        return True

    def _on_booleans(self, constraint: Constraint, when: int) -> None:
        cells = constraint.variables
        match constraint:
            case Distinct():
                open_digits = {digit for cell in cells for digit in self.choices[cell]}
                for digit in digits_of(constraint.needs) or sorted(open_digits):
                    terms = [term for cell in cells for term in self._terms(cell, [digit], 1)]
                    self._row(terms, "=" if constraint.needs else "<=", 1, when)
            case Partners():
                for one, digit, other, partners in needs(constraint, self._domains):
                    terms = self._terms(one, [digit], 1) + self._terms(other, partners, -1)
                    self._row(terms, "<=", 0, when)
            case Total():
                terms = []
                for place, cell in enumerate(cells):
                    row = self._choices_of(cell)
                    terms += [(x, constraint.worth(place, digit)) for digit, x in row.items()]
                self._row(terms, ">=", constraint.low, when)
                self._row(terms, "<=", constraint.high, when)
            case Paths():
                self._flow(cells, constraint.graph, when)
            case Choice():
                self._branches(constraint, when)
            case _:
                self._clauses.write_if(when + 1, [constraint])

    def _branches(self, choice: Choice, when: int) -> None:
        selectors = [self.variable("branch") for _ in choice.branches]
        self.add(self._label, [*((x, 1) for x in selectors), (when, -1)], "=", 0)
        for selector, branch in zip(selectors, choice.branches, strict=True):
            for part in branch:
                self._constrain(part, selector)

    def _terms(self, cell: int, digits: Iterable[int], weight: int) -> Terms:
        row = self._choices_of(cell)
        return [(row[d], weight) for d in digits if d in row]

    def _flow(self, cells: tuple[int, ...], graph: Graph, when: int) -> None:
        """One unit flows through the graph, and in each layer along the cell's digit."""
        arriving = {0: [(when, 1)]}
        for cell, edges in zip(cells, graph, strict=True):
            self._deadline.check()
            balance, arriving = arriving, {}
            using = {digit: [(x, -1)] for digit, x in self._choices_of(cell).items()}
            for source, target, mask in edges:
                into = arriving.setdefault(target, [])
                for digit in filter(using.__contains__, digits_of(mask)):
                    edge = self.variable("edge")
                    balance[source].append((edge, -1))
                    into.append((edge, 1))
                    using[digit].append((edge, 1))
            for terms in balance.values():
                self.add(self._label, terms, "=", 0)
            for terms in using.values():
                self.add(self._label, terms, "<=" if when else "=", 0)

    def add(self, label: str, terms: Terms, relation: str, bound: int) -> None:
        """Add a constraint on (variable, weight) terms, unless it holds anyway."""
        if relation not in ("=", "<=", ">="):
            raise OptionError(f"a relation is =, <= or >=, not {relation!r:.40}")
        weights: dict[int, int] = {}
        for variable, weight in terms:
            weights[variable] = weights.get(variable, 0) + weight
        bound -= weights.pop(0, 0)
        weights = {variable: weight for variable, weight in weights.items() if weight}
        if weights or not {"=": bound == 0, "<=": bound >= 0, ">=": bound <= 0}[relation]:
            self.rows.append(Inequality(label, weights, relation, bound))

    def block(self, grid: Grid, part: Sequence[int] = ()) -> bool:
        """Add the no-good cut "not all of this grid's variables", and say whether it needed one.

        A `part` picks some cells. In the integer model, a cut adds the binary variables that it speaks of.
        """
        if (chosen := self._chosen(grid, part)) is not None:
            self.add("no-good", [(x, 1) for x in chosen], "<=", len(chosen) - 1)
        return chosen is not None

    def decode(self, ones: Container[int] | Mapping[int, float]) -> Grid:
        """The grid for the variables that are 1, or for a mapping from variable to value."""
        if isinstance(ones, Mapping):
            return self.grid_from(lambda x: round(ones.get(x, 0)))
        return self.grid_from(ones.__contains__)

    def __repr__(self) -> str:
        return f"<IntegerProgram with {len(self.names)} variables and {len(self.rows)} constraints>"


def to_ilp(
    puzzle: PuzzleLike,
    *,
    reduce: bool = False,
    numbering: str = "standard",
    model: ModelChoice = "boolean",
    maximize: Weights | None = None,
    minimize: Weights | None = None,
) -> IntegerProgram:
    """The puzzle as an integer program: `names` lists the variables and `rows` the constraints."""
    require_choice("numbering", numbering, NUMBERINGS)
    puzzle = to_puzzle(puzzle)
    objective = objective_if_any(puzzle.board, maximize, minimize)
    return IntegerProgram(puzzle, reduce, numbering, model=model, objective=objective)
