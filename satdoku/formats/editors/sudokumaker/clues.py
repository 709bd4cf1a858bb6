"""Where SudokuMaker's clues lie, and those that are only nearly satdoku's rules.

Its numbers for cells, edges, corners and the places around the board all count from 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from satdoku import rules
from satdoku.errors import PuzzleError
from satdoku.formats.editors.fields import as_list, whole
from satdoku.model.board import Board
from satdoku.model.cell import Cell, listed_in_words, pieces_of
from satdoku.model.rule import Rule
from satdoku.rules.base import in_one_unit, require
from satdoku.rules.outside import DIRECTIONS, Outside

Cells = tuple[Cell, ...]

#: The steps that a clue outside may look along, by its `diagonal`.
_STEPS = {0: [(0, 1), (0, -1), (1, 0), (-1, 0)], 1: [(1, -1), (-1, 1)], -1: [(1, 1), (-1, -1)]}


def _on_board(cells: Cells, board: Board, what: str) -> Cells:
    if not cells or not all(cell in board for cell in cells):
        raise PuzzleError(f"{what} is outside the {board.height}x{board.width} board")
    return cells


def cells_at(ids: Any, board: Board) -> Cells:
    numbers = [whole(item, "a cell") for item in as_list(ids, "a list of cells")]
    return tuple(
        _on_board((Cell(*divmod(n, board.width)),), board, f"cell {n}")[0] for n in numbers
    )


def beside_edge(edge: int, board: Board) -> Cells:
    """In each row come the left edges of its cells, and then their lower edges."""
    row, place = divmod(edge, 2 * board.width)
    cell = Cell(row, place % board.width)
    pair = (cell.moved(0, -1), cell) if place < board.width else (cell, cell.moved(1, 0))
    return _on_board(pair, board, f"edge {edge}")


def around_corner(corner: int, board: Board) -> Cells:
    cell = Cell(*divmod(corner, board.width + 1))
    four = cell.moved(-1, -1), cell.moved(-1, 0), cell.moved(0, -1), cell
    return _on_board(tuple(c for c in four if c in board), board, f"corner {corner}")


def _neighbours(paths: Sequence[Cells]) -> dict[Cell, list[Cell]]:
    """For each cell of the paths, those that come just before or after it."""
    found: dict[Cell, list[Cell]] = {cell: [] for path in paths for cell in path}
    for a, b in (step for path in paths for step in pairwise(path)):
        found[a].append(b)
        found[b].append(a)
    return found


def joined(paths: Sequence[Cells]) -> Iterator[Cells]:
    """Paths that share a cell make one line: a walk that turns back where it must."""
    beside = _neighbours(paths)
    for first, *others in pieces_of(beside, beside.__getitem__):
        walk, way_back, left = [first], [first], set(others)
        parts = [path for path in paths if path[0] == first or path[0] in left]
        while left:
            if ahead := [cell for cell in beside[way_back[-1]] if cell in left]:
                left.remove(ahead[0])
                way_back.append(ahead[0])
            else:
                way_back.pop()
            walk.append(way_back[-1])
        yield tuple(walk) if parts[1:] else parts[0]


def region_sums(paths: Sequence[Cells], pooled: bool, board: Board) -> Iterator[Rule]:
    """With `pooled`, all of a line's visits to one region make one total."""
    beside, region = _neighbours(paths), board.region
    for line in joined(paths):
        if pooled:
            pieces = [[c for c in set(line) if region(c) == r] for r in set(map(region, line))]
        else:
            pieces = list(
                pieces_of(line, lambda a: (b for b in beside[a] if region(b) == region(a)))
            )
        groups = sorted(map(sorted, pieces))
        plain = rules.RegionSum(line)
        if groups == sorted(map(sorted, plain.pieces(board))):
            yield plain
        elif len(groups) > 1:
            yield rules.EqualSums(tuple(map(tuple, groups)))


DIFFERENCE, RATIO, XV = 200, 201, 202


class Dots(NamedTuple):
    """One constraint's dots with their values, and the values that it bars on other edges."""

    type: int
    dots: Sequence[tuple[Cells, int]]
    barred: Sequence[int]
    overrides: bool = False  # its dots are exempt from the bar of the other colour


def _lifts(other: Dots, value: int, bar: Dots, board: Board) -> bool:
    """Whether a dot of another constraint exempts its edge."""
    if other.type == bar.type == DIFFERENCE:
        return value == 1 and 1 in bar.barred
    if other.type == RATIO and bar.type == DIFFERENCE:
        gaps = (low * (value - 1) for low in range(1, board.digits[-1] // value + 1))
        return other.overrides and any(gap in bar.barred for gap in gaps)
    return other.type == DIFFERENCE and bar.type == RATIO and other.overrides


def _spelled_out(bar: Dots, exempt: tuple[Cells, ...]) -> Rule:
    barred = sorted(set(bar.barred))
    if bar.type == RATIO:
        relation = " and ".join(f"max(a, b) != {ratio} * min(a, b)" for ratio in barred)
        words = "are not in the ratio " + listed_in_words((f"1:{r}" for r in barred), "or")
    else:
        term, verb = ("a + b", "add up to") if bar.type == XV else ("abs(a - b)", "differ by")
        relation = f"{term} not in {barred}"
        words = f"do not {verb} {listed_in_words(barred, 'or')}"
    mark = "X or V" if bar.type == XV else "dot"
    which = f" with no {mark}" if exempt else ""
    return rules.Adjacent(exempt, relation=relation, meaning=f"Edge neighbours{which} {words}.")


def negative_rules(listed: Sequence[Dots], others: Sequence[Rule], board: Board) -> Iterator[Rule]:
    """Each bar as the rule that setters know by name, if that exempts and bars the very same."""
    for bar in (bar for bar in listed if bar.barred):
        exempt = {
            edge
            for other in listed
            for edge, value in other.dots
            if other is bar or _lifts(other, value, bar, board)
        }
        barred = tuple(sorted(set(bar.barred)))
        if bar.type == RATIO:
            named = rules.NoRatio(ratios=() if barred == (2,) else barred).among(others)
        else:
            named = (rules.NoXV() if bar.type == XV else rules.NonConsecutive()).among(others)
        usual = getattr(named, "banned", (5, 10) if bar.type == XV else (1,))
        if barred == usual and exempt == set(getattr(named, "marked", ())):
            yield named
        else:
            yield _spelled_out(bar, tuple(sorted(exempt)))


# A script's components have rules like the next two, but stored puzzle ids hash this spelling.
def _sandwich(cells: Cells, total: int, board: Board) -> Rule:
    """For a line that need not hold each digit once. Its crusts are still the board's extremes."""
    low, *filling, high = board.digits
    moves = [("before", low, f"0 until {high}"), ("before", high, f"0 until {low}")]
    moves += [(state, digit, state) for state in ("before", "after") for digit in filling]
    for crust in low, high:
        moves.append((f"{total} until {crust}", crust, "after"))
        for so_far in range(min(total, high * len(cells)) + 1):
            moves += [
                (f"{so_far} until {crust}", digit, f"{so_far + digit} until {crust}")
                for digit in filling
            ]
    meaning = f"The line has one {low} and one {high}, and the digits between add up to {total}."
    return rules.StateMachine(cells, moves, "after", meaning=meaning)  # type: ignore[arg-type]


def _x_sum(cells: Cells, total: int, board: Board) -> Rule:
    counts = (x for x in board.digits if 1 <= x <= len(cells))
    ways = ((rules.Candidates(cells[:1], (x,)), rules.Sum(cells[:x], total)) for x in counts)
    return rules.Either(tuple(map(rules.AllOf, ways)))


def outside_clue(
    kind: type[Outside], outer: int, diagonal: int, value: int, board: Board
) -> Iterable[Rule]:
    """`diagonal` is 1 for a rising line, -1 for a falling one, and 0 for a row or column."""
    clue = Cell(*divmod(outer, board.width + 2)).moved(-1, -1)
    inward = [step for step in _STEPS.get(diagonal, ()) if clue.moved(*step) in board]
    require(
        clue not in board and inward,
        f"the clue at {clue} does not point into the board from outside",
    )
    down, right = inward[0]
    line = (clue.moved(k * down, k * right) for k in range(1, board.size + 1))
    cells, digits = tuple(cell for cell in line if cell in board), board.digits
    if kind is rules.LittleKiller:
        rule = rules.LittleKiller(clue, value, {s: n for n, s in DIRECTIONS.items()}[down, right])
        return [rule if rule.scope(board) == cells else rules.Sum(cells, value)]
    if kind is rules.Sandwich and len(digits) > 1:
        is_house = len(cells) == len(digits) and in_one_unit(board, cells)
        return [kind(clue, value) if is_house else _sandwich(cells, value, board)]
    if kind is rules.XSum and value == 0 and 0 in digits:
        return [rules.Candidates(cells[:1], (0,))]
    if not diagonal and kind(clue, value).scope(board) == cells:
        return [kind(clue, value)]
    require(
        kind is rules.XSum,
        f"the clue at {clue} looks across several `areas`, which is not supported",
    )
    return [_x_sum(cells, value, board)]
