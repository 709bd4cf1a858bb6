"""The characters of a puzzle: blanks, alphabets, pencil marks, delimiters and comments."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from string import ascii_uppercase

from satdoku.errors import InputError
from satdoku.model.board import MAX_SIZE, Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

BLANKS = ".0-_*?xX"
ONE_BASED = "123456789" + ascii_uppercase
ZERO_BASED = "0" + ONE_BASED
INTEGERS = ""  # the alphabet of a puzzle that is written with numbers

Locate = Callable[[int], tuple[int, int]]  # a cell's index -> its line and column

_SMALL = bytes(int(chr(b)) if 48 <= b <= 57 else 0 if chr(b) in BLANKS else 255 for b in range(256))
_FOREIGN = 10**9  # the value of a word that is no cell: too large for any board
_UP_TO = [bytes(range(size + 1)) for size in range(10)]
_INTEGER = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")
_MARKED = re.compile(r"[*#@^]{0,2}([1-9]+)[*#@^]{0,2}|([1-9])\.")  # as forums point at cells
SCIENTIFIC = re.compile(r"(?<![\w.])[0-9](?:[.,][0-9]+)?[eE]\+?[0-9]{2,3}(?![\w.])")

NOT_CLASSIC = "not a classic board:"  # stands above a printed board that is not the whole puzzle
#: A comment in source code, which may begin anywhere.
CODE_COMMENT = r"(?:\#|//|```)[^\n]*"
# A spreadsheet's row may begin with an error, such as #N/A, and a saved comment with a quote.
_COMMENT_LINE = re.compile(r"""\s*"?(#(?![A-Z/0]{3,6}[!?]?[,;\t].*[1-9])|%|//|```|sep=.$)""", re.I)
_COMMENT_BESIDE = re.compile(r"(?:^|(?<=[\s,;]))(?:#|//)|(?<=[0-9.]{16})#")
_BARS = str.maketrans(dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|"))


class NoRule(str):
    """A title that is not searched for rules: it stood in a comment, or in satdoku's own format."""


def is_comment(line: str) -> bool:
    return bool(_COMMENT_LINE.match(line))


def split_comment(line: str) -> tuple[str, str]:
    """A line's content, and the comment after it."""
    content, *comment = _COMMENT_BESIDE.split(line, maxsplit=1)
    return content, "".join(comment).strip()


def without_box_drawing(text: str) -> str:
    """With plain bars, but with any `!` left alone, for a line that may hold a title."""
    return text if text.isascii() else text.translate(_BARS)


def delimiter_of(line: str, bars: bool = True) -> str:
    """The commonest delimiter. Pass `bars=False` where a bar can only be a box's side."""
    return max(",;\t|" if bars else ",;\t", key=line.count)


def nowhere(index: int) -> tuple[int, int]:
    return 0, 0


def refuse_scientific(text: str) -> None:
    match = SCIENTIFIC.search(text)
    if match and int(re.split("[eE]", match[0])[1]) >= 14:
        raise InputError(
            f"{match[0]} is what a spreadsheet leaves of a long number, and the digits are lost; "
            "import the original again with that column as text",
            column=match.start() + 1,
        )


def is_cell(token: str) -> bool:
    """Whether a word can stand for one cell."""
    is_blank = token == "-1" or not token.strip("._-?")
    return len(token) <= 1 or is_blank or bool(_INTEGER.fullmatch(token))


def _alphabet(words: list[str], size: int) -> str:
    """Which symbols stand for 1, 2, ... on a board beyond 9x9 with one character a cell."""
    used = set(words)
    if size <= 9 or any(len(word) > 1 for word in used):
        return INTEGERS
    letters = used.intersection(ascii_uppercase)
    if size <= 23:
        letters.discard("X")
    if not letters:
        return ZERO_BASED[:size] if size == 10 and "0" in used and used & set(".-_*?") else INTEGERS
    if size <= 26 and used.isdisjoint("123456789"):
        return ascii_uppercase[:size]
    if size == 36:
        return ZERO_BASED
    # 0 is a digit where something else marks the blanks, and 1-9A-G's last symbol is absent.
    if "0" in used and ONE_BASED[size - 1] not in used:
        if used.difference(ZERO_BASED[:size]) or words.count("0") <= size:  # or no cell is blank
            return ZERO_BASED[:size]
    return ONE_BASED[:size]


def _value(word: str, alphabet: str) -> int:
    """The digit that a word stands for, which is 0 for a blank."""
    if len(word) == 1 and word in alphabet:
        return alphabet.index(word) + 1
    if word == "X" or not word.strip(" .-_*?"):
        return 0
    number = _INTEGER.fullmatch(word)
    return int(number[1]) if number and not (alphabet and int(number[1])) else _FOREIGN


def _fault(symbol: str, digit: int, words: list[str], size: int) -> str:
    if digit == _FOREIGN:
        return f"{symbol!r:.30} is not a digit or a blank on a {size}x{size} board"
    cause = f"{digit} is too large for a {size}x{size} board"
    if len(words) > MAX_SIZE and str(len(words)) in words:
        cause += f"; if this is a row, boards end at {MAX_SIZE}x{MAX_SIZE}"
    return cause


def from_symbols(
    symbols: Sequence[str],
    board: Board,
    alphabet: str | None = None,
    locate: Locate = nowhere,
    title: str = "",
) -> Puzzle:
    """The puzzle whose cells are written as these characters or words."""
    size = board.size
    if isinstance(symbols, str) and size <= 9 and symbols.isascii() and not alphabet:
        small = symbols.encode().translate(_SMALL)
        if not small.translate(None, _UP_TO[size]):
            return Puzzle(board, (), small, title=title)
    words = list(map(str.upper, symbols))
    alphabet = alphabet or _alphabet(words, size)
    values = {word: _value(word, alphabet) for word in set(words)}
    if words.count("-1") > size and all(w.isdecimal() and w != "0" for w in values.keys() - {"-1"}):
        values["-1"] = 0  # it is the only blank, and no slip
    digits = [values[word] for word in words]
    if max(digits) > size:
        index = next(i for i, digit in enumerate(digits) if digit > size)
        raise InputError(_fault(symbols[index], digits[index], words, size), "", *locate(index))
    if alphabet and "".join(symbols).islower():
        alphabet = alphabet.lower()
    return Puzzle(board, (), digits, title=title, alphabet=alphabet)


def alphabet_doubts(puzzle: Puzzle) -> list[str]:
    """With neither 0 nor G among its givens, a 16x16 puzzle could be in either alphabet."""
    if puzzle.alphabet.upper() == ONE_BASED[:16] and 16 not in puzzle.givens.digits:
        return ["there is no G, and it was read as 1-9A-G; if it is 0-F, pass --alphabet 0-F"]
    return []


def layout_doubts(puzzle: Puzzle) -> list[str]:
    """A Samurai and its kin fill a large square with the digits of a 9x9."""
    size, digits = puzzle.size, puzzle.givens.digits
    if not puzzle.board.is_classic:
        return []
    if size >= 12 and 5 <= max(digits) <= 9 and len(digits) - digits.count(0) >= 2 * size:
        return [
            f"this was read as one {size}x{size} puzzle, though no digit is above 9; "
            "for overlapping grids, such as a Samurai, pass --layout"
        ]
    return []


def is_candidate_list(token: str, size: int) -> bool:
    """Distinct digits of the board, as in `1578` or beyond 9x9 `1/5/12`; SudoCue puts `u` before a player's digit."""
    digits = _listed(token, size)
    return bool(digits) and len(_numerals(size).intersection(digits)) == len(digits)


@lru_cache(maxsize=64)
def _numerals(size: int) -> frozenset[str]:
    return frozenset(map(str, range(1, size + 1)))


def _listed(token: str, size: int) -> list[str]:
    if size == 9 and (marked := _MARKED.fullmatch(token)):
        token = marked[1] or marked[2]
    return token.split("/") if size > 9 else list(token.lstrip("uU"))


def from_candidates(tokens: Sequence[str], board: Board, locate: Locate) -> Puzzle:
    """The puzzle whose cells are written as lists of candidates."""
    candidates: list[Sequence[int]] = []
    for index, token in enumerate(tokens):
        if len(token) <= 1 and token in BLANKS:
            candidates.append(board.digits)
        elif is_candidate_list(token, board.size):
            candidates.append(list(map(int, _listed(token, board.size))))
        else:
            cause = f"{token!r:.30} is not a list of candidates from 1 to {board.size}"
            raise InputError(cause, "", *locate(index))
    return Puzzle(board, candidates=candidates)


def is_pencil_marks(text: str) -> bool:
    """Nine characters a cell, each a blank or the digit of its own place."""
    fits = sum(char in BLANKS or char == str(i % 9 + 1) for i, char in enumerate(text))
    return len(text) == 729 and fits >= len(text) - 5


def from_pencil_marks(text: str, board: Board, locate: Locate, title: str) -> Puzzle:
    size = board.size
    candidates: list[list[int]] = [[] for _ in board.cells]
    for index, char in enumerate(text):
        cell, digit = index // size, index % size + 1
        if char == str(digit):
            candidates[cell].append(digit)
        elif char not in BLANKS:
            cause = f"a pencil-mark line has {digit} or a blank here, not {char!r}"
            raise InputError(cause, "", *locate(index))
    return Puzzle(board, candidates=candidates, title=title)


def symbols_of(digits: Sequence[int], alphabet: str, blank: str = ".") -> list[str]:
    """Digits as the user wrote them."""
    return [blank if not d else alphabet[d - 1] if alphabet else str(d) for d in digits]


def rows_of(symbols: Sequence[str], joint: str) -> list[str]:
    size = math.isqrt(len(symbols))
    return [joint.join(symbols[start : start + size]) for start in range(0, len(symbols), size)]


def grid_line(grid: Grid, puzzle: Puzzle) -> str:
    """A grid on one line, in its puzzle's alphabet."""
    if puzzle.alphabet and grid.board.is_classic:
        return "".join(symbols_of(grid.digits, puzzle.alphabet))
    return str(grid)


def tidied(text: str) -> str:
    """Text on one line, with single spaces for whatever cannot be printed."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def title_in(form: str, puzzle: Puzzle) -> str:
    """The title on one line, set into `form`; nothing if there is none."""
    title = tidied(puzzle.title)
    return form.format(title) if title else ""
