from random import Random

import pytest

import satdoku
from satdoku import Puzzle
from tests.support import ALL_4X4, BOARD_4X4, CLASH, PUZZLES, example, run_json


def solutions(clues):
    return [grid for grid in ALL_4X4 if all(grid[cell] == digit for cell, digit in clues.items())]


def without(clues, *cells):
    return {cell: digit for cell, digit in clues.items() if cell not in cells}


@pytest.mark.parametrize("encoding", ["extended", "minimal", "log"])
def test_against_brute_force(encoding):
    random, seen = Random(1), set()
    for _ in range(80):
        grid, noise = random.choice(ALL_4X4), random.choice([0, 0, 0.5])
        cells = random.sample(BOARD_4X4.cells, random.randint(1, 10))
        clues = {c: random.randint(1, 4) if random.random() < noise else grid[c] for c in cells}
        found = satdoku.diagnose(Puzzle(BOARD_4X4, givens=clues), encoding=encoding)
        truth = solutions(clues)
        seen.add((found.status, len(found.remove) > 1))
        assert found.status == ["none", "unique", "multiple"][min(len(truth), 2)]
        if found.status == "none":
            conflict = {cell: clues[cell] for cell in found.conflict}
            assert not solutions(conflict) and all(
                solutions(without(conflict, c)) for c in conflict
            )
            fewest = min(sum(g[c] != d for c, d in clues.items()) for g in ALL_4X4)
            assert solutions(without(clues, *found.remove)) and len(found.remove) == fewest
        elif found.status == "multiple":
            assert found.candidates == tuple(
                tuple(sorted({g[c] for g in truth})) for c in BOARD_4X4.cells
            )
            mended = clues | dict(found.add)
            assert len(solutions(mended)) == 1
            assert all(len(solutions(without(mended, cell))) > 1 for cell, _ in found.add)
        else:
            assert set(found.redundant) == {
                c for c in clues if len(solutions(without(clues, c))) == 1
            }
    assert len(seen) == 4


def test_a_clash_in_words():
    status, (answer,) = run_json("diagnose", CLASH)
    assert (status, answer["conflict"], len(answer["remove"])) == (1, ["r1c1", "r1c2"], 1)
    assert answer["rules"] in (["row 1"], ["box 1"])


def test_json_and_time_limit():
    _, (answer,) = run_json("diagnose", PUZZLES / "ambiguous.txt")
    assert satdoku.check_unique(
        example("ambiguous").with_givens(example("ambiguous").clues | dict(answer["add"]))
    )
    assert satdoku.diagnose(example("hard"), timeout=0).status == "unknown"
