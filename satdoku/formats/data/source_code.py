"""The one rule that finds a grid in a program, whatever its language.

A grid is a list of cells in brackets or quotes, or N such lists of N cells in a row. In a string
of several lines, each line is a list. Everything around a grid is code, which says nothing about
the puzzle unless it names a rule.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import groupby

from satdoku.files.reading import Line
from satdoku.formats.data.cells import from_values
from satdoku.formats.prose import names_a_rule, states_a_rule
from satdoku.formats.record import Hints, Record, attempt, whole
from satdoku.formats.sizes import ROW_OR_PUZZLE
from satdoku.formats.symbols import CODE_COMMENT
from satdoku.formats.unread import unread_lines
from satdoku.model.board import MAX_SIZE

_CELL = r"""-?[0-9]{1,2}(?:\.0?)?|[-_.*?xX]|["'][\w. ]?["']|None|null|nil|nan|NaN|NA|NULL"""
_IN_TEXT = r"[0-9._]{4,}+|(?:[0-9]{1,2}|[._])(?: (?:[0-9]{1,2}|[._])){3,}+"
_LIST = re.compile(
    rf"""{CODE_COMMENT}|[\[{{(]\s*+((?:(?:{_CELL})(?![\w.])[\s,;]*+){{4,}}+)[\]}})]"""
    rf"""|(?:["'`]|^)[ \t]*+({_IN_TEXT})(?:\\n)?[ \\]*+(?:["'`]|$)""",
    re.MULTILINE,
)
_STATEMENT = re.compile(
    r""" *[A-Za-z][\w :&*.]{0,40}(?:=|<-)[\w .(]{0,40}"""
    r"""(?:["'][0-9._]{16,}+["'][);\s]*$|\((?: ?[0-9]{1,2},){8})"""
)
_BARE = re.compile(r"(?=.*\w)[\w\s.:=,|+-]+")  # a line inside a long string, such as a map's
_NAME = re.compile(r"(\w+) *= *$")
_SYNTAX = re.compile(
    r"[;(){}\[\]=:]|^\s*(?:import|from|package|use|using|return|end|module|pass|break|continue)\b"
)


def is_code(line: str) -> bool:
    return bool(_SYNTAX.search(line))


def _cells(match: re.Match[str]) -> list[str]:
    text = match[1] or match[2]
    words = re.findall(_CELL, text) if match[1] or " " in text else text
    return ["" if word[0] in "nN" else word.strip("\"'.") for word in words]


def grids_in(code: str, line: int, hints: Hints, title: str = "") -> Iterator[Record]:
    """Lists of numbers that make no grid are stray lines, as are the lines that name a rule."""
    lists = [match for match in _LIST.finditer(code) if match[1] or match[2]]
    breaks = [match.start() for match in re.finditer("\n", code)]
    for width, group in groupby(lists, key=lambda match: len(_cells(match))):
        rows = list(group)
        is_flat = width > MAX_SIZE or (width in ROW_OR_PUZZLE and len(rows) % width)
        height = 1 if is_flat else width
        for top in range(0, len(rows), height):
            part = rows[top : top + height]
            number = line + bisect(breaks, part[0].start())
            if len(part) == height:
                cells = [cell for row in part for cell in _cells(row)]
                name = _NAME.search(code[max(part[0].start() - 40, 0) : part[0].start()])
                yield attempt(number, from_values, cells, hints).with_details(
                    title=name[1] if name else title
                )
            else:
                yield from unread_lines((number, row[0]) for row in part)
    has_bare_rows = any(_BARE.fullmatch(match[0]) for match in lists)
    for number, text in enumerate(re.sub(CODE_COMMENT, "", code).split("\n"), line):
        may_be_a_clue = has_bare_rows and _BARE.fullmatch(text) and not _LIST.match(text)
        if may_be_a_clue or names_a_rule(text) or (not is_code(text) and states_a_rule(text)):
            yield from unread_lines([(number, text)])


def read(lines: Iterable[Line], hints: Hints) -> Iterator[Record]:
    return grids_in(whole(lines), 1, hints)


def recognise(line: str, first: bool) -> bool:
    """An assignment of a string, or a call with cells. Square brackets are first tried as data."""
    return bool(_STATEMENT.match(line))
