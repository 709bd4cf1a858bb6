"""Drawings and fog are kept as marks, and `--meaning` makes rules of them."""

import json
from xml.etree import ElementTree

import pytest

import satdoku
from satdoku import Board, InputError, OptionError, Puzzle, rules
from satdoku.model.drawings import Drawing, Fog
from satdoku.model.marks import Outline, Shade, Stroke, Symbol
from tests.support import run, run_json

SOLVED = "1234341221434321"
BOXES = [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]
CAGES = [{"cells": [0, 4], "value": "3"}, {"cells": [2, 3], "value": "12"}]
PRODUCTS = {"type": 2001, "name": "products", "cages": CAGES}
MARKUP = '<script>&"'
EVERY_KIND = (
    Drawing("My cages", (Outline("r1c1 r1c2", MARKUP),)),
    Drawing("rivers", (Stroke("r1c1 r2c2", "#00ff0080"), Stroke("r3c1 r3c3", arrow=True))),
    Drawing("walls", (Stroke("r1c3 r3c3", shifts=[(0.5, -0.5), (-0.5, -0.5)]),)),
    Drawing("dots", (Symbol("r1c1 r2c1", "7", "circle", fill="#ff0000"), Symbol("r0c2", "x"))),
    Drawing("frame", (Shade("r4c4", "#ffcccc"),), decoration=True),
)


def maker(*constraints, givens=range(2, 8)):
    cells = [{"value": int(d), "given": i in givens} for i, d in enumerate(SOLVED)]
    listed = [{"type": 1, "regions": BOXES}, *constraints]
    puzzle = {"size": 4, "cells": cells, "constraints": listed}
    return json.dumps({"formatVersion": "1.5.0", "puzzle": puzzle})


def pad(**fields):
    return json.dumps({"id": "x", "cells": [[{}] * 4] * 4, **fields})


def line(*points, colour="#67f067"):
    return {"wayPoints": [[r - 0.5, c - 0.5] for r, c in points], "color": colour, "thickness": 9}


def shape(row, column, width=0.8, **more):
    size = {"width": width, "height": min(width, 0.8), "rounded": True}
    return {"center": [row - 0.5, column - 0.5], "backgroundColor": "#ccc", **size, **more}


def svg(puzzle, tmp_path):
    satdoku.write_pages(puzzle, tmp_path / "a.svg")
    return (tmp_path / "a.svg").read_text()


def texts(page):
    return [x.text for x in ElementTree.fromstring(page).iter() if x.tag.endswith("text")]


@pytest.mark.parametrize("to", ["toml", "json", "sudokupad-link"])
def test_every_kind_of_mark_and_fog_come_back(to):
    fog = Fog("r1c1", [("r1c1", "r2c1 r2c2")])
    back = satdoku.parse(satdoku.convert(Puzzle(Board(4), drawings=EVERY_KIND, fog=fog), to))
    assert set(back.drawings) == set(EVERY_KIND) and back.fog == fog
    assert {item.drawing for item in back.unread} == {"My cages", "rivers", "walls", "dots"}


def test_a_picture_shows_them_and_text_stays_text(tmp_path):
    page = svg(Puzzle(Board(4), drawings=EVERY_KIND), tmp_path)
    assert {MARKUP, "7", "x"} <= set(texts(page))
    assert all(colour in page for colour in ("#7fff7f", "#ff0000", "#ffcccc"))


def test_a_link_refuses_a_mark_that_it_cannot_place():
    drawing = Drawing("tiny", (Symbol("r1c1", "3", shift=(0.25, 0.25)),))
    with pytest.raises(OptionError, match="would lose the symbols 'tiny'"):
        satdoku.convert(Puzzle(Board(4), drawings=[drawing]), "sudokupad-link")


def test_what_marks_cannot_show_is_still_unread(tmp_path):
    with pytest.raises(OptionError, match="would lose the lines"):
        svg(satdoku.parse(pad(lines=[{"d": "M0 0C1 1 2 2 3 3"}])), tmp_path)


def test_fog_hides_from_the_file_itself(tmp_path):
    def page(total, digit, end):
        clues = [rules.Cage("r3c3 r3c4", total), rules.Cage("r1c1 r1c2", 3)]
        drawn = Drawing("a", (Stroke(f"r1c1 r2c1 {end}"), Symbol(end, total)))
        givens = {"r4c4": digit, "r1c2": 2}
        return svg(
            Puzzle(Board(4), clues, givens, drawings=[drawn], fog=Fog("r1c1 r1c2")), tmp_path
        )

    assert page(5, 1, "r3c1") == page(7, 2, "r3c2")
    assert {"2", "3"} <= set(texts(page(5, 1, "r3c1")))


@pytest.mark.parametrize("value, lit", [("FOW", "r1c1-r2c2"), ("FOGLIGHT", "r1c1")])
def test_a_cage_lifts_as_much_fog_as_in_sudokupad(value, lit):
    data = {"size": 4, "grid": [[{}] * 4] * 4, "cage": [{"cells": ["R1C1"], "value": value}]}
    assert satdoku.parse(json.dumps(data)).fog == Fog(lit)


def test_a_trigger_keeps_to_the_board():
    trigger = {"trigger": {"cell": "r1c1"}, "effect": {"cells": "r1c2r9c9"}}
    data = {"size": 4, "grid": [[{}] * 4] * 4, "triggereffect": [trigger]}
    assert satdoku.parse(json.dumps(data)).fog == Fog((), (("r1c1", "r1c2"),))
    for cells, lit in ("r9c9", "r1c1"), ("r1c1", "r9c9"):
        fog = {"triggers": [{"cells": cells, "lit": lit}]}
        with pytest.raises(InputError, match="r9c9"):
            satdoku.parse(json.dumps({"satdoku": 2, "size": 4, "fog": fog}))


def test_a_links_text_names_no_cell_under_fog():
    with pytest.raises(OptionError, match="under the fog"):
        satdoku.convert(
            Puzzle(Board(4), [rules.WhiteDot("r2c1 r4c4")], fog=Fog("r1c1")), "fpuzzles"
        )


def test_a_fog_puzzle_keeps_its_solution_by_way_of_a_file():
    kept = satdoku.convert(maker({"type": 4000, "cells": [5]}), "toml")
    data = json.loads(satdoku.convert(kept, "fpuzzles"))
    assert data["foglight"] == ["R2C2"] and data["solution"] == list(map(int, SOLVED))


def test_the_message_names_the_drawing_and_suggests_its_rule():
    text = maker(PRODUCTS, givens=range(5, 16))
    assert run_json("count", text, "--meaning", "products=product")[1][0]["count"] == 1
    status, (answer,) = run_json("unique", maker(PRODUCTS))
    assert status == 3 and "suggests --meaning products=product" in answer["reason"]
    sums = PRODUCTS | {"cages": [{"cells": [0, 4], "value": "4"}]}  # a cage, or a sum
    assert "suggests" not in run_json("unique", maker(sums))[1][0]["reason"]


def test_what_any_sudoku_fits_is_not_suggested():
    row = {
        "type": 2000,
        "lines": [[{"x": 0.5, "y": 1.5}, {"x": 3.5, "y": 1.5}]],
    }  # as a renban does
    assert [x.suggested for x in satdoku.parse(maker(row)).drawings] != ["renban"]


def test_a_meaning_that_the_stored_solution_breaks_gives_no_verdict():
    status, (answer,) = run_json("unique", maker(PRODUCTS), "--meaning", "products=sum")
    assert status == 3 and "the stored solution" in answer["reason"]


@pytest.mark.parametrize(
    "fields, meaning, expected",
    [
        ({"lines": [line((1, 1), (1, 3))]}, "whispers", rules.Whispers("r1c1 r1c2 r1c3")),
        ({"lines": [line((1, 1), (2, 2))]}, "whispers:gap=3", rules.Whispers("r1c1 r2c2", 3)),
        (
            {"lines": [line((1, 1), (1, 3))], "underlays": [shape(1, 3)]},
            "thermometer",
            rules.Thermometer("r1c3 r1c2 r1c1"),
        ),
        (
            {"arrows": [line((1.3, 2), (3.8, 2))], "overlays": [shape(1, 1.5, 1.8)]},
            "arrow",
            rules.Arrow("r1c1 r1c2", "r2c2 r3c2 r4c2"),
        ),
        ({"lines": [line((1, 1), (2, 1), (2, 2.5))]}, "renban", rules.Renban("r1c1 r2c1 r2c2")),
        (
            {"lines": [line((1, 1), (1, 2), (2, 2), (1, 1))]},
            "sum:total=7",
            rules.Sum("r1c1 r1c2 r2c2", 7),
        ),
        (
            {"lines": [line((1, 1), (1, 2))]},
            "pair:relation=a+b in [3, 5]",
            rules.Pair("r1c1 r1c2", relation="a+b in [3, 5]"),
        ),
        ({"overlays": [shape(2, 2, 3.6, angle=45)]}, "cage", rules.Cage("r1c1 r2c2 r3c3")),
        ({"overlays": [shape(1, 1.5, 0.2)]}, "black-dot", rules.BlackDot("r1c1 r1c2")),
        ({"overlays": [shape(1.5, 1, 0.2, text="V")]}, "xv", rules.XV("r1c1 r2c1", 5)),
        (
            {"overlays": [shape(1, 1.5, 0.2, text="<")]},
            "greater-than",
            rules.GreaterThan("r1c2 r1c1"),
        ),
        (
            {"overlays": [shape(1.5, 1.5, text="1 3")]},
            "quadruple",
            rules.Quadruple("r1c1 r1c2 r2c1 r2c2", [1, 3]),
        ),
        ({"overlays": [shape(0, 2, text="5")]}, "x-sum", rules.XSum("r0c2", 5)),
        ({"underlays": [shape(1, 1), shape(3, 3)]}, "odd", rules.Odd("r1c1 r3c3")),
        (
            {"cages": [{"cells": [[0, 0], [0, 1]], "value": "6x"}]},
            "product:distinct=true",
            rules.Product("r1c1 r1c2", 6, distinct=True),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_meaning_makes_the_rule(fields, meaning, expected):
    name = satdoku.parse(pad(**fields)).drawings[0].name
    puzzle = satdoku.parse(pad(**fields), meanings={name: meaning})
    assert puzzle.rules == (expected,) and not puzzle.drawings and not puzzle.unread


def test_a_drawing_may_have_two_meanings():
    meanings = "--meaning", "green-lines=whispers", "--meaning", "green-lines=renban"
    done = run("convert", pad(lines=[line((1, 1), (1, 3))]), *meanings, "--to", "toml")
    assert list(map(type, satdoku.parse(done.stdout).rules)) == [rules.Whispers, rules.Renban]


def test_an_arrow_that_points_at_a_circle_keeps_its_way():
    text = pad(arrows=[line((1, 1), (1, 3))], underlays=[shape(1, 3)])
    puzzle = satdoku.parse(text, meanings={"green-arrows": "arrow"})
    assert puzzle.rules == (rules.Arrow("r1c1", "r1c2 r1c3"),)


def test_a_sign_is_read_as_it_is_seen_however_its_cells_are_listed():
    puzzle = Puzzle(Board(4), drawings=[Drawing("a", (Symbol("r1c2 r1c1", "<"),))])
    back = satdoku.parse(satdoku.convert(puzzle, "toml"), meanings={"a": "greater-than"})
    assert back.rules == (rules.GreaterThan("r1c2 r1c1"),)


@pytest.mark.parametrize(
    "fields, meaning, cause",
    [
        ({"lines": [line((1, 1), (1, 2.5), (3, 2.5), (3, 4))]}, "renban", "along the edges"),
        ({"lines": [line((1, 1), (1, 3))], "underlays": [shape(1, 2)]}, "thermo", "neither end"),
        ({"underlays": [shape(1, 1), shape(3, 1)]}, "thermo", "needs a line"),
        ({"underlays": [shape(1, 1), shape(3, 1)]}, "black-dot", "between two cells"),
        ({"overlays": [shape(1, 1.5, 0.2, text="v")]}, "greater-than", "the sign > or <"),
    ],
)
def test_a_drawing_that_does_not_show_the_rule_is_refused(fields, meaning, cause):
    name = satdoku.parse(pad(**fields)).drawings[0].name
    with pytest.raises(InputError, match=cause):
        satdoku.parse(pad(**fields), meanings={name: meaning})


def test_decoration_stays_and_is_not_unread():
    text = pad(lines=[line((1, 1), (1, 2)), line((2, 1), (2, 2), colour="#f067f0")])
    puzzle = satdoku.parse(text, meanings={"Green lines": "decoration"})
    assert len(puzzle.drawings) == 2 and [x.drawing for x in puzzle.unread] == ["pink-lines"]


@pytest.mark.parametrize(
    "meaning, cause",
    [
        ("products", "NAME=RULE"),
        ("prodcts=product", "the puzzle has 'products'"),
        ("products=prodct", "did you mean product"),
        ("products=renban", "no use for the label '3'"),
        ("products=anti-king", "cannot mean anti-king"),
        ("products=product:gap=1", "no setting 'gap'"),
        ("products=product:distinct", "whispers:gap=4"),
        ("products=product:distinct=yes", "true or false"),
        ("products=pair", "needs a relation"),
        ("products=product:distinct=3", "true or false"),
    ],
)
def test_a_bad_meaning_names_its_cause(meaning, cause):
    done = run("unique", maker(PRODUCTS), "--meaning", meaning)
    assert done.exit_code == 2 and cause in done.stderr


@pytest.mark.parametrize(
    "fields, cause",
    [
        ('mark = "blob", cells = "r1c1"', "cage, line, symbol, shade"),
        ('mark = "line", cells = "r1c1 r9c9"', "r9c9"),
        ('mark = "line", cells = "r1c1", colour = \'"/><a\'', "a colour is"),
        ('mark = "line", cells = "r1c1", width = nan', "`width`"),
        ('mark = "line", cells = "r1c1", shifts = [1]', "a shift"),
        ('mark = "line", cells = "r1c1", arrow = "no"', "true or false"),
        ('mark = "symbol", cells = "r1c1", figure = "star"', "circle or square"),
    ],
)
def test_a_slip_in_a_native_file(fields, cause):
    with pytest.raises(InputError, match=cause):
        satdoku.parse(
            f'satdoku = 2\nsize = 4\ndrawings = [{{ name = "a", marks = [{{{fields}}}] }}]'
        )


def test_dedupe_tells_drawings_apart(tmp_path):
    texts = [maker(PRODUCTS), maker(PRODUCTS), maker(PRODUCTS | {"cages": CAGES[:1]}), maker()]
    (path := tmp_path / "many.jsonl").write_text("\n".join(texts))
    assert "3 kept, 1 duplicates" in run("dedupe", path).stderr
