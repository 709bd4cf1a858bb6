"""What the editor says about a puzzle: its verdict, the reason for it, and a hint."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from satdoku.deadline import Deadline
from satdoku.explanations.diagnosis import Diagnosis, diagnose
from satdoku.explanations.steps import way_to_a_digit
from satdoku.model.cell import digits_of, listed_in_words
from satdoku.model.checker import check
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Unit, own_cells, rule_names
from satdoku.render.stories import View, step_view
from satdoku.solvers.solving import check_unique

MOST_NAMED = 4  # rules or givens in a caption
SOLVING = "Solving\N{HORIZONTAL ELLIPSIS}"


class Comment(NamedTuple):
    caption: str
    view: View
    hint: str = ""  # a line for each step; empty while the work goes on
    hint_view: View | None = None
    #: For each cell, the digits that some solution has there. None if that is not proved.
    possible: Sequence[Sequence[int]] | None = None

    def shown(self, with_candidates: bool, with_hint: bool) -> tuple[str, View]:
        caption, view, hint = self.caption, self.view, self.hint_view
        if with_candidates and self.possible:
            view = view._replace(candidates=self.possible)
        elif with_candidates and self.possible is None and self.hint:
            caption += ". The possible digits are unknown."
        if with_hint and hint and hint.struck:  # its steps need their own pencil marks
            view = hint
        elif with_hint and hint:
            view = view._replace(marked=hint.marked, shaded=view.shaded or hint.shaded)
        return caption, view


def first_glance(puzzle: Puzzle) -> Comment:
    """What can be said without a solver."""
    found = check(puzzle)
    if found.violations:
        view = View(puzzle, marked=found.cells)
        return Comment(
            f"clash: {found}", view, "There is no hint until the clash is mended.", possible=()
        )
    return Comment(SOLVING, View(puzzle))


def comments(puzzle: Puzzle, backend: str, seconds: float) -> Iterator[Comment]:
    """Ever fuller comments on a puzzle without a clash. Each takes at most `seconds`."""
    verdict = check_unique(puzzle, backend, timeout=seconds)
    caption, view = f"{verdict.status} ({backend})", View(puzzle)
    late = f"time ran out after {seconds:g} s"
    possible: Sequence[Sequence[int]] | None = None
    if verdict and verdict.solution:
        possible = list(map(digits_of, verdict.solution.masks()))
    elif verdict.reason:
        caption += f": {verdict.reason}"
        view = View(puzzle, shaded=verdict.differences)
    elif verdict.status == "unknown":
        caption += (
            f": there is a solution, but {late}, before a second was found or ruled out"
            if verdict.solution
            else f": {late}, before a solution was found or ruled out"
        )
    elif not verdict:
        yield Comment(caption, view)
        why = diagnose(puzzle, timeout=seconds)
        if why.status == "none":
            reason, view = _conflict(why)
        elif why.status == "multiple":
            both = zip(puzzle.board.variables, why.candidates, strict=True)
            loose = [cell for cell, digits in both if len(digits) > 1]
            reason = f"{len(loose)} shaded cells are still open"
            view, possible = View(puzzle, shaded=loose), why.candidates
        elif verdict.status == "multiple":
            reason = f"two solutions differ in the shaded cells; {late}, before all open cells were found"
            view = View(puzzle, shaded=verdict.differences)
        else:
            reason = f"{late}, before the givens that conflict were found"
        caption += f": {reason}"
    if verdict.finding == "none":
        yield Comment(caption, view, "There is no hint, because the rules that were read clash.")
    elif verdict.status == "none":
        yield Comment(
            caption, view, "There is no hint, because the puzzle has no solution.", possible=()
        )
    else:
        yield Comment(caption, view, possible=possible)
        yield Comment(caption, view, *_hint(puzzle, seconds), possible)


def _some(names: list[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} more"]
    return listed_in_words(names)


def _conflict(why: Diagnosis) -> tuple[str, View]:
    """Names first the cages and lines that hold a conflicting given, and last the houses."""
    puzzle, givens = why.puzzle, set(why.conflict)
    rules = sorted(
        why.rules, key=lambda r: (isinstance(r, Unit), givens.isdisjoint(own_cells(r) or ()))
    )
    drawn = [cell for r in rules if not isinstance(r, Unit) for cell in own_cells(r) or ()]
    names = zip(rules, rule_names(rules, puzzle.rules), strict=True)
    named = _some([name if isinstance(r, Unit) else f"the {name}" for r, name in names])
    named = named or "the lists of candidates"
    if why.conflict:
        cells = _some([str(cell) for cell in why.conflict])
        verb = "givens {} conflict" if len(givens) > 1 else "given {} conflicts"
        reason = f"the marked {verb.format(cells)} with {named}"
    else:
        reason = f"no grid satisfies {named}, whatever the givens"
    return reason, View(puzzle, marked=why.conflict, shaded=drawn)


def _hint(puzzle: Puzzle, seconds: float) -> tuple[str, View | None]:
    if predicates := [rule for rule in puzzle.rules if rule.is_predicate]:
        return f"There is no hint, because {predicates[0]} can only check a finished grid.", None
    found = way_to_a_digit(puzzle, Deadline(seconds))
    if found.status == "none":
        return f"There is no hint, because the puzzle has no solution: {found.reason}.", None
    if not found.steps:
        return {
            "solved": "The board is full.",
            "unknown": f"Time ran out after {seconds:g} s, before a hint was found.",
            "stuck": f"No technique places a digit, and {found.reason}.",
        }[found.status], None
    *earlier, last = found.steps
    told = [step for step in found.steps if not step.is_foretold]
    view = step_view(found.steps[0])._replace(
        marked=[cell for cell, _ in last.placed],
        shaded=told[-1].cells,
        struck=[gone for step in earlier for gone in step.removed],
    )
    return "\n".join(map(str, told)), view
