"""Random cases for the harness: unique, ambiguous, and unsolvable with no visible clash."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from satdoku import rules
from satdoku.deadline import Deadline
from satdoku.errors import OutOfTime, PuzzleError
from satdoku.formats.record import Record
from satdoku.generator.random_grids import random_grid, random_jigsaw
from satdoku.generator.random_rules import guess, kept_by
from satdoku.model.board import Board
from satdoku.model.cell import digits_of
from satdoku.model.checker import check, is_solution
from satdoku.model.grid import Grid
from satdoku.model.layer import Layer
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.options import whole_number
from satdoku.problem.lowering import open_domains
from satdoku.rules.catalogue import RULES
from satdoku.solvers.backtrack.backend import Backtrack
from satdoku.solvers.sat.backend import Sat
from satdoku.solvers.solving import decided


class Setting(NamedTuple):
    """Boards to choose from, and the kinds of rule that a case on them has before any others."""

    boards: tuple[Board, ...]
    kinds: tuple[type[Rule], ...] = ()


_EXTRA = Layer("extra", range(1, 5), count=3)
_TINY = Board(3), Board((2, 4), "none")  # with regions to find, 4x4 is slow as an integer program
# Their number shares no factor with that of the verdicts, so each comes with every verdict.
SETTINGS = (
    Setting((Board((4, 6)), Board((3, 4)), Board((5, 2)), Board((1, 5)), Board(3))),
    Setting((Board(4), Board((3, 4))), (rules.YinYang,)),
    Setting(_TINY, (rules.ChaosConstruction, rules.ChaosCount)),
    Setting((Board(4), Board(5), Board((3, 4))), (rules.Either, rules.Either)),
    Setting(tuple(Board(4, values=v) for v in (range(4), range(1, 7), (0, 2, 3, 7), range(8, 13)))),
    Setting((Board.overlapping("r1c1 r3c3", 4), Board.overlapping("r1c3 r3c1", 4))),
    Setting((Board(4, layers=[_EXTRA]), Board(3, layers=[Layer("mark"), _EXTRA]))),
    Setting((Board(4, holes="r1c1 r3c2"), Board(5, holes="r3c3"), Board((3, 4), holes="r2c2"))),
    Setting((Board(4, "none"), Board(3, grids=()), Board(5)), (rules.ConnectedValues,)),
    Setting(_TINY, (rules.ChaosConstruction, rules.ChaosArrow)),
    Setting((Board(4, values=range(5)),), (rules.Doppelganger,)),
    Setting((Board(4, "none"), Board((2, 3), grids=()), Board(3, values=range(1, 10)))),
    Setting((Board(4), Board(6), Board(4, values=range(1, 10)))),
)
KINDS = ("unique", "multiple", "none")
# Size, and whether the regions are irregular. Their number shares no factor with that of KINDS.
_SHAPES = ((4, False), (6, False), (9, False), (6, True), (8, False), (5, True), (12, False))
_MOST_BLANKS = 80  # keeps the large cases quick
UNMADE = "time ran out while this case was being made, so no solver was asked"


def random_cases(
    count: int, seed: int = 0, size: int | None = None, variants: bool | None = None
) -> Iterator[Puzzle]:
    """Puzzles of each kind in turn, on several boards or on the standard one of `size`.

    `variants` gives variant rules to all or to none; by default, without a `size`, to every other.
    Without a `size`, half of those are small puzzles of any kind: on other boards, with layers,
    choices or shapes, and with any of the rules.
    """
    return (record.puzzle for record in random_records(count, seed, size, variants))


def random_records(
    count: int, seed: int, size: int | None, variants: bool | None, timeout: float | None = None
) -> Iterator[Record]:
    """The same cases. One that takes over `timeout` to make is an empty board, marked `UNMADE`."""
    for index in range(whole_number("count", count)):
        random, source = Random(f"{seed}/{index}"), f"random case {index + 1}"
        shape = (size, False) if size else _SHAPES[index % len(_SHAPES)]
        decorated = (not size and index % 2 == 1) if variants is None else variants
        turn, rest = divmod(index, 2 if variants else 4)
        setting = SETTINGS[turn % len(SETTINGS)] if decorated and not size and rest == 1 else None
        if decorated and not size and shape[0] > 6:
            shape = 6, False
        case, deadline = None, Deadline(timeout)
        try:
            while not case:
                if setting:
                    full = _variant(setting, random, deadline)
                else:
                    full = _standard(*shape, decorated, random, deadline)
                # A rule that is drawn by lot may fit no grid, and is then left out.
                is_complete = not setting or set(setting.kinds) <= set(map(type, full.rules))
                if is_complete and (full.rules or not decorated):
                    case = _case(full, KINDS[index % len(KINDS)], random, deadline)
            yield Record(case, source=source)
        except OutOfTime:
            yield Record(Puzzle(Board(shape[0])), source=source, warnings=[UNMADE])


def _kinds(board: Board, random: Random) -> list[type[Rule]]:
    """Three kinds of rule, drawn by lot."""
    kinds = random.sample(list(RULES.values()), 3)
    slow = (rules.DistinctRanks, rules.FullRank) if board.size > 3 else ()  # as an integer program
    return [kind for kind in kinds if kind not in slow]


def _standard(
    size: int, irregular: bool, decorated: bool, random: Random, deadline: Deadline
) -> Puzzle:
    """A solved puzzle on a square board, with only rules that its grid happens to keep."""
    if irregular:
        grid = random_jigsaw(size, random, deadline)
        puzzle: Puzzle | None = Puzzle(grid.board, (), grid)
    else:
        puzzle = _solved(Puzzle(Board(size)), random, deadline)
    assert puzzle is not None
    if not decorated:
        return puzzle
    for kind in _kinds(puzzle.board, random):
        with suppress(PuzzleError):  # this kind makes no sense here
            puzzle = _with_kept_rule(puzzle, kind, random) or puzzle
    return puzzle


def _variant(setting: Setting, random: Random, deadline: Deadline) -> Puzzle:
    """A solved puzzle of any kind. If the solution keeps no rule of some kind, another is found."""
    puzzle = _solved(Puzzle(random.choice(setting.boards)), random, deadline)
    assert puzzle is not None
    for kind in (*setting.kinds, *_kinds(puzzle.board, random)):
        with suppress(PuzzleError):
            more = _with_kept_rule(puzzle, kind, random)
            if more is None:
                wanted = [*puzzle.rules, guess(kind, puzzle.board, random, tries=100)]
                more = _solved(Puzzle(puzzle.board, dict.fromkeys(wanted)), random, deadline)
            puzzle = more or puzzle
    return puzzle


def _solved(puzzle: Puzzle, random: Random, deadline: Deadline) -> Puzzle | None:
    grid = random_grid(puzzle, random, deadline)
    return None if grid is None else puzzle.with_givens(grid)


def _with_kept_rule(puzzle: Puzzle, kind: type[Rule], random: Random) -> Puzzle | None:
    """With a rule of this kind that the givens keep, if luck gives one and it adds no layer."""
    if any(guess(kind, puzzle.board, random, tries=100).layers(puzzle.board)):
        return None
    kept = kept_by(puzzle.givens, kind, random)
    more = puzzle.with_rules([*puzzle.rules, *kept])
    return more if kept and is_solution(more, more.givens) else None


def _case(puzzle: Puzzle, kind: str, random: Random, deadline: Deadline) -> Puzzle | None:
    solution: Grid = puzzle.givens
    cells = puzzle.board.variables
    # On a large board, setting up the backtracker takes longer than the whole of a small formula.
    is_small = puzzle.size <= 16 and puzzle.board.is_classic
    ambiguous, backend = None, Backtrack(compiled=False) if is_small else Sat(reduce=True)
    for cell in random.sample(cells, len(cells)):
        deadline.check()
        fewer = puzzle.without(cell)
        if decided(fewer, backend, deadline):
            puzzle = fewer
        else:
            ambiguous = fewer
        if fewer.givens.digits.count(0) > _MOST_BLANKS and (ambiguous or kind == "unique"):
            break
    if kind != "none":
        return puzzle if kind == "unique" else ambiguous
    wrong = [
        (cell, digit)
        for cell, domain in zip(cells, open_domains(puzzle), strict=True)
        for digit in digits_of(domain)
        if digit != solution[cell]
    ]
    if not wrong:
        return None
    cell, digit = random.choice(wrong)
    spoiled = puzzle.with_givens(puzzle.clues | {cell: digit})
    return None if check(spoiled).violations else spoiled
