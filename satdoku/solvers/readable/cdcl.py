"""CDCL: like DPLL, but each conflict teaches a clause, and that clause says how far to go back."""

from collections import defaultdict
from collections.abc import Iterator

from satdoku.encodings.cnf.formula import Clause
from satdoku.solvers.readable.trail import Event, Trail

DECAY = 0.95  # the share of its activity that a variable keeps at each conflict


def cdcl(trail: Trail, restarts: int | None) -> Iterator[Event]:
    """The last event is `solution` or `unsatisfiable`. Run i lasts `restarts * luby(i)` conflicts."""
    activity: dict[int, float] = defaultdict(float)
    run, conflicts = 1, 0
    while True:
        forced, conflict = trail.propagate()
        if forced:
            yield Event("propagate", forced)
        if conflict is not None and trail.level == 0:
            yield Event("unsatisfiable", conflict)
            return
        if conflict is not None:
            learned, involved = analyse(trail, conflict)
            yield Event("conflict", conflict, learned)
            trail.backtrack(max((trail.true[-x].level for x in learned[1:]), default=0))
            trail.watch(learned)
            trail.assign(learned[0], learned)
            yield Event("backjump", learned[:1], learned)
            conflicts += 1
            for variable in activity.keys() | involved:
                activity[variable] = DECAY * activity[variable] + (variable in involved)
        elif not (free := trail.variables.difference(map(abs, trail.true))):
            yield Event("solution", [])
            return
        elif restarts and conflicts >= restarts * luby(run):
            run, conflicts = run + 1, 0
            trail.work["restarts"] += 1
            trail.backtrack(0)
            yield Event("restart", [])
        else:
            literal = max(free, key=lambda v: (activity.get(v, 0), -v))
            trail.decide(literal)
            yield Event("decide", [literal])


def analyse(trail: Trail, conflict: Clause) -> tuple[Clause, set[int]]:
    """Resolve the false clause with reasons, latest first, until one literal of this level is left.

    That one negates the first UIP. It leads the learned clause, and the others follow by falling
    level, so that the right two are watched. Also returns the variables that took part.
    """
    clause, involved = set(conflict), set(map(abs, conflict))
    for literal, (_, reason) in reversed(trail.true.items()):
        if -literal in clause:
            if reason is None or sum(trail.true[-x].level == trail.level for x in clause) == 1:
                break
            clause = clause.union(reason) - {literal, -literal}
            involved.update(map(abs, reason))
    learned = [x for x in clause if trail.true[-x].level > 0]  # the rest are false for good
    return sorted(learned, key=lambda x: (-trail.true[-x].level, abs(x))), involved


def luby(i: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, 1, ... for i = 1, 2, 3, ..."""
    half = 1 << i.bit_length() - 1
    return half if i == 2 * half - 1 else luby(i - half + 1)
