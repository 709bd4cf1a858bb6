"""How a link packs its JSON: by lz-string, and in SudokuPad's shorthands `scl` and `scf`.

lz-string's `compressToBase64` is LZW over UTF-16 units, six bits a symbol. The PyPI port is not
maintained, and puts no bound on what a short link may unpack to.
"""

import json
import re
from contextlib import suppress
from itertools import islice
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

from satdoku.errors import InputError
from satdoku.files.reading import MAX_LINE

_SYMBOLS = ascii_uppercase + ascii_lowercase + digits + "+/"
_NEW_BYTE, _NEW_UNIT, _END = range(3)  # the codes below those of the dictionary's words


def compress(text: str) -> str:
    """The text is ASCII, as `json.dumps` writes it."""
    codes, fields = dict[str, int](), list[tuple[int, int]]()  # a field is a value and its width
    word, end = "", 0
    while end < len(text):
        char, width = text[end], (len(codes) + (3 if word else 2)).bit_length()
        is_new = char not in codes
        codes.setdefault(char, len(codes) + 3)
        codes.setdefault(word + char, len(codes) + 3)
        word = ""
        while end < len(text) and word + text[end] in codes:
            word, end = word + text[end], end + 1
        fields += [(_NEW_BYTE, width), (ord(char), 8)] if is_new else [(codes[word], width)]
    fields.append((_END, (len(codes) + 3).bit_length()))
    stream = "".join(f"{value:0{width}b}"[::-1] for value, width in fields)
    stream += "0" * (6 - len(stream) % 6)
    packed = "".join(_SYMBOLS[int(stream[i : i + 6], 2)] for i in range(0, len(stream), 6))
    return packed + "=" * (-len(packed) % 4)


def unpack(packed: str) -> tuple[str, str]:
    """The text, and the symbols that stand after its end."""
    damaged = InputError("the link's payload is damaged or cut short")
    symbols = packed.rstrip("=").replace("-", "/")
    if not set(symbols) <= set(_SYMBOLS):
        raise damaged
    stream = (bit for symbol in symbols for bit in f"{_SYMBOLS.index(symbol):06b}")

    def take(width: int) -> int:
        bits = "".join(islice(stream, width))
        if len(bits) < width:
            raise damaged
        return int(bits[::-1], 2)

    words, output, length = ["", "", ""], list[str](), 0
    while True:
        highest = len(words) if output else _END  # a code may name the word that it is to make
        code = take(highest.bit_length())
        if code == _END:
            break
        if code > highest:
            raise damaged
        if code in (_NEW_BYTE, _NEW_UNIT):
            words.append(chr(take(8 if code == _NEW_BYTE else 16)))
            code = len(words) - 1
        word = words[code] if code < len(words) else output[-1] + output[-1][0]
        if output:
            words.append(output[-1] + word[0])
        output.append(word)
        length += len(word)
        if length > MAX_LINE:
            raise InputError(f"the link unpacks to over the limit of {MAX_LINE >> 20} MB")
    text = "".join(output).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text, symbols[len(symbols) - sum(1 for _ in stream) // 6 :]


_KEYS = dict(
    pair.split(":")
    for pair in """c:color ca:cages ct:center c1:borderColor c2:backgroundColor ce:cells cs:cellSize
    a:arrows o:overlays u:underlays w:width h:height v:value vd:videos l:lines r:rounded re:regions
    fs:fontSize th:thickness hl:headLength wp:wayPoints t:title te:text d:duration d2:d""".split()
)
_TOKEN = re.compile(
    r"""'(?P<text>(?:[^'\\]|\\.)*+)'|"(?:[^"\\]|\\.)*+"|(?P<key>\w++)(?=:)|(?P<word>[\w#.+-]+)"""
    r"""|(?P<empty>(?<=[\[,])(?=,)|(?<=,)(?=\]))""",
    re.DOTALL,
)
_TRAILING_COMMA = re.compile(r"""("(?:[^"\\]|\\.)*+"?)|(?<!\[),(?=\s*(?:[\]}]|\Z))""")
_WORDS = {"t": "true", "f": "false", "#0": '"#000000"', "#F": '"#FFFFFF"'}
_SCF_SYMBOLS = (digits + ascii_uppercase + ascii_lowercase)[:60]
_SCF_EXTRA = re.compile(r"([ta])((?:[^*]|\*\*)*)\*?|(.)", re.DOTALL)


def _as_json(token: re.Match[str]) -> str:
    text = token["text"]
    if text is not None:
        escapes = {"\\'": "'", '"': '\\"'}
        return '"' + re.sub(r'\\.|"', lambda m: escapes.get(m[0], m[0]), text) + '"'
    if key := token["key"]:
        return f'"{_KEYS.get(key, key)}"'
    if word := token["word"]:
        return f'"{word}"' if re.fullmatch("[0-9a-fA-F]{6}", word) else _WORDS.get(word, word)
    return token[0] or "{}"


def from_scl(text: str) -> Any:
    """The value of JSON or of its shorthand, in which `[,,]` is three empty objects; or None."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with suppress(ValueError, RecursionError):  # the shorthand takes a trailing comma for an item
        return json.loads(_TRAILING_COMMA.sub(r"\1", text))
    with suppress(ValueError, RecursionError):
        return json.loads(_TOKEN.sub(_as_json, text), strict=False)
    return None


def from_scf(text: str) -> dict[str, Any]:
    """A symbol is a digit and up to five blanks. Then come x, w, a title and an author."""
    givens, place = "", 0
    while len(givens) < 81 and text[place : place + 1] not in ("", "*"):
        if text[place] not in _SCF_SYMBOLS:
            raise InputError("the link's payload is damaged or cut short")
        blanks, digit = divmod(_SCF_SYMBOLS.index(text[place]), 10)
        givens, place = givens + str(digit) + "0" * blanks, place + 1
    cells = [{"value": int(digit) or None} for digit in givens.ljust(81, "0")[:81]]

    def box(top: int, left: int) -> list[list[int]]:
        return [[top + r, left + c] for r in range(3) for c in range(3)]

    regions = [box(top, left) for top in (0, 3, 6) for left in (0, 3, 6)]
    rows = [cells[i : i + 9] for i in range(0, 81, 9)]
    data: dict[str, Any] = {"cells": rows, "regions": regions}
    for name, words, letter in _SCF_EXTRA.findall(text[place:].removeprefix("*")):
        if name:
            data["title" if name == "t" else "author"] = words.replace("**", "*")
        elif letter == "x":
            data |= {"diagonal+": True, "diagonal-": True}
        elif letter == "w":
            regions += [box(top, left) for top in (1, 5) for left in (1, 5)]
        else:
            raise InputError(f"unknown rule {letter!r} in an scf link")
    return data
