"""`dedupe`."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import click

from satdoku.cli.batches import Batch, replies, with_workers
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, timeout_option, with_inputs
from satdoku.cli.output import progress, tell, worst, write_lines
from satdoku.cli.questions import EXIT_STATUS, Answer, Question
from satdoku.errors import OptionError
from satdoku.formats.native import to_json
from satdoku.formats.record import Record
from satdoku.formats.text import retitled
from satdoku.model.canonical import canonical_form
from satdoku.model.puzzle import Puzzle


@dataclass(frozen=True, kw_only=True)
class Fingerprint(Question):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        # Regions and rules have other symmetries, so such puzzles must be equal as they stand.
        symmetric = puzzle.board.box and not puzzle.rules and not puzzle.candidates
        form = canonical_form(puzzle, timeout=self.timeout) if symmetric else retitled(puzzle, "")
        digest = hashlib.blake2b(to_json(form).encode(), digest_size=16).digest()
        return Answer("ok", {"canonical": form.givens}, extra=digest)

    def line(self, puzzle: str, answer: Answer) -> str:
        return puzzle


@click.command()
@with_inputs
@click.option("--against", multiple=True, metavar="FILE", help="Also drop what occurs here.")
@timeout_option
@with_workers
@json_option
def dedupe(
    inputs: Inputs, against: tuple[str, ...], timeout: float | None, batch: Batch, as_json: bool
) -> int:
    """Drop puzzles that are the same up to relabelling and symmetry.

    \b
    Examples:
      satdoku dedupe many.txt -o distinct.txt
      satdoku dedupe test.txt --against train.txt
    """
    question, statuses = Fingerprint(as_json=as_json, timeout=timeout), Counter[str]()
    others = replace(inputs, arguments=against)
    seen: dict[bytes, str] = {}
    for reply in replies(question, others, batch) if against else ():
        if reply.status != "ok":  # with a gap in it, "no leak" could be wrong
            raise OptionError(f"--against: {'; '.join(reply.messages) or 'out of time'}")
        seen[reply.extra] = "known"

    def kept() -> Iterator[str]:
        with progress(inputs.estimate, bool(batch.output)) as advance:
            for reply in replies(question, inputs, batch):
                status = seen.get(reply.extra, reply.status)
                if status == "ok":
                    seen[reply.extra] = "duplicate"
                statuses[status] += 1
                for message in reply.messages:
                    tell(message)
                if as_json:
                    yield json.dumps(json.loads(reply.text) | {"status": status})
                elif status in ("ok", "unknown"):
                    yield reply.text
                advance(1)
        if (
            statuses["invalid"]
            and batch.output
            and (len(statuses) == 1 or inputs.includes(batch.output))
        ):
            raise OptionError(f"{batch.output} was left as it was")

    write_lines(batch.output, kept())
    found = f", {statuses['known']:,} found in {', '.join(against)}" if against else ""
    tell(
        f"{statuses['ok'] + statuses['unknown']:,} kept, {statuses['duplicate']:,} duplicates{found}"
    )
    return worst(EXIT_STATUS.get(status, 0) for status in statuses)
