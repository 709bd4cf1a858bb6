"""`explain`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from satdoku.cli.batch_output import Batch, with_batch
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import answer_options, with_inputs
from satdoku.cli.output import exit_status, tell
from satdoku.cli.question import Answer, Question, ask
from satdoku.explanations import steps as explanation
from satdoku.explanations.position import Step
from satdoku.explanations.steps import summary_of
from satdoku.files.writing import format_ending
from satdoku.formats.record import Record
from satdoku.model.cell import digits_of
from satdoku.model.puzzle import Puzzle
from satdoku.render.stories import explanation_story


def _as_json(steps: Iterable[Step]) -> list[dict[str, Any]]:
    names = "technique", "placed", "removed", "cells", "sentence"
    return [{name: getattr(step, name) for name in names} for step in steps]


@dataclass(frozen=True, kw_only=True)
class ExplainQuestion(Question):
    max_level: int | None
    hint: bool
    all_steps: bool

    @property
    def tells_everything(self) -> bool:
        return self.all_steps or self.max_level is not None

    def explained(self, puzzle: Puzzle) -> explanation.Explanation:
        work_out = explanation.hint if self.hint else explanation.explain
        return work_out(puzzle, self.max_level, timeout=self.timeout)

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        found = self.explained(puzzle)
        work.update(step.technique for step in found.steps)
        steps = _as_json(found.steps)
        fields: dict[str, Any] = {"steps": steps, "rating": found.rating, "reason": found.reason}
        if self.hint:
            fields["rests_on"] = _as_json(found.rests_on)
        else:
            summary = summary_of(found.steps)
            fields = {"summary": summary and summary._asdict(), **fields}
        if self.hint and found.steps:
            told = [step.sentence for step in found.rests_on + found.steps if not step.is_foretold]
            if found.status == "unknown":
                told.insert(0, f"unknown: {found.reason}.")
            return Answer(found.status, fields, brief=("\n" if self.alone else " ").join(told))
        fields["candidates"] = list(map(digits_of, found.domains.masks))
        brief = f"{found.status}: {found.rating or found.reason}"
        story = partial(explanation_story, found, self.tells_everything)
        return Answer(found.status, fields, brief, story)


@click.command()
@with_inputs
@click.option(
    "--max-level", type=click.IntRange(0, 3), metavar="N", help="Use logic levels 0 to N only."
)
@click.option("--hint", is_flag=True, help="Give the next placement, and the steps that it needs.")
@click.option("--all-steps", is_flag=True, help="Also tell how each digit leaves its neighbours.")
@answer_options
@with_batch
def explain(inputs: Inputs, batch: Batch, **settings: Any) -> int:
    """Solve step by step, without guessing.

    \b
    Examples:
      satdoku explain puzzles/hard.txt
      satdoku explain puzzles/hard.txt --max-level 2
      satdoku explain puzzles/hard.txt --hint
      satdoku explain puzzles/killer.toml -o steps.pdf
      satdoku explain puzzles/killer.toml -o steps.html
    """
    question = ExplainQuestion(**settings)
    ending = format_ending(batch.output) if batch.output and not question.as_json else ""
    if ending in ("svg", "png", "jpg", "jpeg", "gif"):
        raise click.UsageError(
            f"{batch.output}: a solve path has many pictures; end the name in .pdf or .html "
            "for them, or in .txt for text"
        )
    if batch.output and ending in ("pdf", "html"):
        if batch != Batch(output=batch.output) or question.stats:
            raise click.UsageError("--jobs, --scheduler, --resume and --stats are not for pictures")
        return _illustrate(question, inputs, batch.output)
    return ask(question, inputs, batch)


def _illustrate(question: ExplainQuestion, inputs: Inputs, output: str) -> int:
    from satdoku.render.steps import write_steps

    explained = []
    for record in inputs.all_for(output, ["pictures", "a web page"]):
        found = question.explained(record.puzzle)
        explained.append(found)
        if not found:
            tell(f"{record.place}: {found.status}: {found.reason}")
    write_steps(explained, output, all_steps=question.tells_everything)
    return exit_status([found.status for found in explained])
