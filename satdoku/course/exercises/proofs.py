"""Chapter 7: proofs."""

from collections import Counter
from copy import deepcopy
from itertools import combinations, product
from random import Random
from typing import Any

from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import clauses_from, pair_from, shaped
from satdoku.course.small_formulas import propagated
from satdoku.encodings.cnf.formula import Clause
from satdoku.solvers.sat.engine import PysatEngine


def _is_rup(clauses: list[Clause], lemma: Clause) -> bool:
    return propagated(clauses, [-x for x in lemma]) is None


def _random_clause(random: Random, variables: int, length: int) -> Clause:
    return [x * random.choice([1, -1]) for x in random.sample(range(1, variables + 1), length)]


@exercise
def check_clauses_left(answer: Any) -> None:
    cases: list[tuple[list[Clause], list[str], list[Clause], str]] = [
        ([[1, 2]], ["-3 12 0"], [[1, 2], [-3, 12]], "A line without d adds its clause."),
        ([[1, 2], [3]], ["d 1 2 0"], [[3]], "A line with d deletes its clause."),
        ([[1, 2], [3]], ["d 2 1 0"], [[3]], "The order of the literals does not matter."),
        ([[1, 2], [1, 2]], ["d 1 2 0"], [[1, 2]], "A deletion removes only one copy."),
        ([[1, 2, 3]], ["d 1 2 0"], [[1, 2, 3]], "Deleting an absent clause does nothing."),
        ([[1]], ["d 2 3 0", "2 3 0"], [[1], [2, 3]], "The steps happen in order."),
        ([[1]], ["2 3 0", "d 3 2 0", "0"], [[1], []], "Lemmas can go too, and 0 adds []."),
    ]
    for clauses, lines, left, why in cases:
        got = clauses_from(answer(deepcopy(clauses), list(lines)))
        if Counter(map(frozenset, got)) != Counter(map(frozenset, left)):
            raise Mistake(f"From {clauses}, the steps {lines} leave {left}, not {got}. {why}")


def _rat_verdict(clauses: list[Clause], lemma: Clause) -> tuple[bool, str]:
    if _is_rup(clauses, lemma):
        return True, "It is RUP, which is enough."
    if not lemma:
        return False, "The empty clause has no pivot, so it must be RUP, and it is not."
    partners = [clause for clause in clauses if -lemma[0] in clause]
    for partner in partners:
        both = lemma + [x for x in partner if x != -lemma[0]]
        if not _is_rup(clauses, both):
            return False, f"The pivot is {lemma[0]}. The partner {partner} gives {both}: not RUP."
    if not partners:
        return True, f"No clause has {-lemma[0]}, so there is no partner to object."
    return True, f"Each of the partners {partners} gives a clause that is RUP."


@exercise
def check_is_rat(answer: Any) -> None:
    random = Random(7)
    cases: list[tuple[list[Clause], Clause]] = [([[1, 2]], [3]), ([[1, 2]], []), ([[1], [-1]], [])]
    for size in sorted([2, 3, 4, 5, 6] * 60):
        clauses = [_random_clause(random, 4, random.choice([2, 2, 3])) for _ in range(size)]
        cases.append((clauses, _random_clause(random, 4, random.choice([1, 2]))))
    for clauses, lemma in cases:
        got, (wanted, why) = answer(deepcopy(clauses), list(lemma)), _rat_verdict(clauses, lemma)
        if shaped(got, bool, "True or False") != wanted:
            verb = "accept" if got else "reject"
            raise Mistake(f"With the clauses {clauses}, you {verb} the lemma {lemma}. {why}")


def _follow(clauses: list[Clause], lemmas: list[Clause], is_careless: bool) -> None:
    """The lemmas are RUP, or pass by the exercise's faulty shortcut, up to an empty one."""
    original, known = {x for clause in clauses for x in clause}, list(clauses)
    for number, lemma in enumerate(lemmas, 1):
        is_waved_on = is_careless and lemma and -lemma[0] not in original
        if not is_waved_on and not _is_rup(known, lemma):
            true = sorted(propagated(known, [-x for x in lemma]) or (), key=abs)
            raise Mistake(
                f"Your lemma {number}, {lemma}, is not RUP. Assuming that it is false, "
                f"propagation stops at {true} without a conflict. The formula was {clauses}."
            )
        if not lemma:
            return
        known.append(lemma)
    raise Mistake("Your lemmas pass, but a proof must end with the empty clause, [].")


@exercise
def check_forged_proof(answer: Any) -> None:
    clauses, lemmas = map(clauses_from, pair_from(answer(), "the clauses, and the lemmas"))
    with PysatEngine(clauses) as engine:
        if not engine.solve():
            raise Mistake("Your formula really is unsatisfiable. A forgery needs one with a model.")
    _follow(clauses, lemmas, is_careless=True)


def _pigeons(holes: int) -> list[Clause]:
    rows = [[holes * pigeon + h + 1 for h in range(holes)] for pigeon in range(holes + 1)]
    return rows + [[-a[h], -b[h]] for a, b in combinations(rows, 2) for h in range(holes)]


@exercise
def check_refutation(answer: Any) -> None:
    every_sign = [list(map(list, product(*([x, -x] for x in xs)))) for xs in ([1, 2], [2, 5, 9])]
    padded = [*_pigeons(3), *([x, x + 1] for x in range(13, 15))]
    for clauses in *every_sign, [[1], [-1, 2], [-2]], padded, _pigeons(4):
        lemmas = clauses_from(answer(deepcopy(clauses)))
        if len(lemmas) > 1000:
            raise Mistake(
                f"You wrote {len(lemmas):,} lemmas for {len(clauses)} clauses, and 1,000 is the "
                "limit. Stop branching as soon as propagation finds a conflict."
            )
        _follow(clauses, lemmas, is_careless=False)
