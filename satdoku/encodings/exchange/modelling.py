"""A puzzle in a modelling language, with an integer for each cell. What SMT-LIB and MiniZinc share."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import groupby, product
from textwrap import fill
from typing import assert_never

from satdoku.model.cell import digits_of
from satdoku.model.puzzle import Puzzle
from satdoku.problem.lowering import problem_of
from satdoku.problem.problem import (
    Choice,
    Constraint,
    Distinct,
    Objective,
    Partners,
    Paths,
    Piece,
    Total,
)

Comment = Callable[[str], str]

_MEASURES: dict[str, Callable[[int, int], int]] = {
    "order": lambda a, b: (a > b) - (a < b),
    "gap": lambda a, b: abs(a - b),
    "difference": lambda a, b: a - b,
    "sum": lambda a, b: a + b,
}
_ORDERS = {(-1,): "<", (-1, 0): "<=", (0,): "=", (-1, 1): "!=", (0, 1): ">=", (1,): ">"}


def folded(line: str) -> str:
    if len(line) <= 100:
        return line
    return fill(line, 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


@lru_cache(maxsize=256)
def _measure(
    supports: tuple[int, ...], mine: int, theirs: int
) -> tuple[str, Collection[int], Collection[int]]:
    """A measure of two values that tells whether they fit, with its results that do, and all."""
    pairs = list(product(digits_of(mine), digits_of(theirs)))
    for name, measure in _MEASURES.items():
        good = {measure(a, b) for a, b in pairs if supports[a] >> b & 1}
        bad = {measure(a, b) for a, b in pairs if not supports[a] >> b & 1}
        if good.isdisjoint(bad):
            return name, good, good | bad
    return "", (), ()


class Language(ABC):
    """Writes each constraint as an expression. A subclass supplies the language's words."""

    # The forms of a constraint, a named condition, and the distance between two terms:
    REQUIRE: str
    DEFINE: tuple[str, ...]
    GAP: str

    def __init__(
        self, puzzle: Puzzle, reduce: bool, comment: Comment, objective: Objective | None
    ) -> None:
        self.board, self.comment, self.objective = puzzle.board, comment, objective
        self.problem = problem_of(puzzle, fitted=reduce)
        self.domains = self.problem.open_domains() if reduce else self.problem.domains
        hidden = range(1, len(self.problem.names) - self.problem.answers + 1)
        self.names = [*self.cell_names(), *(f"hidden{number}" for number in hidden)]
        self.body: list[str] = []
        self._made: Counter[str] = Counter()

    @abstractmethod
    def cell_names(self) -> list[str]:
        """What the model calls each of `board.variables`."""

    def legend(self) -> list[str]:
        """What an answer calls them."""
        return self.cell_names()

    @abstractmethod
    def lines(self) -> list[str]:
        """The whole model."""

    @abstractmethod
    def join(self, word: str, conditions: Sequence[str]) -> str:
        """Two or more conditions, joined by `and` or by `or`."""

    @abstractmethod
    def compare(self, left: str, relation: str, right: str | int) -> str: ...

    @abstractmethod
    def one_of(self, term: str, values: Sequence[int]) -> str: ...

    @abstractmethod
    def total(self, terms: Sequence[tuple[int, str]]) -> str:
        """The sum of terms, each after its weight."""

    @abstractmethod
    def ones_if(self, variable: int, mask: int) -> list[str]:
        """Terms that add up to 1 if a variable has one of these values, and else to 0."""

    @abstractmethod
    def distinct(self, terms: Sequence[str]) -> str: ...

    @abstractmethod
    def piece(self, piece: Piece) -> str: ...

    def require(self, condition: str) -> None:
        self.body.append(folded(self.REQUIRE.format(condition)))

    def fresh(self, stem: str) -> str:
        self._made[stem] += 1
        return f"{stem}{self._made[stem]}"

    def _joined(self, word: str, conditions: Sequence[str], idle: str, decisive: str) -> str:
        rest = [condition for condition in conditions if condition != idle]
        if decisive in rest:
            return decisive
        if len(rest) > 1:
            return self.join(word, rest)
        return rest[0] if rest else idle

    def every(self, conditions: Sequence[str]) -> str:
        return self._joined("and", conditions, "true", "false")

    def some(self, conditions: Sequence[str]) -> str:
        return self._joined("or", conditions, "false", "true")

    def among(self, term: str, values: Collection[int], possible: Collection[int]) -> str:
        """The plainest way to say that a term, which has a `possible` value, has one of `values`."""
        good = sorted(value for value in possible if value in values)
        bad = sorted(value for value in possible if value not in values)
        if not good or not bad:
            return "true" if good else "false"
        if len(good) == 1:
            return self.compare(term, "=", good[0])
        if len(bad) == 1:
            return self.compare(term, "!=", bad[0])
        if good[-1] < bad[0]:
            return self.compare(term, "<=", good[-1])
        return self.compare(term, ">=", good[0]) if bad[-1] < good[0] else self.one_of(term, good)

    def holds(self, variable: int, mask: int) -> str:
        possible = digits_of(self.problem.ranges[variable])
        return self.among(self.names[variable], digits_of(mask), possible)

    def goal(self) -> str:
        """`maximize` or `minimize`, and the sum; or nothing."""
        objective = self.objective
        if not objective or not objective.costs:
            return ""
        terms = [(weight, self.names[variable]) for variable, weight in objective.terms]
        return f"{objective.sense} {self.total(terms)}"

    def write_rules(self) -> None:
        """Put the givens in `body`, and then each rule under its name."""
        clues = [self.holds(variable, domain) for variable, domain in enumerate(self.domains)]
        if clues := [clue for clue in clues if clue != "true"]:
            self.body += ["", self.comment("givens and candidates")]
        for clue in clues:
            self.require(clue)
        self.body.append("")
        for rule, constraints in groupby(self.problem.constraints, lambda own: own.rule):
            self.body.append(self.comment(str(rule)))
            for constraint in constraints:
                condition = self.outright(constraint)
                if condition != "true":
                    self.require(condition)

    def outright(self, constraint: Constraint) -> str:
        """A constraint that is in no branch of a choice."""
        return self.condition(constraint)

    def condition(self, constraint: Constraint) -> str:
        match constraint:
            case Distinct(variables=variables):
                if len(set(variables)) < len(variables):
                    return "false"
                terms = [self.names[variable] for variable in variables]
                return self.distinct(terms) if len(terms) > 1 else "true"
            case Partners():
                return self.relation(constraint) or self._supports(constraint)
            case Total():
                return self._sum(constraint)
            case Paths():
                return self._paths(constraint)
            case Piece():
                return self.piece(constraint)
            case Choice(branches=branches):
                return self.some([self.every([*map(self.condition, own)]) for own in branches])
            case _:
                assert_never(constraint)

    def relation(self, pair: Partners) -> str | None:
        """A table on two variables as arithmetic, such as `a < b`, if it is that simple."""
        first, second = pair.variables
        a, b, ranges = self.names[first], self.names[second], self.problem.ranges
        if first == second:
            return self.holds(first, sum(mask & 1 << v for v, mask in enumerate(pair.supports)))
        name, good, possible = _measure(pair.supports, ranges[first], ranges[second])
        if name == "order":
            order = _ORDERS.get(tuple(sorted(good)))
            return self.compare(a, order, b) if order else str(bool(good)).lower()
        if name == "gap":
            return self.among(self.GAP.format(a, b), good, possible)
        term = self.total([(1, a), (1 if name == "sum" else -1, b)])
        return self.among(term, good, possible) if name else None

    def _supports(self, pair: Partners) -> str:
        first, second = pair.variables
        sharing: dict[int, int] = {}  # partners -> the values that have them
        for value, partners in enumerate(pair.supports):
            sharing[partners] = sharing.get(partners, 0) | 1 << value
        cases = ([self.holds(first, own), self.holds(second, its)] for its, own in sharing.items())
        return self.some([self.every(case) for case in cases])

    def _sum(self, total: Total) -> str:
        terms, least, most = list[tuple[int, str]](), 0, 0
        for place, variable in enumerate(total.variables):
            worth = [total.worth(place, v) for v in digits_of(self.problem.ranges[variable])]
            least, most = least + min(worth), most + max(worth)
            own = self.ones_if(variable, total.counted) if total.counted else [self.names[variable]]
            terms += ((total.weights[place], term) for term in own)
        if max(least, total.low) > min(most, total.high):
            return "false"
        term = self.total(terms)
        if total.low == total.high:
            return self.compare(term, "=", total.low)
        above = self.compare(term, ">=", total.low) if total.low > least else "true"
        below = self.compare(term, "<=", total.high) if total.high < most else "true"
        return self.every([above, below])

    def _paths(self, paths: Paths) -> str:
        """`run1_3_2` says that the first 3 values can lead automaton 1 to its state 2."""
        run, reached = self.fresh("run"), {0: "true"}
        for step, (variable, edges) in enumerate(zip(paths.variables, paths.graph, strict=True), 1):
            ways: dict[int, list[str]] = {}
            for source, target, mask in edges:
                way = self.every([reached.get(source, "false"), self.holds(variable, mask)])
                ways.setdefault(target, []).append(way)
            reached = {state: f"{run}_{step}_{state}" for state in sorted(ways)}
            for state, name in reached.items():
                self.body += (folded(x.format(name, self.some(ways[state]))) for x in self.DEFINE)
        return reached.get(0, "false")
