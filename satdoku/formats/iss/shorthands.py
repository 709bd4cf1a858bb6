"""ISS's shorthands, each spelled out as a constraint string."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_uppercase, digits

from satdoku.errors import PuzzleError
from satdoku.formats.iss.layout import MAX_SIDE, cell_name
from satdoku.rules.base import require

_POINTERS = {"<": -1, ">": 1, "^": -9, "v": 9, "`": -10, "'": -8, ",": 8, ".": 10}
_TOTALS = digits + ascii_uppercase + "abcdefghij"


def _side(count: int) -> int:
    """The side of a square of so many cells, or 0."""
    side = math.isqrt(count)
    return side if side * side == count and side <= MAX_SIDE else 0


def _cages(cages: Iterable[tuple[int, list[int]]]) -> str:
    return "".join(
        f".Cage~{total}~" + "~".join(cell_name(*divmod(place, 9)) for place in places)
        for total, places in cages
    )


def _givens(cells: Sequence[Iterable[object] | None]) -> str:
    side = _side(len(cells))
    return f".Shape~{side}x{side}" + "".join(
        ".~" + "_".join((cell_name(*divmod(place, side)), *map(str, values)))
        for place, values in enumerate(cells)
        if values is not None
    )


def _short_killer(text: str) -> str | None:
    if len(text) != 81 or not re.search(r"[<>^v`',]", text) or "~" in text:
        return None
    cages: dict[int, list[int]] = {}
    for place in range(81):
        head, name = place, cell_name(*divmod(place, 9))
        for _ in range(9):
            head += _POINTERS.get(text[head], 0)
            require(0 <= head < 81, f"in this killer, the pointers from {name} leave the grid")
        require(text[head] in _TOTALS, f"in this killer, the pointers from {name} lead to no total")
        cages.setdefault(head, []).append(place)
    return ".Shape~9x9" + _cages((_TOTALS.index(text[h]), cage) for h, cage in cages.items())


def _long_killer(text: str) -> str | None:
    if not text.startswith("3x3:"):
        return None
    match = re.fullmatch(r"3x3:(d?):k:((?:[0-9]{1,6}:){80}[0-9]{1,6}):?", text)
    if not match:
        raise PuzzleError("this killer needs `3x3::k:` or `3x3:d:k:`, and then 81 numbers")
    cages: dict[int, tuple[int, list[int]]] = {}
    for place, item in enumerate(match[2].split(":")):
        total, label = divmod(int(item), 256)
        if total:
            known, places = cages.setdefault(label, (total, []))
            require(known == total, f"in this killer, a cage has the totals {known} and {total}")
            places.append(place)
    diagonals = ".Diagonal~1.Diagonal~-1" if match[1] else ""
    return ".Shape~9x9" + _cages(cages.values()) + diagonals


def _jigsaw_puzzle(text: str) -> str | None:
    half = len(text) // 2
    givens, layout = _plain(text[:half]), _layout(text[half:])
    return givens + layout if givens and layout and len(text) == 2 * half else None


def _layout(text: str) -> str | None:
    side = _side(len(text))
    if not side or set(Counter(text).values()) != {side}:
        return None
    label = dict(zip(dict.fromkeys(text), ascii_uppercase, strict=False))
    return f".Shape~{side}x{side}.NoBoxes.Jigsaw~" + "".join(label[char] for char in text)


def _plain(text: str) -> str | None:
    side = _side(len(text))
    symbols = (digits[1:] if side <= 9 else ascii_uppercase)[:side]
    if not side or len(set(text) - set(symbols)) > 1:
        return None
    return _givens([[symbols.index(char) + 1] if char in symbols else None for char in text])


def _drawn(text: str) -> str | None:
    cells = re.findall(r"[0-9]+|\.", text) if re.fullmatch(r"[0-9\s.|_-]*", text) else []
    return _givens([None if c == "." else [c] for c in cells]) if _side(len(cells)) else None


def _pencil_marks(text: str) -> str | None:
    side = round(len(text) ** (1 / 3))
    if side**3 != len(text) or side > MAX_SIDE or not re.fullmatch(r"[0-9.]+", text):
        return None
    return _givens([text[i : i + side].replace(".", "") for i in range(0, len(text), side)])


def spelled_out(section: str) -> str | None:
    """The constraint string that a shorthand stands for, or None if the text is no shorthand."""
    text = "".join(section.split())
    if text.startswith("="):
        found = _plain(text[1:])
        require(found, "after = comes a square grid, with one kind of blank")
        return found
    if not 1 < len(text) <= MAX_SIDE**3:
        return None
    for form in _short_killer, _long_killer, _jigsaw_puzzle, _layout, _plain:
        if found := form(text):
            return found
    return _drawn(section) or _pencil_marks(text)
