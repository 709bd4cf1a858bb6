"""Converting puzzles: which solution goes with each, and what to say of all that is left out."""

import io
import os
import warnings
from collections.abc import Iterable
from typing import Any

from satdoku.errors import InputError, OptionError, OutOfTime, SatdokuWarning, UnreadRules
from satdoku.formats.data.objects import is_many
from satdoku.formats.editors.fpuzzles.extras import extras_of, solution_in
from satdoku.formats.reading import parse, records
from satdoku.formats.record import Hints, Record
from satdoku.formats.table import WRITERS, named
from satdoku.formats.writing import Entry, checked_entry
from satdoku.model.board import SIZES, Board
from satdoku.model.checker import check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

_SOLUTION = "the solution"
_DATA_SETS = "csv", "tsv"  # they copy a recorded solution as it stands, right or wrong
_ONLY_IF_ASKED = "toml", "json", "jsonl"  # they would show it to whoever opens the file


def require_place_for_solution(to: str) -> None:
    if not named(to, WRITERS).has_solutions:
        able = ", ".join(name for name, form in WRITERS.items() if form.has_solutions)
        raise OptionError(f"the {to} format has no place for a solution; these have: {able}")


def _stored(record: Record) -> Grid | InputError | None:
    """The answer that the source stores as such. Under fog, a player's app needs it in any case."""
    puzzle = record.puzzle
    if record.is_entered:
        return puzzle.stored if puzzle.fog else None
    if record.solution is None and puzzle.extras:
        return solution_in(extras_of(puzzle), puzzle.board)
    return record.solution or (puzzle.stored if puzzle.fog else None)


def only_solution(record: Record, timeout: float | None) -> Grid:
    """The solution to publish. The puzzle must have just one, and a stored one must agree."""
    from satdoku.solvers.solving import check_unique

    puzzle, stored = record.puzzle, _stored(record)
    if isinstance(stored, InputError):
        raise OptionError(stored.cause)
    if stored and (broken := check(puzzle, stored).violations):
        raise OptionError(f"the stored solution is wrong: {broken[0]}")
    verdict = check_unique(puzzle, timeout=timeout)
    if verdict.status == "unknown" and puzzle.unread:
        raise UnreadRules(
            f"no solution is stored, because the verdict is unknown: {verdict.reason}"
        )
    if verdict.status == "unknown":
        raise OutOfTime("out of time before the solution was shown to be unique")
    if verdict.solution is None:
        raise OptionError("the puzzle has no solution to store; `diagnose` says why")
    if verdict.other:
        raise OptionError(
            "the puzzle has more than one solution, so an app would reject right answers"
        )
    if stored and (clash := check(puzzle.with_givens(stored), verdict.solution).cells):
        raise OptionError(f"the stored solution is wrong at {clash[0]}")
    return verdict.solution


def entry_for(record: Record, to: str, with_solution: bool, timeout: float | None) -> Entry:
    puzzle = record.puzzle
    if with_solution:
        return checked_entry(to, puzzle, only_solution(record, timeout))
    stored, lost = _stored(record), ""
    if to in _ONLY_IF_ASKED and (puzzle.unread or puzzle.fog) and puzzle.stored:
        # It goes with what is unread, and fog cannot lift without it.
        is_declared = isinstance(record.solution, Grid) and not record.is_entered
        return checked_entry(to, puzzle, puzzle.stored if is_declared else None)
    if stored is None:
        if not (record.is_entered and puzzle.stored and record.solution):
            return checked_entry(to, puzzle)
        lost = "the entered digits (--with-solution stores the answer)"
    elif isinstance(stored, InputError):
        lost = f"{_SOLUTION} ({stored.cause.removeprefix('in the solution: ')})"
    elif not WRITERS[to].has_solutions:
        lost = _SOLUTION
    elif to in _ONLY_IF_ASKED:
        lost = f"{_SOLUTION} (--with-solution stores it)"
    elif to not in _DATA_SETS and (broken := check(puzzle, stored).violations):
        lost = f"a wrong solution ({broken[0]})"
    else:
        return checked_entry(to, puzzle, stored)
    text, others = checked_entry(to, puzzle)
    return Entry(text, [*others, lost])


class Losses:
    """Names each kind of loss once, however many puzzles suffer it."""

    def __init__(self, to: str) -> None:
        self.to, self.named = to, set[str]()

    def news(self, lost: Iterable[str]) -> str:
        """A warning of what has not been named yet; or nothing."""
        kinds = {name.partition(" (")[0]: name for name in lost}
        new = [name for kind, name in kinds.items() if kind not in self.named]
        self.named.update(kinds)
        return f"left out of the {self.to} output: {', '.join(new)}" if new else ""


def _records(given: Any) -> Iterable[Record]:
    """One puzzle or many, in any form that `parse` takes."""
    if isinstance(given, str):
        return records(io.StringIO(given, newline=None), Hints())
    if isinstance(given, os.PathLike):
        return records(given, Hints())
    if isinstance(given, Puzzle | Grid | bytes) or not isinstance(given, Iterable):
        return [Record(parse(given))]
    items = given.tolist() if hasattr(given, "tolist") else list(given)
    has_puzzles = any(isinstance(item, Puzzle | Grid | Board) for item in items)
    if len(items) < SIZES[0] or has_puzzles or is_many(items, Hints()):
        return (Record(parse(item)) for item in items)
    return [Record(parse(items))]


def convert(
    puzzles: Iterable[Puzzle | Grid | Board | str] | Puzzle | Grid | Board | str | os.PathLike[str],
    to: str,
    *,
    with_solution: bool = False,
    timeout: float | None = None,
) -> str:
    """The text of a file in the named format, which `parse` and `read` take back.

    A `SatdokuWarning` names what is left out, such as an author or drawings. `with_solution`
    stores each puzzle's answer, found within `timeout` seconds; a puzzle must have exactly one.
    """
    form, texts, lost = named(to, WRITERS), [], dict[str, None]()
    if with_solution:
        require_place_for_solution(to)
    for record in _records(puzzles):
        for note in record.warnings:
            warnings.warn(note, SatdokuWarning, stacklevel=2)
        entry = entry_for(record, to, with_solution, timeout)
        texts.append(entry.text)
        lost |= dict.fromkeys(entry.lost)
    document = form.document(texts)
    if news := Losses(to).news(lost):
        warnings.warn(news, SatdokuWarning, stacklevel=2)
    return document
