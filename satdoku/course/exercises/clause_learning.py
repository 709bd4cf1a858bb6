"""Chapter 5: clause learning."""

import random
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from satdoku.course.grading import Mistake, exercise
from satdoku.course.reading import clause_from
from satdoku.encodings.cnf.formula import Clause
from satdoku.solvers.readable.cdcl import luby

Trail = dict[int, tuple[int, Clause | None]]


def _cases() -> Iterator[tuple[Clause, Trail]]:
    """A false clause and its trail, the short ones first."""
    rng = random.Random(5)
    for length in [4] * 10 + [6] * 30 + [9] * 60:
        trail: Trail = {}
        level = 0
        for variable in range(1, length + 1):
            literal = rng.choice((variable, -variable))
            if not trail or rng.random() < 0.35:
                level += 1
                trail[literal] = level, None
            else:
                latest = rng.choice([x for x in trail if trail[x][0] == level])
                causes = {latest, rng.choice(list(trail))}
                trail[literal] = level, sorted([literal, *(-x for x in causes)])
        yield [-x for x in rng.sample(list(trail), 1 + length // 3)], trail


def _told(clause: Clause, trail: Trail) -> str:
    return f"The clause was {clause}, and the trail was {trail}."


def _causes(literal: int, trail: Trail) -> list[int]:
    return [-x for x in trail[literal][1] or () if x != literal]


def _false_clause(result: Any, clause: Clause, trail: Trail) -> set[int]:
    got = set(clause_from(result))
    for x in sorted(got):
        if -x not in trail:
            words = f"Your literal {x} is not false. The clause holds negations of true literals."
            raise Mistake(words, _told(clause, trail))
    return got


@exercise
def check_glue(answer: Any) -> None:
    for clause, trail in _cases():
        levels = [trail[-x][0] for x in clause]
        if (got := answer(clause.copy(), deepcopy(trail))) != len(set(levels)):
            words = f"The levels are {levels}, so the glue is {len(set(levels))}, not {got!r:.40}."
            raise Mistake(words, _told(clause, trail))


@exercise
def check_luby(answer: Any) -> None:
    for i in range(1, 130):
        if (got := answer(i)) != luby(i):
            raise Mistake(
                f"Term {i} is {luby(i)}, but you give {got!r:.40}. "
                f"Counting from 1, the terms up to there are {[*map(luby, range(1, i + 1))]}."
            )


@exercise
def check_decision_clause(answer: Any) -> None:
    for clause, trail in _cases():
        got = _false_clause(answer(clause.copy(), deepcopy(trail)), clause, trail)
        reached = {-x for x in clause}
        for literal in reversed(trail):
            if literal in reached:
                reached.update(_causes(literal, trail))
        for literal, (_, reason) in trail.items():
            if -literal in got and reason:
                words = f"You keep {-literal}, but {literal} is no decision: {reason} forced it."
            elif -literal in got and literal not in reached:
                words = f"You keep {-literal}, but the decision {literal} had no part in this."
            elif -literal not in got and literal in reached and not reason:
                words = f"You miss {-literal}: the reasons lead back to the decision {literal}."
            else:
                continue
            raise Mistake(words, _told(clause, trail))


@exercise
def check_shorten_learned(answer: Any) -> None:
    for clause, trail in _cases():
        got = _false_clause(answer(clause.copy(), deepcopy(trail)), clause, trail)
        covered: set[int] = set()
        for literal, (_, reason) in trail.items():
            causes = _causes(literal, trail)
            loose = [x for x in causes if -x not in clause and x not in covered]
            if reason and not loose:
                covered.add(literal)
            if -literal in got and -literal not in clause:
                words = f"You add {-literal}, which was not in the clause."
            elif -literal in got and literal in covered:
                words = (
                    f"{-literal} can go: each cause of {literal}, that is {causes}, "
                    "has its negation in the clause or is itself covered."
                )
            elif -literal in clause and -literal not in got and literal not in covered:
                why = f"its cause {loose[0]} is not covered" if loose else "it is a decision"
                words = f"{-literal} must stay. {literal} is not covered, because {why}."
            else:
                continue
            raise Mistake(words, _told(clause, trail))
