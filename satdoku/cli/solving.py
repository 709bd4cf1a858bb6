"""`solve`, `unique` and `count`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import click

from satdoku.analysis import solving
from satdoku.cli.batches import Batch, run, with_batch
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, stats_option, timeout_option, with_backend, with_inputs
from satdoku.cli.questions import Answer, Question, clash_notes
from satdoku.errors import OutOfTime
from satdoku.formats.record import Record
from satdoku.formats.writing import grid_line
from satdoku.model.puzzle import Puzzle
from satdoku.render.findings import View, verdict_story
from satdoku.solvers.backtrack import compiles
from satdoku.solvers.base import Backend
from satdoku.solvers.compiled import HIGHEST_LIMIT

DEFAULT_LIMIT = 1000


@dataclass(frozen=True, kw_only=True)
class Solving(Question):
    backend: Backend

    def compiles(self, puzzles: int) -> bool:
        return compiles(self.backend, puzzles, self.timeout)


@dataclass(frozen=True, kw_only=True)
class Solve(Solving):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        try:
            grid = solving.solve(puzzle, self.backend, timeout=self.timeout, stats=work)
        except OutOfTime:
            return Answer("unknown", {"solution": None})
        if grid is None:
            return Answer("none", {"solution": None}, notes=clash_notes(puzzle))
        line = grid_line(grid, puzzle)
        return Answer("solved", {"solution": grid}, lambda: [View(puzzle, grid)], line)

    def by_count(self, count: int, solution: str) -> Answer | None:
        return Answer("solved", {"solution": solution}, brief=solution) if count == 1 else None

    def line(self, puzzle: str, answer: Answer) -> str:
        return answer.brief or answer.status


@dataclass(frozen=True, kw_only=True)
class Unique(Solving):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        verdict = solving.check_unique(puzzle, self.backend, timeout=self.timeout, stats=work)
        fields = {"solution": verdict.solution, "other": verdict.other}
        notes = clash_notes(puzzle) if verdict.status == "none" else ()
        return Answer(verdict.status, fields, lambda: verdict_story(verdict), notes=notes)

    def by_count(self, count: int, solution: str) -> Answer | None:
        if count == 1:
            return Answer("unique", {"solution": solution, "other": None})
        return None if self.as_json else Answer("multiple", {})


@dataclass(frozen=True, kw_only=True)
class Count(Solving):
    limit: int | None

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        try:
            found = solving.count(
                puzzle, self.limit, self.backend, timeout=self.timeout, stats=work
            )
        except OutOfTime as error:
            return Answer(
                "unknown", {"count": error.count}, brief=f"unknown ({error.count} so far)"
            )
        return self.by_count(found, "")._replace(notes=() if found else clash_notes(puzzle))

    def by_count(self, count: int, solution: str) -> Answer:
        if count == self.limit:
            return Answer("at_least", {"count": count}, brief=f"at least {count}")
        return Answer("exact", {"count": count}, brief=str(count))

    def compiles(self, puzzles: int) -> bool:
        return 0 < self.compiled_limit <= HIGHEST_LIMIT and super().compiles(puzzles)

    @property
    def compiled_limit(self) -> int:
        return self.limit or 0


def _solving_command(function: Any) -> click.Command:
    for add in stats_option, json_option, timeout_option, with_backend, with_inputs:
        function = add(function)
    return click.command()(function)


@_solving_command
@with_batch
def solve(inputs: Inputs, batch: Batch, **settings: Any) -> int:
    """Find a solution.

    \b
    Examples:
      satdoku solve puzzles/wikipedia.txt
      satdoku solve many.txt --backend backtrack > solutions.txt
    """
    return run(Solve(**settings), inputs, batch)


@_solving_command
@with_batch
def unique(inputs: Inputs, batch: Batch, **settings: Any) -> int:
    """Decide whether there is exactly one solution.

    \b
    Examples:
      satdoku unique puzzles/ambiguous.txt
      satdoku unique many.txt --timeout 5 --json
    """
    return run(Unique(**settings), inputs, batch)


@_solving_command
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Stop at this many.  [default: {DEFAULT_LIMIT}]",
)
@click.option("--all", "unlimited", is_flag=True, help="Count without a limit.")
@with_batch
def count(inputs: Inputs, batch: Batch, limit: int | None, unlimited: bool, **settings: Any) -> int:
    """Count the solutions.

    \b
    Examples:
      satdoku count ................
      satdoku count puzzles/ambiguous.txt --limit 10
    """
    if limit and unlimited:
        raise click.UsageError("give --limit or --all, not both")
    return run(
        Count(limit=None if unlimited else limit or DEFAULT_LIMIT, **settings), inputs, batch
    )
