"""A problem's constraints as clauses. Every encoding gets these, and CP-SAT and ILP get some."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Protocol, assert_never

from satdoku.deadline import Deadline
from satdoku.encodings.cnf import connectivity, sums, tables
from satdoku.encodings.cnf.at_most_one import pairwise
from satdoku.encodings.cnf.formula import Clauses, checked
from satdoku.model.cell import digits_of
from satdoku.model.rule import Rule
from satdoku.problem.implied import IMPLIED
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

if TYPE_CHECKING:
    from satdoku.encodings.cnf.options import CnfOptions


class Target(Protocol):
    """Where the clauses go."""

    def literal(self, variable: int, value: int, /) -> int: ...
    def variable(self) -> int: ...
    def add(self, clause: list[int], /) -> None: ...
    def at_most_one(self, literals: Sequence[int], /) -> None:
        self.add_many(pairwise(list(literals), self.variable), literals)

    def add_many(self, clauses: Iterable[list[int]], old: Iterable[int], /) -> None:
        for clause in clauses:
            self.add(clause)

    def define(self, clauses: Iterable[list[int]], /) -> None:
        """Add clauses that only give a new variable its meaning, and so belong to no one rule."""
        for clause in clauses:
            self.add(clause)


class _Row(dict[int, int]):
    """One variable's literal for each value. The target is asked once, on first use."""

    def __init__(self, target: Target, variable: int) -> None:
        self.target, self.variable = target, variable

    def __missing__(self, value: int) -> int:
        literal = self[value] = self.target.literal(self.variable, value)
        return literal


class Writer:
    """Writes constraints into a target. Inside a choice, each clause also holds `guard`: the
    negated selector of the branch.
    """

    def __init__(
        self,
        target: Target,
        problem: Problem,
        domains: Sequence[int],
        deadline: Deadline,
        options: CnfOptions,
    ) -> None:
        self.target, self.problem, self.domains = target, problem, domains
        self.deadline, self.options = deadline, options
        self.literal, self.variable, self.add = target.literal, target.variable, target.add
        self.rows = [_Row(target, variable) for variable in range(len(domains))]
        self.guard: list[int] = []
        self.later: list[connectivity.Cuts] = []  # the pieces that wait for a model
        self.notes: dict[str, None] = {}  # where a chosen method did not fit
        self._among: dict[tuple[int, int], int] = {}

    def _guard(self, guard: list[int]) -> None:
        add, self.guard = self.target.add, guard
        self.add = (lambda clause, /: add(clause + guard)) if guard else add

    def add_many(self, clauses: list[list[int]], old: Iterable[int]) -> None:
        """Quicker than one by one. Their variables are new, except for those of `old` literals."""
        guard = self.guard
        self.target.add_many([[*clause, *guard] for clause in clauses] if guard else clauses, old)

    def literals(self, variable: int, mask: int = -1) -> list[int]:
        """Those of the variable's open values that are in the mask."""
        return [*map(self.rows[variable].__getitem__, digits_of(self.domains[variable] & mask))]

    def places(self, variables: Iterable[int], value: int) -> list[int]:
        """The literals of the value, in those of the variables where it is open."""
        return [self.rows[v][value] for v in variables if self.domains[v] >> value & 1]

    def literals_by_value(self, variable: int) -> dict[int, int]:
        return {value: self.rows[variable][value] for value in digits_of(self.domains[variable])}

    def add_all(self, clauses: Clauses) -> None:
        """Add what a method gave, which may be a user's."""
        for clause in checked(clauses):
            self.deadline.check()
            self.add(clause)

    def add_either(self, *parts: list[int] | None) -> None:
        """Add the parts as one clause. A part that is None is true, so then none is needed."""
        if None not in parts:
            self.add([literal for part in parts for literal in part or ()])

    def substitute(self, option: str, rule: Rule, reason: str, used: str) -> None:
        """Note that the method chosen for this option does not fit one of the rule's constraints."""
        if chosen := getattr(self.options, option):
            name = getattr(chosen, "__name__", chosen)
            kind = "a sum that satdoku derived" if rule == IMPLIED else rule.family
            self.notes[f"{option}: {name} does not fit {kind} ({reason}), so {used} is used"] = None

    def among(self, variable: int, mask: int) -> int:
        """One literal for "the variable's value is in the mask", shared by all who ask."""
        mask &= self.domains[variable]
        if mask.bit_count() == 1:
            return self.literal(variable, mask.bit_length() - 1)
        if (rest := self.domains[variable] ^ mask).bit_count() == 1:
            return -self.among(variable, rest)
        if (variable, rest) in self._among:
            return -self._among[variable, rest]
        if (variable, mask) not in self._among:
            new = self._among[variable, mask] = self.variable()
            inside, outside = self.literals(variable, mask), self.literals(variable, rest)
            each = [[-x, new] for x in inside] + [[-x, -new] for x in outside]
            self.target.define([[-new, *inside], [new, *outside], *each])
        return self._among[variable, mask]

    def at_most_one(self, literals: list[int]) -> None:
        if self.guard:
            pairs = [[-x, -y] for place, x in enumerate(literals) for y in literals[:place]]
            self.add_many(pairs, literals)
        else:
            self.target.at_most_one(literals)

    def write(self, constraint: Constraint) -> None:
        self.deadline.check()
        match constraint:
            case Distinct():
                self._distinct(constraint)
            case Partners():
                tables.write_pair(self, constraint)
            case Total():
                sums.write(self, constraint)
            case Paths():
                tables.write_paths(self, constraint)
            case Piece():
                connectivity.write(self, constraint)
            case Choice():
                selectors = [self.variable() for _ in constraint.branches]
                self.add(selectors)
                for selector, branch in zip(selectors, constraint.branches, strict=True):
                    self.write_if(selector, branch)
            case _:
                assert_never(constraint)

    def write_if(self, selector: int, constraints: Iterable[Constraint]) -> None:
        outer = self.guard
        self._guard([-selector])
        for constraint in constraints:
            self.write(constraint)
        self._guard(outer)

    def _distinct(self, group: Distinct) -> None:
        places: dict[int, list[int]] = {value: [] for value in digits_of(group.needs)}
        for variable in group.variables:
            for value in digits_of(self.domains[variable]):
                places.setdefault(value, []).append(self.literal(variable, value))
        for literals in places.values():
            self.at_most_one(literals)
            if group.needs:
                self.add(literals)
