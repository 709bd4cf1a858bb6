"""`rate`."""

from collections import Counter

from satdoku.cli.options import answer_options
from satdoku.cli.question import Answer, Question, question_command
from satdoku.deadline import Deadline
from satdoku.explanations import steps as explanation
from satdoku.formats.record import Record
from satdoku.model.puzzle import Puzzle


class RateQuestion(Question):
    """Rate puzzles by the hardest technique that they need.

    \b
    Example:
      satdoku rate puzzles/set.txt
    """

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        status, rating = explanation.rating_of(puzzle, Deadline(self.timeout))
        return Answer(status, {"rating": rating}, brief=rating or status)


rate = question_command(RateQuestion, answer_options)
