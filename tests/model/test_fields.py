import dataclasses
import json
import pickle
import sys
import types
from random import Random

import pytest

import satdoku
from satdoku import Board, Puzzle, rules
from satdoku.generator.random_rules import guess
from satdoku.rules.catalogue import RULES
from tests.rules.kinds import HOMES
from tests.support import BOARD_4X4, ROOT, run, run_json, spawn

FAULTS = ROOT / "tests" / "data" / "faults"
MEANINGFUL = {"meaning": ["x", "r11c1"], "sum total": [-1]}
ALSO_NAMED = {"either": "|rule 1", "all-of": "|rule 1", "connected-values": "|connected"}


@pytest.mark.parametrize("name", RULES)
def test_every_field_refuses_what_it_cannot_mean(name):
    home = HOMES.get(name, Puzzle(Board(9)))
    puzzle = home.with_rules([*home.rules, guess(RULES[name], home.board, Random(0))])
    data = json.loads(satdoku.convert(puzzle, "jsonl"))
    *before, rule = data["rules"]
    for field in {f.name for f in dataclasses.fields(RULES[name]) if not f.metadata} | {"colour"}:
        for wrong in "x", 1.5, -1, [[]], ["r1c1", 2.5], {"a": 1}, "r11c1":
            if wrong in MEANINGFUL.get(field, MEANINGFUL.get(f"{name} {field}", [])):
                continue
            named = RULES[name].__name__[-2:].lower() + ALSO_NAMED.get(name, "")
            with pytest.raises(satdoku.InputError, match=named):
                satdoku.parse(json.dumps(data | {"rules": [*before, rule | {field: wrong}]}))


@pytest.mark.parametrize("exempt", [["r1c1", "r1c2"], ["r1c1 r1c3"], "r1c1 r1c2", [(0, 0), (0, 1)]])
def test_exempt_takes_pairs_of_neighbours(exempt):
    with pytest.raises(satdoku.PuzzleError):
        Puzzle(BOARD_4X4, [rules.NonConsecutive(exempt)])


@pytest.mark.parametrize(
    "name, words",
    [
        ("exempt-misspelt.toml", "`exempt` takes pairs of neighbours"),
        ("custom-bad-moves.json", "`moves`"),
    ],
)
def test_bad_fields_in_files(name, words):
    status, (answer,) = run_json("solve", FAULTS / name)
    assert status == 2 and words in answer["error"]


@pytest.mark.parametrize(
    "part",
    [
        {"kind": "Automaton", "cells": "r1c1", "moves": [[0, 0, 1, 0], [0, 0, 1, 1]]},
        {"kind": "Automaton", "cells": "r1c1", "moves": [[1, 0, 1, 0]]},
        {"kind": "Table", "cells": "r1c1", "allowed": [["1"]]},
        {"kind": "AllDifferent", "cells": "r1c1 r5c5"},
        {"kind": "Linear", "cells": "r1c1", "low": 1, "hihg": 2},
        5,
    ],
    ids=str,
)
def test_bad_parts_of_a_stored_rule(part):
    rule = {"rule": "custom", "name": "mine", "parts": [part]}
    with pytest.raises(satdoku.InputError, match=r"custom|mine"):
        satdoku.parse(json.dumps({"satdoku": 1, "size": 4, "rules": [rule]}))


def test_a_stored_rule_travels_to_other_processes():
    first, second = satdoku.read(FAULTS / "custom-rule.jsonl")
    assert pickle.loads(pickle.dumps(first)) == second
    with spawn("unique", FAULTS / "custom-rule.jsonl", "--jobs", 2) as process:
        output = process.communicate()[0]
    assert output == run("unique", FAULTS / "custom-rule.jsonl").stdout
    assert output.count("\tmultiple") == 2


@pytest.mark.parametrize("number", [int, "int", int | None, "Optional[int]"], ids=str)
def test_a_field_that_is_declared_as_a_number(number):
    methods = {
        "holds": lambda self, grid: grid[self.cell] == self.clue + self.cells,
        "lower": lambda self, board: [satdoku.Table([self.cell], [self.clue + self.cells])],
    }
    fields = [("cell", tuple[int, int]), ("clue", number), ("cells", number)]
    kind = dataclasses.make_dataclass(
        "Is", fields, bases=(satdoku.Rule,), namespace=methods, frozen=True
    )
    puzzle = Puzzle(BOARD_4X4, [kind("r2c2", 1, 2)])
    assert satdoku.solve(puzzle)["r2c2"] == 3 and "<img" in puzzle._repr_html_()


def test_boxes_and_regions_as_people_write_them():
    assert Board(6, "3x2") == Board(6, [3, 2]) == Board(6, (3, 2)) != Board(6)
    for slip in (
        lambda: Board(6, "2 by 3"),
        lambda: Board(6, 3),
        lambda: Board(4, regions=[[1]] * 16),
        lambda: Board.jigsaw(4),
        lambda: Puzzle(BOARD_4X4, 5),
    ):
        with pytest.raises(satdoku.PuzzleError):
            slip()


POSTPONED = """
from __future__ import annotations
from dataclasses import dataclass
from numbers import Number
import satdoku

def make():
    from satdoku import Cell, Cells

    @dataclass(frozen=True)
    class Mine(satdoku.Rule):
        cells: tuple[Cell, ...]
        cell: int
        left: Cells
        total: satdoku.Number
        weight: Number

        def holds(self, grid):
            return True

        def lower(self, board):
            return ()

    return Mine
"""


def test_a_rule_may_postpone_its_annotations_even_inside_a_function(monkeypatch):
    notebook = types.ModuleType("a_notebook")
    monkeypatch.setitem(sys.modules, notebook.__name__, notebook)
    exec(POSTPONED, vars(notebook))
    kind = notebook.make()
    (rule,) = Puzzle(BOARD_4X4, [kind("r1c1 r1c2", 3, "r2c1", 4, 0.5)]).rules
    assert (rule.cells, rule.cell, rule.left) == (((0, 0), (0, 1)), 3, ((1, 0),))
    with pytest.raises(satdoku.PuzzleError, match="`total` takes a whole number"):
        Puzzle(BOARD_4X4, [kind("r1c1", 3, "r2c1", "four", 0.5)])


def test_a_number_that_is_too_large_is_told_its_range():
    with pytest.raises(satdoku.PuzzleError, match="from -999,999 to 999,999, not 1000000"):
        Puzzle(BOARD_4X4, [rules.Sum("r1c1", 10**6)])
    with pytest.raises(satdoku.PuzzleError, match=r"from -999,999 to 999,999, not \[1000000\]"):
        Puzzle(BOARD_4X4, [rules.Sum("r1c1", 1, [10**6])])
