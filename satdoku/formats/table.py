"""The one table of formats. `--from`, `--to`, file endings and recognition all follow from it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from satdoku.errors import OptionError
from satdoku.formats.editors.detect import is_iss, is_killer_in_rows, is_link, is_lone_address
from satdoku.formats.record import Record


class Format(NamedTuple):
    """A row of the table."""

    name: str
    read: Callable[..., Iterator[Record]] | str  # or the name of the format that reads this one
    write: Callable[..., str] | None = None  # one puzzle's entry
    endings: Sequence[str] = ()  # of files, beside the name itself
    recognise: Callable[[str, bool], object] | None = None  # by a line, and whether it is the first
    recognise_head: Callable[[list[str]], object] | None = None  # where no single line has told
    magic: bytes = b""  # how a binary format begins; `read` then takes a stream, and not lines
    between: str | None = "\n"  # stands between entries; None if a file holds one puzzle
    head: str = ""
    tail: str = ""
    only_9x9: bool = False
    has_solutions: bool = False  # `write` takes the solution too
    is_read_back: Callable[..., bool] | None = None  # for a format that words rules in its own way

    def framed(self, entry: str, first: bool, last: bool) -> str:
        """An entry with what stands around it in a file: whole lines, less the last line break."""
        if self.between is None and not last:
            raise OptionError("this format holds one puzzle, and the input has more")
        end, _, gap = ("" if last else self.between or "").partition("\n")
        parts = self.head if first else "", entry + end + gap, self.tail if last else ""
        return "\n".join(filter(None, parts))

    def document(self, entries: Sequence[str]) -> str:
        places = list(enumerate(entries or [""], 1))
        pieces = (self.framed(entry, n == 1, n == len(places)) for n, entry in places)
        return "".join(f"{piece}\n" for piece in pieces if piece)


def late(module: str, function: str) -> Callable[..., Any]:
    """A function whose module is not needed by most runs."""
    name = f"satdoku.formats.{module}"
    return lambda *given, **named: getattr(import_module(name), function)(*given, **named)


def _sign(pattern: str, module: str, test: str = "recognise") -> Callable[[str, bool], object]:
    """A format's own test of a line, which is loaded only for a line that shows this sign."""
    recognise = late(module, test)
    return lambda line, first: re.search(pattern, line, re.IGNORECASE) and recognise(line, first)


def is_toml(line: str, first: bool) -> bool:
    return bool(re.match(r"\s*satdoku\s*=", line))


_XML_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<opensudoku>\n  <name>satdoku</name>'
_structured = late("data.documents", "read_structured")
_text = partial(late("text.reader", "read_text"), embedded=_structured)
_plain = partial(late, "writing")
_json, _row = late("native", "json_entry"), late("data.data_sets", "data_row")
_triples, _to_triples = late("triples", "read"), late("triples", "write")
_link = late("editors.fpuzzles.writing", "to_link")
_iss = partial(Format, is_read_back=late("iss.writing", "is_read_back"))
_solved = partial(Format, has_solutions=True)
_classic = partial(Format, only_9x9=True)
_data_set = partial(Format, read=late("detect", "read_data_set"), has_solutions=True)

#: Where two formats recognise the same line, the earlier one reads it.
TABLE = (
    Format("line", _text, _plain("as_line"), ["txt"]),
    Format("grid", _text, _plain("as_grid"), between="\n\n"),
    Format("board", "grid"),
    Format("candidates", _text, _plain("as_candidates"), between="\n\n"),
    _classic("pencilmarks", "line", _plain("as_pencil_marks")),
    _classic("sdk", "grid", _plain("as_sdk"), between=None),
    _classic("sdm", "line", partial(_plain("as_rows"), blank="0", between="")),
    _classic("sdx", "candidates", _plain("as_candidates"), between=None),
    _classic("ss", "grid", _plain("as_ss"), between=None),
    _classic("opensudoku", late("opensudoku", "read"), late("opensudoku", "write"), ["xml"],
             _sign("<", "opensudoku"), head=_XML_HEAD, tail="</opensudoku>"),
    Format("xml", "opensudoku"),
    _iss("iss", late("iss.reading", "read"), late("iss.writing", "to_iss"), (), is_iss,
         is_killer_in_rows, between=None),
    _iss("iss-link", "iss", late("iss.writing", "to_link")),
    Format("link", late("editors.links", "read_links"), None, (), is_link, is_lone_address),
    _solved("fpuzzles", "json", late("editors.fpuzzles.writing", "to_fpuzzles")),
    _solved("fpuzzles-link", "link", partial(_link, "https://www.f-puzzles.com/?load=")),
    _solved("sudokupad-link", "link", partial(_link, "https://sudokupad.app/fpuzzles")),
    Format("sudokumaker", "json"),
    Format("sudokumaker-link", "link"),
    Format("sudokupad", "json"),
    Format("solo", late("solo", "read"), recognise=_sign("[0-9][xj]|SAVEFILE", "solo")),
    Format("latex", late("latex", "read"), recognise=_sign(r"\\begin", "latex")),
    _solved("toml", late("native", "read_toml"), late("native", "toml_entry"), (),
            is_toml, between=None),
    Format("dzn", late("minizinc", "read"), late("minizinc", "write"), (),
           _sign(r"array[12]d|\[\|", "minizinc"), between=None),
    _solved("json", _structured, _json, (), _sign(r"[\[{]", "data.documents", "is_structured"),
            between=",\n", head="[", tail="]"),
    Format("code", late("data.source_code", "read"), recognise=_sign("=|<-", "data.source_code")),
    _solved("jsonl", "json", _json),
    _data_set("csv", write=partial(_row, ","), head="title,puzzle,solution"),
    _data_set("tsv", write=partial(_row, "\t"), head="title\tpuzzle\tsolution"),
    Format("csv-grid", "grid", partial(_plain("as_rows"), joint=",", blank="0"), between="\n\n"),
    Format("triples", _triples, _to_triples, recognise_head=late("triples", "recognise"),
           between=None),
    Format("triples0", _triples),
    Format("triples1", _triples, partial(_to_triples, base=1), between=None),
    Format("xlsx", late("data.workbooks", "read_xlsx"), magic=b"PK\x03\x04"),
    Format("parquet", late("data.workbooks", "read_parquet"), magic=b"PAR1\x15"),
)  # fmt: skip
FORMATS = {form.name: form for form in TABLE}
WRITERS = {form.name: form for form in TABLE if form.write}


def named(name: object, among: dict[str, Format]) -> Format:
    if not isinstance(name, str) or name not in among:
        raise OptionError(f"unknown format {name!r}; choose from {', '.join(among)}")
    return among[name]


def format_for_ending(ending: str) -> str | None:
    """The name of the format to write to a file with this ending, such as `xml`."""
    return next((name for name, form in WRITERS.items() if ending in (name, *form.endings)), None)
