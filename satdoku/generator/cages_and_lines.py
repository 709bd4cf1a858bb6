"""Cages, lines and dots, drawn by lot onto a full grid as a setter draws them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.model.board import Board
from satdoku.model.cell import Cell
from satdoku.model.grid import Grid
from satdoku.model.rule import Rule
from satdoku.rules import Arrow, BlackDot, Cage, Renban, Thermometer, Whispers, WhiteDot
from satdoku.rules.base import moves
from satdoku.rules.lines import Line


def walk(
    board: Board,
    random: Random,
    length: int,
    start: Cell | None = None,
    fits: Callable[[list[Cell], Cell], bool] = lambda path, cell: True,
) -> list[Cell]:
    path = [start or random.choice(board.cells)]
    while len(path) < length:
        options = [c for c in board.neighbours(path[-1]) if c not in path and fits(path, c)]
        if not options:
            break
        path.append(random.choice(options))
    return path


def cages(grid: Grid, random: Random, larger: bool = False) -> list[Rule]:
    """A killer's cages: they cover the board, with two to four cells, or one more if `larger`."""
    board, found = grid.board, list[list[Cell]]()
    free, sizes = set(board.cells), (3, 3, 4, 4, 5) if larger else (2, 2, 3, 3, 4)

    def fits(path: list[Cell], cell: Cell) -> bool:
        return cell in free and all(grid[cell] != grid[other] for other in path)

    for start in board.cells:
        if start in free:
            cage = walk(board, random, random.choice(sizes), start, fits)
            hosts = (
                c for c in found if len(c) < 5 and fits(c, start) and board.connected([*c, start])
            )
            host = next(hosts, None) if len(cage) == 1 else None
            if host:
                host.append(start)
            else:
                found.append(cage)
            free.difference_update(cage)
    return [Cage(tuple(sorted(cage)), sum(grid[cell] for cell in cage)) for cage in found]


def thermometers(grid: Grid, random: Random) -> list[Rule]:
    """As many as the board has rows, at most, and none touching another's cells."""
    board, found = grid.board, list[Rule]()
    free = set(board.cells)
    starts = random.sample(board.cells, len(board.cells))  # low digits first, for long lines
    for start in sorted(starts, key=lambda cell: grid.digits[board.index(cell)] // 3):
        path = walk(board, random, 6, start, lambda path, c: c in free and grid[c] > grid[path[-1]])
        if start in free and len(path) >= (3 if board.size > 4 else 2) and len(found) < board.size:
            found.append(Thermometer(tuple(path)))
            free.difference_update(path)
    return found


# An arrow, whispers line or renban steps to a cell that touches the last, and turns by a right
# angle at most. No two lines share a cell or cross, and no dot lies on a line.
Path = tuple[Cell, ...]
_STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class _Style(NamedTuple):
    make: Callable[[Path], Rule]
    may_begin: Callable[[list[int], int], bool]  # of the digits so far and the board's size
    longest: int
    bends: int  # at most


LINES = {
    "arrow": _Style(lambda p: Arrow(p[:1], p[1:]), lambda ds, _: sum(ds[1:]) <= ds[0], 5, 1),
    "whispers": _Style(Whispers, lambda ds, size: 2 * abs(ds[-1] - ds[-2]) >= size, 7, 4),
    "renban": _Style(Renban, lambda ds, _: ds[-1] not in ds[:-1] and max(ds) - min(ds) < 5, 5, 3),
}
KINDS = ("arrow", "kropki", "whispers", "renban")
SHORTEST = 3
COVERED = 0.7  # the share of the cells that lines may take, unless the board is to be crowded


def _middle(a: Cell, b: Cell) -> tuple[int, int]:
    """Twice the point half-way along a step. Two steps cross if they share it."""
    return a.row + b.row, a.column + b.column


def _middles(path: Path) -> set[tuple[int, int]]:
    return {_middle(a, b) for a, b in pairwise(path)}


def _steps(path: Path) -> list[tuple[int, int]]:
    return [(b.row - a.row, b.column - a.column) for a, b in pairwise(path)]


def _bends(path: Path) -> int:
    return sum(one != other for one, other in pairwise(_steps(path)))


class _Sheet:
    """The grid, and the room that is left on it."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.free, self.crossed = grid, set(grid.board.cells), set[tuple[int, int]]()

    def take(self, path: Path) -> None:
        self.free.difference_update(path)
        self.crossed.update(_middles(path))

    def paths(self, path: Path, style: _Style) -> Iterator[Path]:
        """The ways to go on that the style's digits and shape allow."""
        grid, last = self.grid, path[-1]
        if len(path) >= SHORTEST:
            yield path
        if len(path) >= min(style.longest, grid.board.size):
            return
        before, crossed = _steps(path[-2:]), _middles(path)
        for down, right in _STEPS:
            cell = last.moved(down, right)
            if cell not in self.free or cell in path:
                continue
            middle = _middle(last, cell)
            turns_back = any(down * d + right * r < 0 for d, r in before)
            if turns_back or middle in self.crossed or middle in crossed:
                continue
            longer = (*path, cell)
            if style.may_begin([grid[c] for c in longer], grid.board.size):
                if _bends(longer) <= style.bends:
                    yield from self.paths(longer, style)

    def lines(self, style: _Style, random: Random, deadline: Deadline) -> Iterator[Rule]:
        """Long and plain lines come first, as long as there is room for them."""

        def appeal(path: Path) -> float:
            slanting = sum(all(step) for step in _steps(path))
            return len(path) - 0.4 * slanting - 0.3 * _bends(path) + 1.5 * random.random()

        paths: list[Path] = []
        for start in self.grid.board.cells:
            deadline.check()
            if start in self.free:
                paths += (p for p in self.paths((start,), style) if style.make(p).holds(self.grid))
        for path in sorted(paths, key=appeal, reverse=True):
            if self.free.issuperset(path) and self.crossed.isdisjoint(_middles(path)):
                self.take(path)
                yield style.make(path)

    def dots(self, random: Random) -> Iterator[Rule]:
        """Every dot that is true. A 1 beside a 2 gets either colour."""
        for pair in moves(self.grid.board, (0, 1), (1, 0)):
            true = [dot for dot in (WhiteDot(pair), BlackDot(pair)) if dot.holds(self.grid)]
            if true and _middle(*pair) not in self.crossed:
                yield random.choice(true)


def lines_and_dots(
    grid: Grid,
    kinds: Sequence[str],
    others: Sequence[Rule],
    random: Random,
    deadline: Deadline,
    crowded: bool = False,
) -> list[list[Rule]]:
    """The clues of each of the `KINDS` named, clear of the lines among `others`."""
    sheet = _Sheet(grid)
    for rule in others:
        if isinstance(rule, Line | Arrow):
            sheet.take(rule.scope(grid.board))
    spared = 0 if crowded else (1 - COVERED) * len(sheet.free)
    found: dict[str, list[Rule]] = {kind: [] for kind in KINDS if kind in kinds}
    turns = [(kind, sheet.lines(LINES[kind], random, deadline)) for kind in found if kind in LINES]
    while turns and len(sheet.free) > spared:
        kind, lines = turns.pop(0)
        if line := next(lines, None):
            found[kind].append(line)
            turns.append((kind, lines))
    if "kropki" in found:
        found["kropki"] += sheet.dots(random)
    return list(found.values())
