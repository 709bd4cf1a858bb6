"""`check`, `explain` and `rate`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import click

from satdoku.analysis import explanation
from satdoku.cli.batches import Batch, run, with_batch
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, stats_option, timeout_option, with_inputs
from satdoku.cli.questions import Answer, Question
from satdoku.deadline import Deadline
from satdoku.errors import InputError
from satdoku.formats.record import Record
from satdoku.model import checking
from satdoku.model.cell import digits_of, names
from satdoku.model.puzzle import Puzzle
from satdoku.render.findings import check_story, explanation_story


@dataclass(frozen=True, kw_only=True)
class Check(Question):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        if isinstance(record.solution, InputError):
            raise record.solution
        found = checking.check(puzzle, record.solution)
        fields: dict[str, Any] = {"cells": found.cells, "broken": list(map(str, found.violations))}
        if record.solution:
            fields["solution"] = record.solution
        brief = f"broken: {names(found.cells)}" if found.cells else found.status
        return Answer(found.status, fields, lambda: check_story(puzzle, found), brief)


@click.command()
@with_inputs
@json_option
@with_batch
def check(inputs: Inputs, batch: Batch, **settings: Any) -> int:
    """Say whether a grid is solved, incomplete or broken.

    Where the input has a solution beside each puzzle, that solution is checked against it.

    \b
    Examples:
      satdoku check puzzles/wikipedia.txt
      satdoku check dataset.csv --json
    """
    return run(Check(**settings), inputs, batch)


@dataclass(frozen=True, kw_only=True)
class Explain(Question):
    max_level: int | None
    hint: bool
    all_steps: bool

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        ask = explanation.hint if self.hint else explanation.explain
        found = ask(puzzle, self.max_level, timeout=self.timeout)
        work.update(step.technique for step in found.steps)
        steps = [
            {
                "technique": s.technique,
                "placed": s.placed,
                "removed": s.removed,
                "cells": s.cells,
                "sentence": s.sentence,
            }
            for s in found.steps
        ]
        fields: dict[str, Any] = {"steps": steps, "rating": found.rating, "reason": found.reason}
        if self.hint and found.steps:
            return Answer(found.status, fields, brief=found.steps[0].sentence)
        fields["candidates"] = list(map(digits_of, found.domains.masks))
        brief = f"{found.status}: {found.rating or found.reason}"
        everything = self.all_steps or self.max_level is not None
        return Answer(found.status, fields, lambda: explanation_story(found, everything), brief)


@click.command()
@with_inputs
@click.option(
    "--max-level", type=click.IntRange(0, 3), metavar="N", help="Use logic levels 0 to N only."
)
@click.option("--hint", is_flag=True, help="Give the next placement alone.")
@click.option("--all-steps", is_flag=True, help="Also tell how each digit leaves its neighbours.")
@timeout_option
@json_option
@stats_option
@with_batch
def explain(inputs: Inputs, batch: Batch, **settings: Any) -> int:
    """Solve step by step, without guessing.

    \b
    Examples:
      satdoku explain puzzles/hard.txt
      satdoku explain puzzles/hard.txt --max-level 2
      satdoku explain puzzles/hard.txt --hint
    """
    return run(Explain(**settings), inputs, batch)


@dataclass(frozen=True, kw_only=True)
class Rate(Question):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        status, rating = explanation.rating_of(puzzle, Deadline(self.timeout))
        return Answer(status, {"rating": rating}, brief=rating or status)


@click.command()
@with_inputs
@timeout_option
@json_option
@stats_option
@with_batch
def rate(inputs: Inputs, batch: Batch, **settings: Any) -> int:
    """Rate puzzles by the hardest technique that they need.

    \b
    Example:
      satdoku rate puzzles/set.txt
    """
    return run(Rate(**settings), inputs, batch)
