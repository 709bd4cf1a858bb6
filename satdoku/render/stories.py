"""Results in words, with the board that shows them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from satdoku.model.cell import Cell, digits_of, listed_in_words
from satdoku.model.checker import Check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle

if TYPE_CHECKING:
    from satdoku.explanations.position import Step
    from satdoku.explanations.steps import Explanation
    from satdoku.solvers.candidates import TrueCandidates
    from satdoku.solvers.optimizing import Optimum
    from satdoku.solvers.solving import Verdict


class View(NamedTuple):
    """A board to draw: a grid or candidates on a puzzle, with some cells marked."""

    puzzle: Puzzle
    grid: Grid | None = None
    marked: Sequence[Cell] = ()
    candidates: Sequence[Sequence[int]] | None = None
    shaded: Sequence[Cell] = ()  # the rest show in pictures only
    struck: Sequence[tuple[Cell, int]] = ()
    weights: Sequence[dict[int, float]] = ()  # per cell, how large to draw each candidate

    def fogged(self) -> set[Cell]:
        """The cells that a player cannot see at the start. An answer or a step hides none."""
        puzzle, is_bare = self.puzzle, self.candidates is None and not self.marked
        if puzzle.fog and is_bare and self.grid in (None, puzzle.givens):
            return puzzle.fog.hidden(puzzle.board)
        return set()


Story = list[str | View]


def verdict_story(verdict: Verdict) -> Story:
    marked = verdict.differences
    head = verdict.status
    if verdict.reason:
        head += f": {verdict.reason}"
    elif marked:
        noun = verdict.puzzle.board.nouns[0]
        cells = f"{len(marked)} marked {noun}s" if len(marked) > 1 else f"marked {noun}"
        head += f": these two solutions differ in the {cells}"
        layers = dict.fromkeys(cell.layer for cell in marked)
        if "" not in layers:
            word = "layers" if len(layers) > 1 else "layer"
            head += f", only in the {word} {listed_in_words(layers)}"
    elif verdict.status == "unknown" and verdict.solution:
        head += ": this is a solution, but time ran out before uniqueness was settled"
    story: Story = [head]
    if verdict.solution:
        story.append(View(verdict.puzzle, verdict.solution, marked))
    if verdict.other:
        story += ["", View(verdict.puzzle, verdict.other, marked)]
    return story


def optimum_words(found: Optimum) -> str:
    if found.reason:
        return f"unknown: {found.reason}"
    if found.status == "unknown":
        best = "no solution was found" if found.value is None else f"the best is {found.value}"
        return f"unknown: {best} so far, and none is better than {found.bound}"
    return f"optimal: {found.value}" if found else found.status


def optimum_story(found: Optimum) -> Story:
    story: Story = [optimum_words(found)]
    if found.solution:
        story.append(View(found.puzzle, found.solution))
    return story


def check_story(puzzle: Puzzle, found: Check) -> Story:
    head = f"unknown: {found.reason}" if found.reason else found.status
    return [head, View(puzzle, found.grid, found.cells), *map(str, found.violations)]


def step_view(step: Step) -> View:
    """The position before the step, with its reasons shaded and its effect marked."""
    assert step.before is not None
    puzzle, digits, marks = step.before
    grid, candidates = Grid.of_values(puzzle.board, digits), list(map(digits_of, marks))
    marked = [cell for cell, _ in step.placed + step.settles]
    return View(puzzle, grid, marked, candidates, shaded=step.cells, struck=step.removed)


def last_view(found: Explanation) -> View:
    """Where the steps end."""
    if found.status == "solved":
        return View(found.puzzle, found.domains.grid)
    return View(found.puzzle, candidates=list(map(digits_of, found.domains.masks)))


def explanation_story(found: Explanation, everything: bool = False) -> Story:
    """Unless `everything` is wanted, the routine of keeping the candidates up to date goes unsaid."""
    from satdoku.explanations.steps import summary_of  # other stories load no technique

    steps = found.told(everything)
    story: Story = [f"{n:>3}. {step.kind}: {step}" for n, step in enumerate(steps, 1)]
    if 0 < len(steps) < len(found.steps):
        story.insert(0, "Each placed digit leaves the candidates of its neighbours at once.")
    if summary := summary_of(steps):
        story.insert(0, str(summary))
    if found.status == "unknown" and found.puzzle.unread and steps:
        story.insert(0, f"unknown: {found.reason}")
    return [*story, f"{found.status}: {found.rating or found.reason}", last_view(found)]


def candidates_story(found: TrueCandidates) -> Story:
    puzzle, still_open = found.puzzle, sum(len(own) > 1 for own in found.candidates)
    cell, digit = puzzle.board.nouns
    advice = "" if puzzle.board.is_model else "; `diagnose` says why"
    head = {
        "none": f"none: there is no solution{advice}",
        "unique": f"unique: each {cell} has one {digit}",
        "multiple": f"multiple: {still_open} {cell}s take more than one {digit}",
        "unknown": f"unknown: time ran out. The {digit}s shown are in some solution, and "
        f"{sum(map(len, found.undecided))} more may be.",
    }
    story: Story = [f"unknown: {found.reason}" if found.reason else head[found.status]]
    status = found.finding or found.status
    if status != "none":
        story.append(View(puzzle, candidates=found.candidates))
    if found.counts and status in ("multiple", "unknown"):
        story += _counts(found)
    return story


def _counts(found: TrueCandidates) -> list[str]:
    """The counts that are below the limit, and one line for the rest."""
    puzzle, noun = found.puzzle, found.puzzle.board.nouns[1]
    plus = "+" if found.status == "unknown" and not found.finding else ""
    rows, capped = [], False
    for cell, counts in zip(puzzle.board.variables, found.counts or (), strict=True):
        if cell in puzzle.clues or (len(counts) < 2 and not plus):  # every solution has that digit
            continue
        capped |= found.limit in counts.values()
        marks = [
            f"{digit if cell.layer else puzzle.symbol(digit)}: {count}{plus}"
            for digit, count in counts.items()
            if count != found.limit
        ]
        if marks:
            rows.append("  ".join([str(cell), *marks]))
    every = f"Every other {noun}" if rows else f"Every {noun}"
    if rows:
        note = " (+ means at least)" if plus else ""
        rows.insert(0, f"How many solutions have each {noun}{note}:")
    if capped:
        rows.append(f"{every} shown is in {found.limit} or more solutions.")
    return rows
