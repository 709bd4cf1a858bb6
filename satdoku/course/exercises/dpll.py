"""Chapter 4: DPLL, and watched literals."""

import random
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from typing import Any

from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import clause_from, number_from
from satdoku.course.small_formulas import models_of, propagated, random_formulas
from satdoku.encodings.cnf.formula import Clause

Watching = dict[int, list[Clause]]


@exercise
def check_unit_literals(answer: Any) -> None:
    rng = random.Random(4)
    for clauses, n in random_formulas():
        true = {rng.choice((v, -v)) for v in rng.sample(range(1, n + 1), n // 2)}
        got = set(clause_from(answer(deepcopy(clauses), true.copy())))
        free = [([x for x in c if -x not in true], c) for c in clauses if true.isdisjoint(c)]
        forced = {rest[0]: clause for rest, clause in free if len(rest) == 1}
        case = f"With the clauses {clauses} and the true literals {true},"
        for x in sorted(forced.keys() - got):
            raise Mistake(f"{case} you miss {x}. It is all that is left of {forced[x]}.")
        for x in sorted(got - forced.keys()):
            why = "Each clause with it is true already, or has another literal without a value."
            why = "It has a value already." if {x, -x} & true else why
            raise Mistake(f"{case} you give {x}, which is not forced. {why}")


@exercise
def check_pure_literals(answer: Any) -> None:
    for clauses, _ in random_formulas():
        got = set(clause_from(answer(deepcopy(clauses))))
        home = {x: clause for clause in clauses for x in clause}
        for x in sorted(got):
            if x not in home:
                raise Mistake(f"In {clauses}, your literal {x} does not occur. Mind the sign.")
            if -x in home:
                raise Mistake(f"In {clauses}, {x} is not pure: {home[-x]} has its negation.")
        for x in sorted(home.keys() - got):
            if -x not in home:
                raise Mistake(f"In {clauses}, you miss {x}. It is pure, as no clause has {-x}.")


@exercise
def check_jeroslow_wang(answer: Any) -> None:
    # Weights of 1 / length would pick 2 here.
    close = [[1, 3], [2, 4, 5, 6], [2, -4, 7, 8], [2, -5, -6, -7]]
    for clauses in [*(clauses for clauses, _ in random_formulas()), close]:
        got = number_from(answer(deepcopy(clauses)), "one literal")
        literals = {got}.union(*clauses)
        score = {x: sum(2.0 ** -len(c) for c in clauses if x in c) for x in literals}
        best = max(score, key=score.__getitem__)
        if score[got] < score[best]:
            raise Mistake(
                f"In {clauses}, you pick {got}, which scores {score[got]}. "
                f"But {best} scores {score[best]}."
            )


@exercise
def check_dpll_count(answer: Any) -> None:
    def expect(clauses: list[Clause], n: int, models: int) -> None:
        got = number_from(answer(deepcopy(clauses), n), "a number of models")
        if got != models:
            advice = (
                "Count both branches, and double the count for each variable left without a value."
                if got < models
                else "A conflict has no models, and a forced variable has only one value."
            )
            raise Mistake(
                f"Over {n} variables, the number of models of {clauses} is {models}, "
                f"but you count {got}. {advice}"
            )

    for clauses, n in [([], 2), ([[1], [-1]], 1), *random_formulas()]:
        expect(clauses, n, len(models_of(clauses, range(1, n + 1))))
    expect([[1, 2], [-2, 40]], 40, 4 * 2**37)


class _Watched(list[int]):
    """A clause that notices when it is read."""

    reads = 0

    def _read(self) -> None:
        self.reads += 1
        if self.reads > 10_000:
            raise Mistake(f"You read {self} without end. Does a list grow as you loop over it?")

    def __getitem__(self, index: Any) -> Any:
        self._read()
        return super().__getitem__(index)

    def __contains__(self, literal: object) -> bool:
        return literal in tuple(self)

    def __iter__(self) -> Iterator[int]:
        self._read()
        return super().__iter__()


def _check_lists(watching: Watching, clauses: list[Clause], true: set[int], case: str) -> None:
    """Backtracking mends nothing, so the lists must be in order after every call."""
    for clause in clauses:
        entries = [(x, c) for x in watching for c in watching[x] if sorted(c) == sorted(clause)]
        under, now = sorted(x for x, _ in entries), entries[0][1] if entries else clause
        if under != sorted(now[:2]):
            raise Mistake(
                f"{case} Afterwards the clause {now} is in the lists of {under}. It belongs once in "
                "the list of each of its first two literals, even if it is true or there was a "
                "conflict: it is needed again after backtracking."
            )
        if true.isdisjoint(now) and {-now[0], -now[1]} & true:
            raise Mistake(f"{case} Afterwards {now} still watches a false literal. Move the watch.")


def _step(answer: Any, watching: Watching, before: set[int], literal: int) -> set[int] | None:
    """Check one call. It gives the true literals, or None after a conflict."""
    live = {tuple(clause): clause for listed in watching.values() for clause in listed}
    clauses, true = list(map(list, live)), set(before)
    for clause in live.values():
        if isinstance(clause, _Watched):  # and not the reader's copy
            clause.reads = 0
    result = answer(watching, true, literal)
    read = [list(start) for start, clause in live.items() if getattr(clause, "reads", 0)]
    case = f"The clauses were {clauses}, true was {sorted(before)}, and the literal {literal}."
    wanted = propagated(clauses, [*before, literal])
    if result is not (wanted is not None):
        truth = "a conflict, so return False" if wanted is None else "no conflict, so return True"
        raise Mistake(f"{case} That leads to {truth}, not {result!r:.40}.")
    if wanted is not None and true != wanted:
        raise Mistake(f"{case} That leads to {sorted(wanted)}, but you have {sorted(true)}.")
    for clause in read:
        if not {-clause[0], -clause[1]} & (true - before):
            raise Mistake(
                f"{case} You read {len(read)} of these {len(clauses)} clauses, and among them "
                f"{clause}, although neither {clause[0]} nor {clause[1]} became false."
            )
    _check_lists(watching, clauses, wanted or set(), case)
    return wanted


@exercise
def check_watched_propagate(answer: Any) -> None:
    """It is tried in a search that backtracks."""
    rng = random.Random(4)
    for n, _ in product((4, 5, 7), range(12)):
        watching: Watching = defaultdict(list)
        chosen = [sorted(rng.sample(range(1, n + 1), rng.randint(2, 4))) for _ in range(3 * n - 8)]
        for literals in sorted({tuple(rng.choice((v, -v)) for v in each) for each in chosen}):
            clause = _Watched(literals)
            watching[literals[0]].append(clause)
            watching[literals[1]].append(clause)
        levels: list[set[int]] = [set()]
        for _ in range(25):
            free = [v for v in range(1, n + 1) if not {v, -v} & levels[-1]]
            true = _step(answer, watching, levels[-1], rng.choice(free) * rng.choice((1, -1)))
            if true is not None and len(true) < n:
                levels.append(true)
            else:
                del levels[rng.randint(1, len(levels)) :]
