"""Results as HTML. Text takes the page's colour, and boards bring their own paper, so that both
read in light and dark themes. Boards are SVG images, which code hosts show and do not strip."""

import textwrap
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.course.grading import Feedback
from satdoku.course.marking import MarkSheet
from satdoku.display import Displayable
from satdoku.encodings.cnf.formula import Formula
from satdoku.explanations.diagnosis import Diagnosis
from satdoku.explanations.position import Step
from satdoku.explanations.steps import Explanation
from satdoku.harness.crosschecking import SHRUNK_CASES, Report
from satdoku.harness.rule_check import RuleCheck
from satdoku.model.cell import CellLike, to_cells
from satdoku.model.checker import Check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.notebook.frames import domains_view, search_frame
from satdoku.options import listed
from satdoku.render import stories
from satdoku.render.audit import audit_story
from satdoku.render.diagnosis import diagnosis_story
from satdoku.render.encoding_check import check_picture
from satdoku.render.implication import implication_picture
from satdoku.render.picture import picture
from satdoku.render.shapes import Picture
from satdoku.render.stories import Story, View, step_view
from satdoku.render.svg import safe, to_svg
from satdoku.render.terminal import model_lines
from satdoku.solvers.backtrack.textbook import SearchStep
from satdoku.solvers.candidates import TrueCandidates
from satdoku.solvers.optimizing import Optimum
from satdoku.solvers.propagation import Domains, Propagation
from satdoku.solvers.readable.steps import ClauseStep, ImplicationGraph
from satdoku.solvers.solving import Verdict
from satdoku.study.audit import Audit
from satdoku.study.checking.check import EncodingCheck
from satdoku.study.experiment.summary import Comparison
from satdoku.study.relaxation import Relaxation

STEPS_SHOWN = 8
Parts = Iterable[object]  # sentences, boards and anything else that can be shown


@dataclass(frozen=True)
class Html(Displayable):
    markup: str

    def __repr__(self) -> str:
        return "<satdoku display>"


def svg_of(view: View, roomy: bool = False) -> str:
    """The cells are larger where pencil marks need it, or with `roomy`, where they may come to."""
    puzzle = view.puzzle
    pixels = 48 if puzzle.size <= 6 else max(22, 340 / puzzle.size)
    if roomy or view.candidates or puzzle.candidates:
        least = 44 if puzzle.rules else 36
        pixels = max(pixels, 50 if len(puzzle.board.digits) > 9 else least)
    return to_svg(picture(view), pixels)


def _image(svg: str, description: str) -> str:
    data = b64encode(svg.encode()).decode()
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{data}">'


def story_html(story: Parts) -> str:
    return "".join(
        f"<p>{safe(x)}</p>" if isinstance(x, str) else html_of(x) for x in story if x != ""
    )


def table(rows: Iterable[Sequence[object]]) -> Html:
    """A table whose first row is the header."""
    markup, tag = "", "th"
    for row in listed(rows):
        cells = "".join(f"<{tag}>{safe(str(x))}</{tag}>" for x in listed(row))
        markup, tag = f"{markup}<tr>{cells}</tr>", "td"
    return Html(f"<table>{markup}</table>")


def side_by_side(*items: object) -> Html:
    """Boards or results in a row."""
    box = '<div style="display:inline-block;vertical-align:top;margin-right:1em">{}</div>'
    return Html("".join(box.format(html_of(item)) for item in items))


def marked(item: PuzzleLike, cells: Iterable[CellLike]) -> Html:
    """A board with some cells marked."""
    view = _view(item)
    if isinstance(cells, tuple) and cells and isinstance(cells[0], int):  # just one
        cells = [cells]
    chosen = to_cells(cells if isinstance(cells, str) else listed(cells))
    for cell in chosen:
        (view.grid or view.puzzle).board.index(cell)
    return Html(html_of(view._replace(marked=chosen)))


def _view(item: PuzzleLike) -> View:
    return View(Puzzle(item.board), item) if isinstance(item, Grid) else View(to_puzzle(item))


def _folded(summary: str, *story: object) -> Html:
    return Html(f"<details><summary>{summary}</summary>{story_html(story)}</details>")


def _formula_story(formula: Formula) -> Parts:
    samples = {group.family: clauses[0] for group, clauses in list(formula.runs())[::-1]}
    rows = [
        [name, f"{count:,}", textwrap.shorten(formula.describe(samples[name]), 90)]
        for name, count in formula.families.items()
    ]
    yield f"{formula.variables:,} variables, {len(formula.clauses):,} clauses"
    yield table([["family", "clauses", "for example"], *rows[:30]])


def _report_story(report: Report) -> Parts:
    yield table(report.table())
    yield f"{report.status}: {len(report.disagreements)} of {len(report.cases)} cases disagree"
    for case in report.disagreements[:SHRUNK_CASES]:
        small = case.smallest or case
        yield from (f"{name} {fault}" for name, fault in small.faults.items())
        yield View(small.puzzle)


def _explanation_story(found: Explanation) -> Parts:
    *steps, end, board = stories.explanation_story(found)
    yield from steps[:STEPS_SHOWN]
    if rest := steps[STEPS_SHOWN:]:
        yield _folded(f"{len(rest)} more", *rest)
    yield from (end, board)


def _encoding_story(found: EncodingCheck) -> Parts:
    yield from found.lines()
    yield check_picture(found) or ""
    if found and len(found.checked) > 1:
        yield _folded("Each case", table([("case", "propagation"), *found.checked.items()]))


def _graph_story(graph: ImplicationGraph) -> Parts:
    yield repr(graph)
    yield Html(_image(to_svg(implication_picture(graph), 40), "An implication graph"))


def _propagation_story(found: Propagation) -> Parts:
    end = f"; {found.emptied} has none left" if found.emptied else ""
    yield f"{len(found.removals)} candidates removed{end}. Before and after:"
    yield domains_view(found.before)
    yield domains_view(found.domains)._replace(marked=[found.emptied] if found.emptied else [])


def _rule_check_story(found: RuleCheck) -> Story:
    head = f"{found.status}: holds accepts {found.accepted} of {found.total} grids"
    if found.sampled:
        head += " (sampled: there are too many to try all)"
    if not found.grid:
        return [head]
    verb = "accepts" if found.status == "too_loose" else "rejects"
    return [head, f"Unlike holds, lower {verb} this one:", View(found.puzzle, found.grid)]


def _relaxation_story(found: Relaxation) -> Story:
    if not found.feasible:
        return ["The relaxation is infeasible."]
    head = f"{found.fractional} fractional values (in the shaded cells); settled: {found.settled}"
    if found.auxiliary:
        head += f". Behind the cells, {found.auxiliary} other variables are fractions."
    weights = list(found.values.values())
    split = [cell for cell, row in found.values.items() if len(row) > 1]
    digits = [sorted(row) for row in weights]
    return [head, View(found.puzzle, candidates=digits, shaded=split, weights=weights)]


#: How each kind of result is told.
_STORIES: dict[Any, Callable[[Any], Parts]] = {
    Puzzle: lambda puzzle: [puzzle.title, View(puzzle)],
    Grid: lambda grid: [_view(grid)],
    Domains: lambda domains: [domains_view(domains)],
    Propagation: _propagation_story,
    Step: lambda step: [f"{step.kind}: {step}", step_view(step) if step.before else ""],
    SearchStep | ClauseStep: search_frame,
    ImplicationGraph: _graph_story,
    Explanation: _explanation_story,
    Verdict: stories.verdict_story,
    Optimum: stories.optimum_story,
    Check: lambda found: stories.check_story(Puzzle(found.grid.board), found),
    TrueCandidates: stories.candidates_story,
    Diagnosis: diagnosis_story,
    Formula: _formula_story,
    EncodingCheck: _encoding_story,
    Audit: audit_story,
    RuleCheck: _rule_check_story,
    Report: _report_story,
    Relaxation: _relaxation_story,
    Comparison: lambda found: [*map(table, found.tables()), *found.notes],
    MarkSheet: lambda sheet: [table(sheet.table())],
    Feedback: lambda feedback: feedback.story,
}


def html_of(item: object) -> str:
    match item:
        case Html():
            return item.markup
        case View() if item.puzzle.board.is_model:
            return f"<pre>{'<br>'.join(map(safe, model_lines(item)))}</pre>"
        case View():
            board = item.puzzle.board
            return _image(svg_of(item), f"A {board.height}x{board.width} Sudoku board") + " "
        case Picture():
            return _image(to_svg(item, 36), "The inputs, and what is known of each")
    for kind, story_of in _STORIES.items():
        if isinstance(item, kind):
            return story_html(story_of(item))
    return story_html([repr(item)])
