"""The base-64 keys: sets of places, tables of pairs, automata and regular expressions."""

import base64
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from satdoku.errors import PuzzleError
from satdoku.model.cell import digits_of, mask_of
from satdoku.model.fields import Rows
from satdoku.model.primitives import shared
from satdoku.rules.base import require

ALPHABET = ascii_uppercase + ascii_lowercase + digits + "-_"
SEPARATOR = -1  # the value that an automaton is fed between two segments
MOST_MOVES = 500_000  # of one automaton
MOST_STATES = 1 << 16
_NO_STATE = -(10**9)  # a number that no rule's state has


class Machine(NamedTuple):
    """An automaton. A move is a state, a value and the next state."""

    moves: Rows
    accept: tuple[int, ...]
    start: tuple[int, ...]


def _check(key: str) -> None:
    if stray := re.search(r"[^A-Za-z0-9_-]", key):
        raise PuzzleError(f"its key is damaged: {stray[0]!r} is not a character of base 64")


def _bytes(key: str) -> bytes:
    key = key.rstrip("=")
    _check(key)
    require(len(key) % 4 != 1, "its key is damaged: a character is missing or left over")
    return base64.urlsafe_b64decode(key + "==")


def key_of(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def places_in(key: str, count: int) -> list[int]:
    """The bits that are set, of `count` in all."""
    key = key.rstrip("A")
    _check(key)
    sixes = enumerate(map(ALPHABET.index, key[-1 - count :]))
    places = [6 * place + bit for place, six in sixes for bit in range(6) if six >> bit & 1]
    fits = len(key) <= count and all(place < count for place in places)
    require(fits, f"its key is damaged, or made for another shape: it has over {count} bits")
    return places


@lru_cache(maxsize=1024)
def pairs_in(key: str, values: range) -> Rows:
    count = len(values)
    places = places_in(key, count * count)
    pairs: Rows = shared(tuple((values[p // count], values[p % count]) for p in places))
    return pairs


def pair_key(pairs: Iterable[Sequence[int]], values: range) -> str:
    places = {
        values.index(x) * len(values) + values.index(y)
        for x, y in pairs
        if x in values and y in values
    }
    bits = mask_of(places)
    return "".join(ALPHABET[bits >> place & 63] for place in range(0, bits.bit_length(), 6))


class _Bits:
    def __init__(self, data: bytes) -> None:
        self.text, self.place = f"{int.from_bytes(data, 'big'):0{8 * len(data)}b}", 0

    def has(self, width: int) -> bool:
        return self.place + width <= len(self.text)

    def take(self, width: int) -> int:
        require(self.has(width), "its key is damaged: the automaton breaks off")
        self.place += width
        return int(self.text[self.place - width : self.place] or "0", 2)


@lru_cache(maxsize=256)
def machine_in(key: str, values: range) -> Machine:
    if not key:
        return Machine((), (), ())
    bits = _Bits(_bytes(key))
    masks, width, symbols = bits.take(2), bits.take(4) + 1, bits.take(4) + 1
    require(masks < 2, "its key is damaged: it is in no known form of automaton")
    starts, finals = bits.take(width), bits.take(width)
    both = bits.take(starts)
    accept = [s for s in range(starts) if both >> s & 1] + [*range(starts, starts + finals)]
    head = symbols if masks else bits.take(4)
    fed, state, read = [*values, SEPARATOR], 0, 0
    moves: list[tuple[int, ...]] = []
    while head and bits.has(head):
        first = bits.take(head)
        listed = digits_of(first) if masks else range(first)
        read += len(listed)
        require(
            read <= MOST_MOVES and state <= MOST_STATES + 8,  # padding reads as states
            f"its automaton is over the limit of {MOST_STATES:,} states or {MOST_MOVES:,} moves",
        )
        for j in listed:
            symbol = j if masks else bits.take((symbols - 1).bit_length())
            target = bits.take(width)
            if symbol < len(fed):
                moves.append((state, fed[symbol], target))
        state += 1
    return Machine(shared(tuple(moves)), tuple(accept), tuple(range(starts)))


def _by_state(machine: Machine, values: range) -> tuple[list[list[tuple[int, int]]], int]:
    """Each state's symbols with their targets, and the number of accepting states.

    State 0 is the only start, and the accepting states come next.
    """
    moves = [move for move in machine.moves if move[1] in values or move[1] == SEPARATOR]
    start = machine.start[0] if len(machine.start) == 1 else _NO_STATE
    if start == _NO_STATE:
        moves += [(start, *move[1:]) for move in moves if move[0] in machine.start]
    finals = [state for state in dict.fromkeys(machine.accept) if state != start]
    states = dict.fromkeys([start, *finals, *(state for move in moves for state in move[::2])])
    require(len(states) < MOST_STATES, f"as an automaton it has over {MOST_STATES:,} states")
    number = {state: index for index, state in enumerate(states)}
    records: list[list[tuple[int, int]]] = [[] for _ in states]
    for state, value, after in dict.fromkeys(moves):
        symbol = len(values) if value == SEPARATOR else values.index(value)
        records[number[state]].append((symbol, number[after]))
    return list(map(sorted, records)), len(finals)


@lru_cache(maxsize=256)
def machine_key(machine: Machine, values: range) -> str:
    records, finals = _by_state(machine, values)
    symbols = 1 + max((symbol for record in records for symbol, _ in record), default=0)
    width, counts = len(records).bit_length(), max(map(len, records)).bit_length()
    require(symbols <= 16 and counts < 16, "its automaton has too many moves from one state")
    masks = all(len(dict(record)) == len(record) for record in records)
    both = not set(machine.start).isdisjoint(machine.accept)
    fields = [(masks, 2), (width - 1, 4), (symbols - 1, 4), (1, width), (finals, width)]
    fields += [(both, 1), (counts, 0 if masks else 4)]  # each is a value and its number of bits
    for record in records:
        fields.append((mask_of(dict(record)), symbols) if masks else (len(record), counts))
        for symbol, after in record:
            fields += [(symbol, 0 if masks else (symbols - 1).bit_length()), (after, width)]
    bits = "".join(f"{value:0{size}b}" for value, size in fields if size)
    length = -(-len(bits) // 8)
    return key_of(int(bits.ljust(8 * length, "0"), 2).to_bytes(length, "big"))


def pattern_in(key: str) -> str:
    from urllib.parse import unquote

    try:
        text = unquote(key, errors="strict") if "%" in key else _bytes(key).decode()
    except UnicodeDecodeError:
        raise PuzzleError("its pattern is damaged: it is not the base 64 of any text") from None
    return "".join(text.split())
