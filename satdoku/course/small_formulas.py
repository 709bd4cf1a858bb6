"""For the checks of exercises about a few clauses away from any board: gates, counters, proofs."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, count, product
from typing import Any

from satdoku import Deadline
from satdoku.course.grading import Mistake
from satdoku.course.reading import clauses_over
from satdoku.deadline import NEVER
from satdoku.encodings.cnf.formula import Clause
from satdoku.render.encoding_check import check_picture
from satdoku.render.stories import View
from satdoku.study.checking.cases import at_most_case, given_case
from satdoku.study.checking.check import EncodingCheck, examine
from satdoku.study.checking.specification import Row
from satdoku.study.propagation import Propagator


def random_formulas() -> Iterator[tuple[list[Clause], int]]:
    """Formulas with their numbers of variables, the small ones first."""
    rng = random.Random(4)
    for n, size, _ in product((3, 4, 6), (2, 4, 7), range(8)):
        lengths = rng.choices([1, 2, 3, min(n, 5)], [1, 4, 4, 3], k=size)
        chosen = [sorted(rng.sample(range(1, n + 1), length)) for length in lengths]
        yield [[rng.choice((v, -v)) for v in variables] for variables in chosen], n


def models_of(clauses: Sequence[Clause], variables: Iterable[int]) -> list[tuple[int, ...]]:
    """By trying every assignment."""
    assignments = product(*((v, -v) for v in variables))
    return [each for each in assignments if not any(map(set(each).isdisjoint, clauses))]


def propagated(clauses: Sequence[Clause], assumed: Iterable[int] = ()) -> set[int] | None:
    """The literals that are true after unit propagation, or None after a conflict."""
    with Propagator(clauses, NEVER) as propagator:
        return propagator.implied(list(assumed))


def written_with_new(
    answer: Any, literals: Sequence[int], *arguments: Any
) -> tuple[list[Clause], range]:
    """The clauses of `answer(*arguments, new)`, and the variables that it took from `new`."""
    first = max(map(abs, literals)) + 1
    numbers = count(first)
    result = answer(*arguments, numbers.__next__)
    taken = range(first, next(numbers))
    return clauses_over(result, [*literals, *taken]), taken


def judge(
    found: EncodingCheck, words: Callable[[Row], str], view: Callable[[Row], View] | None = None
) -> EncodingCheck:
    """Unless the clauses are proved right, tell the counterexample in an exercise's own terms."""
    if (row := found.counterexample) is None:
        if found.notes:
            raise Mistake("Your clauses take too long to check. Fewer will do.")
        return found
    shown = [view(row)] if view else []
    if found.status == "too_loose":
        raise Mistake(f"Your clauses accept {words(row)}.", *shown)
    who = "clauses together reject" if found.blame[1:] else f"clause {found.blame[0]} rejects"
    raise Mistake(f"Your {who} {words(row)}, which is allowed.", *shown)


def require_full(found: EncodingCheck, case: str = "But ") -> None:
    """Unit propagation on clauses that are proved right misses nothing."""
    if found.missed:
        words = f"The meaning is right. {case}unit propagation misses this: {found.missed}."
        raise Mistake(words, check_picture(found))


def same_count(clauses: list[Clause], literals: list[int], most: int) -> EncodingCheck:
    """The clauses say that at most `most` of the literals are true, and nothing else."""

    def words(row: Row) -> str:
        among = f"{len(literals)} literals" if len(literals) > 9 else literals
        true = f"just {list(compress(literals, row))} hold" if any(row) else "none is true"
        return f"the case in which, of {among}, {true} (the limit is {most})"

    case = at_most_case("", clauses, literals, most)
    return judge(examine([case], EncodingCheck(), Deadline(60)), words)


def same_gate(
    answer: Any, names: Sequence[str], output: Callable[..., bool]
) -> tuple[list[Clause], EncodingCheck]:
    """`answer(g, *inputs)` says `g == output(*inputs)`. Gives its clauses for variables 1, 2, ..."""

    def words(literals: list[int], row: Row) -> str:
        each = zip(names, literals, row, strict=True)
        return ", ".join(f"{name} (literal {x}) {str(truth).lower()}" for name, x, truth in each)

    for literals in [7, -3, 9, -5][: len(names)], list(range(1, len(names) + 1)):
        clauses = clauses_over(answer(*literals), literals)
        case = given_case(clauses, literals, lambda row: row[0] == output(*row[1:]), NEVER)
        found = examine([replace(case, names=list(names))], EncodingCheck(), Deadline(60))
        judge(found, partial(words, literals))
    return clauses, found
