"""A grid may stand anywhere in a sheet, and its edge rows may hold no given."""

import io
from itertools import product

import openpyxl
import pytest
from openpyxl.styles import Border, Side

import satdoku
from satdoku import InputError
from satdoku.formats.reading import records
from satdoku.formats.record import Hints
from tests.support import WIKI_ROWS

EMPTY = "." * 9
GRIDS = {
    "whole": WIKI_ROWS,
    "no top": [EMPTY, *WIKI_ROWS[1:]],
    "no bottom": [*WIKI_ROWS[:8], EMPTY],
    "no right": [row[:8] + "." for row in WIKI_ROWS],
}
CORNERS = list(product([0, 1, 3], repeat=2))


def cells_of(rows, top, left, bordered):
    """What a spreadsheet saves: the cells that have a value or a border."""
    cells = {(top + r, left + c): rows[r][c] for r, c in product(range(9), repeat=2)}
    return {at: None if d == "." else int(d) for at, d in cells.items() if bordered or d != "."}


def as_xlsx(cells, bordered=False):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for (r, c), value in cells.items():
        cell = book.active.cell(r + 1, c + 1, value)
        if bordered and not isinstance(value, str):
            cell.border = Border(*[Side("thin")] * 4)
    book.save(data)
    return data.getvalue()


def as_csv(cells, bordered=False):
    height, width = (max(at[axis] for at in cells) + 1 for axis in (0, 1))
    rows = (",".join(str(cells.get((r, c)) or "") for c in range(width)) for r in range(height))
    return "\n".join(rows).encode()


def read(data, **hints):
    (record,) = records(io.BytesIO(data), Hints(**hints))
    return record


@pytest.mark.parametrize("name", GRIDS)
def test_borders_settle_the_place(name):
    for top, left in CORNERS:
        cells = cells_of(GRIDS[name], top, left, True) | ({(0, 0): "Puzzle 7"} if top else {})
        record = read(as_xlsx(cells, True))
        assert (str(record.content), record.warnings) == ("".join(GRIDS[name]), [])


@pytest.mark.parametrize("save", [as_xlsx, as_csv])
@pytest.mark.parametrize("name", GRIDS)
def test_no_place_is_misread_in_silence(name, save):
    for (top, left), bordered in product(CORNERS, [False, True]):
        record = read(save(cells_of(GRIDS[name], top, left, bordered), bordered))
        right = str(record.content) == "".join(GRIDS[name])
        doubted = isinstance(record.content, InputError) or record.warnings
        assert right or (doubted and name != "whole"), (top, left, bordered)


def test_a_margin_does_not_make_a_larger_board():
    data = as_csv(cells_of(GRIDS["no top"], 1, 1, True))
    assert str(read(data).content) == "".join(GRIDS["no top"])
    assert [read(data, size=size).content.size for size in (9, 10)] == [9, 10]


def test_a_formula_that_was_never_worked_out():
    with pytest.warns(satdoku.SatdokuWarning, match="formula in row 1, column 1"):
        satdoku.parse(as_xlsx(cells_of(WIKI_ROWS, 0, 0, False) | {(0, 0): "=2+3"}))
