import io

import pytest

import satdoku
from satdoku import Board, InputError, Puzzle
from satdoku.formats.reading import text_records
from satdoku.formats.record import Hints
from satdoku.formats.writing import puzzle_line
from tests.support import ALL_4X4, SOLVED, WIKI, WIKI_ROWS, example

ZEROS = WIKI.replace(".", "0")
GRID = "\n".join(WIKI_ROWS)
SPACED = "\n".join(" ".join(row) for row in WIKI_ROWS)
BANDS = "\n\n".join("\n".join(WIKI_ROWS[i : i + 3]) for i in (0, 3, 6))
DRAWN = satdoku.show(satdoku.parse(WIKI))
CSV = "\n".join(",".join(row) for row in WIKI_ROWS)
LONG_ROW = "\n".join(r.replace("195...", "195...4").replace(".", " ").rstrip() for r in WIKI_ROWS)


def contents(text, **hints):
    return [record.content for record in text_records(text, Hints(**hints))]


@pytest.mark.parametrize(
    "text",
    [
        *(WIKI.replace(".", blank) for blank in ".0-_*?xX"),
        *(form.replace(".", blank) for form in (GRID, SPACED, DRAWN) for blank in ".0-_* "),
        " ".join(ZEROS),
        ", ".join(ZEROS),
        ",".join(WIKI).replace(".", ""),
        " ".join(WIKI_ROWS),
        "/".join(WIKI_ROWS),
        f"17 {WIKI} 7.1",
        f"{'0123456789abcdef' * 4} {ZEROS}  9.9",
        f"{WIKI}#12 easy",
        f'"{WIKI}","{SOLVED}"',
        f"{SOLVED} {WIKI}",
        f"{' '.join(ZEROS)}\tunique",
        f"1\n{WIKI}",
        f"My 2 puzzles of 2024\n{WIKI}",
        f"Grid 01\n{GRID}\n\n",
        f"2024-01-05\n{GRID}",
        f"9\n{SPACED}",
        f"3 3\n\n{SPACED}",
        f"{'-' * 9}\n{GRID}\n{'-' * 9}",
        BANDS,
        GRID.replace("\n", "\n\n"),
        "\n".join(row.replace(".", " ").rstrip() for row in WIKI_ROWS),
        "\n".join(f"{row[:3]} {row[3:6]} {row[6:]}" for row in WIKI_ROWS),
        "  1 2 3 4 5 6 7 8 9\n"
        + "\n".join(f"{i} {r}" for i, r in enumerate(SPACED.split("\n"), 1)),
        CSV,
        CSV.replace("\n", ";\n") + ";",
        "3\n1\n" + CSV.replace(".", "-1").replace(",", "\t"),
        "\n".join(ZEROS),
        WIKI.replace(".", " "),
        f"{DRAWN}\n\nI001\nE450023\nI171",
        CSV.replace(".", ""),
        CSV.replace(".", "").replace(",", "\t"),
        CSV.replace(".", "").replace("\n", ",\n") + ",",
        "Title 1,,,,,,,,\n,,,,,,,,\n" + CSV.replace(".", "") + "\n,,,,,,,,",
        "0,1,2,3,4,5,6,7,8\n" + CSV,
        ",0,1,2,3,4,5,6,7,8\n" + "\n".join(f"{i},{r}" for i, r in enumerate(CSV.split())),
        "\n".join("| " + " | ".join(row).replace(".", " ") + " |" for row in WIKI_ROWS),
    ],
)
def test_ways_to_write_one_puzzle(text):
    assert contents(text) == [satdoku.parse(WIKI)]


@pytest.mark.parametrize("form", [GRID, SPACED, BANDS, DRAWN, CSV, WIKI])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\nPuzzle 12\n", "\n\n# 7\n"])
@pytest.mark.parametrize("copies", [3, 300])
def test_many_to_a_file(form, between, copies):
    between += "\n" * (form == BANDS)
    text = between + between.join([form] * copies)
    assert contents(text) == [satdoku.parse(WIKI)] * copies


@pytest.mark.parametrize("form", [GRID, SPACED, BANDS, DRAWN, CSV, GRID.replace("\n", "\n\n")])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n\n\n\n", "\nNext\n"])
def test_no_row_and_no_grid_borrows_from_the_next(form, between):
    lines = form.split("\n")
    second_row = next(i for i, line in enumerate(lines) if line.lstrip("| ").startswith("6"))
    short_grid = "\n".join(lines[:second_row] + lines[second_row + 1 :])
    short_row = form.replace("1,", "", 1) if "," in form else form.replace("1", "", 1)
    for damaged in short_grid, short_row:
        first, *rest = contents(damaged + between + form)
        assert isinstance(first, InputError)
        assert all(isinstance(item, InputError) or item == satdoku.parse(WIKI) for item in rest)


@pytest.mark.parametrize(
    "text, message",
    [
        (GRID.replace("195", "19"), "line 2: this row has 8 cells, not 9"),
        (GRID.replace("195", "1$5"), "line 2, column 5: '$' is not a digit"),
        (SPACED.replace("1 9 5", "1 12 5"), "line 2, column 9: 12 is too large"),
        ("\n".join(WIKI_ROWS[:8]), "lines 1 to 8 hold 8 rows"),
        (
            SOLVED[:8] + "\n" + "\n".join(SOLVED[i : i + 9] for i in range(9, 81, 9)),
            "line 1: this row",
        ),
        (" ".join(ZEROS[:-1]), "wrong length: 80 cells"),
        (" ".join(ZEROS).replace("7", "77", 1), "column 9: 77 is too large"),
        (f"{ZEROS[:40]},{SOLVED}", "wrong length: 40 cells"),
        (f"{WIKI} {WIKI}", "two puzzles on this line"),
        ("4.3E+80,8.64E+80", "spreadsheet"),
        (LONG_ROW, "has 10 cells"),
        ("123456789" * 80, "wrong length: 720 cells"),
        ("1" * 1369, "no board has 1369 cells"),
        (CSV.replace("5", "#DIV/0!", 1), "line 1, column 1: '#DIV/0!' is not"),
        (CSV.replace("5", "about 5", 1), "line 1, column 1: 'about 5' is not"),
        (SPACED.replace(".", "0").replace("9", "-1", 1), "'-1' is not a digit"),
        (
            "\n".join(" ".join(SOLVED[:n]) for n in (5, 6, 7, 8, 9, 8, 7, 6, 5)),
            "9 rows of 5 to 9 cells",
        ),
        ("c rules\np cnf 729 1\n1 2 3 4 5 6 7 8 9 0", "line 2: this is a DIMACS formula"),
        ("https://sudokupad.app/sclN4IgZg", "damaged or cut short"),
        (f'{{"start": "{WIKI}", "thermo": [[0, 1]]}}', "'thermo' looks like a rule"),
    ],
)
def test_errors_name_the_place_and_the_cause(text, message):
    (error,) = contents(text)
    assert message in str(error)


@pytest.mark.parametrize("joint", ["", " "])
def test_the_digits_decide_between_small_puzzles_and_a_large_grid(joint):
    small = "\n".join(joint.join(str(grid)) for grid in ALL_4X4[:16])
    assert [puzzle.givens for puzzle in contents(small)] == ALL_4X4[:16]
    assert [puzzle.size for puzzle in contents(small, size=16)] == [16]
    large = small.replace("4", "9", 1)
    assert [puzzle.size for puzzle in contents(large)] == [16]
    assert [isinstance(item, Puzzle) for item in contents(large, size=4)] == [False] + [True] * 15


def test_a_long_list_of_small_puzzles_with_one_slip():
    lines = [str(grid) for grid in ALL_4X4] * 10
    lines[5] = "7" + lines[5][1:]
    found = contents("\n".join(lines))
    assert [i for i, item in enumerate(found) if isinstance(item, InputError)] == [5]
    assert len(found) == 2880


@pytest.mark.parametrize("name", ["6x6", "16x16", "jigsaw", "tall", "latin"])
def test_what_is_printed_reads_back(name):
    made = {
        "tall": Puzzle(Board(6, (3, 2)), givens={"r1c1": 6}),
        "latin": Puzzle(Board(7), givens={"r2c1": 7}),
    }
    puzzle = made.get(name) or example(name)
    assert satdoku.parse(satdoku.show(puzzle)) == satdoku.parse(puzzle_line(puzzle)) == puzzle


def test_regions_beside_a_one_line_puzzle():
    jigsaw = example("jigsaw")
    regions = "".join(str(region + 1) for region in jigsaw.board.regions)
    assert satdoku.parse(f"{jigsaw.givens} {regions}") == jigsaw


def test_read_goes_on_after_an_error():
    puzzles = satdoku.read(io.StringIO(f"{WIKI}\n{WIKI[1:]}\n{SOLVED}\n"))
    assert str(next(puzzles)) == WIKI
    with pytest.raises(InputError, match="line 2"):
        next(puzzles)
    assert list(map(str, puzzles)) == [SOLVED]
    with pytest.raises(InputError, match="a second"):
        satdoku.parse(f"{WIKI}\n{WIKI}")


@pytest.mark.parametrize("blank", ".-_*")
def test_an_empty_grid(blank):
    assert contents(f"{blank * 9}\n" * 9) == [Puzzle(Board(9))]


def test_letters_between_walls_of_any_kind():
    puzzle = example("16x16")
    rows = [[" abcdefghijklmnop"[digit] for digit in row] for row in puzzle.givens]
    boxes = [[row[i : i + 4] for i in range(0, 16, 4)] for row in rows]
    walled = ["| " + " | ".join(map("   ".join, row)) + " |" for row in boxes]
    floors = ["+" + ("   +" if i % 4 else "---+") * 16 for i in range(17)]
    drawn = [line for pair in zip(floors, [*walled, ""], strict=True) for line in pair]
    assert contents("\n".join(drawn)) == [puzzle]
    dotted = [[[s.strip() or "." for s in box] for box in row] for row in boxes]
    assert contents("\n".join(" │ ".join(map(" ".join, row)) for row in dotted)) == [puzzle]


@pytest.mark.parametrize("form", ["*{}", "^{}", "{}#@"])
def test_marks_in_a_candidate_grid(form):
    plain = [[cell.replace(".", "1579") for cell in row] for row in WIKI_ROWS]
    marked = [[form.format(c) if len(c) > 1 else f"{c}." for c in row] for row in plain]
    first, second = (satdoku.parse("\n".join(map(" ".join, rows))) for rows in (plain, marked))
    assert first == second and first.candidates[2] == {1, 5, 7, 9}


def test_a_first_row_that_could_be_a_header():
    with pytest.warns(satdoku.SatdokuWarning, match="numbers the columns"):
        satdoku.parse("\n".join(["123456789", *WIKI_ROWS[:8]]))


def test_integer_cells_may_have_an_id_a_solution_and_a_rating_on_their_line():
    (record,) = text_records(f"417 {' '.join(ZEROS + SOLVED)} 12", Hints())
    assert (str(record.puzzle), str(record.solution)) == (WIKI, SOLVED)


def test_a_list_may_have_its_rows_set_apart():
    assert list(map(str, contents(("/".join(WIKI_ROWS) + "\n") * 3))) == [WIKI] * 3
