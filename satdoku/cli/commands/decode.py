"""`decode`, and the options that tell it and `audit` about someone else's formula."""

import click

from satdoku.batch.json_fields import puzzle_fields
from satdoku.cli.inputs import Inputs, stream_of
from satdoku.cli.options import (
    as_read_option,
    box_option,
    bundle,
    json_option,
    meaning_option,
    size_option,
)
from satdoku.cli.output import tell
from satdoku.cli.question import report
from satdoku.encodings.exchange.answers import read_answer
from satdoku.encodings.exchange.dimacs import Dimacs
from satdoku.encodings.exchange.header import Header
from satdoku.files.reading import lines_of
from satdoku.formats.record import Hints
from satdoku.render.stories import View
from satdoku.study.decoding import decode_either, read_formula
from satdoku.study.submissions.readings import Told
from satdoku.study.submissions.submission import checked_told


def _told(
    size: int | None,
    box: tuple[int, int] | None,
    numbering: str | None,
    puzzle: str | None,
    meanings: tuple[tuple[str, str], ...],
    as_read: bool,
) -> Told:
    read = None
    if puzzle is not None:
        hints = Hints(size=size, box=box, meanings=meanings)
        read = Inputs((puzzle,), hints, as_read=as_read).one()
    elif meanings:
        raise click.UsageError("--meaning is for the drawings of --puzzle")
    return checked_told(size, numbering, box, read)


with_told = bundle(
    "told",
    _told,
    size=size_option,
    box=box_option,
    numbering=click.option(
        "--numbering",
        metavar="NAME|FORMULA",
        help="standard, rcd, or a formula such as '81*d + 9*r + c + 1'.  [default: worked out]",
    ),
    puzzle=click.option("--puzzle", metavar="INPUT", help="The puzzle that the formula is for."),
    meanings=meaning_option,
    as_read=as_read_option,
)


@click.command()
@click.argument("formula")
@click.argument("answer")
@with_told
@json_option
def decode(formula: str, answer: str, told: Told, as_json: bool) -> int:
    """Turn another solver's answer into a checked grid.

    ANSWER is competition output, MiniSat's result file, a CP-SAT response, or the answer of CBC,
    GLPK, z3 or MiniZinc. If FORMULA is a CNF that satdoku did not write, its size and numbering
    are worked out; the options settle them.

    \b
    Examples:
      cadical hard.cnf | satdoku decode hard.cnf -
      satdoku decode homework.cnf answer.txt --puzzle puzzles/wikipedia.txt
      cbc hard.lp solve solution hard.sol && satdoku decode hard.lp hard.sol
    """
    if formula == "-":
        raise click.UsageError("FORMULA must be a file; only ANSWER can be standard input")
    read = read_formula(formula)
    if isinstance(read, Header) and click.get_current_context().params["as_read"]:
        read = read._replace(puzzle=read.puzzle.as_read())
    for warning in read.warnings if isinstance(read, Dimacs) else ():
        tell(f"{formula}: warning: {warning}")
    with stream_of(answer) as stream:
        said = read_answer(lines_of(stream))
    found = decode_either(read, said, told)
    fields = puzzle_fields(found.puzzle, solution=found.solution)
    if found.assumed:
        tell(f"{formula} has no satdoku header; assumed {found.assumed}")
        fields |= {"numbering": found.numbering, "assumed": found.assumed}
    story: list[str | View] = []
    if found.reason:
        fields |= {"reason": found.reason, "cells": found.cells}
        story.append(f"{found.status}: {found.reason}")
    if found.value is not None:
        fields["value"] = found.value
        story.append(f"value: {found.value}")
    if found.solution:
        story.append(View(found.puzzle, found.solution))
    return report(found.status, fields, story, as_json)
