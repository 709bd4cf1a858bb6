"""`dedupe`."""

import hashlib
import json
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace

import click

from satdoku.cli.batch_output import Batch, Reply, outlet_for, with_batch
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import json_option, timeout_option, with_inputs
from satdoku.cli.output import exit_status, progress, tell
from satdoku.cli.question import Answer, Question, replies
from satdoku.errors import OptionError
from satdoku.formats.native import json_entry
from satdoku.formats.record import Record
from satdoku.formats.writing import puzzle_line
from satdoku.model.puzzle import Puzzle
from satdoku.model.symmetry import canonical_form, has_canonical_form
from satdoku.rules.data.puzzles import fingerprint_data

DIGEST = 16  # bytes
LARGEST_QUICK_GRID = 16  # a larger full grid takes seconds, since all its lines look alike


def _is_whole(puzzle: Puzzle) -> bool:
    return not (puzzle.unread or puzzle.drawings or puzzle.fog)


class Fingerprint(Question):
    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        # Regions and rules have other symmetries, so such puzzles must be equal as they stand.
        is_whole = _is_whole(puzzle)
        symmetric = is_whole and has_canonical_form(puzzle)
        form = canonical_form(puzzle, timeout=self.timeout) if symmetric else puzzle
        text = json.dumps(fingerprint_data(form), separators=(",", ":"))
        if not is_whole:  # what has no content to compare is like nothing in another place
            unread = [(x.kind, x.content or record.place) for x in puzzle.unread if not x.drawing]
            drawn = [(x.decoration, sorted(map(repr, x.marks))) for x in puzzle.drawings]
            text += repr([sorted(unread), sorted(drawn), puzzle.fog, str(puzzle.stored)])
        digest = hashlib.blake2b(text.encode(), digest_size=DIGEST).digest()
        return Answer("ok", {"canonical": form.givens}, extra=digest)

    def text(self, puzzle: Puzzle, answer: Answer) -> str:
        return puzzle_line(puzzle) if _is_whole(puzzle) else json_entry(puzzle)


def _announced(record: Record) -> Record:
    puzzle = record.content
    if isinstance(puzzle, Puzzle) and puzzle.size > LARGEST_QUICK_GRID:
        if has_canonical_form(puzzle) and all(puzzle.givens.digits):
            tell(f"{record.place}: a full grid this large takes seconds; see --timeout")
    return record


def _known(question: Fingerprint, others: Inputs, batch: Batch) -> Iterator[bytes]:
    with progress(others.estimate, to_file=True) as advance:
        for reply in replies(question, map(_announced, others), batch):
            if reply.status != "ok":  # with a gap in it, "no leak" could be wrong
                raise OptionError(f"--against: {'; '.join(reply.messages) or 'out of time'}")
            yield reply.extra
            advance(1)


def _sifted(
    fingerprints: Generator[Reply, None, None], seen: dict[bytes, str], as_json: bool
) -> Generator[Reply, None, None]:
    """`seen` has the status of each digest whose puzzles are dropped."""
    for reply in fingerprints:
        status = seen.get(reply.extra, reply.status)
        if status == "ok":
            seen[reply.extra] = "duplicate"
            yield reply._replace(memo=reply.extra)
            continue
        text, messages = "", reply.messages
        if status == "unknown":
            text = reply.text
            messages = [*messages, "out of time: a puzzle is kept without having been compared"]
        if as_json:
            text = json.dumps(json.loads(reply.text) | {"status": status})
        yield Reply(status, text, messages)


@click.command()
@with_inputs
@click.option("--against", multiple=True, metavar="FILE", help="Also drop what occurs here.")
@timeout_option
@with_batch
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
    question = Fingerprint(as_json=as_json, timeout=timeout)
    others = replace(inputs, arguments=against)
    sources = [inputs, others] if against else [inputs]
    writes = ["json"] if as_json else ["text", "json"]  # a variant's line is JSON
    with outlet_for(batch, *sources, writes=writes) as outlet:
        remembered = outlet.remembered
        seen = {remembered[i : i + DIGEST]: "duplicate" for i in range(0, len(remembered), DIGEST)}
        if against:
            seen.update((digest, "known") for digest in _known(question, others, batch))
        fingerprints = replies(question, map(_announced, inputs), batch, outlet.statuses.total())
        outlet.take(_sifted(fingerprints, seen, as_json), inputs.estimate)
    counts = outlet.statuses
    found = f", {counts['known']:,} found in {', '.join(against)}" if against else ""
    found += f", {counts['invalid']:,} invalid" if counts["invalid"] else ""
    tell(f"{counts['ok'] + counts['unknown']:,} kept, {counts['duplicate']:,} duplicates{found}")
    return exit_status(counts)
