"""ISS's notation. The counts in tests/data/iss were made by ISS itself."""

import io
import json
import random
import subprocess
import sys
import warnings
from dataclasses import dataclass
from itertools import product
from urllib.parse import quote

import pytest

import satdoku
from satdoku import Board, Layer, Puzzle, SatdokuWarning, rules
from satdoku.errors import InputError, OptionError
from satdoku.formats.editors.detect import ADDRESS
from satdoku.formats.iss import keys
from satdoku.formats.iss.constraints import TYPES
from satdoku.model.primitives import AllDifferent, AnyOf, Connected, Count, Hidden, Linear, Table
from tests.support import ROOT, SOLVED, WIKI, WIKI_ROWS, example, run, run_json


def cases(name):
    return [*map(json.loads, (ROOT / f"tests/data/iss/{name}.jsonl").read_text().splitlines())]


COUNTS, EDGES = cases("counts"), cases("edge_cases")
CHAOS = ".Shape~4x4.NoBoxes.ChaosConstruction.~R1C1_1~R1C2_2~R1C3_3~R1C4_4"
# Where ISS departs from its notation, or refuses what has a plain meaning: the right count.
CORRECTED = {
    ".Shape~1x3~0-2~Raw.SumLine~2~R1C1~R1C2~R1C3~LOOP": 14,
    ".Shape~4x4.Or.RellikCage~4~R1C1~R2C3.~R1C1_4.End": 120,
    ".Shape~1x2~2~Raw.Regex~KDEyKik_~R1C1~R1C2": 1,
    ".Shape~1x2~2~Raw.Regex~KDEyKyk_Mj8~R1C1~R1C2": 1,
    ".Shape~2x2~9.X~R1C1~R2C2~R1C2": 64,
    ".Shape~2x2~0-5.V~R1C1~R2C1": 126,
    ".Shape~2x2~4.Sum~3~R1C1~R1C2": 14,
    ".Shape~4x4~5.Sum~10~R1C1~R1C2~R1C3~R1C4.Sum~10~R2C1~R2C2~R2C3~R2C4"
    ".Sum~10~R3C1~R3C2~R3C3~R3C4.~R1C1_1~R1C2_2~R1C3_3": 60,
}
SHORT_KILLER = "".join(["3<7<B<F<9"] * 8) + "^'^`^<^<^"


def iss(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SatdokuWarning)
        return satdoku.parse(text, format="iss")


def count(puzzle, backend="sat"):
    return satdoku.count(puzzle, None, backend)


def other_backends(case):
    return ["cpsat", "backtrack", "ilp"][: 2 + (case["count"] < 100)]


@pytest.mark.slow
def test_every_count_holds_on_sat():
    assert [c for c in COUNTS if count(iss(c["input"])) != c["count"]] == []


@pytest.mark.parametrize("case", random.Random(1).sample([c for c in COUNTS if c["count"] < 20], 6))
@pytest.mark.slow
def test_a_sample_of_counts_holds_on_the_other_backends(case):
    for backend in other_backends(case):
        assert count(iss(case["input"]), backend) == case["count"], backend


@pytest.mark.thorough
@pytest.mark.parametrize("case", COUNTS, ids=lambda case: case["type"])
def test_every_count_holds_on_every_backend_and_after_writing(case):
    puzzle = iss(case["input"])
    for backend in other_backends(case):
        assert count(puzzle, backend) == case["count"], backend
    assert count(iss(satdoku.convert(puzzle, "iss"))) == case["count"]


def test_every_type_has_a_count():
    assert set(TYPES) - {""} <= {case["type"] for case in COUNTS}


def test_edge_cases():
    for case in (case for case in EDGES if "~CC" not in case["input"]):
        if (expected := CORRECTED.get(case["input"], case.get("count"))) is None:
            with pytest.raises(InputError):
                iss(case["input"])
        else:
            assert count(iss(case["input"])) == expected, case


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".Whisper~R1C1~r1c2", [rules.Whispers("r1c1 r1c2")]),
        (".Lockout~0~R1C1~R1C2", [rules.Lockout("r1c1 r1c2", 1)]),
        (".Cage~0~R1C1~R1C2", [rules.Cage("r1c1 r1c2")]),
        (".PillArrow~2~R1C2~R1C1~R2C1", [rules.Arrow("r1c1 r1c2", "r2c1")]),
        (".DisjointSets.AntiConsecutive", [rules.DisjointGroups(), rules.NonConsecutive()]),
        (".XSum~C2~~6.LittleKiller~9~R9C2", [
            rules.XSum("r10c2", 6), rules.LittleKiller("r10c1", 9, "UR")
        ]),
        (".Replicate~F.V~R1C1~R2C1.End", [rules.XV("r1c1 r2c1", 5), rules.XV("r1c3 r2c3", 5)]),
    ],
)  # fmt: skip
def test_the_most_specific_rule_is_built(text, expected):
    assert satdoku.parse(text) == Puzzle(Board(9), expected)


def test_a_dot_is_no_exemption_from_anti_consecutive():
    dot = ".Shape~1x2~4~Raw.BlackDot~R1C1~R1C2"
    assert [count(iss(dot + more)) for more in (".StrictKropki", ".AntiConsecutive")] == [4, 2]


def test_givens_and_groups():
    assert satdoku.parse(".~R1C1_5") == Puzzle(Board(9), givens={"r1c1": 5})
    assert satdoku.parse(".~R1C1_5").is_plain
    puzzle = satdoku.parse(".~VA3_2~R1C1_1_2_3.Shape~4x4.Var~A~a%20name~2x2.~R1C1_2_3_4.Var~B~~4x4")
    assert puzzle.board.layers == (Layer("VA", range(1, 5), 4, 2), Layer("VB", range(1, 5)))
    assert puzzle == Puzzle(puzzle.board, (), {"VA:r2c1": 2}, {"r1c1": [2, 3]})


def test_a_key_is_decoded_once():
    first, second = satdoku.parse(".Pair~Oj~_~R1C1~R1C2.Pair~Oj~_~R2C1~R2C2").rules
    assert first.allowed is second.allowed


def test_shorthands():
    wiki, layout = satdoku.parse(WIKI), "1122112233443344"
    assert iss(WIKI) == iss(f"={WIKI}") == iss("\n".join(map("|".join, WIKI_ROWS))) == wiki
    assert iss("".join("123456789" if c == "." else c.ljust(9, ".") for c in WIKI)) == wiki
    assert iss("B" + "." * 255) == Puzzle(Board(16), givens={"r1c1": 2})
    assert iss("3" + "." * 15 + layout) == Puzzle(Board(4), givens={"r1c1": 3})
    assert not iss(SOLVED).clues
    assert satdoku.parse(SOLVED).givens.is_full  # ours keeps its meaning
    short = satdoku.parse(SHORT_KILLER)
    assert rules.Cage("r8c3 r8c4 r9c2 r9c3 r9c4", 7) in short.rules
    assert satdoku.parse("\n".join(SHORT_KILLER[i : i + 9] for i in range(0, 81, 9))) == short
    long = satdoku.parse("3x3:d:k:" + "769:" * 2 + "0:" * 79)
    assert long.rules == (rules.Cage("r1c1 r1c2", 3), rules.Diagonal(True), rules.Diagonal())


def test_sections_comments_and_links():
    text = f"# a title\n{WIKI}\n\n# and\n  .Anti\n King .Thermo ~R1C1\n~R1C2.\n"
    expected = satdoku.parse(WIKI).with_rules([rules.AntiKing(), rules.Thermometer("r1c1 r1c2")])
    assert satdoku.parse(text) == satdoku.parse(f"{ADDRESS}{quote(text)}&mode=solve") == expected


def test_commands_take_a_file_an_argument_or_a_pipe(tmp_path):
    text = ".Shape~4x4.Thermo~R1C1~R1C2~R1C3~R1C4"
    (path := tmp_path / "puzzle.txt").write_text(text, encoding="utf-16")
    for arguments in [path], [text], ["-"], [ADDRESS + text], [text, "--from", "iss"]:
        assert run_json("count", *arguments, stdin=text)[1][0]["count"] == 12
    run("convert", text, "-o", tmp_path / "out.iss")
    assert (tmp_path / "out.iss").read_text() == text.replace(".T", "\n.T") + "\n"


def test_several_puzzles_are_not_merged_in_silence():
    one, two = ".Cage~3~R1C1~R1C2.AntiKing", ".Cage~4~R2C1~R2C2.AntiKnight"
    for text in f"{one}\n{two}", f"{one}\n\n{two}", f"{SHORT_KILLER}\n\n{SHORT_KILLER}":
        with pytest.warns(SatdokuWarning, match="lines 1 and . each look like a whole puzzle"):
            assert satdoku.check_unique(satdoku.parse(text)).status == "unknown"
    for lines in [ADDRESS + one, ADDRESS + two], [SHORT_KILLER] * 3:
        assert [*satdoku.read(io.StringIO("\n".join(lines)))] == [*map(satdoku.parse, lines)]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert len(satdoku.parse(f"{one}\n  {two}").rules) == 4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (".Quad~R1C1~1.Quad~R1C1~2", "replaces an earlier clue"),
    ],
)
def test_warnings(text, words):
    with pytest.warns(SatdokuWarning, match=words):
        satdoku.parse(text)


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        (".thermo~R1C1", "unknown; try Thermo"),
        (".Or", "not closed"),
        (".End", "no block is open"),
        (".Pair~O*~_~R1C1~R1C2", "damaged"),
        (".Pair~OjOjOj~_~R1C1~R1C2", "made for another shape"),
        (".NFA~w8~_~R1C1", "damaged"),
        (".Regex~KDE~R1C1", "pattern"),
        (".Thermo~R1C1~R5C1", "R5C1 is outside the 4x4 grid"),
        (".Cage~x~R1C1", "whole number"),
        (".AntiKing~R1C1", "too many arguments"),
        (".ChaosArrow~R1C1", "needs chaos construction"),
        (".Doppelganger", "digits 0 to 4"),
        (".Var~A~~999", "1,000 cells"),
        (".Shape~9x9", "an earlier shape differs"),
    ],
)
def test_an_error_names_the_token_and_its_place(token, cause):
    with pytest.raises(InputError, match=cause) as caught:
        satdoku.parse(f"# title\n.Shape~4x4\n.AntiKing {token}\n")
    assert f"line 3, column 11: in `{token}`" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".Or" * 40 + ".End" * 40, "limit of 32"),
        (".Replicate~______" * 8 + ".~R1C1_1" + ".End" * 8, "over 500,000 arguments"),
        (".NFA~" + "Q8BAA" + "A" * 200_001 + "~_~R1C1", "65,536 states"),
        (".AntiKing" * 100_001, "100,000 tokens"),
    ],
    ids=lambda value: value[:12],
)
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        satdoku.parse(text)


def test_damaged_strings_give_puzzles_or_our_own_errors():
    chance = random.Random(2)
    for case in COUNTS * 3:
        text, place = case["input"], chance.randrange(len(case["input"]))
        junk = chance.choice(["", "~", ".", "_", "-", "0", "99", "~R1C1", "~-", "%"])
        try:
            assert isinstance(
                iss(text[:place] + junk + text[place + chance.randrange(6) :]), Puzzle
            )
        except InputError as error:
            assert error.line > 0


def test_what_was_read_is_written_in_the_same_rules():
    for case in COUNTS:
        puzzle = iss(case["input"])
        back = satdoku.parse(satdoku.convert(puzzle, "iss-link"))
        assert (back.board, back.candidates) == (puzzle.board, puzzle.candidates), case
        if set(back.rules) != set(puzzle.rules):
            assert count(back) == case["count"], case


@dataclass(frozen=True)
class Stated(satdoku.Rule):
    """A user's rule, which is only ever written."""

    parts: tuple

    def holds(self, grid):
        raise NotImplementedError

    def lower(self, board):
        return self.parts


ROW, H, G = ["r1c1", "r1c2", "r1c3"], Hidden("h", range(4)), Hidden("g", range(4))
SEES_2 = rules.Skyscraper("r1c0", 2)
RAW = Board((1, 3), "none", values=range(4), grids=())


@pytest.mark.parametrize(
    ("parts", "holds"),
    [
        ([Linear([*ROW, H], 0, weights=[1, 1, 1, -2])], lambda *v: sum(v) in (0, 2, 4, 6)),
        ([Linear(ROW, 2, 4)], lambda *v: 2 <= sum(v) <= 4),
        ([Count(ROW, [0, 3], 1, 2)], lambda *v: v.count(0) + v.count(3) in (1, 2)),
        ([Table(ROW, [(0, 1, 2), (3, 3, 0)])], lambda *v: v in [(0, 1, 2), (3, 3, 0)]),
        ([Linear(ROW[:2], 200, weights=[200, 100])], lambda a, b, c: 2 * a + b == 2),
        ([AllDifferent([*ROW, H, G])], lambda *v: False),
        (
            [AllDifferent([*ROW[:2], H]), AnyOf([Table([H, ROW[2]], [(0, 1)]), Table([H], [3])])],
            lambda a, b, c: a != b and (3 not in (a, b) or (0 not in (a, b) and c == 1)),
        ),
    ],
)
def test_primitives_and_hidden_variables_keep_the_solutions(parts, holds):
    back = satdoku.parse(satdoku.convert(Puzzle(RAW, [Stated(tuple(parts))]), "iss"))
    found = sorted(grid.values for grid in satdoku.solutions(back))
    assert found == [values for values in product(range(4), repeat=3) if holds(*values)]


@pytest.mark.parametrize(
    "puzzle",
    [
        Puzzle(Board(4), [rules.RegionSum("r1c2 r1c3 r2c3 r2c2 r1c2")]),
        Puzzle(Board(4), [rules.Entropic("r1c1 r2c2 r3c3"), rules.Nabner("r1c4 r4c1")]),
        Puzzle(Board(4), [rules.Lockout("r1c1 r2c3", 0), rules.WhiteDot("r1c1 r3c3")]),
        Puzzle(Board(4), [rules.Skyscraper("r1c0", 2), rules.Skyscraper("r1c0", 3)]),
        Puzzle(Board(4), [rules.AllOf([SEES_2, rules.Odd("r4c4")]), rules.Skyscraper("r1c0", 3)]),
        Puzzle(Board(4), [rules.NoXV(["r1c3 r1c4"]), rules.XV("r1c1 r1c2", 5)]),
        Puzzle(Board(4), [rules.Either([rules.AntiKnight(), rules.Odd("r1c1 r2c3 r4c4")])]),
        Puzzle(Board(3, values=[2, 4, 7]), [rules.Sandwich("r1c0", 4)]),
        Puzzle(Board(2), [rules.YinYang()]),
        Puzzle(Board((2, 3), "none", values=range(1, 4), grids=[(0, 0, 2, 2), (0, 1, 1, 2)])),
        Puzzle(Board(2, layers=[Layer("part", [1, 2, 3], regions=True)])),
        Puzzle(Board(2, layers=[Layer(name, [1, 2], 1) for name in ("a", "a2", "VA")])),
        Puzzle(RAW, [rules.Regex(ROW, "(12*)?2*")]),
        Puzzle(RAW, [rules.Pair(ROW, "a < b", any_two=True)]),
    ],
    ids=lambda puzzle: str([*puzzle.rules, "board"][0]),
)
def test_rules_that_are_only_nearly_iss_s_keep_their_count(puzzle):
    assert count(satdoku.parse(satdoku.convert(puzzle, "iss"))) == count(puzzle)


@pytest.mark.parametrize(
    ("text", "avoided"),
    [
        (".Shape~1x4~0-3.Sandwich~3~R1", ".Sandwich"),
        (".Shape~1x4~0-3.Lunchbox~3~R1C1~R1C2~R1C3~R1C4", ".Lunchbox"),
        (".Shape~1x3~0-2~Raw.SumLine~2~R1C1~R1C2~R1C3~LOOP", ".SumLine"),
        (".Shape~1x2~2~Raw.Regex~KDEyKik_~R1C1~R1C2", ".Regex"),
        (".Shape~1x2~3.ContainAtLeast~2_1~R1C1~R1C1~R1C2", ".Contain"),
        (".Shape~2x2~4.Sum~3~R1C1~R1C2", ".NoBoxes.Sum"),
        (".Shape~2x2~4.XSum~R1~6~", ".NoBoxes.XSum"),
        (".Shape~1x5~0-5.Lunchbox~5~R1C1~R1C2~R1C3~R1C4~R1C5", ".Lunchbox"),
        (".Shape~1x5~0-4.Sandwich~3~R1", ".Sandwich"),
        (".Shape~1x3~4~Raw.SameValues~2~R1C2~R1C2~R1C2~R1C1", ".SameValues"),
        (".Shape~2x2~0-5.EqualSum~R1C1~R2C2~-~R2C2~R1C1~R1C2", ".NoBoxes.EqualSum"),
        (".Shape~2x2~9.Or.RellikCage~9~R1C1~R1C2~R2C2.Thermo~R1C1~R1C2.End", ".RellikCage"),
        (".Shape~2x2.ChaosConstruction.ChaosArrow~R1C1~1~CC1~CC2~-~CC1~CC2", ".ChaosArrow"),
    ],
)
def test_what_iss_miscounts_is_written_in_another_way(text, avoided):
    written = satdoku.convert(text, "iss-link")
    assert avoided not in written
    assert count(satdoku.parse(written)) == count(iss(text)) > 0


@pytest.mark.parametrize(
    "token",
    [".~CC7_2", ".SameValues~2~CC16~R4C4", ".Thermo~CC6~CC7", ".Or.~R2C1_2.WhiteDot~CC6~CC7.End",
     ".CountDistinct~CC6~CC1~CC2", ".ConnectedValues~CC~1_2"],
)  # fmt: skip
def test_a_rule_on_the_numbers_of_regions_is_refused(token):
    with pytest.raises(InputError, match="numbers of the regions"):
        iss(CHAOS + token)


def test_a_rule_on_regions_is_kept_if_every_numbering_fits():
    differ = keys.pair_key([p for p in product(range(1, 5), repeat=2) if p[0] != p[1]], range(1, 5))
    puzzle = iss(f"{CHAOS}.SameValues~2~CC1~CC6.Pair~{differ}~_~CC11~CC16")
    assert count(iss(satdoku.convert(puzzle, "iss"))) == 102


def test_the_same_values_are_written_for_a_board_without_boxes():
    puzzle = iss(".Shape~5x5.RegionSameValues.~R1C1_1~R1C2_2~R1C3_3~R1C4_4~R2C1_2~R3C1_3~R4C1_4")
    assert count(iss(satdoku.convert(puzzle, "iss"))) == 56  # the reduced Latin squares


def test_automata_survive_their_keys():
    machine = keys.Machine(((5, 1, 7), (5, 1, 5), (6, 2, 7), (7, -1, 5)), (7,), (5, 6))
    key = keys.machine_key(machine, range(1, 3))
    assert count(iss(f".Shape~1x3~2~Raw.NFA~{key}~_~R1C1~-~R1C2~R1C3")) == 2  # 111 and 211


def test_own_types_are_written():
    assert satdoku.convert(example("killer"), "iss").count("\n.Cage~") == len(
        example("killer").rules
    )
    text = ".Shape~9x9\n.StrictKropki\n.WhiteDot~R1C1~R1C2\n.Sandwich~4~C2\n.Quad~R1C1~1~2\n"
    assert satdoku.convert(text, "iss") == text


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (Puzzle(Board(25)), "16x16"),
        (Puzzle(Board(4, holes="r1c1")), "holes"),
        (Puzzle(Board(2, values=[1, 20])), "values"),
        (Puzzle(Board(16, layers=[Layer(name, [1]) for name in "abc"])), "1,000 cells"),
        (Puzzle(RAW, [Stated((Connected(ROW, 1),))]), "stated: .* cannot be empty"),
        (Puzzle(Board(4), [rules.Either([rules.ConnectedValues([1])])]), "outside any choice"),
        (Puzzle(Board(4, "none"), [rules.ChaosConstruction()], {"region:r2c3": 2}), "region:r2c3"),
        (
            iss(CHAOS).with_rules(
                [rules.ChaosConstruction(), rules.WhiteDot("region:r2c2 region:r2c3")]
            ),
            "numbers of the regions",
        ),
    ],
)
def test_what_iss_cannot_hold_is_refused_by_name(puzzle, cause):
    with pytest.raises(OptionError, match=cause):
        satdoku.convert(puzzle, "iss")


def test_a_new_rule_needs_only_its_names():
    program = """
import satdoku
from satdoku.model.rule import Names
satdoku.rules.Product.names = Names(iss="Product~{total}~{cells}", fpuzzles="Product Cage")
puzzle = satdoku.Puzzle(satdoku.Board(4), [satdoku.rules.Product("r1c1 r1c2", 6)])
for to in "iss", "fpuzzles":
    back = satdoku.parse(text := satdoku.convert(puzzle, to))
    assert back == puzzle and not back.unread
    print(text)
"""
    shown = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT)
    assert ".Product~6~R1C1~R1C2" in shown
    data = json.loads(shown[shown.index("{") :])
    assert data["productcage"] == [{"cells": ["R1C1", "R1C2"], "value": "6"}]
    assert data["cage"][0]["fromConstraint"] == "Product Cage"
