"""`diagnose`."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from satdoku.cli.options import TUNING, answer_options, bundle, given
from satdoku.cli.question import Answer, Question, question_command
from satdoku.explanations import diagnosis
from satdoku.explanations.clue_kinds import KINDS, kind_names
from satdoku.explanations.suggesting import Suggestion
from satdoku.formats.record import Record
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, with_details
from satdoku.model.rule import rule_names
from satdoku.render.diagnosis import diagnosis_story, diagnosis_summary
from satdoku.rules.data.puzzles import to_data
from satdoku.rules.data.rules import rule_data
from satdoku.solvers.registry import options_of
from satdoku.solvers.sat.backend import Sat

_OPTIONS = bundle("options", given, **{n: TUNING[n] for n in options_of("sat") if n != "reduce"})
_SUGGEST = click.option(
    "--suggest",
    multiple=True,
    callback=lambda ctx, param, words: kind_names(words),
    metavar="KIND",
    help=f"Mend an ambiguous puzzle with such clues; may be repeated: {', '.join(KINDS)}.",
)
_FEWEST = click.option(
    "--fewest",
    is_flag=True,
    help="Find the fewest givens to add, and prove it. --timeout is then 60 by default.",
)


def _suggestion_fields(suggestion: Suggestion) -> dict[str, Any]:
    board = suggestion.puzzle.board
    return {
        "rules": [rule_data(rule, board) for rule in suggestion.rules],
        "replaces": [rule_data(rule, board) for rule in suggestion.replaces],
        "givens": suggestion.givens,
        "definition": to_data(suggestion.puzzle),
    }


@dataclass(frozen=True, kw_only=True)
class DiagnoseQuestion(Question):
    """Say why there is no solution, or several, and how to mend it.

    \b
    Examples:
      satdoku diagnose puzzles/impossible.txt
      satdoku diagnose puzzles/ambiguous.txt --fewest --json
      satdoku diagnose puzzles/ambiguous.txt --suggest kropki --suggest cage
    """

    options: dict[str, Any]
    suggest: tuple[str, ...] = ()
    fewest: bool = False

    def __post_init__(self) -> None:
        Sat(**self.options)  # a bad option is reported once, not for each puzzle
        diagnosis.check_aims(self.suggest, self.fewest)

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        if isinstance(record.solution, Grid) and not record.is_entered:
            puzzle = with_details(puzzle, stored=record.solution)
        found = diagnosis.diagnose(
            puzzle, suggest=self.suggest, fewest=self.fewest, timeout=self.timeout, **self.options
        )
        plain = "solution conflict remove remove_candidates redundant add candidates".split()
        fields = {name: getattr(found, name) for name in plain}
        for name in "rules", "remove_rules", "redundant_rules":
            fields[name] = rule_names(getattr(found, name), puzzle.rules)
        fields |= {"conflict_candidates": found.conflict_candidates, "symmetry": found.symmetry}
        if self.fewest:
            fields |= {"lower_bound": found.lower_bound, "is_fewest": found.is_fewest}
        if self.suggest:
            fields["suggestion"] = found.suggestion and _suggestion_fields(found.suggestion)
        story, notes = partial(diagnosis_story, found), []
        if found.lower_bound and record.solution not in (None, found.solution):
            notes.append("the stored solution is not a whole, valid one, so another was taken")
        return Answer(
            found.status, fields, diagnosis_summary(found), story, notes, reason=found.reason
        )


diagnose = question_command(DiagnoseQuestion, _SUGGEST, _FEWEST, _OPTIONS, answer_options)
