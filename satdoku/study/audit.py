"""Whether someone's CNF says exactly the rules of Sudoku."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from satdoku.arguments import PuzzleLike
from satdoku.deadline import Deadline
from satdoku.display import Displayable
from satdoku.encodings.cnf.formula import Clause, Cube
from satdoku.encodings.cnf.presets import Direct
from satdoku.errors import InputError, OutOfTime
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.verdict import qualified
from satdoku.problem.numbering import named
from satdoku.solvers.loop import verified
from satdoku.solvers.sat.backend import Sat
from satdoku.solvers.solving import decided
from satdoku.study.acceptance import Solutions, rejected, to_blame
from satdoku.study.entailment import loophole, variant_loophole
from satdoku.study.propagation import singles_found
from satdoku.study.submissions.classic import consequences, grid_of, literals_of, ruled_out
from satdoku.study.submissions.families import Family, preset_of, whole
from satdoku.study.submissions.inference import (
    CLEAN,
    MOSTLY,
    NO_FIT,
    Evidence,
    Fit,
    NoFit,
    best_fit,
)
from satdoku.study.submissions.readings import Literals, Numbering, Reading, Told, code_text
from satdoku.study.submissions.submission import (
    Source,
    Submission,
    checked_told,
    to_submission,
    with_literals,
)
from satdoku.study.submissions.translation import CodedTranslation, Translation, joined

EFFORT_IF_TIGHT = 20_000  # conflicts to spend on a second fault, once there is a verdict
GIVENS_ADVICE = (
    "Unit clauses look like a puzzle's givens: pass --ignore-givens to set them aside, "
    "or --puzzle to check them."
)
OUT_OF_TIME = "time ran out before a proof or a fault was found"
ONLY_GIVENS = "The rules passed: only the unit clauses are at fault."
NO_CODE_FITS = (
    "no usual numbering of that encoding fits these clauses, so there is no verdict; "
    "pass --numbering ('standard' is cell after cell), or --puzzle for a variant"
)
OTHER_PUZZLE_ADVICE = "Most givens differ: this is another puzzle, or it needs --numbering."


@dataclass(frozen=True)
class Audit(Displayable):
    """`status` is `correct`, `too_loose`, `too_tight`, `wrong_givens` or `unknown`. A formula can
    be both loose and tight; then the status says loose, and both sets of fields are filled.

    - `accepted`: the digits per cell of a model that breaks the rule in `broken`.
    - `rejected`: a valid grid that the clauses at the indices in `blame` rule out. `blame_words`
      spells those clauses out, and `blame_lines` says where they stand in a file.
    - `reason`: why the status is `unknown`.
    - `caveat`: in words, what limits a `correct`.
    - `families`: for `cell-alo` and the rest, how much is stated. `preset` has just those.
    - `givens`: the unit clauses as a board, if they were set aside or checked. With a puzzle,
      `missing_givens` and `extra_givens` say how they differ from it, and `exchanged` whether
      the formula has its columns before its rows.
    - `simplified`: the givens have shaped the other clauses, so the verdict is for that puzzle only.
    - `naked_singles`, `hidden_singles`: whether unit propagation finds them, or None if that could
      not be tried. `propagation` says both in words.
    - `literals`: those of each digit in r1c1, unless the encoding is direct. Then
      `accepted_literals` gives each cell of `accepted` in the formula's own variables.
    """

    board: Board
    numbering: str
    auxiliary: int
    status: str = "correct"
    caveat: str = ""
    accepted: tuple[tuple[int, ...], ...] = ()
    broken: str = ""
    rejected: Grid | None = None
    blame: tuple[int, ...] = ()
    blame_words: tuple[str, ...] = ()
    blame_lines: tuple[int, ...] = field(default=(), repr=False)
    blame_clauses: tuple[Cube, ...] = field(default=(), repr=False)
    families: dict[str, Family] = field(default_factory=dict, hash=False)
    preset: str = ""
    givens: Grid | None = None
    missing_givens: tuple[str, ...] = ()
    extra_givens: tuple[str, ...] = ()
    exchanged: bool | None = None
    simplified: bool = False
    advice: str = ""
    warnings: tuple[str, ...] = ()
    reason: str = ""
    naked_singles: bool | None = None
    hidden_singles: bool | None = None
    propagation: str = ""
    literals: str = ""
    accepted_literals: tuple[Cube, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "correct"


class _Examination:
    """It fills in the `result` for one reading of a formula."""

    def __init__(self, formula: Translation, told: Told) -> None:
        self.formula, self.puzzle, self.ignore_givens = formula, told.puzzle, told.ignore_givens
        self.board, self.deadline, reading = formula.board, formula.deadline, formula.reading
        self.rules = told.puzzle.with_givens({}) if told.puzzle else Puzzle(self.board)
        self.wanted = literals_of(told.puzzle.givens) if told.puzzle else formula.stated
        self.is_simplified = formula.is_simplified(self.wanted)
        self.families = formula.families(set())
        code = "" if reading.is_direct else code_text(reading.cubes[: self.board.size])
        self.result = Audit(self.board, reading.numbering, len(formula.auxiliary), literals=code)

    def note(self, **fields: Any) -> None:
        self.result = replace(self.result, **fields)

    def _find_rejected(self, indices: Iterable[int], puzzle: Puzzle, deadline: Deadline) -> None:
        formula = self.formula
        clauses = dict(enumerate(formula.links, -len(formula.links)))
        clauses |= {i: formula.clauses[i] for i in indices}
        with Solutions(puzzle, deadline) as solutions:
            found = rejected(clauses.values(), solutions)
        if found is not None:
            grid = verified(puzzle, grid_of(found, self.board))
            blame = tuple(i for i in to_blame(clauses, found, self.deadline) if i >= 0)
            words = tuple(formula.clause_words(i, found) for i in blame)
            self.note(status="too_tight", rejected=grid, blame=blame, blame_words=words)

    def _find_accepted(self, clauses: list[Clause], puzzle: Puzzle) -> None:
        formula, board, deadline = self.formula, self.board, self.deadline
        clauses, found = [*clauses, *formula.definitions], None
        # Whole families that are written outright need no solver.
        if formula.others or not Direct(whole(self.families)).is_exact:
            effort = EFFORT_IF_TIGHT if self.result.rejected else math.inf
            found = loophole(clauses + formula.lemmas(clauses), board, deadline, effort)
        if not found and puzzle != Puzzle(board):
            found = variant_loophole(clauses, puzzle, deadline)
        if found:
            (broken, true), size = found, board.size
            held = (tuple(d for d in board.digits if size * c + d in true) for c in range(size**2))
            self.note(status="too_loose", broken=broken, accepted=tuple(held))
            self.note(accepted_literals=formula.patterns(true))

    def _compare(self, indices: Sequence[int], settled: list[Clause], puzzle: Puzzle) -> None:
        """Both directions. A hard proof of the first must not hide a plain fault in the second."""
        clauses = [*(self.formula.written[i] for i in indices), *settled]
        try:
            self._find_rejected(indices, puzzle, Deadline(self.deadline.left / 2))
        except OutOfTime:
            self._find_accepted(clauses, puzzle)
            if self.result:
                self._find_rejected(indices, puzzle, self.deadline)
        else:
            self._find_accepted(clauses, puzzle)

    def _compare_whole(self, puzzle: Puzzle) -> list[Clause]:
        """It returns, as unit clauses, what the givens make of the variables that were dropped."""
        known = consequences(self.wanted, self.board) if self.is_simplified else ()
        dropped = [[x] for x in known if abs(x) in self.formula.absent]
        self._compare(range(len(self.formula.clauses)), dropped, puzzle)
        return dropped

    def _apart_from_givens(self) -> None:
        """First the rules alone, since a puzzle with one solution would hide many a fault."""
        self.note(givens=grid_of(self.formula.stated, self.board))
        if self.puzzle:
            self._compare_givens()
        else:
            self._warn_of_clash()
        before = self.result
        if not (self.is_simplified and self.formula.absent):
            self._rules_and_then_givens()
            if self.result or not self.is_simplified:
                return
        self.result = replace(before, simplified=True)
        self._for_one_puzzle()

    def _warn_of_clash(self) -> None:
        formula = self.formula
        denied = ruled_out(formula.stated, self.board).union(formula.units.values())
        if clash := [formula.words(x) for x in sorted(formula.stated) if -x in denied]:
            self.note(warnings=(f"the givens clash: {joined(clash, ', ')}",))

    def _compare_givens(self) -> None:
        formula, wanted = self.formula, self.wanted
        missing, extra = wanted - formula.stated, formula.stated - wanted
        if self.is_simplified:  # it may drop the givens' variables, and state what follows
            self.note(givens=grid_of(formula.stated | (wanted & formula.absent), self.board))
            missing -= formula.absent
            extra -= consequences(wanted, self.board)
        if extra:
            extra &= {formula.units[i] for i in self._set_aside()}
        self.note(missing_givens=tuple(map(formula.given_words, sorted(missing))))
        self.note(extra_givens=tuple(map(formula.given_words, sorted(extra))))
        if extra and 2 * len(missing) > len(wanted):
            self.note(advice=OTHER_PUZZLE_ADVICE)
        else:
            self.note(exchanged=formula.reading.has_columns_first)

    def _set_aside(self) -> set[int]:
        """The indices of the unit clauses that count as givens, and not as part of a rule."""
        units, stated = self.formula.units, self.formula.stated
        if self.rules != Puzzle(self.board):
            with Solutions(self.rules, self.deadline) as solutions:
                return {i for i, literal in units.items() if solutions.find([-literal])}
        if self.puzzle or stated.issuperset(units.values()):
            return set(units)
        explained = consequences(stated, self.board)
        return {i for i, literal in units.items() if literal in explained}

    def _rules_and_then_givens(self) -> None:
        formula, aside = self.formula, self._set_aside()
        kept = [i for i in range(len(formula.clauses)) if i not in aside]
        if self.is_simplified:
            self._find_rejected(kept, self.rules, self.deadline)
        if self.result:
            self._compare(kept, [], self.rules)
        if self.result and self.puzzle:
            if not self.wanted.issuperset(formula.units.values()):
                self._find_rejected(aside, self.puzzle, self.deadline)
            if self.wanted - formula.stated:
                self._find_accepted(formula.written, self.puzzle)
            self.note(advice="" if self.result else ONLY_GIVENS)

    def _for_one_puzzle(self) -> None:
        board, wanted = self.board, self.wanted
        own = self.puzzle or Puzzle(board, givens=grid_of(wanted, board))
        if wanted != literals_of(own.givens) or decided(own, Sat(), self.deadline).status == "none":
            raise InputError(
                "the formula is simplified by givens that have no solution, so there is no verdict"
            )
        clauses = self.formula.clauses + self._compare_whole(own)
        units = {clause[0] for clause in clauses if len(clause) == 1}
        self.families = self.formula.families(wanted | ruled_out(wanted, board) | units)

    def _try_singles(self) -> None:
        """On the formula's own clauses, without its givens."""
        formula = self.formula
        clauses = [clause for i, clause in enumerate(formula.written) if i not in formula.units]
        cubes = iter(formula.cubes)
        cells = [dict(zip(self.board.digits, cubes, strict=False)) for _ in self.board.cells]
        if found := singles_found(clauses, cells, self.rules, self.deadline):
            self.note(naked_singles=found.naked, hidden_singles=found.hidden)
            self.note(propagation=str(found))

    def verdict(self) -> Audit:
        try:
            if self.puzzle or self.ignore_givens:
                self._apart_from_givens()
            else:
                self.note(advice=GIVENS_ADVICE if self.formula.units else "")
                self._compare_whole(self.rules)
        except OutOfTime:
            if self.result:
                self.note(status="unknown", reason=OUT_OF_TIME)
        else:
            if not self.result.simplified and not self.formula.absent:
                with suppress(OutOfTime):
                    self._try_singles()
        found = self.result
        if found and (found.missing_givens or found.extra_givens):
            self.note(status="wrong_givens")
        elif found and found.simplified:
            self.note(caveat="for this puzzle only: the givens have simplified the rules")
        self.note(families=self.families, preset=preset_of(self.families))
        return self.result


def _faults(found: Audit) -> tuple[int, bool]:
    return bool(found.accepted) + bool(found.rejected), found.status != "correct"


def _either_way_round(first: _Examination, clauses: list[Clause], told: Told) -> Audit:
    """Unless the givens tell rows from columns, a variant's rules must."""
    found, formula = first.verdict(), first.formula
    if told.puzzle and not told.puzzle.is_plain and found.status in ("too_loose", "too_tight"):
        other = type(formula)(clauses, formula.used, formula.reading.exchanged(), first.deadline)
        if len(other.stated & first.wanted) >= len(formula.stated & first.wanted):
            return min(found, _Examination(other, told).verdict(), key=_faults)
    return found


def _require_givens(formula: Translation, fit: Fit, told: Told) -> None:
    if told.puzzle or (told.numbering and not told.ignore_givens):
        return
    if formula.absent and fit.explained >= MOSTLY and formula.lacks_its_givens():
        raise InputError(
            "the formula looks simplified by givens that it omits, so there is no verdict; "
            "pass --puzzle"
        )


def _doubts(fit: Fit, is_sure: bool, evidence: Evidence, told: Told) -> Iterator[str]:
    """Warnings that a fault may lie in the numbering that was given."""
    if not is_sure:
        yield f"only {fit.explained:.0%} of the clauses fit the numbering given; is it the right one?"
    with suppress(InputError, OutOfTime):
        own = best_fit(evidence, told._replace(numbering=None)) if fit.explained < 1 else fit
        if own.explained >= CLEAN and own.explained > fit.explained:
            yield f"the clauses fit the numbering {own.reading.numbering} better than the one given"


def _audit_coded(submission: Submission, evidence: Evidence, told: Told) -> Audit:
    fit = best_fit(evidence, told)
    formula = CodedTranslation(submission.clauses, evidence.used, fit.reading, evidence.deadline)
    _require_givens(formula, fit, told)
    found = _either_way_round(_Examination(formula, told), submission.clauses, told)
    is_guess = isinstance(told.literals, str) and not told.numbering
    if is_guess and not found and fit.explained < CLEAN:
        raise InputError(NO_CODE_FITS)
    return found


def _audit_direct(submission: Submission, evidence: Evidence, told: Told) -> Audit:
    fit, has_variants = best_fit(evidence, told), bool(told.puzzle and told.puzzle.rules)
    if not (told.numbering or told.puzzle) and fit.explained < MOSTLY and fit.coverage < CLEAN:
        raise NoFit(NO_FIT)
    formula = Translation(submission.clauses, evidence.used, fit.reading, evidence.deadline)
    _require_givens(formula, fit, told)
    examination = _Examination(formula, told)
    is_sure = fit.is_sure(evidence, examination.families, has_variants)
    found = _either_way_round(examination, submission.clauses, told)
    if found:  # a correct formula has shown its numbering
        return found
    if not told.numbering and not is_sure:
        raise NoFit(NO_FIT)
    if not told.numbering or submission.origin or has_variants:
        return found
    return replace(found, warnings=(*found.warnings, *_doubts(fit, is_sure, evidence, told)))


def _proved_by_name(clauses: list[Clause], evidence: Evidence, told: Told) -> Audit:
    """One Tseitin circuit of all the rules shows no numbering, but may be right under a usual one."""
    for size in [told.size] if told.size else [9, 4]:
        for affine in named(size).values():
            reading = Reading(told.board or Board(size), [(x,) for x in affine.table(size)])
            if evidence.used > set(reading.variables):
                formula = Translation(clauses, evidence.used, reading, evidence.deadline)
                if found := _Examination(formula, told).verdict():
                    return found
    evidence.deadline.check()
    raise NoFit(f"{NO_FIT}. For other variables, pass --encoding or --literals")


def _audited(submission: Submission, told: Told, deadline: Deadline) -> Audit:
    evidence = Evidence(submission.clauses, deadline)
    if told.literals:
        return _audit_coded(submission, evidence, told)
    try:
        return _audit_direct(submission, evidence, told)
    except NoFit:
        return _proved_by_name(submission.clauses, evidence, told)


def audit_submission(
    read: Callable[[Deadline], Submission], told: Told, timeout: float | None
) -> Audit:
    """The time limit covers `read` too: a large formula takes longer to read than to judge."""
    deadline, submission, puzzle = Deadline(timeout), Submission([]), told.puzzle
    told = told._replace(puzzle=puzzle.as_read() if puzzle else None)
    try:
        submission = read(deadline)
        told = submission.completed(told)
        found = _audited(submission, told, deadline)
    except OutOfTime:
        board = told.board or Board(told.size or 9)
        numbering = told.numbering if isinstance(told.numbering, str) else "unknown"
        found = Audit(board, numbering, 0, "unknown", reason=OUT_OF_TIME)
    if puzzle and puzzle.unread and not found.reason:  # the formula may say what is unread
        reason = qualified(puzzle, f"by the rules that were read the formula is {found.status}")
        found = replace(found, status="unknown", reason=reason)
    return replace(
        found,
        warnings=(*submission.warnings, *found.warnings),
        blame_lines=tuple(submission.lines[i] for i in found.blame if submission.lines),
        blame_clauses=tuple(tuple(submission.clauses[i]) for i in found.blame),
    )


def audit(
    clauses: Source,
    size: int | None = None,
    numbering: Numbering | None = None,
    *,
    box: tuple[int, int] | str | None = None,
    timeout: float | None = 60,
    ignore_givens: bool = False,
    puzzle: PuzzleLike | None = None,
    encoding: str = "direct",
    literals: Literals | None = None,
) -> Audit:
    """Compare clauses, or DIMACS as a path or a text, with the rules of an empty board or with a `puzzle`.

    A `Formula` knows its board and numbering. Otherwise they are worked out if absent, and an
    `InputError` says so if none fits. `numbering` is a name, a formula such as
    `"81*d + 9*r + c + 1"`, or a function of row, column and digit.

    `encoding` may be `log` or `order`. For any other, `literals(row, column, digit)` gives the
    literals that together mean that digit; rows and columns count from 0, and digits from 1.
    It may also be those of the first cell as text, such as `"-1 -2, 1 -2, -1 2, 1 2"`.
    """
    told = with_literals(checked_told(size, numbering, box, puzzle), encoding, literals)
    told = told._replace(ignore_givens=ignore_givens)
    return audit_submission(partial(to_submission, clauses, told), told, timeout)
