"""`optimize`."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import click

from satdoku.cli.commands.solve import clash_notes
from satdoku.cli.options import answer_options, with_backend
from satdoku.cli.question import Answer, Question, question_command
from satdoku.formats.record import Record
from satdoku.model.puzzle import Puzzle
from satdoku.problem.objective import stated_terms
from satdoku.render.stories import optimum_story, optimum_words
from satdoku.solvers import optimizing
from satdoku.solvers.base import Backend

OBJECTIVE = {
    "maximize": click.option("--maximize", metavar="SUM", help="A sum such as '2*r1c1 - r2c3'."),
    "minimize": click.option("--minimize", metavar="SUM", help="The same, to make it least."),
}


@dataclass(frozen=True, kw_only=True)
class OptimizeQuestion(Question):
    """Find the solution with the greatest or least sum.

    \b
    Examples:
      satdoku optimize puzzles/ambiguous.txt --maximize "2*r1c1 - r2c3"
      satdoku optimize many.txt --minimize "r1c1 + r5c5 + r9c9" --timeout 5
    """

    backend: Backend
    maximize: str | None
    minimize: str | None

    def __post_init__(self) -> None:
        stated_terms(self.maximize, self.minimize)  # a mistake is told once, before any puzzle

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        found = optimizing.optimize(
            puzzle,
            self.backend,
            maximize=self.maximize,
            minimize=self.minimize,
            timeout=self.timeout,
            stats=work,
        )
        fields = {"value": found.value, "bound": found.bound, "solution": found.solution}
        notes = clash_notes(puzzle) if "none" in (found.finding, found.status) else []
        story = partial(optimum_story, found)
        return Answer(found.status, fields, optimum_words(found), story, notes, reason=found.reason)


optimize = question_command(OptimizeQuestion, *OBJECTIVE.values(), with_backend, answer_options)
