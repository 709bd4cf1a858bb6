"""A puzzle as the backends see it: numbered variables, their domains, and constraints on them.

A set of values is a *mask*: an integer in which bit v stands for the value v.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import field, replace
from typing import Any, NamedTuple, TypeVar

from satdoku.model.deferred import frozen_dataclass
from satdoku.model.primitives import Variable
from satdoku.model.rule import Rule

T = TypeVar("T")
Edge = tuple[int, int, int]  # from a node, to a node of the next layer, on a mask of values
Graph = tuple[tuple[Edge, ...], ...]  # a layer of edges per variable, from node 0 to node 0


class Distinct(NamedTuple):
    """The variables differ. If they have no value to spare, `needs` is the mask of all of them."""

    variables: tuple[int, ...]
    rule: Rule
    needs: int


class Partners(NamedTuple):
    """Where the first variable is v, the second is in the mask `supports[v]`. They may be one."""

    variables: tuple[int, ...]
    rule: Rule
    supports: tuple[int, ...]


class Total(NamedTuple):
    """The weighted sum lies from `low` to `high`. `distinct` says that the variables differ.

    With a mask as `counted`, it is a count: a variable is worth 1 if its value is in the mask.
    `has_total` says that all but the last differ and have weight 1, and the last is their total less `low`.
    """

    variables: tuple[int, ...]
    rule: Rule
    weights: tuple[int, ...]
    low: int
    high: int
    distinct: bool = False
    counted: int = 0
    has_total: bool = False

    def worth(self, place: int, value: int) -> int:
        """What the variable at this place adds with this value."""
        return self.weights[place] * (self.counted >> value & 1 if self.counted else value)


class Paths(NamedTuple):
    """The values spell a path through the graph. With no path, every layer is empty."""

    variables: tuple[int, ...]
    rule: Rule
    graph: Graph


class Piece(NamedTuple):
    """The variables whose value is in `members` are connected, if there are any.

    `neighbours` speaks of places in `variables`. Another constraint keeps the number of members
    from `least` to `most`.
    """

    variables: tuple[int, ...]
    rule: Rule
    members: int
    neighbours: tuple[tuple[int, ...], ...]
    least: int
    most: int


class Choice(NamedTuple):
    """All the constraints of some branch hold. `variables` are those that any branch speaks of."""

    variables: tuple[int, ...]
    rule: Rule
    branches: tuple[tuple[Constraint, ...], ...]


Constraint = Distinct | Partners | Total | Paths | Piece | Choice


class Objective(NamedTuple):
    """The *cost*, to be made least, is a sum over `costs`: each a variable and its weight.

    The user's value is `sign` times the cost, so to maximize has the sign -1.
    """

    costs: tuple[tuple[int, int], ...]
    sign: int

    @property
    def sense(self) -> str:
        return "minimize" if self.sign > 0 else "maximize"

    @property
    def terms(self) -> list[tuple[int, int]]:
        """Each variable with the weight that the user gave it."""
        return [(variable, self.sign * weight) for variable, weight in self.costs]

    def cost(self, values: Sequence[int]) -> int:
        return sum(weight * values[variable] for variable, weight in self.costs)


@frozen_dataclass
class Problem:
    """Per variable: its name, the values that it could take with no clue, and those that it may.

    The first `cells` variables are the board's, and the first `answers` make up a solution; the
    rest are hidden. Each constraint carries the rule that it came from, as a label only.
    """

    names: tuple[Variable, ...]
    ranges: tuple[int, ...]
    domains: tuple[int, ...]
    constraints: tuple[Constraint, ...]
    cells: int
    answers: int
    _derived: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    def with_domains(self, domains: Sequence[int]) -> Problem:
        """With other domains for the first variables. The rest may take any value."""
        return replace(self, domains=(*domains, *self.ranges[len(domains) :]))

    def with_constraints(self, constraints: Iterable[Constraint]) -> Problem:
        return replace(self, constraints=tuple(constraints), _derived={})

    def derived(self, make: Callable[[Problem], T]) -> T:
        """`make(self)`, made once for all problems that differ only in their domains."""
        if make not in self._derived:
            self._derived[make] = make(self)
        made: T = self._derived[make]
        return made

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_derived": {}}  # which need not pickle

    @property
    def distinct(self) -> list[Distinct]:
        return [c for c in self.constraints if isinstance(c, Distinct)]

    @property
    def others(self) -> list[Constraint]:
        return [c for c in self.constraints if not isinstance(c, Distinct)]

    def open_domains(self) -> list[int]:
        """The domains, less the values that a given rules out by sight.

        A given keeps its value even if it clashes, so that the constraint finds the clash.
        """
        givens = [0 if domain & domain - 1 else domain for domain in self.domains]
        domains = list(self.domains)
        for group in self.distinct:
            taken = 0
            for variable in group.variables:
                taken |= givens[variable]
            for variable in group.variables:
                domains[variable] &= givens[variable] or ~taken
        return domains

    def is_given(self, variable: int) -> bool:
        return self.domains[variable].bit_count() == 1
