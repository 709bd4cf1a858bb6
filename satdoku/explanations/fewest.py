"""Choosing few things that are enough: with none to spare, nearly the fewest, or the fewest."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from satdoku.errors import OutOfTime
from satdoku.solvers.sat.cores import Switchboard, fewest_to_drop, minimal_core

FEWEST_SECONDS = 60  # without a time limit, a nearly empty 9x9 would never end

T = TypeVar("T")


def needed(items: Sequence[T], is_enough: Callable[[list[T]], bool], run: int = 0) -> list[T]:
    """What is left when each item goes in turn if the rest is enough without it.

    A test is slow, so items go in runs, which halve after a failure, and double from the second
    success in a row. The first `run` is all of them, unless most are likely to stay.
    """
    kept, untested, run, growth = list[T](), list(items), run or len(items), 1
    while untested:
        run = min(run, len(untested))
        if is_enough(kept + untested[run:]):
            del untested[:run]
            run, growth = run * growth, 2
            continue
        if run == 1:
            kept.append(untested.pop(0))
        run, growth = max(1, run // 2), 1
    return kept


class Offer(NamedTuple, Generic[T]):
    """Offers that share one of their `places` exclude each other."""

    item: T
    covers: int
    places: frozenset[Hashable] = frozenset()


def _after(taken: Offer[T], need: int, offers: Sequence[Offer[T]]) -> list[Offer[T]]:
    return [x for x in offers if x.covers & need and x.places.isdisjoint(taken.places)]


def cover(need: int, offers: Sequence[Offer[T]], effort: int) -> tuple[list[T], int]:
    """Few items that cover `need`, and what they leave of it. Earlier offers win ties.

    A greedy choice comes first. Branch and bound then gets `effort` nodes to find the best.
    """
    offers = [x for x in offers if x.covers & need]
    best, left, rest = list[T](), need, offers
    while rest:
        taken = max(rest, key=lambda x: (x.covers & left).bit_count())
        best.append(taken.item)
        left &= ~taken.covers
        rest = _after(taken, left, rest)

    def search(chosen: list[T], need: int, rest: list[Offer[T]]) -> None:
        nonlocal best, left, effort
        if not need:
            best, left = chosen, 0
            return
        effort -= 1
        once = twice = 0
        for offer in rest:
            twice |= once & offer.covers
            once |= offer.covers
        if need & ~once:
            return
        scarce = need & ~twice or need
        most = max((x.covers & need).bit_count() for x in rest)
        fewest = len(chosen) - (-need.bit_count() // most)
        branches = [x for x in rest if x.covers & scarce & -scarce]
        for taken in sorted(branches, key=lambda x: -(x.covers & need).bit_count()):
            if effort <= 0 or (not left and fewest >= len(best)):
                return
            after = need & ~taken.covers
            search([*chosen, taken.item], after, _after(taken, after, rest))
            rest = [x for x in rest if x is not taken]

    if need:
        search([], need, offers)
    return best, left


def _difference(board: Switchboard, other: int, offers: list[int]) -> list[int]:
    """The offers that the solution just found breaks; or some of them, if another breaks just those."""
    kept = set(board.model).intersection(offers)
    board.grid()  # the bound rests on its being a solution, so the checker sees it
    for offer in offers:
        if offer not in kept and board.allows([other, *kept, offer]):
            kept = set(board.model).intersection(offers)
            board.grid()
    return [offer for offer in offers if offer not in kept]


def fewest_givens(
    board: Switchboard, other: int, offers: list[int], best: list[int]
) -> tuple[list[int], int]:
    """The shortest list of `offers` found in the board's time, and a proved bound on its length.

    The offers are the wanted solution's literals, and `other` asks for any other solution.
    `best` is a list that is known to leave none.

    Any other solution differs from the wanted one in some cells, and one of those must be given.
    A smallest choice that meets the differences found so far is thus a lower bound. While a choice
    leaves another solution, that is a new difference.
    """
    bound, differences = 1, list[list[int]]()
    with suppress(OutOfTime):
        chosen: list[int] = []
        while bound < len(best):
            while board.allows([other, *chosen]):
                differences.append(_difference(board, other, offers))
                counts = Counter(chain(*differences))
                chosen.append(max(differences[-1], key=counts.__getitem__))
            best = min(best, minimal_core(board, [other], chosen, board.deadline), key=len)
            withheld = fewest_to_drop(differences, [-x for x in offers], board.deadline)
            chosen = [-x for x in withheld or ()]
            bound = len(chosen)
    return [offer for offer in offers if offer in best], bound
