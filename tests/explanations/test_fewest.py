from itertools import combinations
from random import Random

import pytest

import satdoku
from satdoku import Puzzle
from satdoku.errors import OutOfTime
from satdoku.explanations import fewest
from satdoku.rules import Cage, Thermometer
from tests.support import ALL_4X4, BOARD_4X4, run, run_json

EMPTY = "." * 16


def leaves_one(grids, target, cells):
    return [grid for grid in grids if all(grid[c] == target[c] for c in cells)] == [target]


@pytest.mark.parametrize("encoding", ["extended", "order"])
@pytest.mark.parametrize("rules", [[], [Cage("r1c1 r2c2", 5)], [Thermometer("r2c2 r3c3")]], ids=str)
def test_against_brute_force(rules, encoding):
    random, shortened = Random(1), 0
    allowed = [grid for grid in ALL_4X4 if all(rule.holds(grid) for rule in rules)]
    for _ in range(8):
        target = random.choice(allowed)
        clues = {cell: target[cell] for cell in random.sample(BOARD_4X4.cells, random.randrange(3))}
        grids = [grid for grid in allowed if all(grid[c] == d for c, d in clues.items())]
        draft = Puzzle(BOARD_4X4, rules, clues, stored=target)
        found = satdoku.diagnose(draft, fewest=True, encoding=encoding)
        assert found.solution == target and found.is_fewest
        assert all(target[cell] == digit for cell, digit in found.add)
        assert leaves_one(grids, target, dict(found.add))
        shorter = combinations(BOARD_4X4.cells, len(found.add) - 1)
        assert not any(leaves_one(grids, target, cells) for cells in shorter)
        shortened += len(found.add) < len(satdoku.diagnose(draft, encoding=encoding).add)
    assert shortened


@pytest.mark.parametrize("run", [0, 1, 5])
def test_items_go_in_runs_as_they_would_one_by_one(run):
    random = Random(run)
    for _ in range(50):
        groups = [set(random.sample(range(20), 3)) for _ in range(random.randrange(8))]
        expected = list(range(20))

        def hits_all(items, groups=groups):
            return all(group.intersection(items) for group in groups)

        for item in range(20):
            if hits_all(set(expected) - {item}):
                expected.remove(item)
        assert fewest.needed(range(20), hits_all, run) == expected


def test_the_empty_4x4_needs_four():
    _, (row,) = run_json("diagnose", EMPTY, "--fewest")
    assert (len(row["add"]), row["lower_bound"], row["is_fewest"]) == (4, 4, True)
    assert "4, proved the fewest" in run("diagnose", EMPTY, "--fewest").stdout
    assert not satdoku.diagnose(EMPTY).is_fewest


def test_out_of_time_gives_a_list_and_a_bound(monkeypatch):
    def late(*arguments):
        raise OutOfTime

    monkeypatch.setattr(fewest, "fewest_to_drop", late)
    found = satdoku.diagnose(EMPTY, fewest=True)
    assert (found.status, found.is_fewest, found.lower_bound) == ("multiple", False, 1)
    assert leaves_one(ALL_4X4, found.solution, dict(found.add))
    said = run("diagnose", EMPTY, "--fewest").stdout
    assert "time ran out; at least 1" in said and "fewest" not in said


def test_it_does_not_go_with_suggest():
    with pytest.raises(satdoku.OptionError, match="choose one"):
        satdoku.diagnose(EMPTY, fewest=True, suggest="cage")


def test_the_files_solution_is_the_one_that_is_left(tmp_path):
    path = tmp_path / "draft.toml"
    for solution, is_valid in ("3412214312344321", True), ("3412214312344312", False):
        path.write_text(f'{satdoku.convert(Puzzle(BOARD_4X4), "toml")}solution = "{solution}"')
        _, (row,) = run_json("diagnose", path, "--fewest")
        is_kept = row["solution"] == list(map(int, solution))
        assert (is_kept, "notes" not in row) == (is_valid, is_valid)
