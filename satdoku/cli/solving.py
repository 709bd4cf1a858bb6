"""`solve`, `unique` and `count`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import click

from satdoku.analysis import solving
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, stats_option, timeout_option, with_backend, with_inputs
from satdoku.cli.questions import Answer, Question, clash_notes, run
from satdoku.errors import OutOfTime
from satdoku.formats.record import Record
from satdoku.formats.writing import grid_line
from satdoku.model.puzzle import Puzzle
from satdoku.render.findings import View, verdict_story
from satdoku.solvers.base import Backend

DEFAULT_LIMIT = 1000


@dataclass(frozen=True, kw_only=True)
class Solve(Question):
    backend: Backend

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        try:
            grid = solving.solve(puzzle, self.backend, timeout=self.timeout, stats=work)
        except OutOfTime:
            return Answer("unknown", {"solution": None})
        if grid is None:
            return Answer("none", {"solution": None}, notes=clash_notes(puzzle))
        line = grid_line(grid, puzzle)
        return Answer("solved", {"solution": grid}, lambda: [View(puzzle, grid)], line)

    def line(self, puzzle: Puzzle, answer: Answer) -> str:
        return answer.brief or answer.status


@dataclass(frozen=True, kw_only=True)
class Unique(Question):
    backend: Backend

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        verdict = solving.check_unique(puzzle, self.backend, timeout=self.timeout, stats=work)
        fields = {"solution": verdict.solution, "other": verdict.other}
        notes = clash_notes(puzzle) if verdict.status == "none" else ()
        return Answer(verdict.status, fields, lambda: verdict_story(verdict), notes=notes)


@dataclass(frozen=True, kw_only=True)
class Count(Question):
    backend: Backend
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
        if found == self.limit:
            return Answer("at_least", {"count": found}, brief=f"at least {found}")
        notes = () if found else clash_notes(puzzle)
        return Answer("exact", {"count": found}, brief=str(found), notes=notes)


def _solving_command(function: Any) -> click.Command:
    for add in stats_option, json_option, timeout_option, with_backend, with_inputs:
        function = add(function)
    return click.command()(function)


@_solving_command
def solve(inputs: Inputs, **settings: Any) -> int:
    """Find a solution.

    \b
    Examples:
      satdoku solve puzzles/wikipedia.txt
      satdoku solve many.txt --backend backtrack > solutions.txt
    """
    return run(Solve(**settings), inputs)


@_solving_command
def unique(inputs: Inputs, **settings: Any) -> int:
    """Decide whether there is exactly one solution.

    \b
    Examples:
      satdoku unique puzzles/ambiguous.txt
      satdoku unique many.txt --timeout 5 --json
    """
    return run(Unique(**settings), inputs)


@_solving_command
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Stop at this many.  [default: {DEFAULT_LIMIT}]",
)
@click.option("--all", "unlimited", is_flag=True, help="Count without a limit.")
def count(inputs: Inputs, limit: int | None, unlimited: bool, **settings: Any) -> int:
    """Count the solutions.

    \b
    Examples:
      satdoku count ................
      satdoku count puzzles/ambiguous.txt --limit 10
    """
    if limit and unlimited:
        raise click.UsageError("give --limit or --all, not both")
    return run(Count(limit=None if unlimited else limit or DEFAULT_LIMIT, **settings), inputs)
