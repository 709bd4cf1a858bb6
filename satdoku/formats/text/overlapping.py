"""A Samurai and its kin, from rows of symbols. Gaps may be filled with any mark, or left out."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby, islice, pairwise, product
from typing import NamedTuple

from satdoku.errors import InputError
from satdoku.formats.record import Hints, Record, attempt
from satdoku.formats.symbols import BLANKS
from satdoku.formats.text.known_layouts import Overlap, Place
from satdoku.model.board import SIZES, Board, boxed_board
from satdoku.model.puzzle import Puzzle, with_details
from satdoku.model.rule import units

Rows = Sequence[Sequence[str]]
Clues = Mapping[Place, int]

_BLANKS = {"", "-1", *BLANKS}


class Fitting(NamedTuple):
    """Rows as they fall on one layout."""

    overlap: Overlap
    clues: Clues
    is_drawn: bool  # the gaps look unlike the blanks


def _places(overlap: Overlap, number: int, length: int) -> Sequence[int] | None:
    """The column of each symbol in a row of this length."""
    columns = overlap.columns[number]
    if length == len(columns):
        return columns
    return range(length) if columns[-1] < length <= overlap.width else None


def _placed(overlap: Overlap, rows: Rows, hints: Hints) -> Fitting | None:
    places = [_places(overlap, r, len(row)) for r, row in enumerate(rows)]
    gapped = [r for r, columns in enumerate(overlap.columns) if columns[-1] >= len(columns)]
    short = sum(places[r] is overlap.columns[r] for r in gapped)
    if None in places or 0 < 2 * short < len(gapped):  # if most write their gaps, all must
        return None
    symbols = hints.alphabet or map(str, range(1, overlap.size + 1))
    values = {symbol: digit for digit, symbol in enumerate(symbols, 1)}
    clues, gaps, blanks = {}, set(), set()
    for r, row in enumerate(rows):
        for c, symbol in zip(places[r] or (), row, strict=True):
            if (r, c) not in overlap.cells:
                gaps.add(symbol)
            elif symbol.upper() in values:
                clues[r, c] = values[symbol.upper()]
            else:
                blanks.add(symbol)
    if blanks - _BLANKS or any(s.isalnum() for s in gaps - (_BLANKS - {*values})):
        return None
    has_gaps = len(overlap.cells) < overlap.height * overlap.width
    placed = Fitting(overlap, clues, has_gaps and gaps.isdisjoint(blanks))
    return placed if hints.layout or _is_meant(placed) else None


def _repeats(board: Board, clues: Clues) -> bool:
    given = ([clues[cell] for cell in unit.cells if cell in clues] for unit in units(board))
    return any(len(set(digits)) < len(digits) for digits in given)


def _is_meant(placed: Fitting) -> bool:
    """Whether rows that fit a layout are more than one large board that happens to."""
    overlap, clues = placed.overlap, placed.clues
    side = overlap.height
    if not clues.keys().isdisjoint(product(overlap.hidden, repeat=2)):
        return False
    if placed.is_drawn or overlap.width not in SIZES:
        return True
    if side != overlap.width:
        return len(clues) >= side  # or else the last rows of a large board that is nearly empty
    if len(clues) < side:
        return False
    if any(min(axis) >= 3 or max(axis) < side - 3 for axis in zip(*clues, strict=True)):
        return False  # a smaller grid within a margin
    if _repeats(boxed_board(side), clues):
        return len(clues) >= 2 * side or not _repeats(overlap.board, clues)
    return len(clues) >= 2 * side and side * side - len(overlap.cells) >= 4 * side


def chosen(fits: list[Fitting], hints: Hints) -> Puzzle:
    """Of the layouts that fit, the one that the gaps and the givens speak for."""
    fits = [fit for fit in fits if fit.is_drawn] or fits
    if len(fits) > 1:
        fits = [fit for fit in fits if not _repeats(fit.overlap.board, fit.clues)] or fits
    best, *rivals = sorted(fits, key=lambda fit: len(fit.overlap.cells))
    # A larger layout would have boxes without a given. More than two of those are not believed.
    cells = best.overlap.cells
    larger = (rival.overlap.cells for rival in rivals)
    if hints.layout or all(cells < more and len(more - cells) > 18 for more in larger):
        return _puzzle_on(best.overlap, best.clues, hints)
    names = " and ".join(fit.overlap.name for fit in (best, *rivals))
    raise InputError(f"these rows fit the layouts {names}; pass --layout")


def _puzzle_on(overlap: Overlap, clues: Clues, hints: Hints) -> Puzzle:
    rules = []
    if overlap.hidden:
        from satdoku.rules import ExtraRegion

        houses = (h for h in overlap.hidden_houses if tuple(h) not in overlap.board.boxes)
        rules = [ExtraRegion(tuple(house)) for house in houses]
    return Puzzle(overlap.board, rules, clues, alphabet=hints.alphabet or "")


def fits_of(rows: Rows, hints: Hints, indents: Sequence[int] = ()) -> list[Fitting]:
    """The layouts that the rows may draw. Indents tell one from its mirror image."""
    tall = (overlap for overlap in hints.overlaps if overlap.height == len(rows))
    fits = list(filter(None, (_placed(overlap, rows, hints) for overlap in tall)))
    indented = [indent > min(indents) for indent in indents]
    if any(indented):
        return [f for f in fits if indented == [row[0] > 0 for row in f.overlap.columns]] or fits
    return fits


def from_rows(rows: Rows, hints: Hints) -> Puzzle | None:
    """The puzzle, if the rows draw overlapping grids."""
    fits = fits_of(rows, hints)
    return chosen(fits, hints) if fits else None


def from_cells(symbols: Sequence[str], hints: Hints) -> Puzzle | None:
    """The same for all the rows on one line, with their gaps or without."""
    count = len(symbols)
    if not hints.layout and (count <= 81 or count == 729):  # the latter are a 9x9's pencil marks
        return None
    may_lack_gaps = hints.layout or math.isqrt(count) ** 2 != count  # or else it is one large board
    fits = []
    for overlap in hints.overlaps:
        if count == overlap.height * overlap.width:
            lengths = [overlap.width] * overlap.height
        elif may_lack_gaps and count == sum(map(len, overlap.columns)):
            lengths = list(map(len, overlap.columns))
        else:
            continue
        rows = [symbols[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        if placed := _placed(overlap, rows, hints):
            fits.append(placed)
    return chosen(fits, hints) if fits else None


def _orders(overlap: Overlap) -> Iterator[Sequence[Place]]:
    """Reading order. Of five grids, the middle one may come first or last, the others clockwise."""
    yield overlap.corners
    if len(overlap.corners) == 5:
        a, b, middle, c, d = overlap.corners
        for outer in (a, b, c, d), (a, b, d, c), (a, c, b, d):
            yield from ((*outer[:at], middle, *outer[at:]) for at in (4, 0, 2))


def _copies(corners: Sequence[Place], grids: Sequence[Puzzle]) -> dict[Place, list[int]]:
    """The digits that grids at these corners give to each cell."""
    copies = defaultdict[Place, list[int]](list)
    for (top, left), grid in zip(corners, grids, strict=True):
        for (row, column), digit in grid.clues.items():
            copies[top + row, left + column].append(digit)
    return copies


def _is_a_grid(record: Record, size: int) -> bool:
    """One that cannot be read still takes its place, so that the next puzzle starts aright."""
    puzzle = record.content
    if isinstance(puzzle, InputError):
        return True
    is_bare = not (puzzle.rules or puzzle.candidates)
    return is_bare and puzzle.size == size and puzzle.board.is_classic and bool(puzzle.board.box)


def one_puzzle_of(grids: Sequence[Puzzle], hints: Hints) -> Puzzle:
    """Of the orders in which the grids agree, the one in which they share the most givens."""
    name, count = hints.layout, len(hints.overlaps[0].corners)
    if len(grids) != count:
        raise InputError(f"the layout {name} has {count} grids, but here there are {len(grids)}")
    ways = [(o, _copies(order, grids)) for o in hints.overlaps for order in _orders(o)]
    ways = [way for way in ways if all(len(set(digits)) == 1 for digits in way[1].values())]
    if not ways:
        raise InputError(
            "two grids give different digits to one cell; "
            "they must come in the order of their top left corners, row by row"
        )
    overlap, copies = min(ways, key=lambda way: len(way[1]))
    puzzle = _puzzle_on(overlap, {place: digits[0] for place, digits in copies.items()}, hints)
    unread = tuple(dict.fromkeys(item for grid in grids for item in grid.unread))
    return with_details(puzzle, title=grids[0].title, unread=unread)


def in_groups(found: Iterator[Record], hints: Hints) -> Iterator[Record]:
    """Grids that are written one after another, as the puzzles of the layout that was asked for."""

    def joined(group: list[Record]) -> Puzzle:
        return one_puzzle_of([record.puzzle for record in group], hints)

    overlap = hints.overlaps[0]
    for is_grid, run in groupby(found, lambda record: _is_a_grid(record, overlap.size)):
        while is_grid and (group := list(islice(run, len(overlap.corners)))):
            doubts = (warning for record in group for warning in record.warnings)
            yield attempt(group[0].line, joined, group).warned(*doubts)
        yield from run
