"""A search, a propagation or an explanation as a list of captioned boards."""

from collections.abc import Iterable
from itertools import groupby, islice
from typing import Any

from satdoku.errors import OptionError
from satdoku.explanations.steps import Explanation
from satdoku.model.cell import Cell, digits_of, names
from satdoku.render.stories import View, step_view
from satdoku.solvers.backtrack.textbook import SearchStep
from satdoku.solvers.propagation import Domains, Propagation
from satdoku.solvers.readable.steps import ClauseStep

Frame = tuple[str, View]


def domains_view(domains: Domains) -> View:
    return View(domains.puzzle, candidates=list(map(digits_of, domains.masks)))


def search_frame(step: SearchStep | ClauseStep) -> Frame:
    named = step.cells if isinstance(step, ClauseStep) else [step.cell]
    cells = [cell for cell in named if isinstance(cell, Cell)]
    view = domains_view(step.domains)._replace(grid=step.grid, marked=cells)
    empty = [cell for cell, digits in step.domains.items() if not digits]
    if empty and isinstance(step, SearchStep):
        return f"{step} No candidate is left in {names(empty)}.", view._replace(shaded=empty)
    return str(step), view


def _removals(found: Propagation) -> list[Frame]:
    frames, puzzle = [], found.before.puzzle
    masks = found.before.masks.copy()
    for cause, run in groupby(found.removals, lambda removal: removal.cause):
        struck = [(removal.cell, removal.digit) for removal in run]
        view = domains_view(Domains.of_masks(puzzle, masks))
        sources = [cause] if isinstance(cause, Cell) else cause.scope(puzzle.board)
        caption = f"{cause} rules out {len(struck)} candidates."
        frames.append((caption, view._replace(marked=sources, struck=struck)))
        for cell, digit in struck:
            masks[puzzle.board.index(cell)] &= ~(1 << digit)
    end = f"{found.emptied} has no digit left." if found.emptied else "Done."
    return [*frames, (end, domains_view(found.domains))]


def frames_of(steps: Any, limit: int) -> list[Frame]:
    if isinstance(steps, Propagation):
        return _removals(steps)
    if isinstance(steps, Explanation):
        frames = [(f"{s.kind}: {s}", step_view(s)) for s in steps.told() or steps.steps]
        end = f"{steps.status}: {steps.rating or steps.reason}"
        return [*frames, (end, domains_view(steps.domains))]
    listed = list(islice(steps, limit + 1)) if isinstance(steps, Iterable) else []
    if not listed or not isinstance(listed[0], SearchStep | ClauseStep):
        raise OptionError(
            "a player takes a trace with steps in it, a propagation or an explanation"
        )
    frames = [search_frame(step) for step in listed[:limit]]
    if len(listed) > limit:
        frames[-1] = f"{frames[-1][0]} The search goes on beyond the limit.", frames[-1][1]
    return frames
