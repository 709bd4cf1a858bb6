"""`check`."""

from collections import Counter
from functools import partial
from typing import Any

from satdoku.cli.options import json_option, timeout_option
from satdoku.cli.question import Answer, Question, question_command
from satdoku.errors import InputError
from satdoku.formats.record import Record
from satdoku.model.cell import names
from satdoku.model.puzzle import Puzzle
from satdoku.render.stories import check_story
from satdoku.solvers import solving


class CheckQuestion(Question):
    """Say whether a grid is solved, incomplete or broken.

    Where the input has a solution beside each puzzle, that solution is checked against it.

    \b
    Examples:
      satdoku check puzzles/wikipedia.txt
      satdoku check dataset.csv --json
    """

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        if isinstance(record.solution, InputError):
            raise record.solution
        found = solving.check(puzzle, record.solution, timeout=self.timeout)
        fields: dict[str, Any] = {"cells": found.cells, "broken": list(map(str, found.violations))}
        if record.solution:
            fields["solution"] = record.solution
        brief = f"broken: {names(found.cells)}" if found.cells else found.status
        story = partial(check_story, puzzle, found)
        return Answer(found.status, fields, brief, story, reason=found.reason)


check = question_command(CheckQuestion, timeout_option, json_option)
