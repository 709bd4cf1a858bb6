"""Maps of a jigsaw's regions, which stand before or after its givens."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from satdoku.formats.record import Hints, Record, attempt, failure
from satdoku.formats.symbols import from_symbols, without_box_drawing
from satdoku.model.board import MAX_SIZE, SIZES, Board
from satdoku.model.puzzle import Puzzle, details_of

MAP_NAMES = "regions", "map", "regionmap", "region", "jigsaw", "layout"  # of fields, sections
_GAPS = re.compile(r'[\s,;|"]+')


def _in_one_piece(board: Board) -> bool:
    return all(map(board.connected, board.boxes))


def region_map(labels: Sequence[str]) -> Board | None:
    """The board, if N labels stand N times each, as letters or in one piece, in no Latin square."""
    size = math.isqrt(len(labels))
    regions = [None if label == "." else label for label in labels]
    counts = Counter(filter(None, regions)).values()
    if size not in SIZES or size * size != len(labels) or set(counts) != {size}:
        return None
    rows = (labels[i * size : (i + 1) * size] for i in range(size))
    if all(len(set(line)) == size for line in (*rows, *(labels[i::size] for i in range(size)))):
        return None
    board = Board(size, regions=regions)
    return board if "".join(labels).isalpha() or _in_one_piece(board) else None


def suits(board: Board, puzzle: Puzzle) -> bool:
    """Where letters are a puzzle's digits, scattered ones are a wrong solution, and no map."""
    return not puzzle.alphabet or _in_one_piece(board)


def map_from(field: object) -> Board | None:
    """The board that a field's text, or its lists of labels, draw."""
    if not field or not isinstance(field, str | list):
        return None
    words = re.findall(r"[\w.]+", str(field))
    return region_map(words) or region_map("".join(words))


def may_be_map(cells: Sequence[object], size: int) -> bool:
    """A quick test for digits: a corner has a like neighbour, and about a region of its like."""
    if cells[0] in (cells[1], cells[size]) and abs(cells.count(cells[0]) - size) <= 2:
        return True
    return cells[-1] in (cells[-2], cells[-1 - size]) and cells.count(cells[-1]) == size


def _slip(digits: Sequence[int], size: int) -> str:
    """What is wrong with digits that stand in patches, as a map's do and a puzzle's cannot."""
    pairs = (pair for step in (1, size) for pair in zip(digits, digits[step:], strict=False))
    label, count = Counter(digits).most_common(1)[0]
    if sum(a == b for a, b in pairs) * 2 < len(digits) or count > size + 2:
        return ""
    return f"{count} cells are labelled {label}" if count > size else "a region is in pieces"


def map_in(record: Record) -> Record:
    """The record, marked as a map if its digits draw one. A map with a slip is named as that."""
    puzzle = record.content
    if isinstance(puzzle, Puzzle) and puzzle.is_plain and not (record.regions or record.following):
        digits = puzzle.givens.digits
        if may_be_map(digits, puzzle.size):
            if board := region_map(list(map(str, digits))):
                return record._replace(regions=board)
            if slip := _slip(digits, puzzle.size):
                return record.warned(
                    f"this looks like a map of regions, but {slip}; it was read as a puzzle"
                )
    return record


def with_regions(record: Record, beside: Record) -> Record | None:
    """A record's puzzle on the map beside it, if it is one that can take that map."""
    puzzle, board = record.content, beside.regions
    if not (board and isinstance(puzzle, Puzzle) and puzzle.size == board.size):
        return None
    if record.regions or record.has_map or record.following or not puzzle.board.box:
        return None
    if not (puzzle.board.is_classic and suits(board, puzzle)):
        return None
    jigsaw = record._replace(content=on_board(puzzle, board), has_map=True)
    return jigsaw.with_unread(getattr(beside.content, "unread", ()))


def on_board(puzzle: Puzzle, board: Board) -> Puzzle:
    if puzzle.board is board:
        return puzzle
    parts = puzzle.rules, puzzle.givens, puzzle.candidates
    return Puzzle(board, *parts, **details_of(puzzle))


def labels_in(text: str) -> Sequence[str]:
    words = _GAPS.sub(" ", without_box_drawing(text[: 4 * MAX_SIZE**2])).split()
    joined = "".join(words)
    if not joined.isalnum():
        return ""
    if len(words) >= SIZES[0] and max(map(len, words)) <= 2:
        return words
    return "" if len(words) >= SIZES[0] and joined.isdecimal() else joined  # those are candidates


def map_record(line: int, labels: Sequence[str], hints: Hints) -> Record | None:
    """With no puzzle beside it, a map is read as a grid, or else is an error."""
    if not (board := region_map(labels)):
        return None
    record = attempt(line, lambda: from_symbols(labels, hints.board(board.size), hints.alphabet))
    if not isinstance(record.content, Puzzle):
        record = failure(line, "this map of regions has no puzzle of its size beside it")
    return record._replace(regions=board)
