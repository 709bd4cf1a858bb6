"""Each line or field of an input is used, or is known to mean nothing, or is named."""

import io
import json
import os

import pytest

import satdoku
from satdoku import Board, InputError, Puzzle, SatdokuError
from satdoku.formats.reading import records
from satdoku.formats.record import Hints
from satdoku.formats.text.one_line import expanded
from tests.formats.test_families import GRID, PUZZLE, ROWS, SAMPLES, ZEROS, workbook
from tests.support import SOLVED, WIKI, WIKI_DIGITS, WIKI_ROWS

LINK = satdoku.convert(PUZZLE, "fpuzzles-link").strip()
TEXTS = SAMPLES | {
    to: satdoku.convert(PUZZLE, to).strip() for to in ("toml", "fpuzzles", "fpuzzles-link", "ss")
}
BLOCKS = {"zebra": "zebra r1c1 r1c2\nzebra r2c1 r2c2", "77": "77 1 2\n77 3 4\n77 5 6"}
LETTERS = (
    "aaabbbccc aaabbbbcc aaabbcccc ddeeeeeff ddddeffff dddeeefff ggghhhhii ggghhhiii ggghhiiii"
)
JIGSAW = Puzzle(Board.jigsaw(LETTERS), givens=PUZZLE.givens)
MAPS = {
    "letters": LETTERS,
    "from 0": LETTERS.translate(str.maketrans("abcdefghi", "012345678")),
    "from 1": LETTERS.translate(str.maketrans("abcdefghi", "123456789")),
}


def read(data, **hints):
    data = data.encode() if isinstance(data, str) else data
    return [one for r in records(io.BytesIO(data), Hints(**hints)) for one in expanded(r)]


def warned(data, **hints):
    return [warning for record in read(data, **hints) for warning in record.warnings]


def unread(data):
    """What is unread in each puzzle, with its content."""
    puzzles = [r.content for r in read(data) if isinstance(r.content, Puzzle)]
    return [f"{item}: {item.content}" for puzzle in puzzles for item in puzzle.unread]


@pytest.mark.parametrize("name", TEXTS)
def test_an_unexplained_block_is_named_or_refused(name):
    text = TEXTS[name]
    assert warned(text) == unread(text) == []
    for word, block in BLOCKS.items():
        for gap in "\n", "\n\n":
            for changed in text + gap + block, block + gap + text:
                if name == "sadman" and changed.endswith("77 5 6"):
                    continue  # numbers in the section of a player's pencil marks
                refused = any(isinstance(r.content, InputError) for r in read(changed))
                assert refused or word in "".join(warned(changed) + unread(changed)), changed


NOTED = f"{GRID}\nzebra"
CELLS = ",".join(f"c{i}" for i in range(81))
FIELDS = {
    "json": json.dumps({"id": 1, "puzzle": WIKI, "zebra": [1]}),
    "json, around": json.dumps({"zebra": 1, "puzzles": [{"puzzle": WIKI}] * 3}),
    "json, metadata": json.dumps({"puzzle": WIKI, "metadata": {"author": "x", "zebra": 1}}),
    "json, text": json.dumps({"puzzle": NOTED}),
    "json, solution": json.dumps({"puzzle": WIKI, "solution": NOTED}),
    "json, after": json.dumps(ROWS) + " zebra",
    "jsonl": (json.dumps({"puzzle": WIKI, "zebra": 1}) + "\n") * 5,
    "csv": "id,puzzle,zebra\n" + f"1,{WIKI},\n" + f"2,{WIKI},x\n" * 5,
    "csv, text": f'id,puzzle\n1,{WIKI}\n2,"{NOTED}"',
    "csv, a column a cell": f"{CELLS},zebra\n{','.join(ZEROS)},1",
    "dzn": SAMPLES["dzn"] + " zebra = true;",
    "xml, attribute": f'<opensudoku><game data="{ZEROS}" zebra="1"/></opensudoku>',
    "xml, element": f'<opensudoku><game data="{ZEROS}"/><zebra/></opensudoku>',
    "xml, text": f'<opensudoku><game data="{ZEROS}">zebra</game></opensudoku>',
    "toml": f'satdoku = 1\ngivens = """\n{NOTED}"""',
    "section": f"[Puzzle]\n{GRID}\n[zebra]",
    "link": LINK.rstrip("=") + " zebra",
    "sheet": workbook([*ROWS, [], ["zebra"]]),
    "sheet, column": workbook([["puzzle", "zebra"], [ZEROS, 1]]),
    "sheet of notes": workbook(ROWS, [["words"]], title="zebra"),
}


@pytest.mark.parametrize("name", FIELDS)
def test_an_unexplained_field_is_unread(name):
    assert {record.content for record in read(FIELDS[name])} == {PUZZLE}
    (item,) = set(unread(FIELDS[name]))
    assert "zebra" in item and not warned(FIELDS[name])


def test_what_has_no_name_of_its_own():
    assert "column 3" in unread(f"id,puzzle\n1,{WIKI},x")[0]
    assert "repeated" in unread(f'{{"puzzle": "{SOLVED}", "puzzle": "{WIKI}"}}')[0]
    assert "column 165" in unread(f"{WIKI} {SOLVED} {SOLVED[::-1]}")[0]


def test_ids_and_ratings_mean_nothing_nor_does_a_byline():
    assert unread(f",id,puzzle,clues,difficulty_range,Hidden Singles\n0,a,{WIKI},30,1,2") == []
    assert unread(f"by me\nLevel: hard\nPuzzle\n{GRID}\nNormal sudoku rules apply.") == []


@pytest.mark.parametrize("labels", MAPS)
@pytest.mark.parametrize("shape", ["packed", "spaced", "commas", "one line"])
def test_a_map_beside_a_puzzle(labels, shape):
    joint = {"spaced": " ", "commas": ","}.get(shape, "")
    drawn = ("" if shape == "one line" else "\n").join(map(joint.join, MAPS[labels].split()))
    for givens in GRID, ZEROS:
        for gap in "\n", "\n\n", "\n\nRegions:\n":
            for text in givens + gap + drawn, drawn + gap.replace("Regions", "Givens") + givens:
                field, toml = json.dumps({"problem": text}), f'satdoku = 1\ngivens = """{text}"""'
                for whole in text, field, toml:
                    assert [record.content for record in read(whole)] == [JIGSAW], whole
                twice = read(f"{text}\n\n{text}", bulk=True)
                assert [record.content for record in twice] == [JIGSAW] * 2, text


def test_a_map_in_a_long_list_and_as_rows_of_json():
    digits = MAPS["from 1"].replace(" ", "")
    text = "\n".join([WIKI] * 4 + [digits] + [WIKI] * 3)
    assert [r.content for r in read(text, bulk=True)] == [PUZZLE] * 3 + [JIGSAW] + [PUZZLE] * 3
    assert len(unread(text)) == 2 and "between two puzzles" in warned(text)[0]
    rows = [list(map(int, row)) for row in MAPS["from 1"].split()]
    assert satdoku.parse(json.dumps([ROWS, rows])) == JIGSAW
    (record,) = read(f"{WIKI} {SOLVED} {digits}")
    assert (record.content, str(record.solution)) == (JIGSAW, SOLVED)


def test_what_is_no_map():
    latin = [SOLVED[i : i + 9] for i in range(0, 81, 9)]
    scattered = [latin[0][1] + latin[0][0] + latin[0][2:], *latin[1:]]
    for block in latin, scattered:
        first, second = read("\n".join([GRID, "", *block]))
        assert (first.content, str(second.content)) == (PUZZLE, "".join(block))
    assert satdoku.parse(MAPS["from 1"].replace(" ", "\n")).board == Board(9)
    with pytest.raises(InputError, match="no puzzle of its size"):
        satdoku.parse(LETTERS.replace(" ", "\n"))


def test_a_pipe_gives_a_line_at_once_and_still_waits_for_a_map():
    out, into = os.pipe()
    with open(out, "rb") as source, open(into, "w") as sink:
        print(WIKI, file=sink, flush=True)
        puzzles = satdoku.read(source)
        assert next(puzzles) == PUZZLE
        print(GRID, *LETTERS.split(), sep="\n", file=sink)
        sink.close()
        assert next(puzzles) == JIGSAW


def test_sixteen_sparse_rows_have_two_readings():
    rows = ["." * i + "1234"[i % 4] + "." * (15 - i) for i in range(16)]
    assert satdoku.parse(rows).size == 16
    for text in "\n".join(rows), json.dumps(rows):
        (record,) = read(text)
        assert "pass --size 16 or --size 4" in record.content.cause
        assert [record.puzzle.size for record in read(text, size=4)] == [4] * 16
        assert [record.puzzle.size for record in read(text, size=16)] == [16]


@pytest.mark.parametrize("to", ["toml", "fpuzzles", "dzn", "triples", "candidates"])
def test_an_option_that_cannot_apply_is_an_error(to):
    for options in {"alphabet": "0-8"}, {"size": 6}:
        with pytest.raises(InputError):
            satdoku.parse(satdoku.convert(PUZZLE, to), **options)


def test_a_box_cannot_overrule_a_map():
    for text in satdoku.convert(JIGSAW, "toml"), "\n".join([GRID, *LETTERS.split()]):
        with pytest.raises(InputError, match="--box 3x3"):
            satdoku.parse(text, box=(3, 3))


def test_candidates_beside_givens():
    solved = "972.54.63354.26.97681937425547612938816395274293478651138569742429783516765241389"
    assert satdoku.count(satdoku.parse(solved)) == 2
    assert satdoku.parse(f":0000:x:{solved}:114::").candidates[3] == set(range(2, 10))
    both = satdoku.parse(json.dumps({"puzzle": WIKI, "candidates": [[], [], [1, 4]] + [[]] * 78}))
    assert (both.givens, both.candidates[2]) == (PUZZLE.givens, {1, 4})


@pytest.mark.parametrize(
    "version, notes", [(2, "0|"), (2, "12"), (3, "0"), (4, "0|0"), (5, "0|0|0")]
)
def test_opensudoku_saves(version, notes):
    cells = zip(WIKI_DIGITS, SOLVED, strict=True)
    data = "".join(f"{s}|{notes}|{int(not d)}|" for d, s in cells)
    assert satdoku.parse(f'<game data="version: {version}&#10;{data}"/>') == PUZZLE


def test_opensudoku_gets_a_folder_name_before_its_games():
    assert "<name>satdoku</name>\n  <game" in satdoku.convert(PUZZLE, "opensudoku")


def test_slips_that_are_clear():
    assert satdoku.parse("." * 35 + "1", box="3x2").board == Board(6, (3, 2))
    assert satdoku.parse(WIKI, size="9") == PUZZLE
    for one in PUZZLE.givens, WIKI, ROWS, WIKI_ROWS, WIKI_DIGITS:
        assert satdoku.convert(one, "line") == f"{WIKI}\n"
        assert satdoku.convert([one, one], "line") == f"{WIKI}\n" * 2


@pytest.mark.parametrize(
    "slip",
    [
        lambda: satdoku.parse(WIKI, size="nine"),
        lambda: satdoku.parse(WIKI, size=9.5),
        lambda: satdoku.parse(WIKI, box=3),
        lambda: satdoku.parse(WIKI, alphabet=9),
        lambda: satdoku.parse(WIKI, format=["line"]),
        lambda: satdoku.parse(PUZZLE, size=4),
        lambda: satdoku.load(ROWS),
        lambda: satdoku.read(None),
        lambda: satdoku.convert(None, "line"),
        lambda: satdoku.convert("line", PUZZLE),
    ],
)
def test_slips_that_are_not(slip):
    with pytest.raises(SatdokuError):
        slip()


def test_a_size_line_does_not_stand_in_for_a_blank_row():
    rows = [" ".join(row).replace(".", "-") for row in ["." * 9, *WIKI_ROWS[1:]]]
    assert str(satdoku.parse("\n".join(["9 9", *rows]))) == "." * 9 + WIKI[9:]


def test_a_samurai_is_not_taken_for_a_large_board_in_silence():
    rows = [f"{row}...{row}" for row in WIKI_ROWS]
    (warning,) = warned("\n".join([*rows, *["1" + "." * 20] * 3, *rows]))  # no known layout
    assert "Samurai" in warning


def test_a_map_on_the_line_may_leave_cells_in_no_region():
    assert satdoku.parse("1" + "." * 15 + " AA..AA....BB..BB").board.regions.count(None) == 8


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_wrong_solution_in_letters_is_no_map(gap):
    solved = "".join(chr(65 + (r * 4 + r // 4 + c) % 16) for r in range(16) for c in range(16))
    found = read("." * 9 + solved[9:] + gap + "BA" + solved[2:])
    assert {record.content.board for record in found} == {Board(16)}


@pytest.mark.parametrize("aside", ["by Anna", "Normal sudoku rules apply"])
def test_an_aside_below_a_one_line_puzzle_is_skipped(aside):
    puzzle = satdoku.parse(f"{WIKI}\n{aside}\n")
    assert (puzzle.givens, puzzle.unread) == (PUZZLE.givens, ())


@pytest.mark.parametrize("damaged", ["???", "puzzle: 530070000", "by 530070000", "zebra crossing"])
def test_a_damaged_line_of_a_list_is_no_aside(damaged):
    found = records(io.StringIO(f"{WIKI}\n{damaged}\n{WIKI}\n"), Hints())
    assert [type(record.content) for record in found] == [Puzzle, InputError, Puzzle]


@pytest.mark.parametrize(
    ("above", "title"),
    [
        ("Monday\nby Anna", "Monday"),
        ("Monday\nby Anna\nNormal sudoku rules apply", "Monday"),
        ("By the Sea", "By the Sea"),
    ],
)
def test_an_aside_does_not_take_the_place_of_the_title(above, title):
    puzzle = satdoku.parse(f"{above}\n{GRID}")
    assert (puzzle.title, puzzle.unread) == (title, ())


def test_a_rule_above_an_aside_is_still_unread():
    assert satdoku.parse(f"Digits on the diagonal differ\nby Anna\n{GRID}").unread
