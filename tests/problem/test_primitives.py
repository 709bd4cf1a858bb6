"""Random mixes of primitives on tiny boards of every shape, against brute force."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from random import Random

import pytest

import satdoku
from satdoku import (
    AllDifferent,
    AnyOf,
    Automaton,
    Board,
    Connected,
    Count,
    Grid,
    Hidden,
    Layer,
    Linear,
    Puzzle,
    Table,
)
from satdoku.encodings.cnf.options import METHODS

BOARDS = [
    Board(1),
    Board((2, 3), values=(0, 1), grids=()),
    Board((3, 3), values=(1, 2), grids=(), holes="r1c3"),
    Board((1, 3), values=(0, 2, 3, 5)),
    Board(2, values=range(3), layers=[Layer("shade")]),
    Board((1, 2), layers=[Layer("more", (1, 2, 3), 4, 2)]),
    Board((2, 2), layers=[Layer("region", (1, 2, 3), regions=True)]),
]
HIDDEN = Hidden("h", (0, 1, 3))


def is_true(part, value):
    held = [value[cell] for cell in part.cells]
    match part:
        case AllDifferent():
            return len(set(held)) == len(held)
        case Table():
            return tuple(held) in part.allowed
        case Linear():
            return (
                part.low <= sum(w * v for w, v in zip(part.weights, held, strict=True)) <= part.high
            )
        case Count():
            return part.low <= sum(v in part.values for v in held) <= part.high
        case Connected():
            return BOARDS[0].connected(cell for cell in part.cells if value[cell] in part.values)
        case AnyOf():
            return any(all(is_true(p, value) for p in branch) for branch in part.branches)
    states = set(part.starts)
    for v in held:
        states = {after for state in states for after in part.following(state, v)}
    return any(map(part.accept, states))


@dataclass(frozen=True)
class Mix(satdoku.Rule):
    parts: tuple

    def holds(self, grid):
        value = dict(zip(grid.board.variables, grid.values, strict=True))
        return any(all(is_true(p, value | {HIDDEN: h}) for p in self.parts) for h in HIDDEN.values)

    def lower(self, board):
        return self.parts


def some_parts(board, random, depth=0):
    cells = random.choices([*board.variables, HIDDEN], k=random.randint(0, 6))
    values, low = random.sample(range(4), 2), random.randint(-1, 3)
    high = low + random.choice((0, 0, 1, 4))
    match random.randrange(8 if depth < 3 else 6):
        case 0:
            return [AllDifferent(cells[:3]), *[Linear(cells[:3], low + 3, high + 5)] * (low % 2)]
        case 1:
            some = [random.choice(board.variables), *cells[: random.randint(0, 2)]]
            return [
                Table(
                    some, [r for r in product(range(6), repeat=len(some)) if random.random() < 0.7]
                )
            ]
        case 2:
            return [Linear(cells, low, high, [random.choice((1, 1, -1, 2, -3)) for _ in cells])]
        case 3:
            return [Count(cells, values, low, high)]
        case 4:
            moves = {
                key: random.sample(range(3), random.randint(0, 2))
                for key in product(range(3), range(6))
            }
            return [Automaton(cells, [0, 1], lambda *key: moves[key], bool, branching=True)]
        case 5:
            group = board.cells_of(random.choice(board.variables).layer)
            return [
                Connected(group, values),
                *[Count(group, values, low, high + 1)] * random.randint(0, 1),
            ]
    return [
        AnyOf(
            [p for _ in range(random.randint(1, 2)) for p in some_parts(board, random, depth + 1)]
            for _ in range(random.randint(0, 3))
        )
    ]


def cases(seed, count):
    random = Random(seed)
    grids = {}
    for board in BOARDS:
        every = (Grid.of_values(board, v) for v in product(*map(board.values_of, board.variables)))
        grids[board] = [grid for grid in set(every) if satdoku.check(Puzzle(board), grid)]
    for _ in range(count):
        board = random.choice(BOARDS)
        rules = [
            Mix(
                tuple(some_parts(board, random) + some_parts(board, random)[: random.randint(0, 2)])
            )
            for _ in range(random.randint(1, 2))
        ]
        cell = random.choice(board.variables)
        givens = {cell: random.choice(board.values_of(cell))} if random.random() < 0.5 else {}
        kept = [
            g
            for g in grids[board]
            if all(r.holds(g) for r in rules) and givens.items() <= {cell: g[cell]}.items()
        ]
        yield Puzzle(board, rules, givens), Counter(kept)


@pytest.mark.parametrize(
    "backend, count",
    [
        ("sat", 300),
        ("backtrack", 300),
        (satdoku.Backtrack(compiled=True), 300),
        ("cpsat", 15),
        ("ilp", 15),
        (satdoku.Sat(encoding="log"), 60),
        (satdoku.Sat(encoding="order", reduce=False), 60),
        (satdoku.Sat(encoding="minimal", reduce=False), 60),
        (satdoku.Backtrack("rows", "none"), 40),
        (satdoku.Backtrack("fewest", "forward"), 40),
    ],
    ids=str,
)
def test_whole_solution_sets(backend, count):
    sizes = set()
    for puzzle, expected in cases(str(backend), count):
        assert Counter(satdoku.solutions(puzzle, backend)) == expected, puzzle.rules
        if backend == satdoku.Backtrack(compiled=True):  # which lists them in Python
            assert satdoku.count(puzzle, backend=backend) == expected.total(), puzzle.rules
        sizes.add(min(len(expected), 2))
    assert sizes >= {0, 2}


def nested(cells, depth, width, random):
    """Choices all the way down: no branch but the last level's is free of one."""
    if not depth:
        return Linear([random.choice(cells)], random.randrange(6))
    branches = [[nested(cells, depth - 1, width, random)] for _ in range(width)]
    return AnyOf([*branch, Linear([random.choice(cells)], 0, 3)] for branch in branches)


@pytest.mark.usefixtures("in_cache")
@pytest.mark.parametrize("depth", [2, 3])
def test_a_branch_that_is_not_taken_asks_nothing_of_the_choices_inside_it(depth):
    random, board = Random(depth), Board((1, 3), values=range(6), grids=())
    grids = [Grid.of_values(board, row) for row in product(range(6), repeat=3)]
    for _ in range(10):
        rule = Mix((AnyOf([nested(board.cells, depth, 2, random), Linear(board.cells, 7)]),))
        expected = sum(map(rule.holds, grids))
        for backend in "sat", satdoku.Backtrack(compiled=False), satdoku.Backtrack(compiled=True):
            assert satdoku.count(Puzzle(board, [rule]), backend=backend) == expected, rule


@pytest.mark.usefixtures("in_cache")
@pytest.mark.parametrize("count", [4, 5, 13, 70])
def test_the_compiled_search_takes_any_number_of_branches(monkeypatch, count):
    monkeypatch.setattr("satdoku.solvers.compiled.records.MOST_BRANCHES", 4)
    board = Board((1, 3), values=range(16), grids=())
    rows = Random(count).sample(list(product(range(16), repeat=3)), count)
    choice = AnyOf(
        [Table(board.cells[:2], [row[:2]]), Linear(board.cells[2:], row[2])] for row in rows
    )
    other = AnyOf([choice, Linear(board.cells, 0)])
    found = satdoku.count(Puzzle(board, [Mix((other,))]), backend=satdoku.Backtrack(compiled=True))
    assert found == len({*rows, (0, 0, 0)})


@pytest.mark.filterwarnings("ignore::satdoku.SatdokuWarning")
@pytest.mark.parametrize(
    "option, method", [(option, name) for option, names in METHODS.items() for name in names]
)
def test_the_methods_agree(option, method):
    for number, (puzzle, expected) in enumerate(cases(option, 120)):
        found = satdoku.solutions(puzzle, reduce=[None, False][number % 2], **{option: method})
        assert Counter(found) == expected, puzzle.rules


@pytest.mark.parametrize("method", METHODS["connectivity"])
def test_the_number_of_connected_shapes(method):
    board = Board((3, 3), values=(0, 1), grids=())
    piece = Connected(board.cells, 1)
    assert satdoku.count(Puzzle(board, [Mix((piece,))]), connectivity=method) == 218 + 1  # empty
