"""The reader and the writer share their tables, so round trips cannot show what a key means."""

import json

import pytest

import satdoku
from satdoku import rules

LINE, PAIR = ["R1C1", "R1C2", "R1C3"], ["R1C1", "R1C2"]
ON_A_LINE = {
    "thermometer": rules.Thermometer,
    "slowthermometer": rules.SlowThermometer,
    "palindrome": rules.Palindrome,
    "betweenline": rules.Between,
    "lockout": rules.Lockout,
    "renban": rules.Renban,
    "nabner": rules.Nabner,
    "whispers": rules.Whispers,
    "regionsumline": rules.RegionSum,
    "entropicline": rules.Entropic,
    "modularline": rules.Modular,
    "doublearrow": rules.DoubleArrow,
    "zipperline": rules.Zipper,
}
KEYS = {
    **{key: ([{"lines": [LINE]}], kind(LINE)) for key, kind in ON_A_LINE.items()},
    "diagonal+": (True, rules.Diagonal(rising=True)),
    "diagonal-": (True, rules.Diagonal()),
    "antiknight": (True, rules.AntiKnight()),
    "antiking": (True, rules.AntiKing()),
    "disjointgroups": (True, rules.DisjointGroups()),
    "nonconsecutive": (True, rules.NonConsecutive()),
    "negative": (["ratio"], rules.NoRatio()),
    "odd": ([{"cell": "R1C1"}], rules.Odd("r1c1")),
    "even": ([{"cell": "R1C1"}], rules.Even("r1c1")),
    "minimum": ([{"cell": "R1C1"}], rules.Minimum("r1c1")),
    "maximum": ([{"cell": "R1C1"}], rules.Maximum("r1c1")),
    "killercage": ([{"cells": PAIR, "value": "7"}], rules.Cage(PAIR, 7)),
    "extraregion": ([{"cells": LINE}], rules.ExtraRegion(LINE)),
    "difference": ([{"cells": PAIR, "value": "3"}], rules.WhiteDot(PAIR, 3)),
    "ratio": ([{"cells": PAIR}], rules.BlackDot(PAIR, 2)),
    "xv": ([{"cells": PAIR, "value": "V"}], rules.XV(PAIR, 5)),
    "rowindexer": ([{"cells": PAIR}], rules.RowIndexer(PAIR)),
    "columnindexer": ([{"cells": PAIR}], rules.ColumnIndexer(PAIR)),
    "boxindexer": ([{"cells": PAIR}], rules.BoxIndexer(PAIR)),
    "quadruple": ([{"cells": LINE, "values": [2, 3]}], rules.Quadruple(LINE, [2, 3])),
    "clone": ([{"cells": ["R1C1"], "cloneCells": ["R5C5"]}], rules.Clone("r1c1", "r5c5")),
    "arrow": ([{"cells": ["R1C1"], "lines": [LINE]}], rules.Arrow("r1c1", "r1c2 r1c3")),
    "sandwichsum": ([{"cell": "R0C1", "value": "0"}], rules.Sandwich("r0c1", 0)),
    "xsum": ([{"cell": "R0C1", "value": "9"}], rules.XSum("r0c1", 9)),
    "skyscraper": ([{"cell": "R0C1", "value": "3"}], rules.Skyscraper("r0c1", 3)),
    "littlekillersum": (
        [{"cell": "R0C3", "direction": "DL", "value": "9"}],
        rules.LittleKiller("r0c3", 9, "DL"),
    ),
}


def parsed(keys):
    return satdoku.parse(json.dumps({"size": 9, "grid": [[{}] * 9] * 9, **keys}))


@pytest.mark.parametrize("key", KEYS)
def test_what_a_key_means(key):
    entries, rule = KEYS[key]
    assert parsed({key: entries}) == satdoku.Puzzle(satdoku.Board(9), [rule])


def test_the_plus_diagonal_rises():
    ends = parsed({"diagonal+": True}).with_givens({"r9c1": 1, "r1c9": 1})
    assert satdoku.check(ends).status == "broken"


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"line": [{"lines": [LINE], "fromConstraint": "Renban"}]}, "the lines"),
        ({"killercage": [{"cells": PAIR, "unique": False}]}, "'unique' of killercage"),
    ],
)
def test_what_is_not_enforced_is_unread(keys, words):
    (item,) = parsed(keys).unread
    assert words in item.name


def small(cell=None, **keys):
    return satdoku.parse(json.dumps({"size": 4, "grid": [[cell or {}] * 4] * 4, **keys}))


def test_region_minus_one_is_no_region():
    assert satdoku.count(small({"region": -1})) == 576


@pytest.mark.filterwarnings("error")
def test_fog_and_triggers_are_not_rules():
    fog = {"negative": ["foglight"], "foglight": ["R1C1"], "triggereffect": [{"effect": {}}]}
    assert small({"_region": 1}, metadata={"source": "x"}, **fog) == small()


def test_marks_without_a_number_are_no_clues():
    blank = small(xv=[{"cells": PAIR}], negative=["xv"])
    zero = small(littlekillersum=[{"cell": "R0C3", "direction": "DL", "value": "0"}])
    assert blank == small(negative=["xv"]) and not zero.rules
    assert small(xv=[{"cells": PAIR, "value": "?"}]).unenforced == blank.unenforced
    assert blank.unenforced == zero.unenforced == ("clues without a value",)


def test_a_given_hides_its_pencil_marks():
    given = {"value": 1, "given": True}
    assert small(given | {"givenPencilMarks": [2, 3]}) == small(given)


def test_a_region_sum_line_passes_over_cells_in_no_region():
    board = satdoku.Board.jigsaw("AA.. AA.. ..BB ..BB")
    data = json.loads(satdoku.convert(satdoku.Puzzle(board), "fpuzzles"))
    path = ["R2C1", "R2C2", "R2C3", "R3C3"]
    puzzle = satdoku.parse(json.dumps(data | {"regionsumline": [{"lines": [path]}]}))
    assert "not counted" in str(puzzle.unread[0])
    assert puzzle.rules == (rules.RegionSum("r2c1 r2c2 r3c3"),)
    assert satdoku.parse(satdoku.convert(puzzle.with_rules(()), "fpuzzles")).board == board
    with pytest.raises(satdoku.OptionError, match="cannot hold"):
        satdoku.convert(satdoku.Puzzle(board, [rules.RegionSum(path)]), "fpuzzles")
