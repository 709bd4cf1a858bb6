"""The compiled propagator for chaos regions, held to the propagators' contract by brute force."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from random import Random

import pytest

from satdoku import Board, Grid, Layer, Puzzle, count, rules
from satdoku.deadline import NEVER
from satdoku.problem.lowering import problem_of
from satdoku.solvers.compiled import engine
from satdoku.solvers.compiled.regions import APART, TOGETHER, with_regions
from satdoku.solvers.compiled.search import CompiledSearch, new_engine

# Height, width, and the size of a region. In the last two, a region lacks some digits.
SHAPES = (3, 3, 3), (4, 4, 4), (2, 4, 4), (2, 4, 2), (2, 3, 1)
each_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)


def blank(height, width, size):
    return Puzzle(Board((height, width), "none"), [rules.ChaosConstruction(size)])


def cuts(board, cells, size):
    """Every way to cut these cells into connected regions."""
    if not cells:
        yield []
    for others in combinations(cells[1:], size - 1) if cells else ():
        if board.connected(region := [cells[0], *others]):
            rest = [cell for cell in cells if cell not in region]
            yield from ([region, *more] for more in cuts(board, rest, size))


@cache
def brute_force(shape):
    """Each solution as its digits and then its labels."""
    (height, width, size), board = shape, blank(*shape).board
    fillings = [()]
    for _, row in product(range(height), [list(permutations(board.digits, width))]):
        fillings = [
            above + below
            for above, below in product(fillings, row)
            if all(digit not in above[column::width] for column, digit in enumerate(below))
        ]
    found = []
    for cut in cuts(board, board.cells, size):
        label = {cell: number for number, region in enumerate(cut, 1) for cell in region}
        labels = tuple(map(label.get, board.cells))
        fitting = (f for f in fillings if len(set(zip(f, labels, strict=True))) == len(f))
        found += (digits + labels for digits in fitting)
    return found


@cache
def wired(shape):
    """An engine, its first domains, and each solution as a bit for each variable of the record."""
    problem = problem_of(blank(*shape))
    regions, e, n = with_regions(problem)[1], new_engine(problem), problem.cells
    ends = regions.data[3 + 4 * n :]
    pairs = list(zip(ends[::2], ends[1::2], strict=True))
    rows = [(*row, *(row[n + a] == row[n + b] for a, b in pairs)) for row in brute_force(shape)]
    return e, e.domains.copy(), list(regions.variables), [[1 << v for v in row] for row in rows]


def propagated(shape, masks):
    """What is left of the masks, which are by place in the record; None at a clash."""
    e, first, variables, _ = wired(shape)
    e.domains[:] = first
    for place, mask in masks.items():
        e.domains[variables[place]] &= mask
    return e.domains[variables].tolist() if engine.propagate(e, engine.EVERYTHING) else None


@each_shape
def test_no_value_of_a_solution_is_removed(shape):
    random, rows = Random(0), wired(shape)[3]
    for _ in range(700):
        row, share = random.choice(rows), random.random()
        loose = [bit | random.choice((0, random.getrandbits(7))) for bit in row]
        masks = {place: mask for place, mask in enumerate(loose) if random.random() < share}
        left = propagated(shape, masks)
        assert left and all(map(int.__and__, left, row)), (row, masks)


@each_shape
def test_a_full_assignment_passes_only_if_it_is_a_solution(shape):
    random, rows, n = Random(0), brute_force(shape), shape[0] * shape[1]
    solutions, verdicts = set(rows), set()
    for _ in range(1000):
        row = [*random.choice(rows)[:n], *random.choice(rows)[n:]]
        if random.random() < 0.5:
            a, b = random.sample(range(n, 2 * n), 2)
            row[a], row[b] = row[b], row[a]
        passes = bool(propagated(shape, {place: 1 << v for place, v in enumerate(row)}))
        assert passes == (tuple(row) in solutions), row
        verdicts.add(passes)
    assert verdicts == {True, False}


def test_a_cell_with_one_door_takes_it_before_any_label_is_known():
    corner_label, link_up, link_left = 31, 52, 55
    found = propagated((4, 4, 4), {link_up: APART})
    assert found[link_left] == TOGETHER and found[corner_label].bit_count() > 1


def clues(random, board):
    """Rules that speak of links, or that make some."""
    cell, labels = random.choice(board.cells), random.sample(board.cells_of("region"), 3)
    listed = rules.ChaosCount(cell, random.choices(board.cells, k=random.randint(2, 4)))
    return [
        listed,
        rules.ChaosCount(cell, offset=random.randint(0, 1)),
        rules.ChaosArrow(cell, offset=random.randint(0, 1)),
        rules.Either([listed, rules.ChaosArrow(cell)]),
        rules.SameValues([[labels[0]], [labels[1]]]),
        rules.Cage(labels[:2]),
        rules.CountDistinct(cell, labels),
        rules.CountDistinct(cell, [*labels, labels[0]]),
        rules.CountingCircles(random.sample(board.cells, random.randint(3, 5))),
    ]


@each_shape
def test_guessing_at_links_finds_each_solution_once(shape):
    random, puzzle = Random(0), blank(*shape)
    rows = [row for row in brute_force(shape) if row[:2] == (2, 3)]
    grids = [Grid.of_values(puzzle.board, row) for row in rows]
    for clue in clues(random, puzzle.board):
        clued = Puzzle(puzzle.board, [*puzzle.rules, clue], {"r1c1": 2, "r1c2": 3})
        search, found = CompiledSearch(clued, NEVER), Counter()
        while search.advance(1):
            found[search.grid()] += 1
        assert found == Counter(filter(clue.holds, grids)), clue


def test_only_the_construction_keeps_a_clue_from_counting_itself_alone():
    clue, one = rules.ChaosCount("r1c1"), {"r1c1": 1}
    built = Puzzle(Board(3), [rules.ChaosConstruction(), clue])
    assert CompiledSearch(built, NEVER).propagated()[0] == 0b1100
    assert count(Puzzle(Board(3, layers=[Layer("region", (1, 2))]), [clue], one), 1)
