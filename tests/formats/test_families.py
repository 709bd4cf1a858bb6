import gzip
import io
import json
import sys
from textwrap import indent

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

import satdoku
from satdoku import InputError, Puzzle
from satdoku.files.reading import MAX_LINE
from satdoku.formats.reading import records
from satdoku.formats.record import Hints
from tests.support import SOLVED, WIKI, WIKI_DIGITS, WIKI_ROWS, example, run, run_json

PUZZLE = satdoku.parse(WIKI)
ZEROS = WIKI.replace(".", "0")
ROWS = PUZZLE.givens.tolist()
LISTS = ",\n".join(map(str, ROWS))
GRID = "\n".join(WIKI_ROWS)
TRIPLES = [f"{r} {c} {d}" for (r, c), d in PUZZLE.clues.items()]
FROM_ONE = [f"{r + 1} {c + 1} {d}" for (r, c), d in PUZZLE.clues.items()]
DZN = ", ".join(WIKI).replace(".", "_")

SAMPLES = {
    "line": WIKI,
    "grid": GRID,
    "sadman": f"#A Someone\n#B 27/08/2009\n[Puzzle]\n{GRID}\n[State]\n{GRID}\n[PencilMarks]\n,29,29",
    "qqwing": f"{WIKI}\nNumber of Givens: 30\nDifficulty: Easy\n",
    "xml": f'<?xml version="1.0" encoding="UTF-8"?>\n<opensudoku><name>1</name>\n<game data="{ZEROS}"/></opensudoku>',
    "xml in play": '<opensudoku><game data="version: 1&#10;'
    + "".join(f"{d or s}|-|{int(not d)}|" for d, s in zip(WIKI_DIGITS, SOLVED, strict=True))
    + '"/></opensudoku>',
    "dzn": f"% p [1]\nn = 9;\nx = array2d(1..n, 1..n, [ % 0\n{DZN}]);",
    "dzn rows": "start = [| " + " |\n".join(", ".join(map(str, row)) for row in ROWS) + " |];",
    "csv": f"source,question,answer,rating\nthe 2nd,{WIKI},{SOLVED},12",
    "csv, solution first": f"Made in 2024;;\n\nid;solution;puzzle\n{'7' * 81};{SOLVED};{ZEROS}\n;;",
    "csv, a grid in a field": f'name,puzzle\nfirst,"{GRID}"\nsecond,{WIKI}',
    "csv, a column a cell": "id," + ",".join(f"c{i}" for i in range(81)) + "\n5," + ",".join(ZEROS),
    "tsv": f'puzzle\tnote\n"{ZEROS}"\t"a ""b"" 1"',
    "json": json.dumps(ROWS, indent=2),
    "json, flat": json.dumps(WIKI_DIGITS),
    "json, strings": json.dumps(WIKI_ROWS),
    "json, nested": json.dumps(
        {"count": 1, "newboard": {"grids": [{"value": ROWS, "solution": SOLVED}]}}
    ),
    "jsonl": json.dumps({"id": 3, "puzzle": ZEROS}) + "\n" + json.dumps({"Quiz": ROWS}),
    "python": f"# easy [1]\nboard = [\n{LISTS},  # it's last\n]".replace("0", "None"),
    "tuples": str(tuple(map(tuple, ROWS))),
    "numpy": "[" + LISTS.replace(",", "") + "]",
    "c": "int grid[9][9] = {" + LISTS.replace("[", "{").replace("]", "}") + "};",
    "c#": 'class P {\n  string s = @"' + GRID + '";\n  void Main() { Solve(s); }\n}',
    "java": 'class P {\n  String s = """\n' + indent(GRID, "    ") + '\n    """;\n}',
    "go": "func main() {\n\ts := `\n" + "\n".join(map(" ".join, WIKI_ROWS)) + "`\n}",
    "rust": 'fn main() {\n  let s = "\\\n' + "\\n\\\n".join(WIKI_ROWS) + '";\n}',
    "php": '<?php\nfunction f() {\n  $s = "\n' + GRID + '";\n}',
    "rows in brackets": LISTS.replace("],", "]"),
    "triples": "\n".join(TRIPLES),
    "triples from 1": "c From 1\n" + " 0\n".join(FROM_ONE) + " 0",
    "triples as csv": "row,column,value\n" + "\n".join(FROM_ONE).replace(" ", ","),
    "pencil marks": "".join(
        "".join(x if c in (x, ".") else "." for x in "123456789") for c in WIKI
    ),
}
SAVED_AS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: ("\n\n" + text.replace("\n", "  \n") + "\n\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def contents(data, **hints):
    data = data.encode() if isinstance(data, str) else data
    return [record.content for record in records(io.BytesIO(data), Hints(**hints))]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_family_however_it_was_saved(name):
    text = SAMPLES[name]
    expected = [PUZZLE] * (2 if name in ("jsonl", "csv, a grid in a field") else 1)
    for how, save in SAVED_AS.items():
        assert contents(save(text)) == expected, how


@pytest.mark.parametrize("name", ["line", "grid", "csv", "dzn", "python", "json", "triples"])
def test_look_alike_characters(name):
    wide = SAMPLES[name].translate({code: code + 0xFEE0 for code in range(48, 58)})
    assert contents(wide.replace(" ", "\xa0")) == [PUZZLE]


@pytest.mark.parametrize("clues", ["AAAB\nCABB\nCCDB\nCDDD", "7: r2c1 r3c1"])
def test_what_shares_a_programs_string_with_a_grid_is_unread(clues):
    (puzzle,) = contents(f"func main() {{\n\ts := `\n1...\n..4.\n....\n....\n{clues}\n`\n}}")
    assert str(puzzle.givens) == "1.....4........."
    assert clues[:4] in puzzle.unread[0].content


def test_windows_1252():
    (puzzle,) = contents(f"Grille numéro 1\n{GRID}".encode("cp1252"))
    assert (puzzle, puzzle.title) == (PUZZLE, "Grille numéro 1")


@pytest.mark.parametrize("alphabet", ["0123456789ABCDEF", "123456789ABCDEFG", "abcdefghijklmnop"])
def test_output_uses_the_alphabet_of_the_input(alphabet):
    puzzle = example("16x16")
    text, solved = (
        "".join(("." + alphabet)[d] for d in g.digits)
        for g in (puzzle.givens, satdoku.solve(puzzle))
    )
    assert (
        contents(text)
        == contents("\n".join(text[i : i + 16] for i in range(0, 256, 16)))
        == [puzzle]
    )
    assert run("solve", text, text).stdout.split() == [solved] * 2
    assert satdoku.parse(run("solve", text).stdout).givens == satdoku.solve(puzzle)


def test_an_alphabet_that_content_cannot_settle():
    text = "1F" + "." * 254
    assert "--alphabet 0-F" in run("convert", text, "--json").stderr
    assert satdoku.parse(text, alphabet="0-F").givens[0][:2] == (2, 16)
    assert str(satdoku.parse("W.R.\n..O.\n.W.R\n.R..", alphabet="WORD")) == "1.3...2..1.3.3.."


def test_candidates():
    text = "\n".join(["12 u3 124 1234", *["1234 . 1234 1234"] * 3])
    _, (answer,) = run_json("convert", text)
    assert (answer["size"], answer["puzzle"][:2], answer["candidates"][:3]) == (
        4,
        [0, 3],
        [[1, 2], [3], [1, 2, 4]],
    )


@pytest.mark.parametrize(
    "text",
    [
        f"puzzle,solution\n{WIKI},\n,{SOLVED}\n{WIKI},",
        f'puzzle,note\n{WIKI},\n"{WIKI[1:]},\n{WIKI},"x"',
        f"puzzle,solution\n{WIKI},\n4.3E+80,8.6E+80\n{WIKI},",
        f'{{"puzzle": "{WIKI}"}}\n{{"puzzle": [1, 2,\n{{"puzzle": "{WIKI}"}}',
        f'{{"puzzle": "{WIKI}"}}\n{{"id": 2}}\n{{"puzzle": "{WIKI}"}}',
        json.dumps([ROWS, [ROWS[0][1:], *ROWS[1:]], ROWS]),
        f'<o><game data="{ZEROS}"/><game data="1"/><game data="{ZEROS}"/></o>',
    ],
)
def test_a_bad_record_keeps_its_place(text):
    first, bad, last = contents(text)
    assert first == last == PUZZLE and isinstance(bad, InputError) and bad.line


@pytest.mark.parametrize(
    "data, words",
    [
        ("version https://git-lfs.github.com/spec/v1\noid sha256:" + "1" * 64, "Git LFS"),
        ("quizzes,solutions\n4.3E+80,8.6E+80", "spreadsheet"),
        ("1 1 9\n8 8 2", "--from triples0"),
        ("0 1 9\n9 8 2", "line 2: indices run from 0 to 8"),
        ("0 0 1\n1 1 2", "--size"),
        ("\n".join([*TRIPLES, "0 2 12"]), "line 31: values run"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("<a><b></a>", "line 1, column 9: bad XML"),
        ("<a>" * 100, "limit of 32"),
        ("[" * 100_000, "limit of 32"),
        ("[[" + "(" * 5000 + "]]", "no list in this text is a grid"),
        ("[[__import__('os').getcwd(), 1]]", "no list in this text is a grid"),
        (json.dumps({"puzzle": ROWS, "cages": [[0, 1]]}), "'cages'"),
        (gzip.compress(b"1" * (MAX_LINE + 9)), "limit of 16 MB"),
        (gzip.compress(WIKI.encode())[:30], "gzip|cannot read"),
        (WIKI.encode("utf-16-le"), "UTF-16 without its byte-order mark"),
        (b"PK\x03\x04 broken", "not a readable Excel file"),
        ("p cnf 3 2\n1 2 3 0\n-1 2 3 0", "DIMACS"),
        (" ".join(map(str, range(1, 50))), "boards end at 36x36"),
        (WIKI.translate(str.maketrans("123456789", "abcdefghi")), "--alphabet A-I"),
        ("satdoku = 3", "version 3"),
        ("satdoku = 1\nsize = ", "bad TOML"),
        ("satdoku = 1\ngiven = 1", "unknown key 'given'"),
    ],
    # Parallel workers must agree on the ids, and gzip's bytes hold the time of day.
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_refusals(data, words):
    (error,) = contents(data)
    assert any(word in str(error) for word in words.split("|")), error


def test_from_settles_the_base_of_triples():
    assert [
        str(*contents("1 1 9", format=f"triples{base}", size=9)).index("9") for base in (0, 1)
    ] == [10, 0]


def test_a_title_above_a_list_is_not_skipped_in_silence():
    result = run("solve", "-", stdin=f"corrupted\n{WIKI}\n{WIKI}")
    assert result.stdout.split() == [SOLVED] * 2 and "line 1 ('corrupted')" in result.stderr


def test_check_compares_the_solution_column():
    _, answers = run_json(
        "check", f"quizzes,solutions\n{ZEROS},{SOLVED}\n{ZEROS},{SOLVED[::-1]}\n{ZEROS},123"
    )
    assert [answer["status"] for answer in answers] == ["solved", "broken", "invalid"]


def workbook(*sheets, title=None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def test_workbooks():
    sparse = [[d or None for d in row] for row in ROWS]
    framed = [["Sudoku 12"], [], *([None, *row] for row in sparse)]
    assert contents(workbook(sparse, framed, [["id", "puzzle"], [1, ZEROS]])) == [PUZZLE] * 3
    assert contents(workbook(sparse[:8])) == [satdoku.parse(WIKI[:72] + "." * 9)]
    assert contents(workbook([["Read me"], ["Exported on 2020-11-03"]], sparse)) == [PUZZLE]
    for header in list(range(9)), list(range(1, 10)):
        assert contents(workbook([header, *ROWS], [header, *sparse])) == [PUZZLE] * 2
    assert contents(workbook([list(range(9)), *sparse[:8]])) == contents(workbook(sparse[:8]))
    assert "spreadsheet" in str(*contents(workbook([["puzzle", "id"], [float(ZEROS), 1]])))


def test_parquet(monkeypatch):
    data = io.BytesIO()
    pyarrow.parquet.write_table(
        pyarrow.table({"answer": [SOLVED] * 2, "question": [WIKI, None]}), data
    )
    good, bad = contents(data.getvalue())
    assert good == PUZZLE and bad.line == 2
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert 'pip install ".[tables]"' in str(*contents(data.getvalue()))


def test_a_stored_puzzle_of_version_1():
    text = 'satdoku = 1\nsize = 4\nregions = "AAAB CABB CCDB CDDD"\ngivens = """\n1...\n....\n....\n....\n"""\n[candidates]\nr4c4 = [2, 3]'
    board = satdoku.Board.jigsaw("AAAB CABB CCDB CDDD")
    assert contents(text) == [Puzzle(board, (), {"r1c1": 1}, {"r4c4": [2, 3]})]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"puzzle": WIKI, "antiknight": True}),
        json.dumps({"puzzle": WIKI, "box_width": 3}),
        f"puzzle,regions\n{WIKI},x",
        f"puzzle,regions\n{WIKI},",
        f"puzzle,regions\n{WIKI}",
        "\n".join(["2024-1-15", *WIKI_ROWS[:8]]),
        GRID.replace(".98....6.", ".98...6. 3"),
    ],
)
def test_what_could_change_the_puzzle_is_not_passed_over(text):
    assert [type(item) for item in contents(text)] == [InputError]


@pytest.mark.parametrize(
    "text",
    [
        "value,col,row\n" + "\n".join(",".join(line.split()[::-1]) for line in FROM_ONE),
        ",".join(f"r{r}c{c}" for c in range(1, 10) for r in range(1, 10))
        + "\n"
        + ",".join(str(row[c]) for c in range(9) for row in ROWS),
        "\n".join(" ".join(f"{digit:.18e}" for digit in row) for row in ROWS),
        "\n".join(f"{row}  # row {number}" for number, row in enumerate(WIKI_ROWS, 1)),
    ],
)
def test_headers_that_give_the_order_and_other_habits(text):
    assert contents(text) == [PUZZLE]


def rows_as(form, joint=" ", blank=".", labels="123456789"):
    cells = (joint.join(row).replace(".", blank) for row in WIKI_ROWS)
    return "\n".join(map(form.format, labels, cells))


NUMBERS = "    1 2 3 4 5 6 7 8 9"
LABELLED = {
    "on all sides": f"{NUMBERS}\n{rows_as('{0} | {1} | {0}')}\n{NUMBERS}",
    "without an I": f"{NUMBERS}\n{rows_as('{} | {}', labels='ABCDEFGHJ')}",
    "r1": "   c1 c2 c3 c4 c5 c6 c7 c8 c9\n" + rows_as("r{}  {}", "  "),
    "with colons": rows_as("{}: {}"),
    "in words": rows_as("Row {}: {}"),
    "by R": '"","V1","V2","V3","V4","V5","V6","V7","V8","V9"\n' + rows_as('"{}",{}', ",", "NA"),
    "by MATLAB": "B = [" + rows_as("{1};", ",", "NaN").rstrip(";") + "];",
    "with squares": rows_as("{1}", blank="\u25a1"),
    "by HoDoKu": f":0100:4:{WIKI.replace('..', '+4+6', 1)}:113 213:414::",
}


@pytest.mark.parametrize("name", LABELLED)
def test_labels_and_other_programs_marks_are_not_givens(name):
    assert contents(LABELLED[name]) == [PUZZLE]


@pytest.mark.parametrize(
    "text",
    [
        rows_as("{0} | {1} | {0}", labels="123456798"),
        rows_as("{0} | {1} | 5"),
        rows_as("Row {}: {}").replace("Row 4: 8 ", "Row 4: "),
        WIKI.replace("7", "+7", 1),
    ],
    ids=["out of order", "a tenth column", "a short row", "a stray plus"],
)
def test_what_only_looks_like_a_label_or_a_mark(text):
    assert [type(item) for item in contents(text)] == [InputError]


def test_a_jigsaw_map_in_letters():
    (puzzle,) = contents("1.....4......... AAABCABBCCDBCDDD")
    assert puzzle.board == satdoku.Board.jigsaw("AAAB CABB CCDB CDDD")


@pytest.mark.parametrize("place", [lambda n: n, lambda n: [n] * 16, lambda n: [[1, -n]] * 16])
def test_a_number_too_long_to_print_is_bad_input(place):
    with pytest.raises(InputError, match="a huge number"):
        satdoku.parse(place(10**5000))
