"""A step names its clue as a player does, and gives the facts to check it by."""

import pytest

import satdoku
from satdoku import Board, Puzzle, rules
from satdoku.explanations import clue_techniques
from satdoku.explanations.chains import chain, short_chain
from satdoku.explanations.position import Position
from satdoku.explanations.wording import capital, name_of

BOARD = Board(9)


def told(*clues, **givens):
    found = satdoku.explain(Puzzle(BOARD, clues, givens))
    return [step for step in found.steps if not step.is_routine]


@pytest.mark.parametrize(
    "rule, name",
    [
        (rules.Sandwich("r8c0", 12), "the sandwich of 12 in row 8"),
        (rules.XSum("r0c3", 6), "the X-sum of 6 above column 3"),
        (rules.Skyscraper("r2c10", 4), "the skyscraper clue of 4 to the right of row 2"),
        (rules.LittleKiller("r0c0", 22, "DR"), "the little killer of 22 from r1c1 to r9c9"),
        (rules.Arrow("r2c6", "r3c6 r4c6"), "the arrow from r2c6 to r4c6"),
        (rules.Cage("r1c1 r1c2", 9), "the cage of 9 at r1c1"),
        (rules.Cage("r1c1 r1c2", 3, modulus=13), "the cage of 3 mod 13 at r1c1"),
        (rules.Product("r1c1 r1c2", 12), "the product of 12 at r1c1"),
        (rules.XV("r1c1 r1c2", 5), "the V between r1c1 and r1c2"),
        (rules.Maximum("r2c2 r7c7"), "the maximum cells"),
        (
            rules.Either([rules.Sandwich("r1c0", 5), rules.Odd("r1c1")]),
            "the choice of the sandwich of 5 in row 1 or the odd cell at r1c1",
        ),
    ],
)
def test_a_clue_is_named_by_its_number_and_a_place_on_the_board(rule, name):
    assert str(name_of(BOARD, rule)) == name


@pytest.mark.parametrize(
    "rule, givens, words",
    [
        (rules.Sandwich("r8c0", 33), {}, "takes six cells between the 1 and the 9 (3+4+5+6+7+8)"),
        (rules.Sandwich("r8c0", 12), {"r8c1": 1, "r8c4": 9}, "(4+8 or 5+7)"),
        (rules.XSum("r0c3", 6), {}, "X is 2, with 4 more from the next cell; or 3, with 3 more"),
        (rules.Whispers("r1c1 r1c2 r2c3"), {"r1c1": 2}, "Low (1 to 4) and high (6 to 9) alternate"),
        (rules.Arrow("r1c1", "r1c2 r1c3"), {"r1c1": 4}, "4 in two cells is 1 and 3"),
        (rules.Arrow("r1c1", "r1c2 r1c3"), {"r1c2": 3, "r1c3": 5}, "r1c2 + r1c3 is 8 (3+5)"),
        (rules.LittleKiller("r0c0", 18, "DR"), {}, "no digit repeats in box 1, box 5 or box 9"),
        (rules.Cage("r1c1 r1c2 r2c2 r2c3 r2c4", 20), {"r1c1": 9}, "the rest of the cage of 20"),
    ],
)
def test_a_step_says_what_a_player_notices(rule, givens, words):
    assert words in told(rule, **givens)[0].sentence


def test_a_sentence_that_opens_with_a_cell_keeps_its_name():
    starts = ["r1c1 is 1", "shade:r1c1 is 1", "row 1 has r1c1"]
    assert list(map(capital, starts)) == ["r1c1 is 1", "shade:r1c1 is 1", "Row 1 has r1c1"]


def test_a_digit_that_a_line_needs_comes_with_the_fillings():
    marks = {"r1c1": [2, 8], "r1c2": [2, 8, 9]}
    position = Position(Puzzle(BOARD, [rules.Whispers("r1c1 r1c2 r2c3")], candidates=marks))
    words = "r1c1 and r1c2 can only be (2, 8), (2, 9) or (8, 2). That puts 2 in r1c1 or r1c2"
    assert any(words in step.sentence for step in clue_techniques.must_contain(position))


def test_a_combination_that_is_dropped_gives_the_candidates_that_it_relies_on():
    marks = {"r4c4": [3, 7], "r4c6": [1, 3, 5], "r4c7": [6, 7]}
    position = Position(Puzzle(BOARD, [rules.NoRatio()], candidates=marks))
    (step,) = (s for s in clue_techniques.combinations(position) if s.removed == (((3, 5), 3),))
    assert "Here r4c7 is 6 or 7" in step.sentence


def test_the_rule_of_45_says_which_part_of_a_clue_it_counts():
    line, cage = rules.RegionSum("r1c3 r1c4 r1c5 r1c6"), rules.Cage("r2c4 r2c5 r2c6 r3c4 r3c5", 33)
    assert "the piece r1c4 + r1c5 + r1c6 of the region-sum" in told(line, cage, r1c3=8)[0].sentence
    arrow, cage = rules.Arrow("r4c1", "r3c1 r3c2"), rules.Cage("r1c1-r2c3", 30)
    assert "the line of the arrow from r4c1 to r3c2" in told(arrow, cage, r4c1=8)[0].sentence


def test_the_rule_of_45_tells_a_total_from_a_digit():
    step = told(rules.Cage("r1c1-r2c3", 33), r3c1=1, r3c2=4)
    assert step[0].sentence.count("a total of 5 in r3c1 and r3c2") == 1


def test_a_clues_own_digit_comes_before_the_rule_of_45():
    arrow, cage = rules.Arrow("r4c3", "r3c3 r4c4"), rules.Cage("r1c1-r2c3", 27)
    step = told(arrow, cage, r4c3=9, r4c4=2, r3c1=5, r3c2=6)[0]
    assert (step.technique, step.heading, step.settles) == ("rule", "arrow", (((2, 2), 7),))


@pytest.mark.parametrize(
    "rule, givens, words",
    [
        (rules.Cage("r2c1 r2c2", 4), {"r1c1": 1}, "4 in two cells is 1 and 3. Here r2c1 and r2c2"),
        (rules.Cage("r1c1 r1c2 r1c3", 25), {}, "at most 24 (9+8+7)"),
        (rules.Cage("r1c1 r1c2", 5), {"r1c1": 7}, "is already 2 over"),
        (rules.Arrow("r1c1", "r1c2-r1c5"), {}, "at least 10 (1+2+3+4) and r1c1 is at most 9"),
        (rules.Whispers("r1c1 r1c2 r1c3"), {"r1c1": 5}, "5 has no partner"),
        (rules.Sandwich("r8c0", 1), {}, "cannot be made from the digits between the 1 and the 9"),
    ],
)
def test_a_clue_that_cannot_hold_says_why(rule, givens, words):
    found = satdoku.explain(Puzzle(BOARD, [rule], givens))
    assert found.status == "none" and words in found.reason


def test_a_short_chain_must_pass_through_a_clue():
    marks = {"r1c1": [1, 2], "r1c5": [1, 3], "r5c5": [3, 4], "r5c1": [1, 4], "r9c1": [1, 7]}
    far = Position(Puzzle(BOARD, [rules.Thermometer("r8c8 r8c9")], candidates=marks))
    far.apply(next(clue_techniques.variant_rule(far)))
    assert list(chain(far)) and not list(short_chain(far))


def test_a_short_chain_through_a_clue_rates_expert():
    lines = "r4c6 r3c6 r3c5 r4c4 r4c3 r4c2", "r3c2 r2c2 r2c3 r1c4 r1c5 r1c6", "r1c2 r1c1 r2c1"
    drawn = [rules.Whispers(line) for line in (*lines, "r5c3 r5c4 r6c4 r6c3 r5c2 r4c1")]
    puzzle = Puzzle(Board(6), drawn, {"r3c3": 1, "r6c6": 3})
    found = satdoku.explain(puzzle)
    assert {step.technique for step in found.steps} & {"chain", "x-wing", "xy-wing"} == {"chain"}
    assert found.rating == satdoku.rate(puzzle) == satdoku.hint(puzzle).rating == "expert"
