"""OpenSudoku's XML, streamed. A document that declares entities is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from satdoku.errors import InputError
from satdoku.formats.record import MAX_LINE, MAX_NESTING, Hints, Line, Record, attempt
from satdoku.formats.values import entry


def _game(attributes: dict[str, str], hints: Hints) -> Record:
    data = attributes.get("data", "")
    if saved := re.match(r"\s*version: *[0-9]+\s+", data):
        # A game in progress has value|notes|editable per cell; what is editable is the player's.
        fields = data[saved.end() :].split("|")
        cells = zip(fields[::3], fields[2::3], strict=False)
        data = "".join(value if editable == "0" else "0" for value, editable in cells)
    return entry(data, None, attributes.get("note"), hints)


def read_opensudoku(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    parser = expat.ParserCreate("utf-8")  # the text is decoded already, whatever it declares
    found: list[Record] = []
    depth = games = skipped = waiting = 0

    def here() -> int:
        return parser.CurrentLineNumber + skipped

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, games, waiting
        depth, waiting = depth + 1, 0
        if depth > MAX_NESTING:
            raise InputError(f"elements nest deeper than the limit of {MAX_NESTING}", line=here())
        if name.lower() == "game":
            games += 1
            found.append(
                attempt(here(), _game, {k.lower(): v for k, v in attributes.items()}, hints)
            )

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse(*declaration: object) -> None:
        raise InputError("XML entities are not accepted", line=here())

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = refuse
    try:
        for number, text in lines:
            if skipped == number - 1 and not text.strip():
                skipped = number  # nothing may come before the XML declaration
                continue
            if (waiting := waiting + len(text) + 1) > MAX_LINE:
                raise InputError(
                    f"an element is over the limit of {MAX_LINE >> 20} MB", line=number
                )
            parser.Parse((text.strip() if skipped == number - 1 else text) + "\n")
            yield from found
            found.clear()
        parser.Parse("", True)
        yield from found
    except expat.ExpatError as error:
        yield from found
        cause = f"bad XML: {expat.ErrorString(error.code)}"
        raise InputError(cause, "", error.lineno + skipped, error.offset + 1) from None
    if not games:
        raise InputError("this XML has no <game data=...> elements, as OpenSudoku's has", line=1)
