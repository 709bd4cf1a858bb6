"""The steps that a placement rests on, and no others.

Going back from the placement, each step gets back the candidates without whose loss its technique
still finds what later steps need. Then the steps that are left are found and told afresh, so
that none speaks of a candidate which only a dropped step removed.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.errors import OutOfTime
from satdoku.explanations.chains import FEW_LINKS, MOST_LINKS, refuting
from satdoku.explanations.fewest import needed
from satdoku.explanations.position import Candidate, Contradiction, Position, Step
from satdoku.explanations.techniques import Technique
from satdoku.model.puzzle import Puzzle

Gone = frozenset[Candidate]


class Taken(NamedTuple):
    """A step, the rating that it earns, and the technique that found it, if SAT did not."""

    rating: str
    step: Step
    technique: Technique | None


def needed_steps(puzzle: Puzzle, path: Sequence[Taken], deadline: Deadline) -> list[Step]:
    """The path ends with its first placement. Gives that step, with one digit, after those that it
    needs, eliminations aside. If time runs out, no step is dropped."""
    *earlier, last = [taken for taken in path if taken.step.technique != "elimination"]
    last = last._replace(step=replace(last.step, placed=last.step.placed[:1]))
    if earlier:
        with suppress(OutOfTime, Contradiction):
            if steps := _pruned(puzzle, [*earlier, last], deadline):
                return steps
    return [taken.step for taken in (*earlier, last)]


def _pruned(puzzle: Puzzle, path: Sequence[Taken], deadline: Deadline) -> list[Step] | None:
    before = path[0].step.before
    assert before is not None
    p, start = Position(puzzle, deadline, is_told=False), before[2]
    wanted, kept = Gone(), []
    for index, taken in reversed(list(enumerate(path))):
        effect = wanted.intersection(taken.step.removed)
        if effect or taken.step.placed:
            kept.append((taken, effect))
            earlier = [Gone(own.step.removed) for own in path[:index]]
            wanted |= _needs(p, start, taken, effect, earlier, wanted)
    p.reset(start)
    p.is_told, steps = True, []
    for taken, effect in reversed(kept):
        effect = Gone(c for c in effect if p.marks[p.board.index(c[0])] >> c[1] & 1)
        if effect or taken.step.placed:
            if not (step := _again(p, taken, effect)):
                return None
            steps.append(p.apply(step))
    return steps


def _again(p: Position, taken: Taken, effect: Gone) -> Step | None:
    """A step of the same technique with this effect, and with the same placement or none."""
    placed = taken.step.placed
    if taken.technique is None:
        return taken.step
    if taken.step.technique == "chain":  # the search for the best one is slow, and may stray
        ((cell, digit),) = taken.step.removed
        is_short = taken.rating != "extreme" and not p.is_told
        found = refuting(p, p.board.index(cell), digit, FEW_LINKS if is_short else MOST_LINKS)
    else:
        found = taken.technique(p)
    for step in found:
        if effect.issubset(step.removed) and (
            placed[0] in step.placed if placed else not step.placed
        ):
            return replace(step, placed=placed)
    return None


def _needs(
    p: Position, start: list[int], taken: Taken, effect: Gone, earlier: list[Gone], wanted: Gone
) -> Gone:
    """Few of the earlier losses that give the effect, besides those that are `wanted` anyway."""
    every = Gone().union(*earlier)
    if (reads := taken.step.reads) is not None:
        return Gone((cell, d) for cell, d in every if reads.get(p.board.index(cell), 0) >> d & 1)

    def is_enough(more: Iterable[Candidate]) -> bool:
        p.deadline.check()
        marks = start.copy()
        for cell, digit in sure.union(more):
            marks[p.board.index(cell)] &= ~(1 << digit)
        p.reset(marks)
        return _again(p, taken, effect) is not None

    sure = every & wanted
    cells = {*taken.step.cells, *(cell for cell, _ in taken.step.placed)}
    near = Gone(gone for gone in every if gone[0] in cells)
    pool = (near if is_enough(near) else every) - sure
    # Late steps are dropped first, since they tend to rest on more.
    groups = [own & pool for own in reversed(earlier) if own & pool]
    groups = needed(groups, lambda some: is_enough(chain(*some)))
    return Gone(needed(sorted(chain(*groups)), is_enough))
