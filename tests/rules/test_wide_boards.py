"""The rules of square boards, and the rank clues, on every other kind of board."""

from collections import Counter
from dataclasses import fields, replace
from functools import cache
from itertools import product
from random import Random

import pytest

import satdoku
from satdoku import Board, Cell, Grid, Puzzle, PuzzleError, rules
from satdoku.model.layer import Layer
from satdoku.model.rule import units
from satdoku.problem import lowering
from satdoku.rules import cages, dots, in_cells, lines, lowerings, no_repeats, outside
from satdoku.rules.catalogue import RULES
from tests.support import ALL_4X4, BOARD_4X4, ROOT

MODULES = {module.__name__ for module in (cages, dots, in_cells, no_repeats, lines, outside)}
KINDS = [kind for kind in RULES.values() if kind.__module__ in MODULES]
BOARDS = [
    Board(1),
    Board(3, values=range(3)),
    Board(4, values=range(4)),
    Board(2, values=range(4)),
    Board((1, 4), values=range(5)),
    Board((3, 1), values=[0, 2, 5, 10, 11]),
    Board((2, 4), box=(2, 2)),
    Board((3, 2), values=range(1, 5), box="none"),
    Board(2, values=range(4), grids=()),
    Board((1, 5), values=range(1, 4), grids=(), box="none"),
    Board((2, 2), values=range(4), grids=(), box=(1, 2)),
    Board(3, holes="r2c2 r1c3", box="none"),
    Board(4, values=range(1, 3), holes="r1c3 r1c4 r2c4 r3c1 r4c1 r4c2",
          grids=[(0, 0, 2, 2), (1, 1, 2, 2), (2, 2, 2, 2)]),
    Board(2, layers=[Layer("shade")]),
    Board((1, 2), values=[1, 2, 4], layers=[Layer("more", [0, 3, 6], count=3)]),
]  # fmt: skip
LATIN_4X4 = Board(4, box="none")


@cache
def all_grids(board):
    """Listed without a backend."""
    found = [{}]
    for cell in board.variables:
        seen = {other for unit in units(board) if cell in unit.cells for other in unit.cells}
        found = [
            known | {cell: value}
            for known, value in product(found, board.values_of(cell))
            if all(known.get(other) != value for other in seen)
        ]
    return [Grid.of_values(board, known.values()) for known in found]


def draw(kind, board, random):
    """Any instance, which may make no sense on the board."""
    pick = random.choices if random.random() < 0.25 else random.sample
    length = 2 if issubclass(kind, dots.Dot) else random.randint(1, 4)
    length = min(length, len(board.variables))
    around = product(range(-1, board.height + 1), range(-1, board.width + 1))
    small = random.randint(0, 4)
    made = {
        "cells": pick(board.variables, k=length),
        "others": pick(board.variables, k=length),
        "bulb": random.choices(board.variables, k=random.choice([1, 1, 2])),
        "clue": random.choice([place for place in around if place not in board]),
        "digits": random.choices(board.values, k=random.randint(1, length)),
        "direction": random.choice(list(outside.DIRECTIONS)),
        "value": random.randint(0, 4 * board.size) if kind is rules.FullRank else small,
        "total": random.choice([None, small, 2 * small]),
        "gap": random.choice([None, small]),
        "modulus": random.choice([None, small]),
        "ratios": random.sample([1, 2, 3], random.randint(0, 2)),
        **dict.fromkeys(["rising", "ties"], random.random() < 0.5),
    }
    if kind is rules.ValueIndexer:
        made["cell"], made["clue"] = random.choices(board.variables, k=2)
    elif kind is rules.EqualSums:
        made["groups"] = [made["cells"], made["bulb"]]
    elif kind is rules.GroupLine:
        made["sets"] = [board.values[::2], board.values[1::2]]
    return kind(**{field.name: made[field.name] for field in fields(kind) if field.name in made})


def compare(board, rule, backend="backtrack"):
    """Check the whole solution set, and give its size."""
    puzzle = Puzzle(board, [rule])
    kept = [grid for grid in all_grids(board) if puzzle.rules[0].holds(grid)]
    found = Counter(grid.values for grid in satdoku.solutions(puzzle, backend))
    assert found == Counter(grid.values for grid in kept), (rule, board)
    return len(kept)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_holds_and_lower_allow_the_same_grids(kind):
    random, telling = Random(kind.__name__), 0
    for board in BOARDS:
        for drawn in (draw(kind, board, random) for _ in range(12)):
            try:
                (rule,) = Puzzle(board, [drawn]).rules
            except PuzzleError:
                continue
            count = compare(board, rule)
            telling += 0 < count < len(all_grids(board))
            assert not list(rule.offenders(Grid(board, None))), "blanks break nothing"
            assert "`" not in rule.sentence(board) and rule.sentence(board).endswith(".")
            if count:
                break
    assert telling, "some instance must rule out some grids and keep others"


@pytest.mark.parametrize("board", [BOARD_4X4, *BOARDS[:2], *BOARDS[3:6], *BOARDS[8:12]], ids=repr)
def test_the_forms_for_long_lines_are_right_on_short_ones(board, monkeypatch):
    monkeypatch.setattr(lowerings, "LONGEST_CHOICE", 0)
    monkeypatch.setattr(lowerings, "MOST_VALUES_IN_ONE_TABLE", 0)
    monkeypatch.setattr(lowering, "_lowered", lowering._lowered.__wrapped__)
    clue = "r1c0" if board.width > 1 else "r0c1"
    for value in 0, 2, 3, 5:
        compare(board, rules.Sandwich(clue, value), "sat")
        compare(board, rules.NumberedRoom(clue, value), "sat")
    compare(board, rules.ColumnIndexer(board.cells[-1:]), "sat")


@pytest.mark.parametrize("ties", [False, True])
def test_every_rank_on_latin_squares(ties):
    clues = ["r0c1", "r2c0", "r5c3", "r4c5", "r1c0"]
    counts = [
        compare(LATIN_4X4, rules.FullRank(clues[rank % 5], rank, ties), "sat") for rank in range(18)
    ]
    assert counts[0] == counts[17] == 0 and all(counts[1:17:4])


@pytest.mark.parametrize("backend", ["sat", "backtrack"])
def test_rank_clues_share_their_hidden_readings(backend):
    distinct = rules.DistinctRanks()
    grid = next(filter(distinct.holds, ALL_4X4))
    clues = (rules.FullRank(f"r0c{c}", rank) for c in (1, 2) for rank in range(1, 17))
    either = rules.Either([rules.FullRank("r1c0", rank) for rank in range(1, 17, 2)] + [distinct])
    chosen = [distinct, either, *(clue for clue in clues if clue.holds(grid))]
    expected = {g for g in ALL_4X4 if all(rule.holds(g) for rule in chosen)}
    assert (
        len(chosen) == 4 and set(satdoku.solutions(Puzzle(BOARD_4X4, chosen), backend)) == expected
    )


@pytest.mark.parametrize(
    "rule, kept, broken",
    [
        (rules.Sandwich("r1c0", 4), [3, 2, 4, 7], [1, 4, 7, 8]),
        (rules.Sandwich("r1c0", 0), [0, 5, 1, 2], [0, 5, 1, 1]),
        (rules.XSum("r1c0", 2), [2, 0, 1, 1], [0, 2, 0, 0]),
        (rules.XSum("r1c0", 7), [4, 1, 1, 1], [5, 1, 1, 0]),
        (rules.Skyscraper("r1c0", 2), [0, 3, 3, 4], [0, 3, 3, 2]),
        (rules.NumberedRoom("r1c0", 0), [3, 1, 0, 1], [0, 0, 0, 0]),
        (rules.HiddenSkyscraper("r1c0", 0), [2, 2, 0, 1], [0, 0, 1, 2]),
        (rules.ColumnIndexer("r1c2"), [2, 4, 2, 2], [2, 0, 2, 2]),
        (rules.BlackDot("r1c1 r1c2"), [0, 0, 1, 1], [0, 1, 1, 1]),
        (rules.NoRatio(), [0, 1, 0, 2], [1, 0, 0, 1]),
        (rules.Even("r1c1"), [0, 1, 1, 1], [1, 0, 0, 0]),
        (rules.Cage("r1c1", 0), [0, 1, 1, 1], [1, 0, 0, 0]),
        (rules.Whispers("r1c1 r1c2"), [0, 5, 5, 5], [0, 4, 4, 4]),
        (rules.Entropic("r1c1 r1c2 r1c3"), [2, 3, 6, 0], [0, 3, 5, 0]),
        (rules.Modular("r1c1 r1c2 r1c3 r1c4", 4), [0, 1, 6, 3], [0, 1, 2, 4]),
        (rules.LittleKiller("r2c5", 3, "UL"), [0, 0, 0, 3], [3, 0, 0, 0]),
    ],
    ids=str,
)
def test_meanings_with_zeros_spare_values_and_repeats(rule, kept, broken):
    board = Board((1, 4), values=range(9), grids=(), box="none")
    for digits, status in (kept, "solved"), (broken, "broken"):
        assert satdoku.check(Puzzle(board, [rule], digits)).status == status


def test_rules_keep_to_their_own_grid_of_a_samurai():
    board = Board.overlapping("r1c1 r1c13 r7c7 r13c1 r13c13")
    assert rules.Sandwich("r0c7", 5).scope(board) == tuple(Cell(r, 6) for r in range(9))
    assert rules.XSum("r6c11", 5).scope(board) == tuple(Cell(r, 10) for r in range(6, 15))
    assert rules.ColumnIndexer("r7c21").scope(board) == tuple(Cell(6, c) for c in range(12, 21))
    assert [len(group) for group in rules.Diagonal().groups(board)] == [9] * 5
    assert [len(group) for group in rules.DisjointGroups().groups(board)] == [9] * 45
    for rule, words in (
        (rules.RowIndexer("r7c7"), "one grid"),
        (rules.XSum("r6c10", 5), "two grids"),
    ):
        with pytest.raises(PuzzleError, match=words):
            Puzzle(board, [rule])


@pytest.mark.parametrize(
    "board, rule, words",
    [
        (Board((4, 6)), rules.Diagonal(), "4x6 grid has no diagonal"),
        (Board(3, box="none"), rules.DisjointGroups(), "no boxes"),
        (Board(4, box=(2, 2), holes="r1c1"), rules.DisjointGroups(), "differ in size"),
        (Board((4, 6)), rules.XSum("r7c1", 3), "beside a row or a column"),
        (Board(4), rules.XSum("shade:r0c1", 3), "not in a layer"),
        (Board(2), rules.Entropic("r1c1 r1c2"), "at least 3 values"),
        (Board(4), rules.Modular("r1c1 r1c2", 0), "modulus is 0"),
        (Board(2, values=range(3)), rules.Cage("r1c1 r1c2 r2c1 r2c2"), "more than 3 cells"),
        (Board(4, values=range(4)), rules.Quadruple("r1c1", [4]), "from 0 to 3"),
        (Board(4, values=range(5)), rules.FullRank("r0c1", 1), "every value once"),
        (Board(4, grids=()), rules.DistinctRanks(), "every value once"),
    ],
    ids=str,
)
def test_a_rule_that_makes_no_sense_on_a_board_is_refused(board, rule, words):
    with pytest.raises(PuzzleError, match=words):
        Puzzle(board, [rule])


def test_sentences_have_their_numbers():
    board = Board(9, values=range(9))
    assert "at least 5" in rules.Whispers("r1c1 r1c2").sentence(board)
    assert "between the 0 and the 8" in rules.Sandwich("r0c1", 3).sentence(board)
    assert "a middle one (3 to 5)" in rules.Entropic("r1c1 r1c2").sentence(board)


def test_f_puzzles_refuses_what_it_cannot_hold():
    line = rules.Modular("r1c1 r1c2 r1c3", 3)
    for puzzle in (*map(Puzzle, BOARDS), Puzzle(BOARD_4X4, [replace(line, modulus=4)])):
        with pytest.raises(satdoku.OptionError, match="cannot hold"):
            satdoku.convert(puzzle, "fpuzzles")
    puzzle = Puzzle(BOARD_4X4, [line])
    assert satdoku.parse(satdoku.convert(puzzle, "fpuzzles")) == puzzle


@pytest.mark.parametrize("size", [25, 36])
def test_a_long_sandwich_is_solved_on_its_line(size):
    (rule,) = satdoku.load(ROOT / f"tests/data/faults/sandwich-{size}.json").rules
    assert satdoku.check_unique(Puzzle(Board((size, 1)), [rule])).status == "multiple"
