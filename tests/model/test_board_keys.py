"""`Board` and `Layer` take what a puzzle file takes."""

import json

import pytest

import satdoku
from satdoku import Board, Layer

HALVES = Board(4, regions=[0, 0, 1, 1] * 2 + [None] * 8)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"size": 4, "grids": "none"}, Board(4, grids=())),
        ({"size": 5, "grids": ["r1c1-r4c4"]}, Board(5, grids=[(0, 0, 4, 4)])),
        ({"size": 3, "grids": "r1c1-r2c2 r2c2-r3c3"}, Board(3, grids=[(0, 0, 2, 2), (1, 1, 2, 2)])),
        ({"size": 4, "values": "0-3"}, Board(4, values=range(4))),
        ({"size": 4, "regions": ["AABB", "AABB", "....", "...."]}, HALVES),
        ({"size": 4, "regions": "aa aa b b\naa aa b b\n. . . .\n. . . ."}, HALVES),
        ({"size": 4, "regions": [[1, 1, 2, 2]] * 2 + [["."] * 4] * 2}, HALVES),
        ({"size": 4, "overlapping": "r1c1 r3c3"}, Board.overlapping("r1c1 r3c3", 4)),
        ({"size": "3x4", "holes": "r1c1"}, Board((3, 4), holes=iter([(0, 0)]))),
    ],
)
def test_a_board_takes_the_keys_of_a_file(keys, expected):
    assert Board(**keys) == expected == satdoku.parse(json.dumps({"satdoku": 2, **keys})).board


def test_a_layer_takes_a_range():
    assert Layer("mark", values="0-3").values == (0, 1, 2, 3)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"grids": "r1c1"}, "two corners"),
        ({"grids": ["shade:r1c1-shade:r2c2"]}, "two corners"),
        ({"grids": ["r1c1-r5c5"]}, "within the board"),
        ({"values": "3-0"}, "a range"),
        ({"regions": ["AABB", "AAB", "....", "...."]}, "row 2"),
        ({"regions": 4}, "rows of one label"),
        ({"overlapping": "r1c1 r3c3", "values": "0-3"}, "no more"),
    ],
)
def test_a_bad_key_is_named(keys, cause):
    with pytest.raises(satdoku.PuzzleError, match=cause):
        Board(4, **keys)


def test_a_side_above_36_is_told_to_state_its_values():
    with pytest.raises(satdoku.PuzzleError, match="not 40; a larger one must state its `values`"):
        satdoku.Board(40)
    assert satdoku.Board(40, values="1-40").size == 40
