"""Which families of clauses a formula states. Variables are in the standard numbering."""

from collections import defaultdict
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.encodings.cnf.formula import Clause
from satdoku.encodings.cnf.presets import ENCODINGS, Direct
from satdoku.model.board import Board
from satdoku.solvers.sat.engine import PysatEngine
from satdoku.study.submissions.classic import groups_by_variable, groups_of

Groups = dict[frozenset[int], frozenset[int]]  # what is left open of each group
Excludes = defaultdict[int, set[int]]  # for each variable, those that it makes false


class Family(NamedTuple):
    """`state` is `whole`, `partial` or `absent`. At-most-one is counted in pairs."""

    state: str
    stated: int
    total: int


def _family(stated: int, total: int, is_begun: bool) -> Family:
    if stated == total:
        return Family("whole", stated, total)
    return Family("partial" if is_begun else "absent", stated, total)


def _at_most_one(groups: Groups, excludes: Excludes, board: Board, deadline: Deadline) -> Family:
    own = groups_by_variable(board)
    stated = sum(len(excludes[x] & left) for left in groups.values() for x in left) // 2
    total = sum(len(left) * (len(left) - 1) // 2 for left in groups.values())
    # A row and a box share pairs, and those alone do not show that a family was meant.
    unshared = (
        (excludes[x] & left).difference(*(other for other in own[x] if other is not group))
        for group, left in deadline.watching(groups.items())
        for x in left
    )
    return _family(stated, total, stated > 0 and any(unshared))


def _sorted_out(
    clauses: list[Clause], last: int, deadline: Deadline
) -> tuple[list[Clause], Excludes, list[Clause]]:
    """The positive clauses, the negative pairs, and the clauses with variables after `last`."""
    positive, excludes, indirect = [], Excludes(set), []
    for clause in deadline.watching(filter(None, clauses)):
        ordered = sorted(set(clause))
        low, high = ordered[0], ordered[-1]
        if high > last or low < -last:
            indirect.append(clause)
        elif low > 0:
            positive.append(clause)
        elif high < 0 and len(ordered) == 2:
            excludes[-low].add(-high)
            excludes[-high].add(-low)
    return positive, excludes, indirect


def families_of(
    clauses: list[Clause], board: Board, settled: set[int], deadline: Deadline
) -> dict[str, Family]:
    """What is written outright or through auxiliary variables, and not what merely follows.

    The `settled` literals make some clauses needless, and those are not counted.
    """
    last, false, found = board.size**3, {-x for x in settled}, {}
    positive, excludes, indirect = _sorted_out(clauses, last, deadline)
    written = {frozenset(clause) - false for clause in positive}
    with PysatEngine(indirect, deadline, "glucose4") as engine:  # CaDiCaL is slow to propagate
        is_usable = bool(indirect) and engine.propagate([]) is not None
        for variable in range(1, last + 1) if is_usable else ():
            deadline.check()
            for literal in engine.propagate([variable]) or ():
                if -last <= literal < 0:
                    excludes[variable].add(-literal)
                    excludes[-literal].add(variable)
        for kind, every in groups_of(board).items():
            deadline.check()
            groups = {group: group - false for group in every if settled.isdisjoint(group)}
            stated = sum(
                left in written or (is_usable and engine.propagate([-x for x in left]) is None)
                for left in groups.values()
            )
            found[f"{kind}-alo"] = _family(stated, len(groups), stated > 0)
            found[f"{kind}-amo"] = _at_most_one(groups, excludes, board, deadline)
    return found


def whole(families: dict[str, Family]) -> set[str]:
    return {name for name, family in families.items() if family.state == "whole"}


def preset_of(families: dict[str, Family]) -> str:
    """The encoding that has just these families, if there is one."""
    if not families or any(family.state == "partial" for family in families.values()):
        return ""
    for name, preset in ENCODINGS.items():
        if isinstance(preset, Direct) and preset.families & families.keys() == whole(families):
            return name
    return ""
