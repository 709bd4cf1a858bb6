"""Maps and rules that stand beside a puzzle are used, or are named."""

import io
import json

import pytest

import satdoku
from satdoku import Board, InputError, Puzzle
from satdoku.formats.table import format_for_ending
from tests.formats.test_leftovers import MAPS, read
from tests.support import WIKI, WIKI_ROWS

LINE, GRID = "1.....4.........", "1...\n..4.\n....\n...."
LABELS = ["AAAB", "CABB", "CCDB", "CDDD"]
JIGSAW = Puzzle(Board.jigsaw(LABELS), givens={"r1c1": 1, "r2c3": 4})


@pytest.mark.parametrize(
    "text",
    [
        f"{GRID}\n{''.join(LABELS)}",
        f"[Puzzle]\n{GRID}\n[Regions]\n" + "\n".join(LABELS),
        f"puzzle,regions\n{LINE},{''.join(LABELS)}",
        json.dumps({"puzzle": LINE, "regions": "".join(LABELS)}),
        json.dumps({"puzzle": GRID.split(), "map": LABELS}),
        json.dumps({"status": "ok", "puzzle": GRID.split(), "regions": LABELS}),
    ],
)
def test_a_map_is_used(text):
    assert [(record.content, list(record.warnings)) for record in read(text)] == [(JIGSAW, [])]


def test_a_field_that_is_no_map_is_refused():
    for labels in "AAAB", MAPS["letters"]:
        with pytest.raises(InputError, match="regions"):
            satdoku.parse(json.dumps({"puzzle": LINE, "regions": labels}))


@pytest.mark.parametrize(
    "field", [{"thermos": [[0, 1]]}, {"antiknight": True}, {"box_width": 4}, {"rules": "Diagonal."}]
)
def test_a_status_hides_no_rule(field):
    plain = {"puzzle": GRID.split(), **field}
    without, (record,) = read(json.dumps(plain))[0], read(json.dumps({"status": "ok", **plain}))
    assert str(record.content) == str(without.content)
    assert isinstance(record.content, InputError) or record.puzzle.unread


@pytest.mark.parametrize("joint", ["\n", ""])
def test_a_map_with_a_typo_is_named(joint):
    labels = joint.join((MAPS["from 1"][:-1] + "8").split())
    with pytest.raises(InputError, match="map of regions, but 10 cells are labelled 8"):
        satdoku.parse(joint.join(WIKI_ROWS) + "\n\n" + labels)


@pytest.mark.parametrize("words", ["cage r1c1 r1c2 = 5", "diagonal", "Anti-knight", "r1c2 > r1c3"])
def test_a_title_that_states_a_rule_is_named(words):
    for text in f"{LINE} {words}", f"{words}\n{GRID}":
        (item,) = read(text)[0].puzzle.unread
        assert words in item.name
    titled = Puzzle(Board(4), givens={"r1c1": 1}, title=words)
    for name in "line", "grid", "csv":
        assert [record.content for record in read(satdoku.convert(titled, name))] == [titled]


def test_ascii_that_is_rich_in_punctuation_is_not_taken_for_utf_16():
    text = f"{WIKI} # .Shape" + "~R1C1_3~9x9.Cage~29" * 100
    for padding in "", " ":
        assert str(read(text + padding)[0].content) == WIKI


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("title", ["É", "Rätsel für Zoë", "Größe £5 «é»"])
def test_accents_come_through(title, encoding):
    assert satdoku.parse(f"{WIKI} {title}".encode(encoding)).title == title


def test_an_accent_after_much_ascii_is_utf_8():
    *_, last = satdoku.read(io.BytesIO((f"{WIKI}\n" * 2000 + f"{WIKI} Zoë").encode()))
    assert last.title == "Zoë"


def test_endings_follow_from_the_table():
    found = [format_for_ending(ending) for ending in ("xml", "txt", "sdk", "xlsx", "png")]
    assert found == ["opensudoku", "line", "sdk", None, None]
