import csv
import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import satdoku
from satdoku import Board, InputError, OptionError, Puzzle
from satdoku.formats.writing import WRITERS
from tests.formats.test_families import SAMPLES, contents
from tests.support import CLASH, PUZZLES, SOLVED, WIKI, example, run, spawn

SIZES = (4, 5, 6, 9, 10, 12, 16, 25)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=20)


@st.composite
def puzzles(draw, sizes=SIZES):
    size, random = draw(st.sampled_from(sizes)), draw(st.randoms(use_true_random=True))
    share = draw(st.sampled_from([0.05, 0.4, 1]))
    digits = [random.randint(1, size) * (random.random() < share) for _ in range(size * size)]
    return Puzzle(Board(size), givens=digits, title=draw(st.text(max_size=12)))


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.filterwarnings("ignore:left out of.*the title")
@seeded
@given(st.data())
def test_write_then_read_is_the_identity(name, data):
    form = WRITERS[name]
    sizes = [size for size in SIZES if size <= 16 or not name.startswith("iss")]
    one = data.draw(puzzles([9] if form.only_9x9 else sizes))
    written = [one] if form.between is None else [one, data.draw(puzzles([one.size]))]
    assert contents(satdoku.convert(written, name)) == written


@pytest.mark.parametrize("name", ["line", "csv", "tsv", "jsonl"])
@pytest.mark.parametrize(
    "title", ["a {", "[[", "x = [|", "\uff02", "see f-puzzles.com/1", "Daily #3", "0,solution"]
)
def test_a_title_does_not_decide_the_format(name, title):
    for size in 4, 9, 16:
        written = [Puzzle(Board(size), givens={"r1c2": size}, title=title)] * 2
        assert contents(satdoku.convert(written, name)) == written


@pytest.mark.parametrize("name", ["grid", "csv-grid"])
def test_an_empty_16x16_board_is_not_sixteen_small_ones(name):
    written = [example("16x16").with_givens({"r1c1": 16}), Puzzle(Board(16))]
    assert contents(satdoku.convert(written, name)) == written


@settings(seeded, max_examples=600)
@given(st.sampled_from(sorted(SAMPLES)), st.data())
def test_a_damaged_file_gives_puzzles_or_our_own_errors(name, data):
    damaged = bytearray(SAMPLES[name].encode())
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(damaged)))
        damaged[start : start + data.draw(st.integers(0, 12))] = data.draw(st.binary(max_size=3))
    found = contents(bytes(damaged))
    assert found and all(isinstance(item, Puzzle | InputError) for item in found)


@pytest.mark.parametrize("name", WRITERS)
def test_nothing_is_lost_in_silence(name):
    limited = Puzzle(Board(9), candidates={"r1c1": [1, 2]})
    for puzzle, able in (example("jigsaw"), ()), (limited, ("candidates", "pencilmarks", "sdx")):
        if name in (*able, "json", "jsonl", "toml", "iss") or "fpuzzles" in name or "link" in name:
            assert satdoku.parse(satdoku.convert(puzzle, name)) == puzzle
        else:
            with pytest.raises(OptionError, match="cannot hold"):
                satdoku.convert(puzzle, name)


@pytest.mark.parametrize(
    "name", ["csv", "tsv", "opensudoku", "jsonl", "toml", "line", "grid", "sdk"]
)
def test_titles_stay_text(name):
    title = "=SUM(1;2) <b>\"&',"
    text = satdoku.convert(Puzzle(Board(9), givens=satdoku.parse(WIKI).givens, title=title), name)
    assert satdoku.parse(text).title == title
    if name == "csv":
        assert list(csv.reader(io.StringIO(text)))[1][0] == "'" + title


def test_convert_command(tmp_path):
    assert (
        run("convert", f"{WIKI} {SOLVED}", "--to", "csv").stdout
        == f"title,puzzle,solution\n,{WIKI},{SOLVED}\n"
    )
    assert run("convert", PUZZLES / "set.txt", "-o", tmp_path / "one.sdk").exit_code == 2
    assert run("convert", PUZZLES / "jigsaw.txt", "-o", tmp_path / "j.csv").exit_code == 2
    assert not list(tmp_path.iterdir())
    (mine := tmp_path / "mine.csv").write_text(content := f"puzzle,rating\n{WIKI},3\n")
    assert (
        run("convert", mine, "-o", mine).exit_code
        == run("encode", WIKI, mine, "-o", mine).exit_code
        == 2
    )
    assert mine.read_text() == content


def test_add_on_rules_are_drawn_for_viewers_and_read_back_without_a_warning(recwarn):
    rules = [satdoku.rules.Renban("r1c1 r1c2"), satdoku.rules.XSum("r0c3", 12)]
    puzzle = satdoku.Puzzle(satdoku.Board(9), rules)
    data = json.loads(text := satdoku.convert(puzzle, "fpuzzles"))
    assert data["line"][0]["lines"] == [["R1C1", "R1C2"]]
    assert (data["text"][1]["cells"], data["text"][1]["value"]) == (["R0C3"], "12")
    assert satdoku.parse(text) == puzzle and not recwarn


def test_an_answer_in_the_place_of_a_solution_keeps_its_line():
    printed = run("solve", CLASH, "123", WIKI, CLASH).stdout
    assert [type(item) for item in contents(printed)] == [InputError] * 2 + [Puzzle, InputError]


def test_a_variant_drawn_as_text_is_not_read_as_a_classic():
    puzzle = example("anti-knight")
    for text in satdoku.show(puzzle), run("check", PUZZLES / "anti-knight.toml").stdout:
        assert "no classic board" in str(*contents(text))
    solved = run("solve", PUZZLES / "anti-knight.toml").stdout
    assert satdoku.parse(solved).givens == satdoku.solve(puzzle)


def test_convert_writes_utf_8_into_a_pipe_in_any_locale():
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    with spawn("convert", "-", "--to", "toml", env=env, encoding="utf-8") as process:
        assert satdoku.parse(process.communicate(f"{WIKI} # Noël")[0]).title == "Noël"


def test_convert_takes_a_board_or_a_path_as_other_functions_do():
    assert satdoku.convert(Board(4), "line") == "." * 16 + "\n"
    assert satdoku.convert([Board(4)] * 4, "line") == ("." * 16 + "\n") * 4
    many = PUZZLES / "set.txt"
    assert satdoku.convert(many, "sdm") == satdoku.convert(satdoku.read(many), "sdm")
