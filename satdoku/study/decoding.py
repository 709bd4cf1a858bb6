"""`decode`: another solver's answer as a checked grid, with or without satdoku's header."""

import warnings
from dataclasses import dataclass, field, replace

from satdoku.arguments import PuzzleLike
from satdoku.deadline import NEVER
from satdoku.encodings.exchange.answers import SolverAnswer, read_answer
from satdoku.encodings.exchange.dimacs import Dimacs, read_dimacs
from satdoku.encodings.exchange.header import Header, read_header
from satdoku.errors import InputError, OptionError, SatdokuWarning, SolverError
from satdoku.files.reading import lines_of, opened
from satdoku.files.writing import PathLike
from satdoku.model.cell import Cell
from satdoku.model.checker import check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.verdict import doubt
from satdoku.solvers.solving import unread_reason
from satdoku.study.submissions.classic import consequences, grid_of, literals_of
from satdoku.study.submissions.inference import NO_FIT, Evidence, NoFit, best_fit
from satdoku.study.submissions.readings import Numbering, Told, reading_words
from satdoku.study.submissions.submission import checked_told
from satdoku.study.submissions.translation import Translation

_UNCHECKED = "this is the solver's word, and was not checked"


@dataclass(frozen=True)
class Decoded:
    """`status` is `solved`; `broken` if the model is no solution; or the solver's own word,
    `optimal`, `none` or `unknown`, which cannot be checked. `value` is worked out from the solution."""

    puzzle: Puzzle = field(repr=False)
    status: str
    solution: Grid | None = None
    reason: str = ""
    cells: tuple[Cell, ...] = ()
    numbering: str = ""  # these two say how a formula without a satdoku header was read
    assumed: str = ""
    value: int | None = None


def read_formula(path: PathLike) -> Header | Dimacs:
    with opened(path) as stream:
        if header := read_header(lines_of(stream)):
            return header
    with opened(path) as stream:
        try:
            return read_dimacs(lines_of(stream))
        except InputError as error:
            cause = f"there is no satdoku header, and this is not DIMACS: {error.cause}"
            raise InputError(cause, "", error.line, error.column) from None


def _by_header(header: Header, answer: SolverAnswer) -> Decoded:
    """Of several solutions: the first that is wrong, or else the best, or the first."""
    puzzle, objective, grids = header.puzzle, header.objective, list[Grid]()
    if answer.verdict == "unsat":
        return Decoded(puzzle, "none", reason=_UNCHECKED)
    if answer.verdict == "unknown":
        return Decoded(puzzle, "unknown", reason="the solver gave no verdict")
    for number, values in enumerate(answer.solutions or [{}], 1):
        where = f"in solution {number}, " if grids else ""
        try:
            grids.append(header.grid(values))
        except SolverError as error:
            if not values:
                raise InputError("the answer says satisfiable, but holds no model") from None
            is_cut = not answer.closed and number == len(answer.solutions)
            cut = " (the answer has no closing 0: was it cut short?)" if is_cut else ""
            return Decoded(puzzle, "broken", reason=f"{where}{error}{cut}")
        found = check(puzzle, grids[-1])
        if found.status != "solved":
            reason = f"{where}the model breaks the rules: {found}"
            return Decoded(puzzle, "broken", None, reason, found.cells)
    if objective:
        best = min(grids, key=lambda grid: objective.cost(grid.values))
        status, reason = ("optimal", _UNCHECKED) if answer.is_optimal else ("solved", "")
        value = objective.sign * objective.cost(best.values)
        return Decoded(puzzle, status, best, reason, value=value)
    if len(grids) > 1:
        note = f"the answer has {len(grids)} solutions; all are right, and this is the first"
        warnings.warn(note, SatdokuWarning, stacklevel=1)
    return Decoded(puzzle, "solved", grids[0])


def _by_reading(formula: Translation, answer: SolverAnswer, told: Told) -> Decoded:
    """A solver may say anything of a variable that is in no clause, so the givens decide those."""
    board, numbering = formula.board, formula.reading.numbering
    puzzle = told.puzzle or Puzzle(board, givens=grid_of(formula.stated, board))
    settled = consequences(literals_of(puzzle.givens), board)
    legend: list[list[list[int]]] = [[] for _ in board.cells]
    for ours, theirs in enumerate(formula.reading.variables, 1):
        cell, digit = divmod(ours - 1, board.size)
        if ours not in formula.absent:
            legend[cell].append([digit + 1, theirs])
        elif ours in settled:
            legend[cell].append([digit + 1])
    assumed = reading_words(board, numbering)
    if not told.puzzle and not told.numbering:
        assumed += "; rules cannot tell rows from columns, so pass --puzzle to be sure"
    found = _by_header(Header(puzzle, legend), answer)
    return replace(found, numbering=numbering, assumed=assumed)


def _without_header(dimacs: Dimacs, answer: SolverAnswer, told: Told) -> Decoded:
    evidence = Evidence(dimacs.clauses)
    fit = best_fit(evidence, told)
    formula = Translation(dimacs.clauses, evidence.used, fit.reading)
    found = _by_reading(formula, answer, told)
    if found.solution:
        return found
    if told.puzzle and not told.puzzle.is_plain:  # its rules may tell rows from columns
        formula = Translation(dimacs.clauses, evidence.used, fit.reading.exchanged())
        other = _by_reading(formula, answer, told)
        if other.solution:
            return other
    has_variants = bool(found.puzzle.rules)
    if not told.numbering and not fit.is_sure(evidence, formula.families(set()), has_variants):
        raise NoFit(NO_FIT)
    if answer.verdict == "sat" and not told.puzzle and formula.lacks_its_givens():
        raise InputError("the formula looks simplified by givens that it omits; pass --puzzle")
    return found


def decode_either(formula: Header | Dimacs, answer: SolverAnswer, told: Told) -> Decoded:
    """A solver answers for the rules that were read, so what is unread may leave it `unknown`."""
    if isinstance(formula, Dimacs):
        found = _without_header(formula, answer, told)
    elif told == Told():
        found = _by_header(formula, answer)
    else:
        raise OptionError(
            "this formula's satdoku header gives its puzzle and numbering; "
            "--numbering, --size, --box and --puzzle are for formulas without one"
        )
    if found.solution:
        reason = unread_reason(found.puzzle, NEVER)
    else:
        reason = doubt(found.puzzle, found.status)
    return replace(found, status="unknown", reason=reason) if reason else found


def decode(
    formula: PathLike,
    answer: PathLike,
    *,
    numbering: Numbering | None = None,
    size: int | None = None,
    box: tuple[int, int] | str | None = None,
    puzzle: PuzzleLike | None = None,
) -> Decoded:
    """The grid in a solver's answer file, given the formula file that it answers.

    If `encode` did not write the formula, its board and numbering are worked out as by `audit`,
    and `assumed` says how it was read. The other arguments settle those.
    """
    told, read = checked_told(size, numbering, box, puzzle), read_formula(formula)
    with opened(answer) as stream:
        said = read_answer(lines_of(stream))
    return decode_either(read, said, told)
