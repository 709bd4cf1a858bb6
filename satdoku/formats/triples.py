"""`row column value` lines, counted from 0 or from 1."""

import re
from collections.abc import Iterable, Iterator

from satdoku.errors import InputError
from satdoku.files.reading import Line, plain
from satdoku.formats.record import Hints, Record, attempt
from satdoku.formats.sizes import USUAL_SIZES
from satdoku.formats.symbols import is_comment
from satdoku.formats.unread import unread_in, without_title
from satdoku.model.board import MAX_SIZE, SIZES, Board
from satdoku.model.puzzle import Puzzle

_NUMBER = r"(-?[1-9][0-9]?|0)"
# No empty field and no wide gap, or a sparse grid's row with three givens would pass.
_JOINT = r"""(?:"? ?[,;\t] ?"?| {1,2})"""
_TRIPLE = re.compile(
    rf"""[ ("]*{_NUMBER}{_JOINT}{_NUMBER}{_JOINT}{_NUMBER}({_JOINT}0)?[")]*[,;]?\s*"""
)
_NO_DATA = re.compile(r"""\s*[cp]\b|[\s,;"()]*$""", re.IGNORECASE)  # as in DIMACS, or empty
_COUNTS = re.compile(r"[\s,;]*[0-9]{1,4}(?:[\sx,;]+[0-9]{1,4})?[\s,;]*")
_FACT = re.compile(r"\b([a-z]\w{0,30})\((\d{1,2}, ?\d{1,2}, ?\d{1,2})\)\.")
_STATED = re.compile(r"c size ([0-9]{1,2}), counted from ([01])")


Triple = tuple[int, ...]  # its line, and then the row, the column and the value


def _has_data(line: str) -> bool:
    return not (_NO_DATA.match(line) or is_comment(line))


def _one_a_line(lines: Iterable[Line]) -> Iterator[Line]:
    """Facts such as `given(1,5,4).`, in Prolog or ASP, are triples if they all have one name."""
    name = ""
    for number, text in lines:
        if facts := _FACT.findall(text):
            name = name or facts[0][0]
        if facts and all(fact[0] == name for fact in facts) and not _FACT.sub("", text).strip():
            yield from ((number, triple) for _, triple in facts)
        else:
            yield number, text


def recognise(head: list[str]) -> bool:
    lines = [text[:200] for _, text in _one_a_line(enumerate(head))]
    if any(t.startswith("p cnf ") for t in lines) and any(t.lstrip()[:1] == "-" for t in lines):
        return False
    if lines and _STATED.match(lines[0]):
        return True
    rows = [text for text in lines if _has_data(text) and re.search("[0-9]", text)]
    rows = rows[sum(bool(_COUNTS.fullmatch(text)) for text in rows[:2]) :]
    found = list(filter(None, map(_TRIPLE.fullmatch, rows)))
    if len(found) * 2 <= len(rows):
        return False
    # Rows of a 4x4 grid that end in 0 look like DIMACS-style triples, unless they go beyond 4.
    is_beyond = any(int(n) > 4 for match in found for n in match.groups()[:3])
    is_all = len(found) == len(rows)
    return not found[0][4] or (is_all and len(rows) % 4 != 0) or is_beyond


def _size(triples: list[Triple]) -> int:
    """The usual size that both the indices and the values reach."""
    place = max((max(triple[1:3]) for triple in triples), default=0)
    value = max((triple[3] for triple in triples), default=0)
    for size in sorted(set(USUAL_SIZES) - {8}):  # indices up to 8 are those of a 9x9, from 0
        if size - 1 <= place <= size and (value == size or (size >= 9 and value == size - 1)):
            return size
    if 6 < min(place, value) <= 9 or max(place, value) == 9:
        return 9
    raise InputError(
        f"indices up to {place} and values up to {value} leave the size open; pass --size"
    )


def _order(header: str) -> tuple[int, int, int] | None:
    """Where a header puts the row, the column and the value."""
    initials = "".join(word[0] for word in re.findall("[a-z]+", header.lower()))
    initials = initials.translate(str.maketrans("yxdn", "rcvv"))
    if sorted(initials) != ["c", "r", "v"]:
        return None
    return initials.index("r") + 1, initials.index("c") + 1, initials.index("v") + 1


def _stated_size(numbers: list[int], count: int) -> int | None:
    """Above the triples may stand the size, once or twice, and then how many they are."""
    sizes = set(numbers[:-1] if numbers[-1:] == [count] else numbers)
    if len(sizes) > 1 or not sizes <= set(SIZES):
        raise InputError(f"the numbers above these {count} triples are not the size and the count")
    return max(sizes, default=None)


def _base(triples: list[Triple], size: int) -> int:
    indices = {index for triple in triples for index in triple[1:3]}
    if indices.isdisjoint((0, size)):
        raise InputError(
            f"no index is 0 or {size}, so rows and columns may count from 0 or from 1; "
            "pass --from triples0 or --from triples1"
        )
    return int(0 not in indices)


def _has_matrix_head(triples: list[Triple]) -> bool:
    """A sparse matrix begins with its height, its width and the number of its entries."""
    if len(triples) <= 10:
        return False
    (_, height, width, count), *rest = triples
    return height == width < count == len(rest) and all(value <= height for *_, value in rest)


def _record(lines: Iterable[Line], hints: Hints) -> Record:
    size, base = hints.size, {"triples0": 0, "triples1": 1}.get(hints.format or "")
    triples, counts, words = list[Triple](), list[int](), list[Line]()
    order = 1, 2, 3
    for number, text in _one_a_line((number, plain(text)) for number, text in lines):
        if match := len(text) < 200 and _TRIPLE.fullmatch(text):
            triples.append((number, *map(int, match.group(*order))))
        elif not triples and _COUNTS.fullmatch(text):
            counts += map(int, re.findall("[0-9]+", text))
        elif not triples and (named := _order(text)):
            order = named
        elif stated := _STATED.match(text):
            size, base = size or int(stated[1]), int(stated[2]) if base is None else base
        elif _has_data(text):
            if triples or not re.search("[A-Za-z]{2}", text):
                raise InputError("expected three numbers: row, column and value", line=number)
            words.append((number, text))
        if len(triples) > 2 * MAX_SIZE**2:
            raise InputError("there are more triples than any board has cells", line=number)
    if _has_matrix_head(triples):
        _, *counts = triples.pop(0)
    size = _stated_size(counts, len(triples)) or size or _size(triples)
    puzzle = _puzzle(triples, hints.board(size), _base(triples, size) if base is None else base)
    return Record(puzzle).with_unread(unread_in(without_title(words)))


def _puzzle(triples: list[Triple], board: Board, base: int) -> Puzzle:
    size, givens = board.size, dict[tuple[int, int], int]()
    for number, row, column, value in triples:
        cell = row - base, column - base
        if cell not in board:
            cause = f"indices run from {base} to {size - 1 + base}; or pass --size"
        elif not 0 <= value <= size:
            cause = f"values run from 0 to {size}, not {value}; or pass --size"
        elif givens.setdefault(cell, value) != value:
            cause = f"this cell already has the value {givens[cell]}"
        else:
            continue
        raise InputError(cause, line=number)
    return Puzzle(board, givens=givens)


def read(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    yield attempt(1, _record, lines, hints)


def write(puzzle: Puzzle, base: int = 0) -> str:
    """With a comment that states size and base only where a reader could not tell them."""
    lines = [f"{r + base} {c + base} {digit}" for (r, c), digit in puzzle.clues.items()]
    if attempt(1, _record, enumerate(lines, 1), Hints()).content != puzzle:
        lines.insert(0, f"c size {puzzle.size}, counted from {base}")
    return "\n".join(lines)
