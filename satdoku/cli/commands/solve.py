"""`solve`, and what it shares with `unique` and `count`."""

from abc import abstractmethod
from collections import Counter
from functools import partial

from satdoku.cli.options import answer_options, with_backend
from satdoku.cli.question import Answer, Question, question_command
from satdoku.errors import OutOfTime
from satdoku.formats.record import Record
from satdoku.formats.symbols import grid_line
from satdoku.model import checker as checking
from satdoku.model.deferred import frozen_dataclass
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.render.stories import View, verdict_story
from satdoku.solvers import solving
from satdoku.solvers.backtrack.backend import compiles
from satdoku.solvers.backtrack.compiled import HIGHEST_LIMIT
from satdoku.solvers.base import Backend

MOST_CLASHES = 6  # in a message; `check` lists them all


def clash_notes(puzzle: Puzzle) -> list[str]:
    found = checking.check(puzzle).violations
    if not found:
        return []
    told = "; ".join(map(str, found[:MOST_CLASHES]))
    if len(found) > MOST_CLASHES:
        told += f"; and {len(found) - MOST_CLASHES} more"
    return [f"the givens clash: {told}"]


@frozen_dataclass(kw_only=True)
class Solving(Question):
    """A question that the array path can answer, by counting solutions up to `limit`."""

    backend: Backend
    limit: int | None = 2

    def compiles(self, puzzles: int) -> bool:
        fits = 0 < (self.limit or 0) <= HIGHEST_LIMIT
        return fits and compiles(self.backend, puzzles, self.timeout)

    def verdict(self, puzzle: Puzzle, work: Counter[str]) -> Answer:
        found = solving.check_unique(puzzle, self.backend, timeout=self.timeout, stats=work)
        fields = {"solution": found.solution, "other": found.other}
        notes = clash_notes(puzzle) if "none" in (found.finding, found.status) else []
        story = partial(verdict_story, found)
        return Answer(found.status, fields, story=story, notes=notes, reason=found.reason)

    @abstractmethod
    def by_count(self, count: int, solution: str) -> Answer | None:
        """The answer, if the number of solutions and a stand-in for the first are enough for it."""


class SolveQuestion(Solving):
    """Find a solution.

    \b
    Examples:
      satdoku solve puzzles/wikipedia.txt
      satdoku solve many.txt > solutions.txt
    """

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        if puzzle.unread:  # as in `solve`, but what was found is shown
            answer = self.verdict(puzzle, work)
            if answer.status != "unique":
                return answer
            return self._solved(puzzle, answer.fields["solution"])
        try:
            grid = solving.solve(puzzle, self.backend, timeout=self.timeout, stats=work)
        except OutOfTime:
            return Answer("unknown", {"solution": None})
        if grid is None:
            return Answer("none", {"solution": None}, notes=clash_notes(puzzle))
        return self._solved(puzzle, grid)

    def _solved(self, puzzle: Puzzle, grid: Grid) -> Answer:
        line = grid_line(grid, puzzle) if puzzle.board.is_classic else str(grid)
        return Answer("solved", {"solution": grid}, line, lambda: [View(puzzle, grid)])

    def by_count(self, count: int, solution: str) -> Answer | None:
        return Answer("solved", {"solution": solution}, brief=solution) if count == 1 else None

    def line(self, puzzle: str, answer: Answer) -> str:
        return answer.brief or answer.status


solve = question_command(SolveQuestion, with_backend, answer_options)
