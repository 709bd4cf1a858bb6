"""`count`."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import click

from satdoku.cli.commands.solve import Solving, clash_notes
from satdoku.cli.options import answer_options, with_backend
from satdoku.cli.question import Answer, Question, question_command
from satdoku.errors import OutOfTime, UnreadRules
from satdoku.formats.record import Record
from satdoku.model.puzzle import Puzzle
from satdoku.solvers import solving
from satdoku.solvers.auto import Auto
from satdoku.solvers.backtrack.backend import Backtrack
from satdoku.solvers.backtrack.compiled import require_available
from satdoku.solvers.sat.backend import Sat

DEFAULT_LIMIT = 1000
_LIMIT = click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Stop at this many.  [default: {DEFAULT_LIMIT}]",
)
_ALL = click.option("--all", "unlimited", is_flag=True, help="Count without a limit.")
_ESTIMATE = click.option(
    "--estimate", is_flag=True, help="Sample the search tree, and give a 95% interval."
)
_SEED = click.option(
    "--seed", type=click.IntRange(min=0), help="Seed for --estimate.  [default: 0]"
)


class CountQuestion(Solving):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        try:
            found = solving.count(
                puzzle, self.limit, self.backend, timeout=self.timeout, stats=work
            )
        except OutOfTime as error:
            brief = f"unknown ({error.count} so far)"
            return Answer("unknown", {"count": error.count}, brief=brief)
        except UnreadRules as error:
            return Answer("unknown", {"count": None, "at_most": error.at_most}, reason=str(error))
        return self.by_count(found, "")._replace(notes=() if found else clash_notes(puzzle))

    def by_count(self, count: int, solution: str) -> Answer:
        if count == self.limit:
            return Answer("at_least", {"count": count}, brief=f"at least {count}")
        return Answer("exact", {"count": count}, brief=str(count))


@dataclass(frozen=True, kw_only=True)
class EstimateQuestion(Question):
    seed: int

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        from satdoku.solvers.estimating import estimate

        try:
            found = estimate(puzzle, seed=self.seed, timeout=self.timeout)
        except OutOfTime:
            fields = {"count": 0, "low": 0, "high": None, "samples": 0}
            return Answer("unknown", fields, reason="time ran out before there were enough samples")
        except UnreadRules as error:
            return Answer("unknown", {"count": None, "at_most": error.at_most}, reason=str(error))
        status = "unknown" if found.high is None else "estimate"
        return Answer("exact" if found.is_exact else status, asdict(found), brief=str(found))


def _count(
    limit: int | None, unlimited: bool, estimate: bool, seed: int | None, **settings: Any
) -> CountQuestion | EstimateQuestion:
    """Count the solutions.

    \b
    Examples:
      satdoku count ................
      satdoku count puzzles/ambiguous.txt --limit 10
      satdoku count puzzles/ambiguous.txt --estimate
    """
    if estimate:
        if limit or unlimited or settings.pop("backend") not in (Sat(), Auto(), Backtrack()):
            raise click.UsageError(
                "--estimate runs on the compiled search, with no limit and no backend's options"
            )
        require_available()
        return EstimateQuestion(seed=seed or 0, **settings)
    if seed is not None:
        raise click.UsageError("--seed goes with --estimate")
    if limit and unlimited:
        raise click.UsageError("give --limit or --all, not both")
    limit = None if unlimited else limit or DEFAULT_LIMIT
    return CountQuestion(limit=limit, **settings)


count = question_command(_count, with_backend, answer_options, _LIMIT, _ALL, _ESTIMATE, _SEED)
