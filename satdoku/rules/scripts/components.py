"""SudokuMaker's built-in components, as rules. Their arguments come from a script, as JSON."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise, product
from typing import Any

from satdoku import rules
from satdoku.errors import blamed
from satdoku.model.board import Board
from satdoku.model.cell import Cell, listed_in_words
from satdoku.model.puzzle import checked_rule
from satdoku.model.rule import Rule
from satdoku.rules.base import require

MOST_RULES, MOST_MOVES = 10_000, 300_000
Cells = tuple[Cell, ...]
Digits = tuple[int, ...]
Made = Iterable[Rule]


def _number(value: Any, board: Board) -> Any:
    require(type(value) in (int, float) and abs(value) < 1e15, f"{value!r:.20} is not a number")
    return value


def cell_at(value: Any, board: Board) -> Cell:
    is_cell = type(value) is int and 0 <= value < len(board.cells)
    require(is_cell, f"{value!r:.20} is not the number of a cell")
    return board.cells[int(value)]


def _digits(mask: Any, board: Board) -> Digits:
    require(type(mask) is int, f"{mask!r:.20} is not a DigitSet")
    return tuple(digit for digit in board.digits if mask >> digit & 1)


def _several(read: Callable[[Any, Board], Any]) -> Callable[[Any, Board], Any]:
    def each(value: Any, board: Board) -> tuple[Any, ...]:
        items = value if isinstance(value, list) else [value]
        require(len(items) <= 1000, "a list is over the limit of 1,000 items")
        return tuple(read(item, board) for item in items)

    return each


def _weight(entry: Any, board: Board) -> tuple[Cell, int]:
    return cell_at(entry[0], board), _number(entry[1], board)


def _terms(group: Any, board: Board) -> list[tuple[Cell, int]]:
    """A group of `SameSum`. As a number, it has its units first."""
    cells, weights = _READERS["C"](group["cells"], board), group.get("weights")
    if weights:
        known = dict(_READERS["W"](weights, board))
        return [(cell, known.get(cell, 1)) for cell in cells]
    return [(cell, 10**place if group.get("asNumber") else 1) for place, cell in enumerate(cells)]


#: By the letter for an argument. Its capital stands for a list of such, or for just one.
_READERS: dict[str, Callable[[Any, Board], Any]] = {"n": _number, "c": cell_at, "d": _digits}
_READERS |= {"g": _several(cell_at), "w": _weight, "t": _terms}
_READERS |= {letter.upper(): _several(read) for letter, read in _READERS.items()}
_READERS["P"] = _several(lambda mask, board: _digits(mask or 0, board))  # a "D" with holes


def _any(numbers: Iterable[object]) -> str:
    return listed_in_words(numbers, "or") or "nothing"


def _pair(board: Board, cells: Cells, test: Callable[[int, int], Any], meaning: str = "") -> Rule:
    allowed = tuple(pair for pair in product(board.digits, repeat=2) if test(*pair))
    if set(allowed) == {(b, a) for a, b in allowed}:
        cells = tuple(sorted(cells))  # scripts often state a pair from both ends
    return rules.Pair(cells, allowed, meaning=meaning and f"The two digits of a pair {meaning}.")


def _fold(
    board: Board,
    cells: Cells,
    start: Any,
    step: Callable[[Any, int], Any],
    accepts: Callable[[Any], Any],
    meaning: str,
) -> Rule:
    """An automaton whose state is whatever `step` makes of the digits so far. None is a dead end."""
    numbers, moves, fresh = {start: 0}, list[Digits](), [start]
    for _ in cells:
        states, fresh = fresh, []
        for state, digit in product(states, board.digits):
            after = step(state, digit)
            if after is None:
                continue
            if after not in numbers:
                numbers[after] = len(numbers)
                fresh.append(after)
            moves.append((numbers[state], digit, numbers[after]))
            require(len(moves) <= MOST_MOVES, f"it is over the limit of {MOST_MOVES:,} moves")
    ends = tuple(number for state, number in numbers.items() if accepts(state))
    if not cells:
        return rules.AllOf(()) if ends else rules.Either(())
    return rules.StateMachine(cells, tuple(moves), ends, meaning=f"Along the line, {meaning}.")


def _either(choices: Iterable[Made]) -> Made:
    ways = [tuple(way) for way in choices]
    branches = tuple(way[0] if len(way) == 1 else rules.AllOf(way) for way in ways)
    return ways[0] if len(ways) == 1 else [rules.Either(branches)]


def _only(cells: Cells, digits: Iterable[int], board: Board) -> Made:
    kept = tuple(digit for digit in board.digits if digit in digits)
    return [rules.Candidates((cell,), kept) if kept else rules.Either(()) for cell in cells]


def _but(board: Board, digits: Digits, cells: Cells) -> Made:
    return _only(cells, set(board.digits) - set(digits), board)


def _sum(board: Board, totals: Digits, cells: Cells, wanted: bool = True) -> Made:
    words = f"{'add' if wanted else 'do not add'} up to {_any(totals)}"
    if wanted and len(totals) == 1 and cells:
        yield rules.Sum(cells, totals[0])
    elif len(cells) == 2:
        yield _pair(board, cells, lambda a, b: (a + b in totals) == wanted, words)
    else:
        words = f"the digits {words}"
        yield _fold(board, cells, 0, int.__add__, lambda n: (n in totals) == wanted, words)


def _weighted(terms: Iterable[tuple[Cell, int]], total: int) -> Rule:
    cells, weights = zip(*terms, strict=True)
    return rules.Sum(cells, total, weights)


def _same_sum(board: Board, groups: Any) -> Made:
    return (_weighted([*a, *((c, -w) for c, w in b)], 0) for a, b in pairwise(groups))


def _product(board: Board, totals: Digits, cells: Cells) -> Made:
    return _either([rules.Product(cells, total)] for total in totals)


def _count(board: Board, digits: Digits, cells: Cells, low: int, high: int) -> Made:
    words = f"the number of cells with {_any(digits)} is from {low} to {high}"
    yield _fold(board, cells, 0, lambda n, d: n + (d in digits), lambda n: low <= n <= high, words)


def _counter(board: Board, digits: Digits, counter: Cell, cells: Cells) -> Made:
    def step(left: Any, digit: int) -> int:
        return digit if left == "start" else int(left - (digit in digits))

    words = f"the first digit counts the later cells that hold {_any(digits)}"
    yield _fold(board, (counter, *cells), "start", step, lambda left: left == 0, words)


def _consecutive(board: Board, cells: Cells) -> Made:
    def is_run(seen: frozenset[int]) -> bool:
        return not seen or max(seen) - min(seen) < len(seen)

    words = "the digits leave no gap, and may repeat"
    yield _fold(board, cells, frozenset(), lambda seen, d: seen | {d}, is_run, words)


def _combinations(board: Board, groups: tuple[Cells, ...]) -> Made:
    by_size: dict[int, Any] = {}
    for first, second in combinations(groups, 2):
        if len(first) == len(second):
            if len(first) not in by_size:
                by_size[len(first)] = _unlike(board, first + second)
            yield replace(by_size[len(first)], cells=first + second)


def _unlike(board: Board, cells: Cells) -> Rule:
    def step(state: tuple[int, Digits], digit: int) -> tuple[int, Digits]:
        place, unmatched = state[0], list(state[1])
        if 2 * place < len(cells):
            return place + 1, tuple(sorted([*unmatched, digit]))
        if digit not in unmatched:
            return len(cells), (-1,)
        unmatched.remove(digit)
        return place + 1, tuple(unmatched)

    words = "the two halves do not hold the same digits"
    return _fold(board, cells, (0, ()), step, lambda state: state[1] == (-1,), words)


def _different_groups(board: Board, sets: tuple[Digits, ...], cells: Cells) -> Made:
    used = set[int]().union(*sets)
    if used != set(board.digits):
        yield from _only(cells, used, board)
    words = "are not both from " + _any("{" + " ".join(map(str, own)) + "}" for own in sets)
    for two in combinations(cells, 2):
        yield _pair(board, two, lambda a, b: not any(a in own and b in own for own in sets), words)


def _required_groups(board: Board, sets: tuple[Digits, ...], cells: Cells) -> Made:
    return (rule for own in sets for rule in _count(board, own, cells, 1, len(cells)))


def _diverse_groups(board: Board, sets: tuple[Digits, ...], cells: Cells) -> Made:
    if len(cells) >= len(sets) and len(cells) != 1:
        yield from _required_groups(board, sets, cells)
    if len(cells) <= len(sets):
        yield from _different_groups(board, sets, cells)


def _house(board: Board, cells: Cells) -> Made:
    require(len(cells) == len(board.digits), f"it has {len(cells)} cells, not one for each digit")
    yield rules.ExtraRegion(cells)


def _index(board: Board, digit: int, indexer: Cell, cells: Cells) -> Made:
    places = ((n, cell) for n, cell in enumerate(cells, 1) if n in board.digits)
    return _either(
        [*_only((indexer,), [n], board), *_only((c,), [digit], board)] for n, c in places
    )


def _not_index(board: Board, digit: int, indexer: Cell, cells: Cells) -> Made:
    for place, cell in enumerate(cells, 1):
        yield from _weak_links(board, (indexer,), (place,), (cell,), (digit,))


def _weak_links(board: Board, cells: Cells, own: Digits, others: Cells, theirs: Digits) -> Made:
    for two in product(cells, others):
        words = f"are not {_any(own)} first and {_any(theirs)} second"
        yield _pair(board, two, lambda a, b: a not in own or b not in theirs, words)


def _not_between(board: Board, ends: Cells, cells: Cells) -> Made:
    def step(seen: Digits, digit: int) -> Digits | None:
        if len(seen) < 2:
            return tuple(sorted([*seen, digit]))
        return None if seen[0] < digit < seen[1] else seen

    require(len(ends) == 2, "it needs two ends")
    yield _fold(board, ends + cells, (), step, bool, "no later digit lies between the first two")


def _sandwich(board: Board, total: int, crusts: Digits, cells: Cells) -> Made:
    def step(state: tuple[frozenset[int], int], digit: int) -> Any:
        awaited, filling = state
        if digit in crusts:
            return (awaited - {digit}, filling) if digit in awaited else None
        filling += digit if len(awaited) == 1 else 0
        return (awaited, filling) if filling <= total else None

    require(len(crusts) == len(set(crusts)) == 2, "it needs two different digits")
    words = f"{crusts[0]} and {crusts[1]} occur once each, and the digits between add up to {total}"
    yield _fold(board, cells, (frozenset(crusts), 0), step, (frozenset(), total).__eq__, words)


def _skyscraper(board: Board, amount: int, cells: Cells) -> Made:
    def step(state: tuple[int, int], digit: int) -> tuple[int, int]:
        return (digit, state[1] + 1) if digit > state[0] else state

    words = f"{amount} digits are larger than all before them"
    yield _fold(board, cells, (0, 0), step, lambda state: state[1] == amount, words)


def _x_sum(board: Board, total: int, counter: Cell, cells: Cells) -> Made:
    counts = (x for x in board.digits if x <= len(cells))
    return _either(
        [*_only((counter,), [x], board), *_sum(board, (total,), cells[:x])] for x in counts
    )


def _related(test: Callable[[Any, int, int], bool], words: str) -> Callable[..., Made]:
    def make(board: Board, numbers: Digits, *cells: Cell) -> Made:
        yield _pair(board, cells, lambda a, b: test(numbers, a, b), words.format(_any(numbers)))

    return make


def _partners(board: Board, sets: tuple[Digits, ...], *cells: Cell) -> Made:
    """For each digit in the first cell, `sets` has those that the second may hold."""
    yield _pair(board, cells, lambda a, b: a < len(sets) and b in sets[a])


def _in_ratio(ratios: Digits, a: int, b: int) -> bool:
    return any(a * ratio == b or b * ratio == a for ratio in ratios)


def _on(kind: Callable[[Cells], Rule], fewest: int = 2) -> Callable[..., Made]:
    return lambda board, cells: [kind(cells)] if len(cells) >= fewest else []


def _between(board: Board, ends: Cells, cells: Cells) -> Made:
    first, last = ends
    yield rules.Between((first, *cells, last)) if cells else rules.ExtraRegion(ends)


# fmt: off
#: Each component's arguments after its name, and what makes rules of a board and these.
COMPONENTS: dict[str, tuple[str, Callable[..., Made]]] = {
    "Between": ("CC", _between),
    "ConsecutiveDigits": ("C", _consecutive),
    "ConsecutiveDigitsSet": ("C", _on(rules.Renban)),
    "CountDigit": ("NcC", _counter),
    "CountDigits": ("dcC", _counter),
    "Difference": ("Ncc", _related(lambda ns, a, b: abs(a - b) in ns, "differ by {}")),
    "DifferentCombinations": ("G", _combinations),
    "DifferentDigits": ("C", _on(rules.ExtraRegion)),
    "DifferentGroups": ("DC", _different_groups),
    "DiverseGroups": ("DC", _diverse_groups),
    "ExactDigitCount": ("NnC", lambda board, digit, n, cells: _count(board, digit, cells, n, n)),
    "ForbiddenCandidates": ("dC", _but),
    "GreaterThan": ("cc", lambda board, *two: [_pair(board, two, int.__lt__, "rise")]),
    "GreaterThanOrEquals": ("cc", lambda board, *two: [_pair(board, two, int.__le__, "do not fall")]),
    "House": ("C", _house),
    "Index": ("ncC", _index),
    "MaxDigitCount": ("NnC", lambda board, digit, n, cells: _count(board, digit, cells, 0, n)),
    "MaximumDifference": ("Ncc", _related(lambda ns, a, b: abs(a - b) <= ns[0], "differ by at most {}")),
    "MinimumDifference": ("Ncc", _related(lambda ns, a, b: abs(a - b) >= ns[0], "differ by at least {}")),
    "NegativeBetween": ("CC", _not_between),
    "NegativeDifference": ("Ncc", _related(lambda ns, a, b: abs(a - b) not in ns, "do not differ by {}")),
    "NegativeIndex": ("ncC", _not_index),
    "NegativeRatio": ("Ncc", _related(lambda *given: not _in_ratio(*given), "are not in the ratio 1 to {}")),
    "NegativeSum": ("NC", lambda board, totals, cells: _sum(board, totals, cells, False)),
    "Pair": ("Pcc", _partners),
    "PredefinedCandidates": ("dC", lambda board, digits, cells: _only(cells, digits, board)),
    "Product": ("NC", _product),
    "Ratio": ("Ncc", _related(_in_ratio, "are in the ratio 1 to {}")),
    "RequiredDigits": ("NC", lambda board, digits, cells: [rules.Contains(cells, digits)] if digits else []),
    "RequiredGroups": ("DC", _required_groups),
    "SameDigit": ("C", _on(lambda cells: rules.Clone(cells[:-1], cells[1:]))),
    "SameGroup": ("DC", lambda board, sets, cells: _either(_only(cells, own, board) for own in sets)),
    "SameSum": ("T", _same_sum),
    "SandwichSum": ("nNC", _sandwich),
    "SelfCounting": ("C", _on(rules.CountingCircles, 1)),
    "Sequence": ("C", _on(rules.SequenceLine, 3)),
    "Skyscraper": ("nC", _skyscraper),
    "Sum": ("NC", _sum),
    "WeakLink": ("CNCN", _weak_links),
    "WeakLinks": ("CdCd", _weak_links),
    "WeightedSum": ("NW", lambda board, totals, terms: _either([_weighted(terms, n)] for n in totals)),
    "XSum": ("ncC", _x_sum),
}
# fmt: on
COMPONENTS |= {"LessThan": COMPONENTS["GreaterThan"], "AsymmetricalPair": COMPONENTS["Pair"]}


def rules_of(components: Iterable[Any], board: Board) -> Iterator[Rule]:
    """Each component is its kind and its arguments."""
    count = size = 0
    for kind, given in components:
        letters, make = COMPONENTS[kind]
        with blamed(f"{kind}Component", "it cannot take these arguments"):
            needed = len(letters)
            require(len(given) >= needed, f"it takes a name and {needed} more arguments")
            arguments = [_READERS[letter](given[n], board) for n, letter in enumerate(letters)]
            for rule in make(board, *arguments):
                count += 1 + len(getattr(rule, "rules", ()))
                size += len(getattr(rule, "moves", ())) + len(rule.scope(board))
                require(
                    count <= MOST_RULES, f"the script is over the limit of {MOST_RULES:,} rules"
                )
                require(size <= 4 * MOST_MOVES, "the script's rules are too large together")
                yield checked_rule(rule, (), board)
