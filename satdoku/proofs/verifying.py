"""Checking the evidence that `prove` wrote."""

import io
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from satdoku.deadline import NEVER
from satdoku.encodings.cnf.formula import Clause
from satdoku.encodings.exchange.answers import read_grid
from satdoku.encodings.exchange.dimacs import read_dimacs
from satdoku.errors import InputError, PuzzleError
from satdoku.files.reading import lines_of, opened
from satdoku.files.writing import PathLike
from satdoku.formats.reading import load
from satdoku.model.checker import check, is_solution
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.verdict import doubt
from satdoku.proofs import drat, encoder
from satdoku.proofs.proving import (
    FORMULA,
    PROOF,
    PUZZLE,
    SOLUTION,
    STAMP,
    VERSION,
    folder_of,
    refutation,
    was_altered,
)


@dataclass(frozen=True)
class Verification:
    """`status` is what the evidence proves, `unique` or `none`. Otherwise it is `rejected`, or
    `unknown` for a kind of proof that satdoku cannot check or a puzzle with unread rules, and
    `reason` says why. `proved_again` says that the stored formula is not the one that this release
    writes, so that the status rests on a new proof."""

    puzzle: Puzzle = field(repr=False)
    status: str
    solution: Grid | None = None
    reason: str = ""
    proved_again: bool = field(default=False, repr=False)

    def __bool__(self) -> bool:
        return self.status in ("unique", "none")


class _Rejected(Exception):
    """The evidence does not prove its claim."""


class _Unchecked(Exception):
    """The proof may be right, but it is of a kind that the checker does not know."""


def _check_proof(clauses: list[Clause], path: Path) -> None:
    with opened(path) as stream:
        data, foreign = stream.read(), None
        try:
            if drat.is_binary(data):
                steps = list(drat.binary_steps(data))
            else:
                lines = list(lines_of(io.BytesIO(data)))
                foreign = drat.other_format(lines)
                steps = list(drat.text_steps(lines))
            if (bad := drat.first_bad_step(clauses, steps)) is None:
                return
        except InputError:
            if not foreign:
                raise
    if foreign:
        raise _Unchecked(f"{PROOF} looks like {foreign}, and satdoku checks only DRAT")
    assert bad is not None
    if bad.literals and bad.literals[0] in bad.literals[1:]:
        raise _Unchecked(f"the step at {bad.place} has a witness (PR or SR), which DRAT lacks")
    step = f"the clause at {bad.place}" if bad.literals else f"the empty clause at {bad.place}"
    raise _Rejected(
        f"{PROOF} does not refute the formula: {step} does not follow from those before it"
    )


def _formula_lines(path: Path) -> list[str]:
    with opened(path) as stream:
        lines = list(lines_of(stream))
    stamp = re.fullmatch(rf"{STAMP} ([0-9]{{1,9}})\s*", lines[0] if lines else "")
    if not stamp:
        raise _Rejected(f"{FORMULA} does not begin with '{STAMP}' and a version")
    if not 1 <= int(stamp[1]) <= VERSION:
        raise _Unchecked(f"the proof has version {stamp[1]}; this satdoku checks 1 to {VERSION}")
    return lines


def _checked_solution(path: Path, puzzle: Puzzle) -> Grid | None:
    if not path.exists():
        return None
    with opened(path) as stream:
        try:
            solution = read_grid(" ".join(lines_of(stream)), puzzle.board)
        except PuzzleError as error:
            raise InputError(str(error)) from None
    if not is_solution(puzzle, solution):
        raise _Rejected(f"{SOLUTION} does not solve the puzzle: {check(puzzle, solution)}")
    return solution


def _prove_again(clauses: list[Clause], has_solution: bool) -> None:
    """A refutation of some other formula says nothing of the puzzle, so only this one counts."""
    lines = refutation(clauses, NEVER)
    if lines is None:
        found = "another solution" if has_solution else "a solution"
        raise _Rejected(f"{FORMULA} is not the formula of this puzzle, which has {found}")
    if drat.first_bad_step(clauses, list(drat.text_steps(lines))):
        raise _Unchecked(f"{FORMULA} is not today's formula, and a new proof failed its check")


def _verified(folder: Path, puzzle: Puzzle) -> Verification:
    lines = _formula_lines(folder / FORMULA)
    solution = _checked_solution(folder / SOLUTION, puzzle)
    try:
        stored = read_dimacs(lines)
    except InputError as error:
        raise error.at(str(folder / FORMULA)) from None
    try:
        clauses = encoder.clauses(puzzle, solution)
    except PuzzleError as error:
        raise _Unchecked(f"this puzzle has no formula: {error}") from None
    is_other = stored.clauses != clauses
    if stored.warnings:
        raise _Rejected(f"{FORMULA} is damaged: {stored.warnings[0]}")
    if is_other and was_altered(lines):
        raise _Rejected(f"{FORMULA} was changed after it was written")
    _check_proof(stored.clauses, folder / PROOF)
    if is_other:
        _prove_again(clauses, solution is not None)
    return Verification(puzzle, "unique" if solution else "none", solution, proved_again=is_other)


def verify(directory: PathLike, *, as_read: bool = False) -> Verification:
    """Check what `prove` wrote: the solution, that the formula is the puzzle's, and the proof."""
    folder = folder_of(directory)
    for name in PUZZLE, FORMULA, PROOF:
        if not (folder / name).is_file():
            raise InputError(f"this is not a directory with a proof: no {name}", str(folder))
    puzzle = load(folder / PUZZLE, format="toml")
    try:
        found = _verified(folder, puzzle)
    except (InputError, _Rejected) as error:
        return Verification(puzzle, "rejected", reason=str(error))
    except _Unchecked as error:
        return Verification(puzzle, "unknown", reason=str(error))
    reason = "" if as_read else doubt(puzzle, found.status, found.solution)
    return replace(found, status="unknown", reason=reason) if reason else found
