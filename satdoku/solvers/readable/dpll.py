"""DPLL: propagate, decide, and after a conflict try the opposite of the last decision."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from satdoku.encodings.cnf.formula import Clause
from satdoku.solvers.readable.trail import Event, Trail

# A heuristic picks a literal from the open clauses, of which there is at least one.
Heuristic = Callable[[Iterable[Clause]], int]


def dpll(trail: Trail, choose: Heuristic) -> Iterator[Event]:
    """The last event is `solution`, when the trail makes every clause true, or `unsatisfiable`."""
    while True:
        forced, conflict = trail.propagate()
        if forced:
            yield Event("propagate", forced)
        if conflict is None:
            if not any(trail.open_clauses()):
                yield Event("solution", [])
                return
            literal = choose(trail.open_clauses())
            trail.decide(literal)
            yield Event("decide", [literal])
        elif trail.level == 0:
            yield Event("unsatisfiable", conflict)
            return
        else:
            yield Event("conflict", conflict)
            failed = trail.decisions[-1]
            trail.backtrack(trail.level - 1)
            trail.assign(-failed)  # no longer a choice: it follows from the earlier decisions
            yield Event("backtrack", [-failed])


def first(clauses: Iterable[Clause]) -> int:
    """The variable with the lowest number, made true."""
    return min(abs(x) for clause in clauses for x in clause)


def dlis(clauses: Iterable[Clause]) -> int:
    """The literal that is in the most clauses."""
    return Counter(x for clause in clauses for x in clause).most_common(1)[0][0]


def jeroslow_wang(clauses: Iterable[Clause]) -> int:
    """The same, but a clause of k literals counts 2 ** -k."""
    scores: dict[int, float] = defaultdict(float)
    for clause in clauses:
        for literal in clause:
            scores[literal] += 2.0 ** -len(clause)
    return max(scores, key=scores.__getitem__)


def fewest(clauses: Iterable[Clause]) -> int:
    """From the shortest clause without a negation: the fewest candidates, or places for a digit."""
    return min(min(clauses, key=lambda clause: (min(clause) < 0, len(clause))))


HEURISTICS: dict[str, Heuristic] = {
    "first": first,
    "dlis": dlis,
    "jeroslow-wang": jeroslow_wang,
    "fewest": fewest,
}
