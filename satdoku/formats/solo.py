"""Game ids and saved games of Solo, from Simon Tatham's puzzles: classic, X, jigsaw and killer."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from satdoku.errors import InputError
from satdoku.files.reading import Line, plain
from satdoku.formats.record import Hints, Record, attempt
from satdoku.formats.symbols import is_comment
from satdoku.formats.text.cages import mapped_cages, with_cages
from satdoku.formats.text.one_line import read_line
from satdoku.model.board import Board, boxed_board, check_size
from satdoku.model.puzzle import Puzzle

_ID = re.compile(
    r"""(?:^|(?<=[\s#"']))([0-9]{1,2})(?:x([0-9]{1,2})|(?=x?j))([a-z][a-z0-9]{0,11})?"""
    r"""(?::|%3[Aa])((?:[a-z0-9_,]|%2[Cc])+)["']?(?!\S)"""
)
_SEED = re.compile(r"(?:\S*solo\.html#)?[0-9]{1,2}(?:x[0-9]|j)[a-z0-9]{0,12}(?:#|%23)[0-9]+")
_SAVED = re.compile(r"([A-Z ]{8}):[0-9]+:(.*)")
_SAVEFILE = "SAVEFILE:41:Simon Tatham"


def _id_in(line: str) -> re.Match[str] | None:
    """A size before a plain line of cells is no id: those have a 0, or only x or _ for blanks."""
    match = _ID.search(line[: 1 << 14])
    if not match or re.search("(?<![0-9])0", match[4]):
        return None
    return match if re.search("[a-wyz]|^[0-9]{1,2}(_[0-9]{1,2})+$", match[4]) else None


def recognise(line: str, first: bool) -> bool:
    if line.lstrip().startswith(("[", "{")):
        return False
    return bool(_id_in(line) or _SEED.fullmatch(line.strip()) or line.startswith(_SAVEFILE))


def _run(letter: str) -> int:
    return 0 if letter == "_" else ord(letter) - ord("a") + 1


def _numbers(text: str, size: int) -> list[int]:
    """A number for each cell. A letter is a run of blanks: a for 1, and z for 26."""
    numbers: list[int] = []
    for word in re.findall("[0-9]{1,4}|[a-z]", text):
        numbers += [int(word)] if word.isdecimal() else [0] * _run(word)
    if len(numbers) != size * size:
        raise InputError(f"this Solo id has {len(numbers)} cells, but its size needs {size * size}")
    return numbers


def _regions(text: str, size: int) -> list[int]:
    """A label for each cell. A letter counts the open edges before the next wall.

    The edges are those within each row, and then those within each column. No wall follows a z,
    which Solo writes for 25 edges and reads as 26.
    """
    edges = [(r * size + c, r * size + c + 1) for r in range(size) for c in range(size - 1)]
    edges += [(r * size + c, (r + 1) * size + c) for c in range(size) for r in range(size - 1)]
    for z in 25, 26:
        marks = "".join(" " * z if char == "z" else " " * _run(char) + "|" for char in text)
        if len(marks) == len(edges) + 1 and not re.search("[0-9]", text):
            break
    else:
        raise InputError(f"the walls in this Solo id do not fit a {size}x{size} board")
    labels = list(range(size * size))
    for (a, b), mark in zip(edges, marks, strict=False):
        if mark == " ":
            kept, merged = labels[a], labels[b]
            labels = [kept if label == merged else label for label in labels]
    return labels


def _puzzle(match: re.Match[str]) -> Puzzle:
    down, across, flags = int(match[1]), int(match[2] or 1), match[3] or ""
    size = down * across
    check_size(size)
    is_jigsaw, is_killer = "j" in flags or across == 1, "k" in flags
    givens, *parts = unquote(match[4]).split(",")
    needed = (1 if is_jigsaw else 0) + (2 if is_killer else 0)
    if len(parts) != needed:
        raise InputError(f"this Solo id has {len(parts)} commas, but its kind needs {needed}")
    if is_jigsaw:
        board = Board(size, regions=_regions(parts.pop(0), size))
    else:
        board = boxed_board(size, (down, across))
    puzzle = Puzzle(board, givens=_numbers(givens, size))
    if "x" in flags:
        from satdoku.rules import Diagonal

        puzzle = puzzle.with_rules([Diagonal(), Diagonal(rising=True)])
    if is_killer:
        totals = zip(board.cells, _numbers(parts[1], size), strict=True)
        cages = mapped_cages(_regions(parts[0], size), {cell: n for cell, n in totals if n})
        puzzle = with_cages(puzzle, cages)
    return puzzle


def _record(text: str, hints: Hints) -> Record:
    if _SEED.fullmatch(text):
        raise InputError("this is a random seed of Solo's; copy the game id, from Game > Specific")
    if not (match := _id_in(text)):
        return read_line(text, hints)
    before = re.sub(r"\S*#$", "", text[: match.start()])
    title = f"{before} {text[match.end() :]}".strip(" \t:#\"'")
    return Record(_puzzle(match)).with_details(title=title)


def read(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    """Of a saved game, the puzzle is read, and not the player's moves."""
    saved: dict[str, str] = {}
    for number, raw in lines:
        text = plain(raw).strip()
        if field := _SAVED.fullmatch(text):
            name = field[1].strip()
            saved[name] = field[2]
            if name == "GAME" and field[2] != "Solo":
                raise InputError(
                    f"this is a saved game of {field[2]:.30}, not of Solo", line=number
                )
            if name == "DESC":
                game = f"{saved.get('CPARAMS', saved.get('PARAMS'))}:{field[2]}"
                yield attempt(number, _record, game, hints)
        elif text and not is_comment(text):
            yield attempt(number, _record, text, hints)
