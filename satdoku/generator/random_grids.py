"""Random boards and random full grids, the same for the same seed."""

from itertools import islice
from random import Random

from satdoku.deadline import NEVER, Deadline
from satdoku.errors import OutOfTime
from satdoku.model.board import Board
from satdoku.model.cell import Cell, digits_of
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.solvers.backtrack.search import FastSearch
from satdoku.solvers.solving import solve

Rows = list[list[int]]
LARGEST_SEARCHED = 16  # a search does not fill a larger empty board in good time
SWEEPS = 100  # counts of small patterns are those of random Latin squares after about 20
_HOUSES = [(cell // 9, 9 + cell % 9, 18 + cell // 27 * 3 + cell % 9 // 3) for cell in range(81)]
_CHOICES = [digits_of(mask) for mask in range(1 << 10)]


def random_grid(puzzle: Puzzle, random: Random, deadline: Deadline = NEVER) -> Grid | None:
    """A solution drawn by lot, though not uniformly."""
    board, is_empty = puzzle.board, not (puzzle.rules or puzzle.clues)
    if board.size > LARGEST_SEARCHED and board.is_classic and board.box and is_empty:
        return _mixed(board, _pattern(board), random, deadline, board.size)
    try:
        return FastSearch(puzzle, deadline, random).next_grid(restarts=4 if puzzle.rules else None)
    except OutOfTime:  # tight rules are the SAT solver's work: guess a few digits for it
        deadline.check()
    cells = random.sample(board.cells, min(6, len(board.cells)))
    guesses = {cell: random.choice(board.digits) for cell in cells}
    for count in range(len(guesses), -1, -1):
        start = puzzle.with_givens(dict(islice(guesses.items(), count)) | puzzle.clues)
        # A formula of its own: a reused solver's grid would depend on earlier puzzles.
        if grid := solve(start, timeout=deadline.left, reduce=True):
            return grid
    return None


def filled_grid(board: Board, random: Random) -> Grid:
    """A classic 9x9 grid, cell after cell. At this size that is quicker than propagating."""
    free, digits = [board.all_digits] * 27, bytearray(81)

    def fill(cell: int) -> bool:
        row, column, box = _HOUSES[cell]
        before = free[row], free[column], free[box]
        untried = before[0] & before[1] & before[2]
        while untried:
            choices = _CHOICES[untried]
            digit = digits[cell] = choices[int(random.random() * len(choices))]
            bit = 1 << digit
            free[row], free[column], free[box] = before[0] ^ bit, before[1] ^ bit, before[2] ^ bit
            if cell == 80 or fill(cell + 1):
                return True
            untried ^= bit
        free[row], free[column], free[box] = before
        return False

    fill(0)
    return Grid(board, bytes(digits))


def _pattern(board: Board) -> Rows:
    """The grid in which each row is the first one, shifted."""
    assert board.box
    size, (height, width) = board.size, board.box
    shifts = (row % height * width + row // height for row in range(size))
    return [[(shift + column) % size + 1 for column in range(size)] for shift in shifts]


def _stirred(
    board: Board, random: Random, swaps: int, deadline: Deadline, grid: Grid | None
) -> Board:
    """Regions trade cells across their borders, as long as both stay in one piece.

    Given a grid, only cells with equal digits are traded, so that it stays a solution.
    """
    region = dict(zip(board.cells, board.regions, strict=True))
    members: dict[int | None, set[Cell]] = {i: set(box) for i, box in enumerate(board.boxes)}
    for _ in range(swaps):
        deadline.check()
        a = random.choice(board.cells)
        here, there = region[a], region[random.choice(list(board.neighbours(a)))]
        offers = [
            b
            for b in sorted(members[there])
            if here != there
            and (grid is None or grid[a] == grid[b])
            and any(region[n] == here for n in board.neighbours(b))
        ]
        if offers:
            b = random.choice(offers)
            mine, theirs = members[here] ^ {a, b}, members[there] ^ {a, b}
            if board.connected(mine) and board.connected(theirs):
                members[here], members[there], region[a], region[b] = mine, theirs, there, here
    return Board(board.size, regions=region.values())


def random_jigsaw(size: int, random: Random, deadline: Deadline = NEVER) -> Grid:
    """A full grid on a new board with irregular, connected regions."""
    boxes = Board(size)
    while True:
        if size > 9:  # most layouts this large have no solution, so the grid comes first
            grid = random_grid(Puzzle(boxes), random, deadline)
            board = _stirred(boxes, random, 40 * size * size, deadline, grid)
        else:
            board = _stirred(boxes, random, 12 * size * size, deadline, None)
            try:
                grid = FastSearch(Puzzle(board), deadline, random).next_grid(restarts=0)
            except OutOfTime:
                continue
        if grid and board.box is None:
            return Grid(board, grid.digits)


def mixed_grid(board: Board, random: Random, deadline: Deadline) -> Grid:
    """A grid with no trace of how it was made, for experiments. The boxes are rectangles."""
    start = random_grid(Puzzle(board), random, deadline)
    assert start
    return _mixed(board, start.tolist(), random, deadline, SWEEPS)


def _mixed(board: Board, rows: Rows, random: Random, deadline: Deadline, sweeps: int) -> Grid:
    """A walk from a grid, by steps that keep the rules.

    Each step is as likely as the one that undoes it, so in the long run all grids within reach
    are equally likely.
    """
    assert board.box
    size, (height, width) = board.size, board.box
    if 1 in board.box:  # no step leads away from a cyclic Latin square of prime size
        rows, height, width = _latin_square(size, random), size, size
    for _ in range(2 * sweeps):
        deadline.check()
        bands = [rows[top : top + height] for top in range(0, size, height)]
        for band in bands:
            for _ in range(height + random.randrange(2)):  # on 4x4, an even number is biased
                one, other = random.sample(band, 2)
                _exchange(one, other, random.randrange(size))
            random.shuffle(band)
        random.shuffle(bands)
        rows = list(map(list, zip(*(row for band in bands for row in band), strict=True)))
        height, width = width, height
    names = random.sample(board.digits, size)
    return Grid(board, (names[digit - 1] for row in rows for digit in row))


def _exchange(one: list[int], other: list[int], column: int) -> None:
    """Swap two rows in this column, and in as few others as leave each row its digits."""
    cycle = [column]
    while (column := one.index(other[column])) != cycle[0]:
        cycle.append(column)
    for column in cycle:
        one[column], other[column] = other[column], one[column]


def _latin_square(size: int, random: Random) -> Rows:
    """Each row is a random matching of columns to digits that they lack. There always is one."""
    lacking = [random.sample(range(1, size + 1), size) for _ in range(size)]

    def place(column: int, columns: dict[int, int], tried: set[int]) -> bool:
        for digit in lacking[column]:
            if digit not in tried:
                tried.add(digit)
                if digit not in columns or place(columns[digit], columns, tried):
                    columns[digit] = column
                    return True
        return False

    rows = []
    for _ in range(size):
        columns: dict[int, int] = {}
        for column in random.sample(range(size), size):
            place(column, columns, set())
        rows.append(sorted(columns, key=columns.__getitem__))
        for digit, column in columns.items():
            lacking[column].remove(digit)
    return rows
