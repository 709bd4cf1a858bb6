"""`unique`."""

from collections import Counter

from satdoku.cli.commands.solve import Solving
from satdoku.cli.options import answer_options, with_backend
from satdoku.cli.question import Answer, question_command
from satdoku.formats.record import Record
from satdoku.model.puzzle import Puzzle


class UniqueQuestion(Solving):
    """Decide whether there is exactly one solution.

    \b
    Examples:
      satdoku unique puzzles/ambiguous.txt
      satdoku unique many.txt --timeout 5 --json
    """

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        return self.verdict(puzzle, work)

    def by_count(self, count: int, solution: str) -> Answer | None:
        if count == 1:
            return Answer("unique", {"solution": solution, "other": None})
        return None if self.as_json else Answer("multiple", {})


unique = question_command(UniqueQuestion, with_backend, answer_options)
