import tomllib
from itertools import combinations
from random import Random

import pytest

import satdoku
from satdoku import Board, Puzzle, rules
from satdoku.explanations.clue_kinds import KINDS, places_of
from satdoku.explanations.fewest import Offer, cover
from tests.support import ALL_4X4, BOARD_4X4, PUZZLES, run, run_json

TWO_WAYS = ".3.4.4.332414132"  # r1c1, r1c3, r2c1 and r2c3 hold 1 and 2, either way round


def solutions(puzzle):
    fitting = (g for g in ALL_4X4 if all(g[c] == d for c, d in puzzle.clues.items()))
    return [grid for grid in fitting if all(rule.holds(grid) for rule in puzzle.rules)]


def assert_mends(draft, found):
    """By brute force: the suggestion leaves its solution alone, and needs each of its parts."""
    new = found.suggestion

    def left(clues, givens):
        return solutions(Puzzle(BOARD_4X4, [*draft.rules, *clues], draft.clues | dict(givens)))

    assert left(new.rules, new.givens) == solutions(new.puzzle) == [found.solution]
    assert left((), found.add) == [found.solution]
    for clue in new.rules:
        assert left(set(new.rules) - {clue}, new.givens) != [found.solution]
    for given in new.givens:
        assert len(left(new.rules, set(new.givens) - {given})) > 1
    assert all(places_of(a).isdisjoint(places_of(b)) for a, b in combinations(new.rules, 2))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_against_brute_force(kind):
    random, families = Random(kind), set()
    for count in 0, 1, 2, 3:
        grid = random.choice(ALL_4X4)
        givens = {cell: grid[cell] for cell in random.sample(BOARD_4X4.cells, count)}
        draft = Puzzle(BOARD_4X4, [rules.Cage("r1c1 r1c2")], givens)
        found = satdoku.diagnose(draft, suggest=kind)
        assert_mends(draft, found)
        families |= {rule.family.replace(" ", "-") for rule in found.suggestion.rules}
    assert families and families <= {kind.removesuffix("-total"), "white-dot", "black-dot"}


@pytest.mark.parametrize(
    "negative", [rules.NonConsecutive, rules.NoRatio, rules.NoXV], ids=lambda kind: kind.__name__
)
def test_a_new_dot_frees_its_pair_from_a_negative_rule(negative):
    random, tried = Random(1), 0
    for grid in random.sample(ALL_4X4, 8):
        pairs = negative().pairs(BOARD_4X4)
        exempt = [p for p in pairs if not negative().fits(grid[p[0]], grid[p[1]], 4)]
        draft = Puzzle(BOARD_4X4, [negative([*exempt, *random.sample(pairs, 8)])])
        found = satdoku.diagnose(draft, suggest=random.choice(["black-dot", "white-dot", "xv"]))
        if found.status == "multiple":
            assert_mends(draft, found)
            tried += 1
    assert tried > 3


def test_a_black_dot_that_would_ban_a_ratio_of_the_solution_is_not_suggested():
    draft = Puzzle(BOARD_4X4, [rules.NoRatio(ratios=(5,))], {"r1c1": 1})
    assert_mends(draft, satdoku.diagnose(draft, suggest="black-dot"))


def test_the_solution_is_one_that_the_kind_can_single_out():
    """Givens are used only where no solution has dots that the others lack, and then few."""
    random, seen = Random(2), set()
    edges = rules.NonConsecutive().pairs(BOARD_4X4)
    for _ in range(25):
        grid = random.choice(ALL_4X4)
        draft = Puzzle(BOARD_4X4, (), {c: grid[c] for c in random.sample(BOARD_4X4.cells, 3)})
        dots = {g: {(a, b) for a, b in edges if g[a] + g[b] == 5} for g in solutions(draft)}
        twins = {g: [h for h in dots if h != g and dots[g] <= dots[h]] for g in dots}
        fewest = next(
            count
            for count in range(5)
            for cells in combinations(BOARD_4X4.cells, count)
            for g in twins
            if all(any(g[c] != h[c] for c in cells) for h in twins[g])
        )
        if found := satdoku.diagnose(draft, suggest="xv").suggestion:
            assert len(found.givens) == fewest
            seen.add(fewest)
    assert len(seen) > 1


def test_a_long_list_has_nothing_to_spare():
    new = satdoku.diagnose(Puzzle(Board(6)), suggest="greater-than").suggestion
    assert satdoku.check_unique(new.puzzle) and len(new.rules) > 8
    assert not satdoku.diagnose(new.puzzle).redundant_rules


def test_a_cover_is_smaller_than_the_greedy_one_and_keeps_places_apart():
    options = [Offer("wide", 0b011110), Offer("left", 0b111000), Offer("right", 0b000111)]
    assert len(cover(0b111111, options, effort=0)[0]) == 3
    assert cover(0b111111, options, effort=9) == (["right", "left"], 0)
    clashing = [option._replace(places=frozenset("x")) for option in options]
    assert cover(0b111111, clashing, effort=9) == (["wide"], 0b100001)


@pytest.mark.parametrize(
    "own",
    [
        "",
        'rules = [\n{ rule = "cage", cells = "r1c1 r1c2" }]',
    ],
    ids=["no rules", "a list"],
)
def test_what_is_printed_can_be_pasted(own):
    text = f'satdoku = 1\nsize = 4\ngivens = "{TWO_WAYS}"\n{own}'
    printed = run("diagnose", "-", "--suggest", "greater-than", stdin=text).stdout
    assert printed.startswith("multiple: add greater than r") and " > " in printed.splitlines()[0]
    assert printed.count("greater-than") == 1
    if "rules = [" in own:
        items = printed.partition("table:\n")[2]
        text = text.replace("rules = [\n", f"rules = [\n{items}")
    else:
        text += printed.partition("makes one):\n")[2]
    assert len(tomllib.loads(text)["rules"]) == bool(own) + 1
    assert run("unique", "-", stdin=text).exit_code == 0


def test_a_total_takes_the_place_of_its_cage():
    text = satdoku.convert(satdoku.parse(TWO_WAYS).with_rules(rules.Cage("r1c1 r1c2")), "toml")
    _, (answer,) = run_json("diagnose", "-", "--suggest", "cage-total", stdin=text)
    new, cage = answer["suggestion"], {"rule": "cage", "cells": "r1c1 r1c2"}
    assert (
        new["rules"] == new["definition"]["rules"] == [cage | {"total": answer["solution"][0] + 3}]
    )
    assert (new["replaces"], new["givens"], len(answer["add"])) == ([cage], [], 1)


def test_it_says_when_the_kind_is_not_enough():
    printed = run("diagnose", TWO_WAYS, "--suggest", "cage-total").stdout
    assert printed.startswith("multiple: the puzzle has no cage without a total; add r")
    caged = satdoku.convert(satdoku.parse(TWO_WAYS).with_rules(rules.Cage("r4c3 r4c4")), "toml")
    said = run("diagnose", "-", "--suggest", "cage-total", stdin=caged).stdout
    assert said.startswith("multiple: cage-total clues are not enough; add r")
    assert "TOML" not in printed


def test_names_and_limits():
    draft = satdoku.load(PUZZLES / "ambiguous.txt")
    found = satdoku.diagnose(draft, suggest=["White dots", "odd, even,thermo"])
    assert found.suggestion.kinds == ("white-dot", "odd", "even", "thermometer")
    assert satdoku.diagnose(draft).suggestion is None
    assert satdoku.diagnose(Puzzle(Board(9)), suggest="sandwich", timeout=0.3).status == "unknown"
    with pytest.raises(
        satdoku.OptionError, match="unknown kind of clue 'spot'; choose from white-dot"
    ):
        satdoku.diagnose(draft, suggest="spot")
