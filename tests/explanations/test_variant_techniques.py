"""The steps for cages, lines and dots: what they find, what they say, and that they are sound."""

import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import islice, permutations
from random import Random

import pytest

import satdoku
from satdoku import Board, Puzzle, rules
from satdoku.deadline import NEVER, Deadline
from satdoku.explanations import clue_techniques, clues
from satdoku.explanations.chains import chain
from satdoku.explanations.position import Position
from satdoku.explanations.rule_of_45 import leftover_must_contain, rule_of_45
from satdoku.explanations.techniques import LADDER, elimination
from satdoku.generator.random_grids import random_grid
from satdoku.generator.random_rules import kept_by
from satdoku.model.primitives import Linear

BOARD = Board(9)
TWENTY = rules.Cage("r1c1 r1c2 r1c3 r2c1", 20)
EIGHTEEN = rules.Cage("r2c2 r2c3 r3c1 r3c2", 18)


def told(*clues, givens=None, candidates=None):
    found = satdoku.explain(Puzzle(BOARD, clues, givens, candidates=candidates))
    return [step for step in found.steps if not step.is_routine]


@pytest.mark.parametrize(
    "clues, givens, sentence",
    [
        (
            [rules.Cage("r1c1 r1c2", 3)],
            {},
            "In the cage at r1c1, 3 in two cells is 1 and 2, so r1c1 and r1c2 are 1 or 2.",
        ),
        (
            [rules.Cage("r1c1 r1c2 r1c3", 14)],
            {"r1c3": 9},
            "In the rest of the cage of 14 at r1c1, 5 in two cells is 1+4 or 2+3, so r1c1 and r1c2 are 1 to 4.",
        ),
        (
            [TWENTY, EIGHTEEN],
            {},
            "Box 1 adds up to 45, and the cages at r1c1 and r2c2 make 38 (20 + 18). "
            "That leaves 7 for r3c3, so r3c3 is 7.",
        ),
        (
            [TWENTY, rules.Cage("r2c2 r2c3 r3c1 r3c2 r3c3 r3c4", 29)],
            {},
            "That is 4 too many, which must be outside, in r3c4, so r3c4 is 4.",
        ),
        (
            [rules.Thermometer("r1c1 r1c2 r1c3 r1c4")],
            {"r1c4": 5},
            "Here r1c4 is 5. So r1c1 is 1 or 2, r1c2 is 2 or 3, and r1c3 is 3 or 4.",
        ),
        (
            [rules.Arrow(bulb="r1c1", cells="r1c2 r1c3 r1c4")],
            {},
            "The digits along the arrow from r1c1 to r1c4 add up to the digit in its circle. "
            "r1c2 + r1c3 + r1c4 is at least 6 (1+2+3) and r1c1 is at most 9. "
            "Here no digit repeats in row 1. So r1c2, r1c3 and r1c4 are 1 to 6; and r1c1 is 6 to 9.",
        ),
        (
            [rules.Renban("r1c1 r1c2 r1c3")],
            {"r1c1": 9},
            "is a run of three digits. Here r1c1 is 9. The run can only be 7-8-9, so r1c2 and r1c3 are 7 or 8.",
        ),
        (
            [rules.Whispers("r1c1 r1c2 r1c3")],
            {},
            "The middle digit 5 has no partner. The digit 4 goes only with 9 and 6 only with 1. "
            "Here no digit repeats in row 1. So r1c1 and r1c3 are not 5; and r1c2 is 1, 2, 3, 7, 8 or 9.",
        ),
        (
            [rules.BlackDot("r1c1 r1c2"), rules.BlackDot("r5c5 r5c6")],
            {},
            "one is twice the other, so r1c1, r1c2, r5c5 and r5c6 are 1, 2, 3, 4, 6 or 8.",
        ),
        (
            [rules.NonConsecutive()],
            {"r1c1": 1},
            "Here r1c1 is 1, so r1c2 and r2c1 are 3 to 9.",
        ),
    ],
    ids="cage rest innie outie thermometer arrow renban whispers dots neighbours".split(),
)
def test_a_step_gives_its_reason_and_then_what_is_left(clues, givens, sentence):
    assert told(*clues, givens=givens)[0].sentence.endswith(sentence)


def test_the_rule_of_45_knows_the_total_of_other_values():
    puzzle = Puzzle(
        Board(4, values=(0, 2, 3, 7)), [rules.Cage("r1c1 r1c2 r2c1 r3c1", 12)], {"r3c1": 3}
    )
    assert not satdoku.count(puzzle.with_givens({"r3c1": 3, "r2c2": 2}), 1)
    step = next(rule_of_45(Position(puzzle)))
    assert "adds up to 12" in step.sentence and step.placed == (((1, 1), 3),)


def test_a_step_removes_candidates_or_places_one_digit():
    """Programs that read `placed[0]`, or else `removed`, must miss no move."""
    puzzle = Puzzle(BOARD, [rules.Cage("r1c1 r1c2", 3)], {"r5c1": 1})
    both, first, second = [
        s for s in satdoku.explain(puzzle).steps if s.technique != "elimination"
    ][:3]
    assert both.removed and not both.placed and not first.removed
    assert (first.placed, second.placed) == ((((0, 0), 2),), (((0, 1), 1),))
    found = satdoku.hint(puzzle)
    assert (found.rests_on[-1].sentence, found.steps) == (both.sentence, (first,))


def test_the_rule_of_45_places_the_digit_and_shows_its_house():
    step = told(TWENTY, EIGHTEEN)[0]
    assert (step.technique, step.settles) == ("rule of 45", (((2, 2), 7),))
    assert set(step.cells) == set(BOARD.boxes[0])


def test_the_rule_of_45_on_two_rows_and_on_a_difference():
    cages = [rules.Cage(f"r1c{c} r2c{c}", 10 + (c < 8)) for c in range(1, 9)]
    step = next(rule_of_45(Position(Puzzle(BOARD, cages))))
    assert step.sentence.startswith("Rows 1 and 2 add up to 90")
    assert step.sentence.endswith("3 in two cells is 1 and 2, so r1c9 and r2c9 are 1 or 2.")
    over = rules.Cage("r2c2 r2c3 r3c1 r3c2 r4c2", 17)
    step = next(rule_of_45(Position(Puzzle(BOARD, [TWENTY, over]))))
    assert step.sentence.endswith("r3c3 is 8 more than r4c2, so r3c3 is 9 and r4c2 is 1.")


def test_a_digit_that_a_clue_must_contain_leaves_the_cells_that_see_it():
    (step,) = told(rules.Renban("r1c1 r1c2 r1c3 r1c4 r1c5"))
    assert step.technique == "must contain"
    assert step.removed == tuple(((0, column), 5) for column in range(5, 9))


def test_a_cage_drops_a_combination_that_would_empty_a_cell():
    steps = told(rules.Cage("r1c1 r1c2", 5), candidates={"r1c9": [1, 4]})
    assert steps[1].technique == "combinations"
    assert steps[1].sentence.endswith("can only be 2 and 3, so r1c1 and r1c2 are 2 or 3.")


def test_a_cage_keeps_the_combinations_with_a_digit_that_its_row_has_nowhere_else():
    others = {f"r1c{column}": range(1, 9) for column in range(3, 10)}
    position = Position(Puzzle(BOARD, [rules.Cage("r1c1 r1c2", 12)], candidates=others))
    assert next(clue_techniques.combinations(position)).sentence.endswith("r1c2 are 3 or 9.")


def test_two_clues_that_meet_act_as_one():
    (step,) = told(rules.WhiteDot("r1c1 r1c2"), rules.WhiteDot("r1c2 r1c3"))
    assert step.sentence == (
        "Take the white dot between r1c1 and r1c2 and the white dot between r1c2 and r1c3 together. "
        "Here no digit repeats in row 1, so r1c2 is not 1 or 9."
    )


@dataclass(frozen=True)
class Dozen(satdoku.Rule):
    """The digits of a dozen add up to 12."""

    cells: tuple

    def holds(self, grid):
        return sum(grid[cell] for cell in self.cells) == 12

    def lower(self, board):
        yield Linear(self.cells, 12)


def test_a_rule_of_ones_own_gains_the_techniques():
    steps = told(Dozen("r1c1 r1c2 r1c3 r1c4"), rules.Cage("r1c5 r1c6 r1c7 r1c8", 26))
    assert steps[0].settles == (((0, 8), 7),)
    assert "In the dozen at r1c1, 12 in four cells is 1+2+3+6 or 1+2+4+5" in steps[1].sentence
    assert "That puts 1 and 2 among" in told(Dozen("r1c1 r1c2 r1c3 r1c4"))[1].sentence


def test_a_chain_tells_only_the_moves_that_it_needs():
    marks = {"r1c1": [1, 2], "r1c5": [1, 3], "r5c5": [3, 4], "r5c1": [1, 4], "r9c1": [1, 7]}
    (step,) = chain(Position(Puzzle(BOARD, candidates=marks)))
    assert step.sentence == (
        "If r1c1 is 1, then r1c5 is 3; r5c1 is 4; and r5c5 has no candidate left. So r1c1 is 2."
    )
    assert set(map(str, step.cells)) == {"r1c1", "r1c5", "r5c1", "r5c5"}
    assert not list(chain(Position(Puzzle(BOARD))))


@pytest.mark.parametrize(
    "kind, givens, lines, rating",
    [
        (
            "Arrow",
            ".......4.....8....4.........5..3........7......3.....29......2......2.......1....",
            "r8c3 r8c2 r9c2 r9c3, r2c2 r2c3 r1c3 r1c4, r4c1 r5c1 r5c2 r5c3, r9c4 r9c5 r8c5 r8c6, r5c4 r4c4 r4c5 r4c6, r8c8 r8c7 r7c7 r7c6, r5c8 r5c9 r6c9 r7c9, r1c7 r2c7 r2c8 r1c8",
            "medium",
        ),
        (
            "Renban",
            "..7....4.....8....4....78..7...31.......7.....63.....2.......2.........9.........",
            "r8c7 r8c6 r8c5 r9c5, r5c2 r6c2 r7c2 r7c3, r8c8 r9c8 r9c7 r9c6, r9c4 r8c4 r7c4 r7c5, r3c4 r2c4 r1c4 r1c5, r3c5 r3c6 r2c6 r2c5, r7c6 r7c7 r7c8 r7c9, r4c7 r4c8 r3c8 r2c8",
            "medium",
        ),
        (
            "Whispers",
            "3............8..3.4....7....59.31.....2.......63........5...12...8..2..9.........",
            "r2c2 r2c3 r1c3 r1c4, r8c6 r9c6 r9c5 r9c4, r5c9 r5c8 r6c8 r6c7, r3c7 r2c7 r1c7 r1c8",
            "easy",
        ),
    ],
    ids=["arrow", "renban", "whispers"],
)
def test_a_gentle_puzzle_rates_as_gentle(kind, givens, lines, rating):
    paths = [line.split() for line in lines.split(",")]
    drawn = [
        rules.Arrow(p[:1], p[1:]) if kind == "Arrow" else getattr(rules, kind)(p) for p in paths
    ]
    puzzle = satdoku.parse(givens).with_rules(drawn)
    assert satdoku.rate(puzzle) == satdoku.explain(puzzle).rating == rating


def test_a_whole_line_keeps_exactly_the_digits_of_its_fillings():
    random, board = Random(0), Board(6)
    line = "r1c1 r1c2 r1c3 r1c4"
    kinds = rules.Whispers, rules.Renban, rules.Between, rules.DoubleArrow, rules.Zipper
    for rule in [kind(line) for kind in kinds] * 6:
        marks = {cell: random.sample(range(1, 7), 4) for cell in rule.cells}
        position = Position(Puzzle(board, [rule], candidates=marks))
        used = [0] * 4
        for digits in permutations(range(1, 7), 4):
            if all(d in own for d, own in zip(digits, marks.values(), strict=True)):
                if rule.holds(satdoku.Grid(board, [*digits, *[0] * 32])):
                    used = [mask | 1 << d for mask, d in zip(used, digits, strict=True)]
        (clue,) = position.clues.all
        assert clue.narrowed(NEVER, clue.of(position.masks)) == clue.of(used)


KINDS = [
    *[rules.Cage] * 4,
    *(rules.Arrow, rules.Renban, rules.Whispers, rules.Thermometer, rules.WhiteDot, rules.XV),
    *(rules.BlackDot, rules.RegionSum, rules.Between, rules.Sandwich, rules.LittleKiller),
    *(rules.Quadruple, rules.Palindrome, rules.XSum, rules.Zipper, rules.Sum),
]


def random_variant(random):
    everywhere = random.choice([[], [], [rules.AntiKing()], [rules.Diagonal()]])
    grid = random_grid(Puzzle(Board(6), everywhere), random, NEVER)
    drawn = [rule for kind in random.sample(KINDS, 5) for rule in kept_by(grid, kind, random)]
    givens = {cell: grid[cell] for cell in random.sample(grid.board.cells, random.randrange(7))}
    return Puzzle(grid.board, everywhere + random.sample(drawn, min(len(drawn), 9)), givens)


def check_every_technique(seeds):
    """At each position of a path, try all the techniques, and not only the easiest."""
    seen, verdicts = Counter(), Counter()
    for seed in seeds:
        random = Random(seed)
        puzzle = random_variant(random)
        found, position = satdoku.diagnose(puzzle), Position(puzzle)
        truth = found.candidates or [(digit,) for digit in found.solution.digits]
        verdicts[found.status] += 1
        finders = [find for rung in LADDER.values() for find in rung if find is not elimination]
        for _ in range(8):
            for step in elimination(position):
                position.apply(step)
            if not (steps := [step for find in finders for step in islice(find(position), 2)]):
                break
            for step in steps:
                index = puzzle.board.index
                assert step.cells or step.technique == "naked single"
                assert not any(d in truth[index(cell)] for cell, d in step.removed), (seed, step)
                assert all(truth[index(cell)] == (d,) for cell, d in step.placed), (seed, step)
            seen.update(step.technique for step in steps)
            position.apply(random.choice(steps))
    assert {"rule", "rule of 45", "must contain", "combinations", "two clues", "chain"} <= set(seen)
    assert verdicts["multiple"]


def test_no_step_removes_a_digit_that_any_solution_uses():
    check_every_technique(range(10))


@pytest.mark.slow
def test_no_step_removes_a_digit_that_any_solution_uses_on_many_variants():
    check_every_technique(range(100, 250))


def test_a_search_that_gives_up_removes_nothing_on_that_account(monkeypatch):
    monkeypatch.setattr(clues, "MOST_GUESSES", 2)
    check_every_technique(range(20, 24))


@pytest.mark.parametrize(
    "technique",
    [
        clue_techniques.variant_rule,
        clue_techniques.must_contain,
        clue_techniques.seen_from_outside,
        clue_techniques.combinations,
        partial(clue_techniques.two_clues, cells=7),
        rule_of_45,
        leftover_must_contain,
        chain,
    ],
    ids=lambda technique: getattr(technique, "func", technique).__name__,
)
def test_each_technique_looks_at_the_clock(technique):
    position = Position(Puzzle(BOARD, [TWENTY, EIGHTEEN]))
    assert position.clues.all
    position.deadline = Deadline(0)
    with pytest.raises(satdoku.OutOfTime):
        next(technique(position))


def test_a_time_limit_holds_on_a_large_board():
    lines = [rules.RegionSum([(row, column) for column in range(12)]) for row in range(25)]
    cages = [rules.Cage([(row, column) for column in range(15, 24)], 99) for row in range(25)]
    start = time.monotonic()
    assert satdoku.explain(Puzzle(Board(25), lines + cages), timeout=0.5).status == "unknown"
    assert time.monotonic() - start < 5
