"""OpenSudoku's XML, streamed. A document that declares entities is refused."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from xml.parsers import expat

from satdoku.errors import InputError
from satdoku.files.reading import MAX_LINE, Line
from satdoku.formats.data.objects import entry
from satdoku.formats.record import MAX_NESTING, Hints, Record, attempt
from satdoku.formats.symbols import symbols_of, tidied
from satdoku.formats.unread import unread_fields, unread_lines
from satdoku.model.puzzle import Puzzle

_CONTAINERS = {"opensudoku", "folder", "game"}
_PROSE = {"name", "author", "description", "comment", "created", "source", "level", "sourceurl"}
_ATTRIBUTES = {"data", "state", "last_played", "command_stack", "user_note", "mistake_counter"}


def _game(attributes: dict[str, str], hints: Hints) -> Record:
    data = attributes.get("data", "")
    if saved := re.match(r"\s*version: *([0-9]+)\s+", data):
        # A game in progress has value|notes|editable per cell; what is editable is the player's.
        # Version 2 may double a bar; 4 adds more notes, and 5 a colour.
        fields = re.split(r"\|\|?" if saved[1] == "2" else r"\|", data[saved.end() :])
        width = {"4": 4, "5": 5}.get(saved[1], 3)
        cells = zip(fields[::width], fields[width - 1 :: width], strict=False)
        data = "".join(value if editable == "0" else "0" for value, editable in cells)
    record = entry(data, None, {"title": attributes.get("note")}, hints)
    return record.with_unread(unread_fields(attributes, _ATTRIBUTES))


def read(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    parser = expat.ParserCreate("utf-8")  # the text is decoded already, whatever it declares
    found: list[Record] = []
    inside: list[str] = []
    games = skipped = waiting = 0

    def here() -> int:
        return parser.CurrentLineNumber + skipped

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal games, waiting
        waiting = 0
        inside.append(name.lower())
        if len(inside) > MAX_NESTING:
            raise InputError(f"elements nest deeper than the limit of {MAX_NESTING}", line=here())
        if name.lower() == "game":
            games += 1
            lowered = {key.lower(): value for key, value in attributes.items()}
            found.append(attempt(here(), _game, lowered, hints))
        elif inside[-1] not in _CONTAINERS | _PROSE or unread_fields(attributes):
            found.extend(unread_lines([(here(), f"<{' '.join([name, *attributes])}>")]))

    def characters(text: str) -> None:
        if inside[-1] in _CONTAINERS:
            found.extend(unread_lines([(here(), text)]))

    def refuse(*declaration: object) -> None:
        raise InputError("XML entities are not accepted", line=here())

    parser.StartElementHandler, parser.EndElementHandler = start, lambda name: inside.pop()
    parser.EntityDeclHandler, parser.CharacterDataHandler = refuse, characters
    try:
        for number, text in lines:
            if skipped == number - 1 and not text.strip():
                skipped = number  # nothing may come before the XML declaration
                continue
            waiting += len(text) + 1
            if waiting > MAX_LINE:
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


def recognise(line: str, first: bool) -> bool:
    return first and bool(re.match(r"\s*<(\?xml|[!a-zA-Z])", line))


def write(puzzle: Puzzle) -> str:
    data, title = "".join(symbols_of(puzzle.givens.digits, "", "0")), escape(tidied(puzzle.title))
    return f'  <game data="{data}"' + (f' note="{title}"/>' if title else "/>")
