"""Reading the puzzle that a link carries, or saying why it cannot be read."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from satdoku.errors import InputError
from satdoku.files.reading import Line
from satdoku.formats.editors.detect import LINK, PACKED, PENPA, PUZZ_LINK, SHORTHAND, editor_of
from satdoku.formats.editors.fpuzzles.reading import from_fpuzzles
from satdoku.formats.editors.packing import from_scf, from_scl, unpack
from satdoku.formats.editors.sudokumaker.reading import from_sudokumaker
from satdoku.formats.editors.sudokupad import from_sudokupad
from satdoku.formats.record import Hints, Record, attempt
from satdoku.formats.symbols import is_comment
from satdoku.model.puzzle import Unread

_PAYLOAD = re.compile(
    rf"(?:[?&](?:load|puzzle|fpuzzles?)=|(?:^|[/=])(?:fpuz(?:zles)?|scl|ctc)(?={PACKED})|^(?=N4Ig))"
    r"([A-Za-z0-9+/% -]+)"
)
_SCF = re.compile(r"[/=]scf([^\s?&#>]{14,})")
#: For a link without a payload that satdoku reads: the first pattern that it has, and what to say.
_REFUSALS = {
    PENPA: (
        "this is a Penpa+ link, which holds a drawing and not rules. Enter the puzzle in SudokuMaker "
        "or f-puzzles; or, for its givens, regions and cages, convert it to a long SudokuPad link "
        "at marktekfan.github.io/sudokupad-penpa-import"
    ),
    PUZZ_LINK: "this is a puzz.link link, which is not read. Enter the puzzle in SudokuMaker or f-puzzles",
    r"sudokumaker\.app": (
        "this SudokuMaker link holds no puzzle. Copy the whole address, with ?puzzle=, from the editor"
    ),
    rf"[/=]pack{PACKED}": "this is a SudokuPad pack of several puzzles. Give each puzzle's own link",
    r"^\s*<?https?://|\w\.\w+/": (
        "this is a short link, or a page's address: its puzzle is on a server, and satdoku does not "
        "use the network. Use the long link from the setter's editor, with ?puzzle= or ?load=, "
        "or a long SudokuPad link, in which scl or fpuzzles follows the last /"
    ),
    "": "this line is not a link to SudokuMaker, f-puzzles or SudokuPad",
}


def from_editor(data: Any, hints: Hints) -> Record:
    """The puzzle in an editor's JSON. The content decides whose it is, and not the address."""
    match editor_of(data) if isinstance(data, dict) else None:
        case "f-puzzles":
            return from_fpuzzles(data, hints)
        case "SudokuMaker":
            return from_sudokumaker(data)
        case "SudokuPad":
            return from_sudokupad(data)
        case "Sudoku-Bench":  # its other fields repeat what the link holds
            return from_link(data["encoded_puzzle"], hints)
    raise InputError("the link's payload is not a puzzle of SudokuMaker, f-puzzles or SudokuPad")


def from_link(link: str, hints: Hints) -> Record:
    link = link.strip()
    match = _PAYLOAD.search(link)
    if not match:
        if compact := _SCF.search(link):
            return from_sudokupad(from_scf(unquote(compact[1])))
        causes = (why for sign, why in _REFUSALS.items() if re.search(sign, link[:300]))
        raise InputError(next(causes))
    packed, _, padded = unquote(unquote(match[1])).partition("=")
    text, after = unpack(packed.replace(" ", "+"))
    tails = after.replace("+", " "), padded, link[match.end() :]
    words = "".join(tail.partition(" ")[2] for tail in tails).strip()
    unread = [Unread("block", f"the text after the link ({words[:30]!r})", words)] if words else []
    data = from_scl(text)
    if isinstance(data, dict):
        data.pop("encoded_puzzle", None)  # a link inside a link could nest without end
    return from_editor(data, hints).with_unread(unread)


def _from_line(text: str, hints: Hints) -> Record:
    if SHORTHAND.match(text):
        data = from_scl(text)
        if data is None:
            raise InputError("this is SudokuPad's shorthand, but it is damaged or cut short")
        return from_editor(data, hints)
    found = LINK.search(text)
    return from_link(text[found.start() if found else 0 :], hints)


def read_links(source: Iterable[Line], hints: Hints) -> Iterator[Record]:
    """A link a line, perhaps after a name."""
    for number, text in source:
        if text.strip() and not is_comment(text):
            yield attempt(number, _from_line, text, hints)
