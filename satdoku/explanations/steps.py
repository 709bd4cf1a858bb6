"""A solution told step by step, and the rating that the steps earn."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.display import Displayable
from satdoku.errors import OptionError, OutOfTime
from satdoku.explanations.chains import chain, short_chain
from satdoku.explanations.hints import Taken, needed_steps
from satdoku.explanations.position import Contradiction, Position, Step, single_moves
from satdoku.explanations.sat_step import SatSteps, why_none
from satdoku.explanations.techniques import LADDER, LEVELS, RATINGS, Technique
from satdoku.explanations.wording import plural
from satdoku.model.checker import check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, require_board
from satdoku.options import whole_number
from satdoku.solvers.auto import Auto
from satdoku.solvers.backtrack.backend import Backtrack
from satdoku.solvers.loop import verified
from satdoku.solvers.propagation import Domains
from satdoku.solvers.solving import Verdict, decided, unread_reason

Ladder = list[tuple[str, Technique]]
_EVERYTHING = [(rating, technique) for rating in LADDER for technique in LADDER[rating]]
#: A puzzle that these do not solve is extreme, whether a longer chain or a SAT step comes next.
_RATED = [rung for rung in _EVERYTHING if rung[1] is not chain]
#: Once it is known to be extreme, a chain that leads on is better than a short one.
_UNRATED = [rung for rung in _EVERYTHING if rung[1] is not short_chain]
#: These suppose nothing, and so are used before the puzzle is known to be unique.
_DIRECT = [rung for rung in _RATED if rung[1] is not short_chain]
_LEVELS = list(zip(("easy", "easy", "medium", "medium"), LEVELS, strict=True))


@dataclass(frozen=True)
class Explanation(Displayable):
    """`status` is `solved`, `stuck`, `none` or `unknown`; only `solved` has a `rating`.

    `domains` is the position after the last step, and `reason` says why it ends there. For a hint,
    `rests_on` has the earlier steps that its one step needs.
    """

    puzzle: Puzzle = field(repr=False)
    status: str
    steps: tuple[Step, ...] = field(repr=False)
    domains: Domains = field(repr=False)
    rating: str | None = None
    reason: str = ""
    rests_on: tuple[Step, ...] = field(default=(), repr=False)

    def __bool__(self) -> bool:
        return self.status == "solved"

    def told(self, all_steps: bool = False) -> list[Step]:
        """The steps that are numbered for a reader. Only `all_steps` includes the routine ones."""
        return [step for step in self.rests_on + self.steps if all_steps or not step.is_routine]


class Summary(NamedTuple):
    """A guide to a path. `kinds` has the commonest first. `hardest` is a step's number, from 1."""

    kinds: dict[str, int]
    hardest: int
    hardest_kind: str
    hardest_rating: str

    def __str__(self) -> str:
        total = sum(self.kinds.values())
        kinds = ", ".join(f"{kind} ({count})" for kind, count in self.kinds.items())
        hardest = f"step {self.hardest}: {self.hardest_kind}, rated {self.hardest_rating}"
        return f"{total} {plural(total, 'step')}: {kinds}. The hardest is {hardest}."


def summary_of(steps: Sequence[Step]) -> Summary | None:
    """Of steps with one technique, the hardest rests on the most cells. A hint has no summary."""
    if not any(step.rating for step in steps):
        return None
    kinds = [step.kind for step in steps]
    efforts = [(not step.is_routine, step.rung, len(step.cells)) for step in steps]
    place = efforts.index(max(efforts))
    return Summary(dict(Counter(kinds).most_common()), place + 1, kinds[place], steps[place].rating)


def _steps(position: Position, ladder: Ladder) -> Iterator[Taken]:
    """Apply the easiest step that there is, and start again from the top, until there is none."""
    while not position.is_full:
        for rating, technique in ladder:
            position.deadline.check()
            if step := next(technique(position), None):
                yield Taken(rating, position.apply(step), technique)
                break
        else:
            return


def _verdict(puzzle: Puzzle, deadline: Deadline) -> Verdict:
    is_small = puzzle.board.is_classic and puzzle.size <= 9
    backend = Backtrack() if is_small and not puzzle.rules else Auto()
    return decided(puzzle, backend, deadline)


def _supposing(position: Position, solution: Grid) -> Iterator[Taken]:
    """The rest of the way to the only solution."""
    yield from _steps(position, _RATED)
    yield from _steps(position, _UNRATED)
    if not position.is_full:
        with SatSteps(position, solution) as prover:
            while not position.is_full:
                yield Taken("extreme", position.apply(prover.next_step()), None)
                yield from _steps(position, _UNRATED)


def _all_steps(position: Position, max_level: int | None) -> Iterator[Taken]:
    if (found := check(position.puzzle)).violations:
        raise Contradiction(f"the givens clash: {found}")
    yield from _steps(position, _DIRECT if max_level is None else _LEVELS[: max_level + 1])
    if not position.is_full and max_level is None:
        verdict = _verdict(position.puzzle.as_read(), position.deadline)
        if verdict.solution is None:
            raise Contradiction(why_none(position))
        if verdict:
            yield from _supposing(position, verdict.solution)
    if (found := check(position.puzzle, position.grid)).violations:
        raise Contradiction(f"the forced digits clash: {found}")


def explain(
    puzzle: PuzzleLike, max_level: int | None = None, *, timeout: float | None = None
) -> Explanation:
    """Solve without guessing. With `max_level` (0 to 3), use only the logic levels up to it."""
    puzzle, deadline = to_puzzle(puzzle), Deadline(timeout)
    require_board(puzzle, "an explanation")
    return _judged(_explain(puzzle, max_level, deadline, whole=True)[0], deadline)


def _judged(found: Explanation, deadline: Deadline) -> Explanation:
    reason = "" if found.status == "unknown" else unread_reason(found.puzzle, deadline)
    return replace(found, status="unknown", rating=None, reason=reason) if reason else found


def _explain(
    puzzle: Puzzle, max_level: int | None, deadline: Deadline, whole: bool
) -> tuple[Explanation, list[Taken]]:
    if max_level is not None:
        max_level = whole_number("max_level", max_level)
    if max_level not in (None, *range(len(LEVELS))):
        raise OptionError(f"the logic levels run from 0 to {len(LEVELS) - 1}, not {max_level}")
    position, path = Position(puzzle, deadline), []
    status, reason = "stuck", "the puzzle has several solutions"
    if max_level is not None:
        reason = f"nothing up to level {max_level} applies"
    try:
        for taken in _all_steps(position, max_level):
            path.append(taken)
            if taken.step.placed and not whole:
                break
        if position.is_full:
            verified(puzzle, position.grid)
            status, reason = "solved", ""
    except Contradiction as error:
        status, reason = "none", str(error)
    except OutOfTime:
        status, reason = "unknown", "out of time"
    domains = Domains.of_masks(puzzle, position.masks)
    earned = _hardest(path) if status == "solved" else None
    techniques = [technique for _, technique in (_EVERYTHING if max_level is None else _LEVELS)]
    rungs = [*techniques, None]  # a SAT step is the last resort
    rated = (replace(step, rating=rating, rung=rungs.index(used)) for rating, step, used in path)
    steps = tuple(move for step in rated for move in single_moves(step))
    return Explanation(puzzle, status, steps, domains, earned, reason), path


def _hardest(path: Iterable[Taken]) -> str:
    return max((taken.rating for taken in path), key=RATINGS.index, default="easy")


def _next_digit(found: Explanation, path: list[Taken], deadline: Deadline) -> Explanation:
    end = next((i for i, taken in enumerate(path, 1) if taken.step.placed), 0)
    if not end or found.status == "none":
        return replace(found, steps=())
    needed = needed_steps(found.puzzle, path[:end], deadline)
    *earlier, last = (move for step in needed for move in single_moves(step))
    return replace(found, steps=(last,), rests_on=tuple(earlier))


def hint(
    puzzle: PuzzleLike, max_level: int | None = None, *, timeout: float | None = None
) -> Explanation:
    """The verdict of `explain`, with the next placement as its only step, if there is one.

    `rests_on` has the steps that the placement needs, in order; plain eliminations go unsaid.
    """
    puzzle = to_puzzle(puzzle)
    require_board(puzzle, "a hint")
    deadline = Deadline(timeout)
    status, rating = "", None
    with suppress(OutOfTime):  # then the explanation runs out of time too, and says so
        if max_level is None:
            status, rating = rating_of(puzzle.as_read(), deadline)
    found, path = _explain(puzzle, max_level, deadline, whole=status in ("", "none"))
    if status == "unique" and found.status != "unknown":
        found = replace(found, status="solved", rating=rating, reason="")
    return _judged(_next_digit(found, path, deadline), deadline)


def way_to_a_digit(puzzle: Puzzle, deadline: Deadline) -> Explanation:
    """The step of `hint`, after the steps that it rests on, without waiting for a verdict."""
    found = _next_digit(*_explain(puzzle, None, deadline, whole=False), deadline)
    return replace(found, steps=found.rests_on + found.steps, rests_on=())


def rating_of(puzzle: Puzzle, deadline: Deadline) -> tuple[str, str | None]:
    """The puzzle's verdict, and its rating if it is unique."""
    verdict = _verdict(puzzle, deadline)
    if not verdict:
        return verdict.status, None
    position = Position(puzzle, deadline, is_told=False)
    hardest = _hardest(_steps(position, _RATED))
    return "unique", hardest if position.is_full else "extreme"


def is_within(rating: str, puzzle: Puzzle, deadline: Deadline) -> bool:
    """Whether the techniques up to this rating solve a puzzle that has a solution."""
    ladder = [rung for rung in _RATED if RATINGS.index(rung[0]) <= RATINGS.index(rating)]
    position = Position(puzzle, deadline, is_told=False)
    deque(_steps(position, ladder), maxlen=0)
    return position.is_full


def rate(puzzle: PuzzleLike, *, timeout: float | None = None) -> str | None:
    """The rating that `explain` would give, without long chains or SAT steps; None unless it is unique."""
    puzzle = to_puzzle(puzzle)
    require_board(puzzle, "a rating")
    return rating_of(puzzle, Deadline(timeout))[1]
