"""Which of a formula's literals mean "this cell has this digit", and the ways to say so.

They are the digit's cube. A code is the cube of each digit, over a cell's variables 1, 2, 3...
A numbering gives those variables of each cell their numbers in the formula.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, product
from typing import NamedTuple

from satdoku.encodings.cnf.formula import Cube
from satdoku.encodings.cnf.presets import in_binary, in_unary
from satdoku.errors import OptionError, PuzzleError
from satdoku.model.board import SIZES, Board, boxed_board
from satdoku.model.puzzle import Puzzle
from satdoku.problem.numbering import NUMBERINGS, Affine, named
from satdoku.rules.relations import arithmetic

Numbering = str | Callable[[int, int, int], int]
Literals = str | Callable[[int, int, int], Iterable[int]]
Code = list[Cube]
Place = tuple[int, ...]  # a row, a column and a digit in some order, each from 0
Order = tuple[int, ...]  # which part of a place is the row, which the column, and which the digit

CODES = ("log", "order")
LONGEST = 200  # characters in a numbering
STARTS = ((0, 0, 0), (0, 0, 1), (1, 1, 1), (1, 1, 0))  # of r, c and d in someone's formula


class Told(NamedTuple):
    """What the caller says of a formula. `board` is known if a box or a puzzle is.

    `literals` is `log`, `order`, a code as text, or a function; or None for a direct encoding.
    """

    size: int | None = None
    numbering: Numbering | None = None
    board: Board | None = None
    puzzle: Puzzle | None = None
    literals: Literals | None = None
    ignore_givens: bool = False


@dataclass(frozen=True)
class Reading:
    """`cubes[x - 1]` is the formula's cube for our variable x. A direct one has a single variable.

    `source` is what to call the numbering if no sum of multiples describes it.
    """

    board: Board
    cubes: Sequence[Cube]
    source: str = ""
    is_direct: bool = True
    is_exchanged: bool = False  # against its `source`

    @cached_property
    def variables(self) -> tuple[int, ...]:
        """Those of each cube in turn."""
        return tuple(map(abs, chain.from_iterable(self.cubes)))

    @property
    def affine(self) -> Affine | None:
        if not self.is_direct:
            return None
        size, numbers = self.board.size, self.variables
        first = numbers[0]
        found = Affine(numbers[size**2] - first, numbers[size] - first, numbers[1] - first, first)
        return found if found.table(size) == numbers else None

    @property
    def numbering(self) -> str:
        """A name, or a formula that `--numbering` takes."""
        if affine := self.affine:
            names = {known: name for name, known in named(self.board.size).items()}
            return names.get(affine, str(affine))
        return f"{self.source}, with r and c exchanged" if self.is_exchanged else self.source

    @property
    def has_columns_first(self) -> bool:
        affine = self.affine
        return abs(affine.column) > abs(affine.row) if affine else self.is_exchanged

    def reordered(self, order: Order) -> "Reading":
        size = self.board.size
        row, column, digit = (size ** (2 - axis) for axis in order)
        return replace(
            self, cubes=[self.cubes[i] for i in Affine(row, column, digit, 0).table(size)]
        )

    def exchanged(self) -> "Reading":
        """With rows for columns."""
        return replace(self.reordered((1, 0, 2)), is_exchanged=not self.is_exchanged)


def reading_words(board: Board, numbering: str) -> str:
    boxes = f"{board.box[0]}x{board.box[1]} boxes" if board.box else "the puzzle's regions"
    if numbering in NUMBERINGS:
        scheme = f"{numbering} numbering"
    elif " from " in numbering or "*" not in numbering:
        scheme = f"numbered by {numbering}"
    else:
        first = ", digit first" if re.match(r"[0-9]+\*d", numbering) else ""
        scheme = f"numbered by {numbering} (each from 0{first})"
    return f"{board.size}x{board.size} with {boxes}, {scheme}"


def parse_expression(text: str) -> Callable[..., int]:
    """A numbering such as `81d + 9r + c + 1`, as a function of r, c, d and the size n."""
    if len(text) > LONGEST:
        raise OptionError(f"a numbering has at most {LONGEST} characters")
    spelt = re.sub(r"([0-9])\s*(?=[rcdn(])", r"\1*", text.strip().lower()).replace("^", "**")
    if re.fullmatch(r"(?:[-+*%()0-9rcdn ]|//)+", spelt):
        with suppress(SyntaxError, PuzzleError):
            return arithmetic(spelt, ("r", "c", "d", "n"))
    raise OptionError(
        f"unknown numbering {text!r:.60}; give standard, rcd, or a formula such as "
        "'81*d + 9*r + c + 1', made of r, c, d, the size n, whole numbers and + - * // % ( )"
    )


def parse_code(text: str) -> Code:
    parts = [part.split() for part in text.split(",")]
    if not all(parts) or not all(re.fullmatch(r"[-+]?[1-9][0-9]{0,2}", x) for x in chain(*parts)):
        raise OptionError(
            f"cannot read the literals {text!r:.60}; give those of each digit in the first cell, "
            "with commas between the digits, as in '-1 -2, 1 -2, -1 2, 1 2'"
        )
    if len(parts) not in SIZES:
        raise OptionError(f"the literals are for {len(parts)} digits, and no board has so many")
    return [tuple(map(int, part)) for part in parts]


def code_text(code: Iterable[Iterable[int]]) -> str:
    return ", ".join(" ".join(map(str, cube)) for cube in code)


def codes_for(literals: str | None, size: int) -> Iterator[tuple[Code, int]]:
    """The ways in which people write an encoding, ours first, with the variables that a cell has."""
    if literals is None:
        yield [(x,) for x in range(1, size + 1)], size
    elif literals == "log":
        for first, step in product((0, 1), (1, -1)):
            width = (first + size - 1).bit_length()
            bits = range(1, width + 1)[::step]
            yield [in_binary(value, bits)[::step] for value in range(first, first + size)], width
    elif literals == "order":
        # "At least d", then "at most d"; each also with the variable that is always true.
        for sign, first, width in (1, 1, size - 1), (-1, 1, size - 1), (1, 2, size), (-1, 1, size):
            yield in_unary([sign * x for x in range(first, first + size - 1)]), width
    else:
        code = parse_code(literals)
        yield code, max(map(abs, chain(*code)))


def _numberings(stated: Numbering | None, size: int, width: int) -> list[tuple[Numbering, Place]]:
    """Each with where r, c and d count from. Here d is a variable's place in its cell."""
    by_cell = f"{width * size}*r + {width}*c + d + 1"
    by_place = f"{size * size}*d + {size}*r + c + 1"
    usual = {"standard": by_cell, "rcd": str(named(size)["rcd"])}
    if stated is None:
        return [(numbering, STARTS[0]) for numbering in (*usual.values(), by_place)]
    if isinstance(stated, str) and stated in usual:
        return [(usual[stated], STARTS[0])]
    return [(stated, starts) for starts in STARTS]


def _spread(code: Code, width: int, numbering: Numbering, starts: Place, direct: bool) -> Reading:
    """The code in every cell."""
    size = len(code)
    if isinstance(numbering, str):
        name, number, more = numbering, parse_expression(numbering), [size]
    else:
        name, number, more = "your function", numbering, []
    places = product(*(range(x, x + n) for x, n in zip(starts, (size, size, width), strict=True)))
    try:
        numbers = [operator.index(number(*place, *more)) for place in places]
    except Exception as error:  # a table of someone's own knows only one way to count
        raise OptionError(f"the numbering fails with {type(error).__name__}: {error}") from None
    if len(set(numbers)) < len(numbers) or min(numbers) < 1:
        raise OptionError(
            f"the numbering does not give each cell and digit of a {size}x{size} board a number "
            "of its own, from 1 up"
        )
    if starts != STARTS[0] or "*" not in name:
        name += f" (r and c from {starts[0]}, d from {starts[2]})"
    cubes = []
    for before, cube in product(range(-1, len(numbers) - 1, width), code):
        cubes.append(tuple(numbers[before + x] if x > 0 else -numbers[before - x] for x in cube))
    return Reading(boxed_board(size), cubes, name, direct)


def _called(literals: Callable[..., Iterable[int]], size: int) -> Reading:
    places = product(range(size), range(size), range(1, size + 1))
    try:
        cubes = [tuple(map(operator.index, literals(*place))) for place in places]
    except Exception as error:
        raise OptionError(
            f"on a {size}x{size} board the function for the literals fails with "
            f"{type(error).__name__}: {error}"
        ) from None
    if any(0 in cube for cube in cubes):
        raise OptionError("the function for the literals gives 0; r and c count from 0, d from 1")
    return Reading(boxed_board(size), cubes, "the literals given", is_direct=False)


def stated_readings(told: Told, size: int) -> Iterator[Callable[[], Reading]]:
    """All that the caller may have meant. Each may raise `OptionError` when it is made."""
    if callable(told.literals):
        yield partial(_called, told.literals, size)
        return
    for code, width in codes_for(told.literals, size):
        for numbering, starts in _numberings(told.numbering, size, width):
            yield partial(_spread, code, width, numbering, starts, direct=not told.literals)
