"""What DPLL and CDCL share: the literals made true so far, and unit propagation."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from satdoku.deadline import NEVER, Deadline
from satdoku.encodings.cnf.formula import Clause


class Assignment(NamedTuple):
    """How many decisions stood when a literal became true, and the clause that forced it, if any."""

    level: int
    reason: Clause | None


class Event(NamedTuple):
    """What a solver has just done. At a conflict, the literals are those of the false clause."""

    kind: str
    literals: Clause
    learned: Clause | None = None


class Trail:
    """`true` holds the true literals in the order in which they became true.

    A clause *watches* its first two literals. It cannot force anything while neither is false,
    so it is looked at only when one of them becomes false.
    """

    def __init__(self, clauses: Iterable[Clause], deadline: Deadline = NEVER) -> None:
        self.true: dict[int, Assignment] = {}
        self.decisions: list[int] = []
        self.clauses: list[Clause] = []  # without the learned ones
        self.variables: set[int] = set()
        self.watching: dict[int, list[Clause]] = defaultdict(list)
        self.waiting: deque[int] = deque()  # true, but not yet propagated
        self.is_refuted = False
        self.deadline, self.work = deadline, Counter(decisions=0, conflicts=0, propagations=0)
        for clause in clauses:
            self.add(clause)

    @property
    def level(self) -> int:
        return len(self.decisions)

    def add(self, clause: Clause) -> None:
        """Take back all decisions, and make the clause part of the formula."""
        self.deadline.check()
        self.backtrack(0)
        rest = [x for x in dict.fromkeys(clause) if -x not in self.true]
        if not rest:
            self.is_refuted = True
        elif len(rest) == 1 and rest[0] not in self.true:
            self.assign(rest[0], clause)
        elif self.true.keys().isdisjoint(rest):
            self.clauses.append(rest)
            self.variables.update(map(abs, rest))
            self.watch(rest)

    def watch(self, clause: Clause) -> None:
        if len(clause) > 1:
            own = clause.copy()  # propagation reorders it
            self.watching[own[0]].append(own)
            self.watching[own[1]].append(own)

    def assign(self, literal: int, reason: Clause | None = None) -> None:
        self.true[literal] = Assignment(self.level, reason)
        self.waiting.append(literal)

    def decide(self, literal: int) -> None:
        self.work["decisions"] += 1
        self.decisions.append(literal)
        self.assign(literal)

    def backtrack(self, level: int) -> None:
        """Keep the first `level` decisions, and what followed from them."""
        while self.level > level:
            self.waiting.clear()
            if self.true.popitem()[0] == self.decisions[-1]:
                self.decisions.pop()

    def propagate(self) -> tuple[Clause, Clause | None]:
        """Unit propagation: the literals that it forced, and a clause that is false, if any."""
        forced: Clause = []
        conflict: Clause | None = [] if self.is_refuted else None
        while self.waiting and conflict is None:
            self.deadline.check()
            conflict = self._visit(-self.waiting.popleft(), forced)
        self.work.update(propagations=len(forced), conflicts=int(conflict is not None))
        self.is_refuted = conflict is not None and self.level == 0
        return forced, conflict

    def _visit(self, false: int, forced: Clause) -> Clause | None:
        """Each clause that watches a literal now false finds another to watch, forces, or fails."""
        true, clauses = self.true, self.watching.pop(false, [])
        for done, clause in enumerate(clauses, 1):
            if clause[0] == false:
                clause[0], clause[1] = clause[1], false
            if clause[0] not in true:
                spare = next((i for i in range(2, len(clause)) if -clause[i] not in true), None)
                if spare is not None:
                    clause[1], clause[spare] = clause[spare], false
                elif -clause[0] not in true:
                    self.assign(clause[0], clause)
                    forced.append(clause[0])
                else:
                    self.watching[false] += [clause, *clauses[done:]]
                    return clause.copy()
            self.watching[clause[1]].append(clause)
        return None

    def open_clauses(self) -> Iterator[Clause]:
        """The clauses that are not yet true, without their false literals."""
        true = set(self.true)
        for start in range(0, len(self.clauses), 10_000):
            self.deadline.check()
            for clause in filter(true.isdisjoint, self.clauses[start : start + 10_000]):
                yield [x for x in clause if -x not in true]
