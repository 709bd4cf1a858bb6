"""About how many solutions a puzzle has, where there are too many to count.

This is Knuth's method: random *dives* through the search tree, each weighed by one over its chance.
The mean weight is the number of solutions.
"""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from random import Random

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import NEVER, Deadline
from satdoku.errors import OutOfTime
from satdoku.model.board import Board
from satdoku.model.puzzle import Puzzle
from satdoku.options import whole_number
from satdoku.problem.lowering import has_predicates, relaxed
from satdoku.solvers.backtrack.compiled import require_available
from satdoku.solvers.base import Undecided
from satdoku.solvers.compiled.loading import NotCompiled, compiled_search, compiling
from satdoku.solvers.loop import in_any_order
from satdoku.solvers.predicates import PredicateSearch
from satdoku.solvers.sat.backend import Sat, SatSearch
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.solvers.solving import require_verdict, solve

SECONDS_TO_COMPILE = 59  # that must be left
CONFIDENCE = 0.95
# Weights are skewed, so a sample's spread understates theirs: the usual 1.96 would cover too seldom.
STANDARD_ERRORS = 2.4
EXACT_WORK = 20_000_000  # what is spent at a time on counting them all
MOST_COUNTED_BY_SAT = 2000
ROUND, MOST_DIVES, FINAL_PER_PILOT = 500, 50_000, 4
# A few heavy dives can outweigh all others. These are numbers of dives that in effect count.
ENOUGH, TOO_FEW = 150, 30

Sample = list[float | None]  # for each dive, the logarithm of its weight; None at a dead end


@dataclass(frozen=True)
class Estimate:
    """The number of solutions is about `count`, and from `low` to `high` in 95 runs of 100.

    `high` is None if the samples were too few to tell; `low` solutions were then really found.
    """

    count: int
    low: int
    high: int | None
    samples: int = 0

    @property
    def is_exact(self) -> bool:
        return not self.samples and self.high is not None

    def __str__(self) -> str:
        if self.is_exact:
            return str(self.count)
        if self.high is None:
            return f"at least {self.low} (too few samples reached a solution for an estimate)"
        count, low, high = (
            f"{n:,}" if n < 10**6 else f"{Decimal(n):.2e}"
            for n in (self.count, self.low, self.high)
        )
        return f"about {count} ({CONFIDENCE:.0%} interval: {low} to {high})"


def _summary(sample: Sample, found: int) -> tuple[Estimate, float]:
    """The estimate from the dives that reached a solution, and how many of them count in effect."""
    dives, logs = len(sample), [weight for weight in sample if weight is not None]
    top = max(logs, default=0)
    weights = [math.exp(weight - top) for weight in logs]
    total, squares = sum(weights), sum(weight * weight for weight in weights)
    effective = total * total / squares if logs else 0
    if effective < TOO_FEW:
        return Estimate(found, found, None, dives), 0
    mean, unit = total / dives, Decimal(top).exp()  # a large board's count overflows a float
    error = STANDARD_ERRORS * math.sqrt(max(squares / dives - mean * mean, 0) / dives) + mean * 1e-9
    count, low, high = (Decimal(x) * unit for x in (mean, mean - error, mean + error))
    figures = round(count), math.floor(low), math.ceil(high)
    middle, least, most = (max(figure, found) for figure in figures)
    return Estimate(middle, least, most, dives), effective


def estimate(puzzle: PuzzleLike, *, seed: int = 0, timeout: float | None = None) -> Estimate:
    """The number of solutions: exact if it is small, else from random paths through the search.

    It needs the `fast` extra. At the time limit it answers from the samples taken so far.
    """
    puzzle, seed = to_puzzle(puzzle), whole_number("a seed", seed, least=0)
    deadline = Deadline(timeout)
    require_available()
    found = _estimate(puzzle, seed, deadline)
    if puzzle.unread:
        _require_verdict(puzzle, found, deadline)
    return found


def _require_verdict(puzzle: Puzzle, found: Estimate, deadline: Deadline) -> None:
    if found.is_exact:
        only = solve(puzzle.as_read(), timeout=deadline.left) if found.count == 1 else None
        require_verdict(puzzle, found.count, only)
    elif found.high is not None:
        require_verdict(puzzle, str(found).partition(" (")[0])
    elif found.low > 1:
        require_verdict(puzzle, f"at least {found.low}")
    else:
        raise OutOfTime("time ran out before the count was settled")


def _estimate(puzzle: Puzzle, seed: int, deadline: Deadline) -> Estimate:
    if has_predicates(puzzle):
        return _estimate_by_sat(puzzle, seed, deadline)
    try:
        with compiling(is_allowed=deadline.left >= SECONDS_TO_COMPILE):
            next(compiled_search(Puzzle(Board(4)), NEVER).dives(seed))
    except NotCompiled:
        return _estimate_by_sat(puzzle, seed, deadline)

    search, work = compiled_search(puzzle, deadline), 0

    def exact_count() -> int | None:
        nonlocal work
        work += EXACT_WORK
        with suppress(Undecided):
            search.count_on(math.inf, work)
            return search.found
        return None

    return _sampled(search.dives(seed), exact_count, lambda: search.found)


def _estimate_by_sat(puzzle: Puzzle, seed: int, deadline: Deadline) -> Estimate:
    """The same, more slowly. Counting gets a quarter of the time, and the dives get the rest."""
    found = 0
    with suppress(OutOfTime):
        with closing(in_any_order(puzzle, Sat(), Deadline(deadline.left / 4))) as grids:
            for _ in islice(grids, MOST_COUNTED_BY_SAT):
                found += 1
        if found < MOST_COUNTED_BY_SAT:
            return Estimate(found, found, found)
    random = Random(seed)

    def dives() -> Generator[float | None, None, None]:
        backend = Sat("glucose4")  # it propagates far quicker
        with closing(backend.open(relaxed(puzzle), deadline)) as search:
            while True:
                deadline.check()
                yield _sat_dive(search, puzzle, random)

    with closing(dives()) as samples:
        return _sampled(samples, lambda: None, lambda: found)


def _sat_dive(search: SatSearch, puzzle: Puzzle, random: Random) -> float | None:
    """Guess by lot among the values that propagation leaves, until the answer is filled in."""
    engine, known = search.engine, search.formula.settled
    assert isinstance(engine, PysatEngine)
    cells = [[x for (x,) in row.values()] for row in search.formula.cubes]
    guesses: list[int] = []
    weight = 0.0
    while cells := [
        [x for x in cell if -x not in known] for cell in cells if known.isdisjoint(cell)
    ]:
        search.deadline.check()
        tried = {x: engine.propagate([*guesses, x]) for x in min(cells, key=len)}
        ways = [(x, implied) for x, implied in tried.items() if implied is not None]
        if not ways:
            return None
        guess, implied = random.choice(ways)
        guesses.append(guess)
        known = {guess, *implied}
        weight += math.log(len(ways))
    grid = PredicateSearch(search, puzzle, search.deadline).solve(math.inf, guesses)
    return None if grid is None else weight


def _sampled(
    samples: Iterator[float | None], exact_count: Callable[[], int | None], found: Callable[[], int]
) -> Estimate:
    """A sample that stops when it looks steady has tended to miss the heavy dives. So a pilot only
    sets the size of the sample that is reported."""
    pilot: Sample = []
    final: Sample = []
    with suppress(OutOfTime):  # `extend` keeps what came before it
        effective = 0.0
        while len(pilot) < MOST_DIVES and effective < ENOUGH:
            # If few dives reach a solution, there may be few to count.
            count = None if effective else exact_count()
            if count is not None:
                return Estimate(count, count, count)
            pilot.extend(islice(samples, ROUND))
            effective = _summary(pilot, 0)[1]
        final.extend(islice(samples, len(pilot) * FINAL_PER_PILOT))
    return _summary(max(final, pilot, key=len), found())[0]
