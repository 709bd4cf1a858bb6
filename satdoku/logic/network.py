"""A puzzle's constraints as a network over domains, which are masks in a list by cell index."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import lru_cache

from satdoku.model.board import Board
from satdoku.model.lowering import Constraint, lower
from satdoku.model.rule import Rule

Watcher = Callable[[int | Rule, int, int], object]  # the cause, the cell, the digits lost


class Network:
    """`peers[cell]` are the cells that must differ from it."""

    def __init__(self, board: Board, rules: tuple[Rule, ...]) -> None:
        constraints = lower(board, rules)
        peers: list[set[int]] = [set() for _ in board.cells]
        for constraint in constraints:
            for cell in constraint.cells:
                peers[cell].update(constraint.cells)
        self.peers = [tuple(sorted(others - {cell})) for cell, others in enumerate(peers)]
        #: The constraints that hold every digit once.
        self.houses = [c for c in constraints if len(c.cells) == board.size]
        self.houses_of: list[list[Constraint]] = [[] for _ in board.cells]
        for house in self.houses:
            for cell in house.cells:
                self.houses_of[cell].append(house)

    def forward_check(
        self, domains: list[int], assigned: Iterable[int], watch: Watcher | None = None
    ) -> int | None:
        """Take each assigned cell's digit from its peers. Returns a cell left empty, if any."""
        for cell in assigned:
            digit = domains[cell]
            for peer in self.peers[cell]:
                if domains[peer] & digit:
                    domains[peer] ^= digit
                    if watch:
                        watch(cell, peer, digit)
                    if not domains[peer]:
                        return peer
        return None

    def ac3(
        self, domains: list[int], changed: Iterable[int], watch: Watcher | None = None
    ) -> int | None:
        """Revise the arcs into each changed cell until nothing changes. Returns a cell left empty.

        A digit loses its support across a "differs" arc only when the other cell has that digit
        alone, so the queue holds cells and stands for all the arcs into them.
        """
        queue = deque(changed)
        while queue:
            cell = queue.popleft()
            digit = domains[cell]
            if digit & (digit - 1):
                continue
            for peer in self.peers[cell]:
                if domains[peer] & digit:
                    domains[peer] ^= digit
                    if watch:
                        watch(cell, peer, digit)
                    if not domains[peer]:
                        return peer
                    queue.append(peer)
        return None


@lru_cache(maxsize=16)
def network(board: Board, rules: tuple[Rule, ...]) -> Network:
    return Network(board, rules)
