"""Nothing is dropped in silence: what stands beside a puzzle is used, harmless, or unread.

A reader hands over all that it did not use: fields by `Record.with_unread`, and lines as
`unread_lines`, which `neighbours.settled` gives to a puzzle.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from satdoku.errors import InputError
from satdoku.files.reading import Line
from satdoku.formats.prose import is_stock, names_another_rule, states_a_rule
from satdoku.formats.record import Record
from satdoku.formats.symbols import NoRule
from satdoku.model.fields import whole_text
from satdoku.model.puzzle import Puzzle, Unread

# A field says nothing about the rules if its name is made of these words alone.
_HARMLESS = frozenset(
    """id uid uuid hash index unnamed number num no nr n of count total size width height version
    title name label source origin author setter license url link date created updated at time
    comment note remark description message meta metadata difficulty difficult level grade rating
    rated score range rank se er ep ed seed symmetry split status unique puzzle sudoku solution clue
    given blank empty missing cell result single hidden naked pair pointing triple box line
    intersection guess guesses backtrack row col column encoded sudokupad
    elapsed duration second ms technique strategy strategie tag step hint generator year""".split()
)
_PROSE = "(?i)comment|note|remark|description|message"
_PLAIN_WORDS = r"\s*[^\W\d_]+ [^\d:=]+"
_CAPTION = r"(?i)\s*(?:by\s|([^:=]{1,40})[:=])"


class StrayLines(InputError):
    """Lines that are no part of a puzzle. They stay an error unless a puzzle takes them as unread."""

    lines: list[Line]


class StrayRows(InputError):
    """Rows of numbers that make no grid. They may be clues of the puzzle before them."""

    lines: list[Line]


class StrayClues(InputError):
    """A block of numbers that cannot be givens. The puzzle beside it is not whole without it."""


def _is_harmless_line(text: str) -> bool:
    """As `by Anna`, `Level: hard` and `Normal sudoku rules apply` are."""
    if caption := re.match(_CAPTION, text):
        is_short = len(re.findall(r"\d+", text)) < 7  # a date and a time
        if is_short and is_harmless(caption[1] or "author"):
            return not states_a_rule(text)
    return is_stock(text)


def is_aside(text: str) -> bool:
    """Whether a line is harmless prose, and so neither a damaged puzzle nor the best title."""
    return bool(re.fullmatch(_PLAIN_WORDS, text)) and _is_harmless_line(text)


def unread_in(lines: Iterable[Line]) -> list[Unread]:
    """One item for all of these lines; or none, if they are harmless."""
    kept = [(number, text.strip()) for number, text in lines if not _is_harmless_line(text)]
    if not kept:
        return []
    number, text = kept[0]
    name = f"the text from line {number}" if kept[1:] else f"line {number}"
    return [Unread("block", f"{name} ({text[:30]!r})", "\n".join(text for _, text in kept))]


def without_title(above: list[Line]) -> list[Line]:
    """The last line above the data is a title, unless it states a rule."""
    return above if above and states_a_rule(above[-1][1]) else above[:-1]


def unread_lines(lines: Iterable[Line]) -> Iterator[Record]:
    for number, text in lines:
        if text.strip():
            error = StrayLines(f"{text.strip()[:30]!r} is no part of a puzzle", line=number)
            error.lines = [(number, text)]
            yield Record(error, number)


@lru_cache(maxsize=1024)
def is_harmless(name: str) -> bool:
    """Whether a name is that of an id, a title, a rating or the like."""
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return bool(words) and all(w in _HARMLESS or w.removesuffix("s") in _HARMLESS for w in words)


def is_prose(name: str) -> bool:
    """Whether a field is harmless only as long as its words name no rule."""
    return is_harmless(name) and bool(re.search(_PROSE, name))


def is_rules_text(name: str, value: Any) -> bool:
    return isinstance(value, str) and name.strip().lower() in ("rule", "rules", "ruleset")


def says_nothing(name: str, value: Any) -> bool:
    """Whether a field is an empty list as text, a plain remark, or the `rules` of any Sudoku."""
    if is_prose(name):
        return not isinstance(value, list | dict) and not states_a_rule(str(value))
    if is_rules_text(name, value):
        return is_stock(value)
    return isinstance(value, str) and value in ("[]", "{}")


def as_content(value: Any) -> str:
    """A field's value, as `Unread` keeps it."""
    import json

    return whole_text(value) if isinstance(value, str) else json.dumps(value, default=str)


def _may_hold_clues(value: Any) -> bool:
    """A list does, unless it is of words that state no rule."""
    return isinstance(value, list) and not all(
        isinstance(item, str) and item[:1].isalpha() and not states_a_rule(item) for item in value
    )


def unread_fields(
    data: Mapping[str, Any], used: Container[str] = (), noun: str = "field"
) -> list[Unread]:
    """The fields that hold something, and are neither used nor harmless."""
    found = []
    for key, value in data.items():
        if key in used or value is False or value in (None, "", [], {}) or says_nothing(key, value):
            continue
        if is_harmless(key) and isinstance(value, dict):
            found += unread_fields(value)
        elif is_prose(key) or is_rules_text(key, value):
            found.append(Unread("prose", f"the {noun} {key!r:.40}", as_content(value)))
        elif not is_harmless(key) or _may_hold_clues(value):
            name = key if key.isdecimal() else repr(key)
            found.append(Unread("block", f"the {noun} {name:.40}", as_content(value)))
    return found


def unread_title(puzzle: Puzzle) -> list[Unread]:
    title = puzzle.title
    if isinstance(title, NoRule) or not names_another_rule(title, puzzle):
        return []
    return [Unread("title", f"the title {title[:40]!r}", title)]
