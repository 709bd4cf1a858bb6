"""Why a puzzle has no solution, or several, and which of its clues could go."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Clause
from satdoku.errors import OptionError, OutOfTime, PuzzleError
from satdoku.explanations.clue_kinds import kind_names
from satdoku.explanations.fewest import FEWEST_SECONDS, fewest_givens
from satdoku.explanations.suggesting import Suggestion, suggestion_for
from satdoku.explanations.symmetry import digit_symmetry
from satdoku.model.board import Board
from satdoku.model.cell import Cell, digits_of
from satdoku.model.checker import is_solution
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, require_board, stated_candidates
from satdoku.model.rule import Rule, Unit, own_cells
from satdoku.model.verdict import Finding, judged
from satdoku.problem.lowering import open_domains
from satdoku.solvers.auto import Auto
from satdoku.solvers.registry import get_backend
from satdoku.solvers.sat.backend import Sat
from satdoku.solvers.sat.cores import Switchboard, fewest_to_drop, minimal_core
from satdoku.solvers.solving import decided


def _layer_users(puzzle: Puzzle) -> list[tuple[Rule, list[Rule]]]:
    """Each rule that uses a layer without declaring it, with the rules that do declare it."""
    board, rules, found = puzzle.board, list(dict.fromkeys(puzzle.rules)), []
    for layer in board.layers:
        if layer.from_rule:
            owners = [rule for rule in rules if layer in rule.layers(board)]
            others = (replace(x, from_rule=False) for x in board.layers if x != layer)
            bare = board.with_layers(others)
            found += [(r, owners) for r in rules if r not in owners and not _fits(r, bare)]
    return found


def _fits(rule: Rule, board: Board) -> bool:
    try:
        Puzzle(board, [rule])
        if rule.is_predicate:  # there is no telling which layers it reads, unless it has `cells`
            return own_cells(rule) is not None
        cells = (cell for part in rule.lower(board) for cell in part.cells)
        return all(cell in board for cell in cells if isinstance(cell, Cell))
    except PuzzleError:
        return False


# With a row or box switched off, what is left can be a pigeonhole problem. Then the unit stays.
CONFLICTS_PER_UNIT = 1000


@dataclass(frozen=True)
class Diagnosis(Finding):
    """`status` is as for `check_unique`, and decides which fields are filled.

    - `none`: the givens in `conflict` cannot hold together under `rules` and the lists of
      candidates in `conflict_candidates`, and none of them can be spared.
      Taking out `remove` (and `remove_rules`), as few as possible, allows a solution.
      Where the candidates alone leave none, the lists in `remove_candidates` must go too.
    - `multiple`: `candidates` lists per cell the digits that some solution has there. The givens
      in `add` leave only `solution`, and none of them is needless. So does `suggestion`, in their
      place, if kinds of clue were named. Neither is offered while something is unread.
      If the fewest were asked for, no list is shorter than `lower_bound`, and `is_fewest` says
      whether `add` is that short. If `symmetry` has pairs of digits, swapping them all turns every
      solution into another.
    - `unique`: each given in `redundant`, or rule in `redundant_rules`, could go on its own.

    Cells are those of `board.variables`, so layers count. A layer goes with the last rule that
    declares it, so that rule is offered only together with the rules that use the layer.
    """

    solution: Grid | None = None
    conflict: tuple[Cell, ...] = ()
    rules: tuple[Rule, ...] = ()
    remove: tuple[Cell, ...] = ()
    remove_rules: tuple[Rule, ...] = ()
    candidates: tuple[tuple[int, ...], ...] = ()
    add: tuple[tuple[Cell, int], ...] = ()
    redundant: tuple[Cell, ...] = ()
    redundant_rules: tuple[Rule, ...] = ()
    remove_candidates: tuple[Cell, ...] = ()
    conflict_candidates: tuple[Cell, ...] = ()
    suggestion: Suggestion | None = None
    lower_bound: int | None = None
    symmetry: tuple[tuple[int, int], ...] = ()

    @property
    def is_fewest(self) -> bool:
        return len(self.add) == self.lower_bound


def check_aims(kinds: tuple[str, ...], fewest: bool) -> None:
    if kinds and fewest:
        raise OptionError("fewest counts givens, and suggest adds other clues; choose one")


def diagnose(
    puzzle: PuzzleLike,
    *,
    suggest: str | Iterable[str] = (),
    fewest: bool = False,
    timeout: float | None = None,
    **options: Any,
) -> Diagnosis:
    """Explain the puzzle's verdict. `options` are those of `Sat`.

    `suggest` names kinds of clue, such as "white-dot", with which to mend an ambiguous puzzle.
    `fewest` seeks the shortest list for `add`, for 60 seconds unless there is a `timeout`.
    """
    kinds = kind_names(suggest)
    check_aims(kinds, fewest)
    puzzle, backend = to_puzzle(puzzle), get_backend(options.pop("backend", "auto"), **options)
    require_board(puzzle, "a diagnosis")
    if not isinstance(backend, Sat | Auto):
        raise OptionError(f"a diagnosis needs the cores of the sat backend, not {backend.name}")
    if puzzle.unread:
        kinds, fewest = (), False
    deadline = Deadline(FEWEST_SECONDS if fewest and timeout is None else timeout)
    found = _diagnosis(puzzle.as_read(), kinds, fewest, backend, deadline)
    found = judged(replace(found, puzzle=puzzle), found.solution)
    return replace(found, add=(), symmetry=()) if found.reason else found


def _diagnosis(
    puzzle: Puzzle, kinds: tuple[str, ...], fewest: bool, backend: Sat | Auto, deadline: Deadline
) -> Diagnosis:
    try:
        verdict = decided(puzzle, backend, deadline)
        solution = verdict.solution
        with Switchboard(puzzle, backend if isinstance(backend, Sat) else Sat(), deadline) as board:
            if not solution:
                return _impossible(board)
            if not verdict.other:
                return _unique(board, solution)
            if puzzle.stored and is_solution(puzzle, puzzle.stored):
                solution = puzzle.stored  # of several, the one that the setter meant
            suggestion = None
            if kinds:
                suggestion, solution = suggestion_for(
                    puzzle, solution, kinds, board.backend, board.deadline
                )
            return replace(_ambiguous(board, solution, fewest), suggestion=suggestion)
    except OutOfTime:
        return Diagnosis(puzzle, "unknown")


def _other_than(board: Switchboard, solution: Grid) -> int:
    return board.switched([-board.literal(c, solution[c]) for c in board.puzzle.board.variables])


class _Clues(NamedTuple):
    givens: tuple[Cell, ...]
    rules: tuple[Rule, ...]
    lists: tuple[Cell, ...]  # of candidates


def _switched_by(board: Switchboard, literals: list[int]) -> _Clues:
    return _Clues(
        tuple(cell for cell, literal in board.givens.items() if literal in literals),
        tuple(rule for rule, literal in board.rules.items() if literal in literals),
        tuple(cell for cell, literal in board.lists.items() if literal in literals),
    )


def _everything(board: Switchboard) -> list[int]:
    return [*board.lists.values(), *board.rules.values(), *board.givens.values()]


def _without(literals: list[int], *gone: int | None) -> list[int]:
    return [other for other in literals if other not in gone]


def _erased(puzzle: Puzzle, rules: Collection[Rule]) -> Puzzle:
    return puzzle.with_rules(rule for rule in puzzle.rules if rule not in rules)


def _leaning_on(puzzle: Puzzle, rules: Collection[Rule]) -> tuple[Rule, ...]:
    """The other rules that change when these are erased, which a switch does not show.

    A negative rule does: it takes over the pair that has lost its dot.
    """
    rest = [rule for rule in puzzle.rules if rule not in rules]
    return tuple(rule for rule in rest if rule.among(rest) != rule)


def _unique(board: Switchboard, solution: Grid) -> Diagnosis:
    puzzle, users = board.puzzle, _layer_users(board.puzzle)
    everything, other = _everything(board), _other_than(board, solution)

    def rule_can_go(rule: Rule) -> bool:
        if [rule] in (owners for _, owners in users):
            return False
        if not _leaning_on(puzzle, [rule]) and not [*rule.layers(puzzle.board)]:
            # A rule that rules nothing out has no switch.
            return not board.allows([*_without(everything, board.rules.get(rule)), other])
        erased = _erased(puzzle, [rule])
        return is_solution(erased, solution.on(erased.board)) and bool(
            decided(erased, Auto(), board.deadline)
        )

    rules = tuple(filter(rule_can_go, dict.fromkeys(puzzle.rules)))
    # A second solution would have to break the very given that is taken out.
    cells = tuple(
        cell
        for cell, x in board.givens.items()
        if not board.allows([*_without(everything, x, board.lists.get(cell)), -x])
    )
    return Diagnosis(puzzle, "unique", solution, redundant=cells, redundant_rules=rules)


def _ambiguous(board: Switchboard, solution: Grid, fewest: bool) -> Diagnosis:
    puzzle, cells = board.puzzle, board.puzzle.board.variables
    other, bound = _other_than(board, solution), None
    for literal in _everything(board):
        board.add([literal])
    seen = [{digit} for digit in solution.values]
    for cell, found, domain in zip(cells, seen, open_domains(puzzle, board.deadline), strict=True):
        for digit in digits_of(domain):
            if digit not in found and board.allows([board.literal(cell, digit)]):
                for digits, value in zip(seen, board.grid().values, strict=True):
                    digits.add(value)
    offers = {
        board.literal(cell, solution[cell]): (cell, solution[cell])
        for cell, digits in zip(cells, seen, strict=True)
        if len(digits) > 1
    }
    needed = minimal_core(board, [other], list(offers), board.deadline)
    candidates = tuple(tuple(sorted(digits)) for digits in seen)
    result = Diagnosis(puzzle, "multiple", solution, candidates=candidates)
    with suppress(OutOfTime):
        symmetry = digit_symmetry(puzzle, solution, candidates, board.deadline)
        result = replace(result, symmetry=symmetry)
    if fewest:
        needed, bound = fewest_givens(board, other, list(offers), needed)
    return replace(result, add=tuple(offers[literal] for literal in needed), lower_bound=bound)


def _tie_users(board: Switchboard) -> list[Clause]:
    """Add, and return, clauses that switch a rule off when a layer that it uses is gone."""
    ties, board.rules = [], dict(board.rules)
    for user, owners in _layer_users(board.puzzle):
        if all(owner in board.rules for owner in owners):  # one with no switch never goes
            if user not in board.rules:
                board.rules[user] = board.new()
            ties.append([-board.rules[user], *(board.rules[owner] for owner in owners)])
            board.add(ties[-1])
    return ties


def _to_drop(board: Switchboard, core: list[int], kept: list[int]) -> list[int]:
    """The fewest clues without which there is a solution. Those that are `kept` stay."""
    ties, everything = _tie_users(board), _everything(board)
    for literal in reversed(core):  # if one clue's removal is enough, it is in every conflict
        if board.allows(_without(everything, literal)):
            return [literal]
    hard = board.wiring.clauses + board.limits + ties + [[x] for x in kept]
    may_find_cuts = board.wiring.formula.later or board.predicates
    while core:
        drop = fewest_to_drop(hard + board.cuts, _without(everything, *kept), board.deadline)
        if drop is None or not may_find_cuts or board.allows(_without(everything, *drop)):
            return drop or []
    return []


def _with_leaning(puzzle: Puzzle, gone: _Clues, deadline: Deadline) -> tuple[Rule, ...]:
    """The rules that go, and those that lean on them if they would still leave no solution."""
    if leaning := _leaning_on(puzzle, gone.rules):
        erased = _erased(puzzle, gone.rules)
        givens = {cell: digit for cell, digit in erased.clues.items() if cell not in gone.givens}
        stated = {c: ds for c, ds in stated_candidates(erased).items() if c not in gone.lists}
        repaired = Puzzle(erased.board, erased.rules, givens, stated)
        if decided(repaired, Auto(), deadline).status == "none":
            return gone.rules + leaning
    return gone.rules


def _units_in(conflict: _Clues, board: Switchboard) -> tuple[Rule, ...]:
    """The rows, columns and boxes that a conflict needs."""
    with Switchboard(board.puzzle, board.backend, board.deadline, units=True) as units:
        fixed = [units.lists[cell] for cell in conflict.lists]
        fixed += (units.givens[cell] for cell in conflict.givens)
        fixed += (switch for rule, switch in units.rules.items() if rule in conflict.rules)
        used = [switch for rule, switch in units.rules.items() if isinstance(rule, Unit)]
        if not any(rule.is_predicate for rule in conflict.rules):  # one may count on whole units
            used = minimal_core(units, fixed, used, board.deadline, CONFLICTS_PER_UNIT)
        return _switched_by(units, used).rules


def _impossible(board: Switchboard) -> Diagnosis:
    # Lists of candidates stay, unless they leave no solution by themselves.
    lists = list(board.lists.values())
    kept = lists if lists and board.allows(lists) else []
    core = minimal_core(board, kept, _without(_everything(board), *kept), board.deadline)
    used = minimal_core(board, core, kept, board.deadline) if kept else []
    conflict = _switched_by(board, core + used)
    gone = _switched_by(board, _to_drop(board, core, kept))
    return Diagnosis(
        board.puzzle,
        "none",
        conflict=conflict.givens,
        rules=_units_in(conflict, board) + conflict.rules,
        conflict_candidates=conflict.lists,
        remove=gone.givens,
        remove_rules=_with_leaning(board.puzzle, gone, board.deadline),
        remove_candidates=gone.lists,
    )
