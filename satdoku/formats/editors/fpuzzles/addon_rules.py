"""Plain drawings of the rules that come from add-ons, which the editor and SudokuPad do not draw.

Rangsk's userscript takes a drawing away, and draws the rule itself, if `fromConstraint` is exactly
its name for the rule and the drawing is a line, circle, cage or text. SudokuPad gives a cage with
an indexer's name a style of its own. The colours are the userscript's, so the key is true there too.
"""

from collections.abc import Iterable, Iterator
from itertools import cycle, pairwise
from typing import Any, NamedTuple

from satdoku import rules
from satdoku.formats.editors.fpuzzles.drawings import Item, cell_names
from satdoku.model.board import Board
from satdoku.model.marks import CellMark, Mark, OutsideLabel, Stroke
from satdoku.model.rule import Rule, names_of


class Appearance(NamedTuple):
    name: str  # for `fromConstraint`
    colour: str
    words: str  # for the key under the rules


#: The rules that the editor and SudokuPad draw by themselves.
_BUILT_IN = frozenset(
    """Odd Even Minimum Maximum KillerCage ExtraRegion Difference Ratio XV Quadruple Clone Arrow
    Thermometer Palindrome BetweenLine SandwichSum LittleKillerSum""".split()
)
_USERSCRIPT = {
    "Renban": ("#F067F0", "Renban lines are pink."),
    "Nabner": ("#C9C883", "Nabner lines are khaki."),
    "Region Sum Line": ("#2ECBFF", "Region-sum lines are light blue."),
    "Entropic Line": ("#FFCCAA", "Entropic lines are peach."),
    "Modular Line": ("#33BBBB", "Modular lines are teal."),
    "Zipper Line": ("#CDB1EC", "Zipper lines are lilac."),
    "Double Arrow": ("#C54B8B", "Double arrows are plum."),
    "Slow Thermometer": ("#6495ED", "Slow thermometers are blue."),
    "Row Indexer": ("#7CC77C", "Row indexers are outlined in green."),
    "Column Indexer": ("#C77C7C", "Column indexers are outlined in red."),
    "Box Indexer": ("#7C7CC7", "Box indexers are outlined in blue."),
    "X Sum": ("#000000", "X-sum clues are in circles."),
    "Skyscraper": ("#000000", "Skyscraper clues are in rectangles."),
}
_SPARE = {"red": "#F06060", "yellow": "#F0E040", "brown": "#A87848", "dark green": "#3C8C50"}
_FRAMES = {"circle": "\N{LARGE CIRCLE}", "square": "\N{WHITE VERTICAL RECTANGLE}"}


def looks(listed: Iterable[Rule], size: int) -> dict[Rule, Appearance]:
    """How each of the rules that need a drawing looks. Lines with different gaps differ."""
    usual = {"Whispers": (size + 1) // 2, "Lockout": size // 2}
    gapped = {
        ("Whispers", usual["Whispers"]): ("German Whispers", "green", "#67F067"),
        ("Whispers", usual["Whispers"] - 1): ("Dutch Whispers", "orange", "#FF9A00"),
        ("Lockout", usual["Lockout"]): ("Lockout", "pale blue", "#9DB8F0"),
    }
    found, spare = dict[Rule, Appearance](), cycle(_SPARE.items())
    for rule in listed:
        kind = names_of(type(rule)).fpuzzles
        if isinstance(rule, rules.Whispers | rules.Lockout):
            gap = usual[kind] if rule.gap is None else rule.gap
            if (kind, gap) not in gapped:  # the userscript drops it, so its drawing must stay
                gapped[kind, gap] = f"{kind} {gap}", *next(spare)
            name, shade, colour = gapped[kind, gap]
            words = f"{kind} lines with a difference of at least {gap} are {shade}."
            found[rule] = Appearance(name, colour, words)
        elif kind and kind.replace(" ", "") not in _BUILT_IN:
            found[rule] = Appearance(kind, *_USERSCRIPT.get(kind, ("", "")))
    return found


def _drawn(mark: Mark, colour: str) -> Iterator[Item]:
    cells = cell_names(mark.cells)
    match mark:
        case Stroke():
            yield "line", {"lines": [cells], "outlineC": colour, "width": 0.25}
        case CellMark(figure=figure) if figure:
            size = 0.55 if figure == "diamond" else 0.8
            shape = {"baseC": "#FFFFFF", "outlineC": colour, "width": size, "height": size}
            if figure == "diamond":
                shape["angle"] = 45
            for cell in cells:
                yield "circle" if figure == "circle" else "rectangle", {"cells": [cell], **shape}
        case OutsideLabel():
            for text, size in (_FRAMES.get(mark.figure, ""), 1.2), (mark.text, 0.7):
                yield "text", {"cells": cells, "value": text, "fontC": colour, "size": size}
        case _:
            text = getattr(mark, "text", "")
            label = {"value": text} if text else {}
            yield "cage", {"cells": cells, "outlineC": colour, "fontC": "#000000", **label}


def rule_items(rule: Rule, look: Appearance, board: Board) -> list[Item]:
    """A rule's marks, in the userscript's colour if it has one."""
    return [
        (kind, item | {"fromConstraint": look.name})
        for mark in rule.marks(board)
        for kind, item in _drawn(mark, look.colour or getattr(mark, "colour", "") or "#000000")
    ]


def covered_by(item: Any) -> set[frozenset[str]]:
    """The steps of a drawing's or an entry's lines, or else its cells."""
    try:
        if "lines" in item:
            paths = [path if path[1:] else path * 2 for path in item["lines"]]
            return {frozenset(step) for path in paths for step in pairwise(path)}
        return {frozenset([cell]) for cell in item.get("cells") or [item["cell"]]}
    except (KeyError, TypeError, AttributeError):  # a drawing is copied, whatever it holds
        return set()
