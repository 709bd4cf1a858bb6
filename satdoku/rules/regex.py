"""Regular expressions over values: parsing, matching, and compiling to an automaton."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple

from satdoku.errors import PuzzleError
from satdoku.model.cell import HIGHEST_VALUE, mask_of
from satdoku.rules.base import require

LONGEST = 20_000  # characters in a pattern
DEEPEST = 50  # groups and quantifiers, one inside another
MOST_REPEATS = 1000
MOST_SYMBOLS = 20_000  # with every repeat written out
MOST_LINKS = 200_000  # from a symbol to one that may follow it

_ANY = mask_of(range(HIGHEST_VALUE + 1))
_QUANTIFIERS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_TOKEN = re.compile(r"\[[^]]*]?|\{[^}]*}?|\S")  # a class, some counts, or one character
_TOO_DEEP = f"groups and repeats nest over {DEEPEST} deep"
_COUNTS = re.compile(r"\{([0-9]{1,9})(,([0-9]{0,9}))?\}")


@dataclass(frozen=True, eq=False)
class Node:
    """A `symbol` with a mask of values, or a `chain`, `choice` or `repeat` of its parts."""

    kind: str
    parts: Sequence[Node] = ()
    values: int = 0
    low: int = 0
    high: int | None = None
    depth: int = 0


def _choice(chains: list[list[Node]]) -> Node:
    depth = max((part.depth for parts in chains for part in parts), default=0)
    return Node("choice", [Node("chain", parts) for parts in chains], depth=depth + 1)


def _counts(token: str) -> tuple[int, int | None]:
    match = _COUNTS.fullmatch(token)
    if not match:
        raise PuzzleError("a repeat is written {3}, {3,} or {3,5}")
    low, high = int(match[1]), int(match[3] or match[1])
    require(
        low <= high <= MOST_REPEATS, f"a repeat's counts must rise, and end at {MOST_REPEATS:,}"
    )
    return low, None if match[2] == "," else high


def _listed(token: str) -> list[int]:
    """The values that a character or a class names."""
    if token[0] == "[":
        require(token[-1] == "]", "the [ is never closed")
        token = token[1:-1].removeprefix("^")
        require(token, "the [ ] lists no value")
    values: list[int] = []
    for first, last in re.findall("(.)(?:-(.))?", token):
        for char in first + last:
            require(char.isascii() and char.isalnum(), f"{char!r} stands where a value should")
        span = "".join(map(chr, range(ord(first), ord(last or first) + 1)))
        require(span.isalnum(), f"{first}-{last} is no range of digits, or of letters")
        values += (int(char, 36) for char in span)
    return values


@lru_cache(maxsize=256)
def parsed(pattern: str) -> tuple[Node, frozenset[int]]:
    """The pattern's tree, and the values that it names."""
    require(len(pattern) <= LONGEST, f"its pattern is over the limit of {LONGEST:,} characters")
    chains: list[list[Node]] = [[]]  # the alternatives of the innermost open group, so far
    outer: list[tuple[int, Any]] = []  # for each open group, its column and the `chains` around it
    named = set[int]()
    try:
        for match in _TOKEN.finditer(pattern):
            token, column = "".join(match[0].split()), match.start() + 1
            if token == "(":
                require(len(outer) < DEEPEST, _TOO_DEEP)
                outer.append((column, chains))
                chains = [[]]
            elif token == ")":
                require(outer, "the ) closes nothing")
                group = _choice(chains)
                _, chains = outer.pop()
                chains[-1].append(group)
            elif token == "|":
                chains.append([])
            elif token[0] in "*+?{":
                require(chains[-1], f"{token[0]} has nothing to repeat")
                part = chains[-1].pop()
                require(part.depth < DEEPEST, _TOO_DEEP)
                low, high = _QUANTIFIERS.get(token) or _counts(token)
                chains[-1].append(Node("repeat", [part], 0, low, high, part.depth + 1))
            elif token == ".":
                chains[-1].append(Node("symbol", values=_ANY))
            else:
                values = _listed(token)
                named.update(values)
                mask = _ANY & ~mask_of(values) if token.startswith("[^") else mask_of(values)
                chains[-1].append(Node("symbol", values=mask))
        if outer:
            column, _ = outer[-1]
            raise PuzzleError("the ( is never closed")
    except PuzzleError as error:
        raise PuzzleError(f"at character {column} of its pattern, {error}") from None
    return _choice(chains), frozenset(named)


def matches(pattern: str, line: Sequence[int]) -> bool:
    """Whether the whole line matches. Each part is tried once from each place, so time is bounded."""

    def onward(node: Node, starts: set[int]) -> set[int]:
        return reduce(or_, [ends(node, start) for start in starts], set())

    @cache
    def ends(node: Node, start: int) -> set[int]:
        if node.kind == "symbol":
            return {start + 1} if start < len(line) and node.values >> line[start] & 1 else set()
        if node.kind == "choice":
            return {end for part in node.parts for end in ends(part, start)}
        places = {start}
        if node.kind == "chain":
            for part in node.parts:
                places = onward(part, places)
            return places
        for _ in range(min(node.low, rounds)):
            places = onward(node.parts[0], places)
        fresh = places
        for _ in range(rounds if node.high is None else node.high - node.low):
            fresh = onward(node.parts[0], fresh) - places
            if not fresh:
                break
            places = places | fresh
        return places

    # More rounds than there are cells change nothing: some round then matches no cell.
    rounds = len(line) + 1
    return len(line) in ends(parsed(pattern)[0], 0)


class Compiled(NamedTuple):
    """A state for each symbol of the pattern, entered on its values. State 0 is the start."""

    values: list[int]
    following: list[set[int]]
    accepting: set[int]

    def step(self, state: int, value: int) -> list[int]:
        return [after for after in self.following[state] if self.values[after] >> value & 1]


def _written_out(node: Node) -> int:
    inner = sum(map(_written_out, node.parts))
    return max(1, inner * (node.high or node.low or 1) if node.kind == "repeat" else inner)


class _Piece(NamedTuple):
    """The states in which a match can begin and end, and whether it can be empty."""

    first: frozenset[int] = frozenset()
    last: frozenset[int] = frozenset()
    optional: bool = True


@lru_cache(maxsize=256)
def compiled(pattern: str) -> Compiled:
    """Glushkov's automaton, which has no empty moves."""
    made, links, tree = Compiled([0], [set()], set()), 0, parsed(pattern)[0]
    too_large = "with its repeats written out, its pattern has over {:,} {}".format
    if _written_out(tree) > MOST_SYMBOLS:
        raise PuzzleError(too_large(MOST_SYMBOLS, "symbols"))

    def joined(a: _Piece, b: _Piece) -> _Piece:
        nonlocal links
        links += len(a.last) * len(b.first)
        if links > MOST_LINKS:
            raise PuzzleError(too_large(MOST_LINKS, "ways from one symbol to the next"))
        for state in a.last:
            made.following[state] |= b.first
        first = a.first | b.first if a.optional else a.first
        return _Piece(first, a.last | b.last if b.optional else b.last, a.optional and b.optional)

    def build(node: Node) -> _Piece:
        if node.kind == "symbol":
            made.values.append(node.values)
            made.following.append(set())
            own = frozenset([len(made.values) - 1])
            return _Piece(own, own, False)
        if node.kind == "chain":
            return reduce(joined, map(build, node.parts), _Piece())
        if node.kind == "choice":
            first, last, optional = zip(*map(build, node.parts), strict=True)
            return _Piece(frozenset().union(*first), frozenset().union(*last), any(optional))
        count = max(node.low, 1) if node.high is None else node.high
        copies = [build(node.parts[0]) for _ in range(count)]
        if node.high is None:
            joined(copies[-1], copies[-1])
        rest = _Piece()
        for place, copy in reversed(list(enumerate(copies))):  # 1{1,3} is 1(1(1)?)?
            rest = joined(copy, rest)
            rest = rest._replace(optional=rest.optional or place >= node.low)
        return rest

    made.accepting.update(joined(_Piece(frozenset(), frozenset([0]), False), build(tree)).last)
    return made
