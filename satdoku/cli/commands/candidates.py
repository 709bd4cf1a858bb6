"""`candidates`."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from satdoku.batch.json_fields import laid_out
from satdoku.cli.options import answer_options
from satdoku.cli.question import Answer, Question, question_command
from satdoku.formats.record import Record
from satdoku.model.puzzle import Puzzle
from satdoku.render.stories import candidates_story
from satdoku.solvers.candidates import HIGHEST_COUNT
from satdoku.solvers.candidates import candidates as find_candidates

_COUNTS = click.option(
    "--counts",
    type=click.IntRange(1, HIGHEST_COUNT),
    metavar="N",
    help="Also count the solutions that have each digit, up to N.",
)


@dataclass(frozen=True, kw_only=True)
class CandidatesQuestion(Question):
    """Show the digits that each cell takes in some solution.

    \b
    Examples:
      satdoku candidates puzzles/ambiguous.txt
      satdoku candidates puzzles/ambiguous.txt --counts 10 --json
    """

    counts: int | None

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        found = find_candidates(puzzle, self.counts, timeout=self.timeout)
        fields: dict[str, Any] = {"candidates": found.candidates}
        for name, lists in ("counts", found.counts), ("undecided", found.undecided):
            if lists:
                fields |= laid_out(puzzle.board, name, lists)
        brief = found.status
        if found.status in ("unique", "multiple"):
            joint = "," if any(len(puzzle.symbol(d)) > 1 for d in puzzle.board.digits) else ""
            cells = found.candidates[: len(puzzle.board.cells)]
            brief += ": " + " ".join(joint.join(map(puzzle.symbol, own)) for own in cells)
        story = partial(candidates_story, found)
        return Answer(found.status, fields, brief, story, reason=found.reason)


candidates = question_command(CandidatesQuestion, _COUNTS, answer_options)
