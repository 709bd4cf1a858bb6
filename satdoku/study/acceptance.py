"""Do some clauses accept every valid assignment of their inputs? The answer is exact.

An assignment is accepted if the other, auxiliary, variables have values that satisfy the clauses.
So the question is "for all, there exists", which one call of a SAT solver cannot answer.
Resolution first removes the auxiliary variables that are cheap to remove. The clauses that still
have some fall into groups that share none, and each group is decided by itself.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import chain, count, product
from random import Random

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Clause
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.generator.random_grids import random_grid
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.sat.cores import minimal_core
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.study.submissions.classic import groups_by_variable, literals_of

Literals = frozenset[int]  # a clause; or an assignment, as its true literals
MOST_RESOLVENTS = 10_000  # for one variable


class Models(ExitStack):
    """The valid assignments: the values that some trusted clauses allow the `inputs`. Close it."""

    def __init__(self, trusted: list[Clause], inputs: Iterable[int], deadline: Deadline) -> None:
        super().__init__()
        self.trusted = trusted
        self.inputs, self.deadline = frozenset(inputs), deadline
        self.literals = self.inputs | {-x for x in self.inputs}

    def clauses(self) -> list[Clause]:
        return self.trusted

    @cached_property
    def engine(self) -> PysatEngine:
        clauses = self.clauses()
        self.unused = count(max(map(abs, chain(self.inputs, *clauses)), default=0) + 1)
        return self.enter_context(PysatEngine(clauses, self.deadline))

    def find(self, assumptions: Sequence[int]) -> Literals | None:
        """A valid assignment under these assumptions."""
        if not self.engine.solve(assumptions, self.deadline):
            return None
        true = self.inputs.intersection(self.engine.model)
        return true | {-x for x in self.inputs - true}

    def breaking(self, clauses: Iterable[Clause]) -> Literals | None:
        """A valid assignment that makes one of these clauses, all over inputs, false."""
        found = (self.find([-x for x in clause]) for clause in clauses)
        return next((assignment for assignment in found if assignment is not None), None)


def rejected(clauses: Iterable[Clause], source: Models) -> Literals | None:
    """A valid assignment that the clauses reject, or None if it is proved that there is none."""
    plain, mixed = [], _Mixed(source)
    for clause in source.deadline.watching(clauses):
        if source.literals.issuperset(clause):
            plain.append(clause)
        else:
            mixed.add(frozenset(clause))
    found = source.breaking(chain(plain, mixed.eliminate()))
    if found is not None:
        return found
    for group in sorted(mixed.groups(), key=len):
        found = _rejected_by_group(group, source)
        if found is not None:
            return found
    return None


def to_blame(clauses: dict[int, Clause], assignment: Literals, deadline: Deadline) -> list[int]:
    """The keys of a set of clauses, with none to spare, that rejects this assignment."""
    left = {}
    for key, clause in deadline.watching(clauses.items()):
        if assignment.isdisjoint(clause):
            left[key] = [x for x in clause if -x not in assignment]
            if not left[key]:
                return [key]
    keys = dict(enumerate(left, max(map(abs, chain(*left.values()))) + 1))
    switched = [[-switch, *left[key]] for switch, key in keys.items()]
    with PysatEngine(switched, deadline) as engine:
        return [keys[switch] for switch in minimal_core(engine, [], list(keys), deadline)]


class _Mixed:
    """The clauses that have auxiliary variables, filed under each of their auxiliary literals."""

    def __init__(self, source: Models) -> None:
        self.inputs, self.deadline = source.literals, source.deadline
        self.having: dict[int, set[Literals]] = defaultdict(set)
        self.units: list[int] = []

    def add(self, clause: Literals) -> None:
        if not _is_tautology(clause):
            for literal in clause - self.inputs:
                self.having[literal].add(clause)
            if len(clause) == 1:
                self.units += map(abs, clause)

    def _take(self, variable: int) -> set[Literals]:
        """Remove its clauses."""
        taken = self.having[variable] | self.having[-variable]
        for clause in taken:
            for literal in clause - self.inputs:
                self.having[literal].remove(clause)
        return taken

    def _variables(self) -> list[int]:
        return sorted({abs(literal) for literal, clauses in self.having.items() if clauses})

    def _pairs(self, variable: int) -> Iterable[tuple[Literals, Literals]]:
        """The clauses to resolve. If some define a literal as the conjunction of others, as a
        gate or a unit clause does, then each pair needs one of those."""
        for literal in variable, -variable:
            same, opposite = self.having[literal], self.having[-literal]
            implied = {-x for clause in opposite if len(clause) == 2 for x in clause} | {literal}
            if gate := min((clause for clause in same if clause <= implied), key=len, default=None):
                inputs = {frozenset([-literal, -x]) for x in gate - {literal}}
                return chain(product([gate], opposite - inputs), product(same - {gate}, inputs))
        return product(self.having[variable], self.having[-variable])

    def _resolvents(self, variable: int) -> set[Literals] | None:
        """What its clauses say of the other variables; None if that would leave more to do."""
        room, found = len(self.having[variable]) + len(self.having[-variable]), set()
        for a, b in self.deadline.watching(self._pairs(variable)):
            clause = (a | b) - {variable, -variable}
            if clause in found or _is_tautology(clause):
                continue
            found.add(clause)
            if not clause <= self.inputs:
                room -= 1
            if room < 0 or len(found) > MOST_RESOLVENTS:
                return None
        return found

    def _units_first(self, variables: list[int]) -> Iterator[int]:
        """A circuit falls apart once its output is known, so unit clauses jump the queue."""
        for variable in variables:
            while self.units:
                yield self.units.pop()
            yield variable

    def eliminate(self) -> Iterator[Clause]:
        """Resolve variables away, and yield the clauses over inputs alone that come of it."""
        before = None
        while (variables := self._variables()) != before:
            before = variables
            for variable in self._units_first(variables):
                self.deadline.check()
                resolvents = self._resolvents(variable)
                if resolvents is None:
                    continue
                self._take(variable)
                for clause in resolvents:
                    if clause <= self.inputs:
                        yield list(clause)
                    else:
                        self.add(clause)

    def groups(self) -> Iterator[list[Literals]]:
        """Take out all the clauses, in groups that share no auxiliary variable."""
        for start in self._variables():
            group, pending = list[Literals](), {start}
            while pending:
                self.deadline.check()
                taken = self._take(pending.pop())
                group += taken
                pending.update(abs(x) for clause in taken for x in clause - self.inputs)
            if group:
                yield group


def _is_tautology(clause: Literals) -> bool:
    return len(set(map(abs, clause))) < len(clause)


def _rejected_by_group(group: list[Literals], source: Models) -> Literals | None:
    """Auxiliary values that serve one assignment serve others too. So find such values, ask for
    a valid assignment that none so far serve, and repeat until there is none.
    """
    valid, deadline = source.engine, source.deadline
    own = {abs(x) for clause in group for x in clause}
    # Small numbers keep the solver small.
    small = {sign * x: sign * n for n, x in enumerate(sorted(own), 1) for sign in (1, -1)}
    large, inputs = {n: x for x, n in small.items()}, source.literals.intersection(small)
    switch, denials = next(source.unused), dict[Literals, int]()

    def denial(clause: Literals) -> int:
        """A literal that makes the clause false."""
        if len(clause) == 1:
            return -min(clause)
        if clause not in denials:
            denials[clause] = next(source.unused)
            for literal in clause:
                valid.add([-denials[clause], -literal])
        return denials[clause]

    with PysatEngine([[small[x] for x in clause] for clause in group], deadline) as engine:
        while (assignment := source.find([switch])) is not None:
            if not engine.solve([small[x] for x in assignment & inputs], deadline):
                return assignment
            auxiliary = {large[n] for n in engine.model} - inputs
            demands = {clause & inputs for clause in group if auxiliary.isdisjoint(clause)}
            valid.add([-switch, *map(denial, demands)])
    for spent in switch, *denials.values():
        valid.add([-spent])
    return None


class Solutions(Models):
    """Our own encoding is the judge. It is built only if a clause is in doubt."""

    def __init__(self, puzzle: Puzzle, deadline: Deadline) -> None:
        super().__init__([], range(1, puzzle.size**3 + 1), deadline)
        self.puzzle, self._groups = puzzle, groups_by_variable(puzzle.board)

    def clauses(self) -> list[Clause]:
        return CnfOptions(reduce=False).build(self.puzzle, self.deadline).clauses

    def breaking(self, clauses: Iterable[Clause]) -> Literals | None:
        doubtful = [c for c in self.deadline.watching(clauses) if not self._is_classic(c)]
        for assignment in self._known if doubtful else ():
            self.deadline.check()
            if any(map(assignment.isdisjoint, doubtful)):
                return assignment
        return super().breaking(doubtful)

    def _is_classic(self, clause: Clause) -> bool:
        """Whether it follows at sight from the rule of one cell, or of one digit in a house."""
        if len(clause) == 2 and clause[0] < 0 and clause[0] != clause[1]:
            for group in self._groups[-clause[0]]:
                if -clause[1] in group:
                    return True
        return any(g.issubset(clause) for g in self._groups.get(max(clause, default=0), ()))

    @cached_property
    def _known(self) -> list[Literals]:
        """A solver is slow to fill a large empty board, and these grids show most faults."""
        board, random, found = self.puzzle.board, Random(0), []
        if board.size <= 9 or not board.box or self.puzzle != Puzzle(board):
            return []
        for _ in range(2):
            grid = random_grid(self.puzzle, random, self.deadline)
            assert grid is not None
            for shift in board.digits:
                self.deadline.check()
                true = literals_of(Grid(board, [(d + shift) % board.size + 1 for d in grid.digits]))
                found.append(frozenset(x if x in true else -x for x in self.inputs))
        return found
