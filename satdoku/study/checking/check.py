"""Proving an encoding right, and measuring how strongly it propagates."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from satdoku.deadline import Deadline
from satdoku.display import Displayable
from satdoku.encodings.cnf.formula import Clause, Formula
from satdoku.encodings.cnf.options import CnfOptions
from satdoku.errors import OptionError, OutOfTime
from satdoku.model.cell import listed_in_words
from satdoku.options import listed, require_known, whole_number
from satdoku.solvers.sat.cores import fewest_to_drop
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.study.acceptance import Models, rejected, to_blame
from satdoku.study.audit import audit
from satdoku.study.checking import cases
from satdoku.study.checking.specification import Case, Row, is_boolean, no_row, setting, some_row
from satdoku.study.checking.strength import (
    BOARD_LEVELS,
    LEVELS,
    Missed,
    levels_reached,
    smallest_missed,
)
from satdoku.user_code import Raised


class Kind(NamedTuple):
    """A kind of method, and the sizes at which it is tried."""

    cases: Callable[[int, CnfOptions, Deadline], cases.Cases]
    noun: str
    sizes: tuple[int, ...]
    allowed: range
    least_used: int = 1  # satdoku calls no method on less


KINDS = {
    "encoding": Kind(cases.board_cases, "digits", (4, 9), range(4, 10)),
    "amo": Kind(cases.amo_cases, "literals", tuple(range(10)), range(101), least_used=2),
    "sums": Kind(cases.sum_cases, "cells", (0, 1, 2, 3, 4), range(6)),
    "tables": Kind(cases.table_cases, "values", (0, 1, 2, 3, 4, 9), range(37)),
    "connectivity": Kind(cases.shape_cases, "cells", (0, 1, 2, 3, 4, 6, 9), range(13)),
}


@dataclass(repr=False)
class EncodingCheck(Displayable):
    """It is true if `status` is `correct`, and not `too_loose`, `too_tight` or `unknown`.

    - `counterexample`: the inputs' values, for the smallest fault. `blame` has the clauses that
      reject it, with none to spare.
    - `propagation`: the strongest of the `levels` that hold in all cases. `checked` has each case's.
    - `missed`: unless it is `full`, a smallest set of `assumptions`, and their missed `deduction`.
    - `one_model`: whether each solution has exactly one model; None if that is not known.
    - `case`: the case that has the counterexample or the missed deduction.
    - `sizes`: those that were checked. `notes` say what was left out, or why something is unknown.
    """

    status: str = "unknown"
    counterexample: Row | None = None
    blame: tuple[Clause, ...] = ()
    propagation: str = "unknown"
    levels: set[str] = field(default_factory=set)
    missed: Missed | None = None
    one_model: bool | None = None
    case: Case | None = None
    checked: dict[str, str] = field(default_factory=dict)
    sizes: tuple[int, ...] = ()
    noun: str = "inputs"
    notes: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> Iterator[str]:
        where = f"for {self.case.name}, " if self.case and self.case.name else ""
        if self.case and self.counterexample is not None:
            verb = "reject" if self.status == "too_tight" else "accept"
            words = _row_words(self.case, self.counterexample)
            yield f"{self.status}: {where}the clauses {verb} {words}"
            if self.blame:
                yield f"to blame: {', '.join(map(str, self.blame)):.300}"
        else:
            yield self.status
        if self:
            yield f"propagation: {self.propagation}"
            if self.missed:
                yield f"missed: {where}{self.missed}"
            answer = {True: "yes", False: "no", None: "unknown"}[self.one_model]
            yield f"one model for each solution: {answer}"
        if self.sizes:
            several = f", in {len(self.checked)} cases" if self and len(self.checked) > 1 else ""
            noun = self.noun.removesuffix("s") if self.sizes == (1,) else self.noun
            yield f"checked with {listed_in_words(self.sizes)} {noun}{several}"
        yield from self.notes


def _row_words(case: Case, row: Row) -> str:
    if all(map(is_boolean, case.cells)):
        true = [name for name, value in zip(case.names, row, strict=True) if value]
        if not true:
            return "the case in which no input is true"
        return f"the case in which just {listed_in_words(true)} {'are' if true[1:] else 'is'} true"
    values = [str(sorted(value) if isinstance(value, frozenset) else value) for value in row]
    if not case.formula:
        return f"the values {', '.join(values)}"
    rows = (values[start : start + case.width] for start in range(0, len(row), case.width))
    return f"the grid {' / '.join(map(' '.join, rows))}"


def _method_cases(
    methods: dict[str, Any], sizes: Any, found: EncodingCheck, deadline: Deadline
) -> Iterator[Case]:
    """The cases, smallest first. It keeps the sizes and the notes of `found` up to date."""
    option = next(name for name in KINDS if name in methods)
    if option != "encoding" and len(methods) > 1:
        raise OptionError(f"check one method at a time, not {listed_in_words(methods)}")
    kind, options = KINDS[option], CnfOptions(**methods, cuts=True, reduce=False)
    who = f"{option}={getattr(methods[option], '__name__', methods[option])}"
    wanted = sorted(
        {whole_number("a size", x) for x in listed(kind.sizes if sizes is None else sizes)}
    )
    if not wanted or not set(wanted) <= set(kind.allowed):
        span = f"{kind.allowed[0]} to {kind.allowed[-1]} {kind.noun}"
        raise OptionError(f"the sizes for {option} run from {span}, not {sizes!r:.40}")
    found.noun, left_out = kind.noun, 0
    for size in wanted:
        before = len(found.checked)
        for name, make in kind.cases(size, options, deadline):
            try:
                case = cases.called("it", make, name)
            except OptionError as error:
                if size >= kind.least_used or not isinstance(error, Raised):
                    raise OptionError(f"{who}, for {name}: {error}") from error.__cause__
                found.notes.append(f"left out: {name}, which satdoku never asks for; {error}")
                break
            if case is None:
                left_out += 1
            else:
                yield case
        if len(found.checked) > before:
            found.sizes += (size,)
    if left_out:
        found.notes.append(f"left out: {left_out} cases that {who} leaves to another method")


class _Fault(NamedTuple):
    status: str
    row: Row  # an input with no value, or with several, has a frozenset of them
    blame: tuple[Clause, ...] = ()


def _row_of(held: Iterable[Sequence[Any]]) -> Row:
    return tuple(values[0] if len(values) == 1 else frozenset(values) for values in held)


def _size(case: Case, row: Row) -> tuple[int, list[int]]:
    """Few true Booleans come first, and then early values."""
    both = zip(case.cells, row, strict=True)
    places = [[*cell, value].index(value) for cell, value in both]
    return sum(value is True for value in row), places


def _too_tight(case: Case, deadline: Deadline) -> _Fault | None:
    clauses = [*case.clauses, *case.later]
    with Models(some_row(case, deadline), case.inputs, deadline) as source:
        if rejected(clauses, source) is None:
            return None
    with PysatEngine(clauses, deadline) as engine:
        rows = sorted(case.rows, key=lambda row: _size(case, row))
        row = next(row for row in rows if not engine.solve([*case.literals(row)], deadline))
    blame = to_blame(dict(enumerate(clauses)), frozenset(case.literals(row)), deadline)
    return _Fault("too_tight", row, tuple(clauses[i] for i in blame))


def _too_loose(case: Case, deadline: Deadline) -> _Fault | None:
    wrong = no_row(case.cells, case.rows, lambda x: [-x], case.numbers(), deadline)
    clauses = [*case.clauses, *case.later, *wrong]
    with PysatEngine(clauses, deadline) as engine:
        if not engine.solve((), deadline):
            return None
        false = [cell[False] for cell in case.cells if is_boolean(cell)]
        dropped = fewest_to_drop(clauses, false, deadline) if false else None
        assumed = set(false).difference(dropped or ())
        for cell in case.cells:
            tried = (assumed | setting(cell, value) for value in cell)
            assumed = next((more for more in tried if engine.solve([*more], deadline)), assumed)
        engine.solve([*assumed], deadline)
        true = set(engine.model)
    literals = {x if x in true else -x for x in case.inputs}
    held = ([value for value, x in cell.items() if x in literals] for cell in case.cells)
    return _Fault("too_loose", _row_of(held))


def _audited(formula: Formula, deadline: Deadline) -> _Fault | None:
    found = audit(formula, timeout=deadline.left)
    if found.accepted:
        return _Fault("too_loose", _row_of(found.accepted))
    if found.rejected:
        blame = tuple(formula.clauses[index] for index in found.blame)
        return _Fault("too_tight", tuple(found.rejected.digits), blame)
    if not found:
        raise OutOfTime
    return None


def _smallest_fault(case: Case, deadline: Deadline) -> _Fault | None:
    """None if it is proved that the clauses allow just the rows."""
    if case.formula and not case.rows:
        return _audited(case.formula, deadline)
    faults = filter(None, [_too_loose(case, deadline), _too_tight(case, deadline)])
    return min(faults, key=lambda fault: _size(case, fault.row), default=None)


def _has_one_model(case: Case, deadline: Deadline) -> bool:
    """Whether two copies of the clauses that share their inputs must agree on all the rest."""
    new = case.numbers()
    twins = {x: new() for x in sorted(set(map(abs, chain(*case.clauses))) - case.inputs)}
    signed = twins | {-x: -twin for x, twin in twins.items()}
    copy = [[signed.get(x, x) for x in clause] for clause in case.clauses]
    with PysatEngine(case.clauses + copy, deadline) as engine:
        for x, twin in twins.items():
            if engine.solve([x, -twin], deadline):
                return False
            engine.add([-x, twin])
            engine.add([x, -twin])
    return True


def strongest(levels: set[str]) -> str:
    return next((level for level in LEVELS + BOARD_LEVELS if level in levels), "nothing")


def examine(tried: Iterable[Case], found: EncodingCheck, deadline: Deadline) -> EncodingCheck:
    """Fill in `found`, as far as there is time."""
    proved = []
    try:
        for case in tried:
            if fault := _smallest_fault(case, deadline):
                found.status, found.case = fault.status, case
                found.counterexample, found.blame = fault.row, fault.blame
                return found
            proved.append(case)
            found.checked[case.name] = "unknown"
        if not proved:
            return found
        found.status = "correct"
        found.one_model = all(_has_one_model(case, deadline) for case in proved)
        common = set(LEVELS + BOARD_LEVELS)
        for case in proved:
            levels = levels_reached(case, deadline)
            found.checked[case.name] = strongest(levels)
            common &= levels
        found.propagation, found.levels = strongest(common), common
        weak = (case for case in proved if found.checked[case.name] != "full")
        found.case = next((case for case in weak if case.rows or not case.formula), None)
        if found.case:
            found.missed = smallest_missed(found.case, deadline)
    except OutOfTime:
        found.notes.append("time ran out before all was decided; pass a larger timeout")
    return found


def check_encoding(
    clauses: Iterable[Iterable[int]] | None = None,
    inputs: Iterable[int | dict[Any, int]] | None = None,
    holds: Callable[[Row], bool] | None = None,
    *,
    sizes: int | Iterable[int] | None = None,
    timeout: float | None = 60,
    **method: Any,
) -> EncodingCheck:
    """Prove that `clauses` allow just the values of the `inputs` for which `holds` is true.

    An input is a literal, or a cell: a dict from values to literals, of which exactly one is true.
    In place of all three, name a method or give your own, as `amo`, `sums`, `tables`,
    `connectivity` or `encoding`. It is tried at a range of `sizes`.
    """
    require_known("check_encoding", method, KINDS)
    found, deadline = EncodingCheck(), Deadline(timeout)
    given = [x is not None for x in (clauses, inputs, holds)]
    if method and not any(given):
        return examine(_method_cases(method, sizes, found, deadline), found, deadline)
    if method or sizes is not None or not all(given):
        raise OptionError(
            "give check_encoding either clauses, inputs and holds, or a method such as amo=f"
        )

    def only_case() -> Iterator[Case]:
        case = cases.given_case(clauses, inputs, holds, deadline)
        yield case
        found.sizes = (len(case.cells),)

    return examine(only_case(), found, deadline)
