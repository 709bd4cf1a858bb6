"""Results as HTML. Text takes the page's colour, and boards bring their own paper, so that both
read in light and dark themes. Boards are SVG images, which code hosts show and do not strip."""

import textwrap
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from satdoku.arguments import PuzzleLike, to_puzzle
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
from satdoku.notebook.frames import domains_view, frames_of
from satdoku.options import listed
from satdoku.render import stories as findings
from satdoku.render.audit import audit_story
from satdoku.render.diagnosis import diagnosis_story
from satdoku.render.encoding_check import check_picture
from satdoku.render.implication import implication_picture
from satdoku.render.picture import picture
from satdoku.render.shapes import Drawing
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
from satdoku.study.comparison import Comparison
from satdoku.study.relaxation import Relaxation

STEPS_SHOWN = 8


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
        is_crowded = len(puzzle.board.digits) > 9
        pixels = max(pixels, 50 if is_crowded else 44 if puzzle.rules else 36)
    return to_svg(picture(view), pixels)


def _image(svg: str, description: str) -> str:
    data = b64encode(svg.encode()).decode()
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{data}">'


def story_html(story: Iterable[object]) -> str:
    """Sentences, boards and anything else that can be shown."""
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
    is_one = isinstance(cells, tuple) and bool(cells) and isinstance(cells[0], int)
    chosen = to_cells(cells if isinstance(cells, str) else listed([cells] if is_one else cells))
    for cell in chosen:
        (view.grid or view.puzzle).board.index(cell)
    return Html(html_of(view._replace(marked=chosen)))


def _view(item: PuzzleLike) -> View:
    return View(Puzzle(item.board), item) if isinstance(item, Grid) else View(to_puzzle(item))


def _formula(formula: Formula) -> str:
    samples = {group.family: clauses[0] for group, clauses in list(formula.runs())[::-1]}
    rows = [
        [name, f"{count:,}", textwrap.shorten(formula.describe(samples[name]), 90)]
        for name, count in formula.families.items()
    ]
    shown = table([["family", "clauses", "for example"], *rows[:30]]).markup
    return f"<p>{formula.variables:,} variables, {len(formula.clauses):,} clauses</p>{shown}"


def _report(report: Report) -> str:
    story: Story = [
        f"{report.status}: {len(report.disagreements)} of {len(report.cases)} cases disagree"
    ]
    for case in report.disagreements[:SHRUNK_CASES]:
        small = case.smallest or case
        story += [*(f"{name} {fault}" for name, fault in small.faults.items()), View(small.puzzle)]
    return table(report.table()).markup + story_html(story)


def _explanation(found: Explanation) -> str:
    story = findings.explanation_story(found)
    steps = [part for part in story[:-2] if isinstance(part, str)]
    first, rest = story_html(steps[:STEPS_SHOWN]), steps[STEPS_SHOWN:]
    if rest:
        first += f"<details><summary>{len(rest)} more</summary>{story_html(rest)}</details>"
    return first + story_html(story[-2:])


def _encoding_check(found: EncodingCheck) -> str:
    markup = story_html(found.lines())
    if drawing := check_picture(found):
        markup += html_of(drawing)
    if found and len(found.checked) > 1:
        cases = table([("case", "propagation"), *found.checked.items()]).markup
        markup += f"<details><summary>Each case</summary>{cases}</details>"
    return markup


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


def _story(item: object) -> Story:
    match item:
        case Puzzle() | Grid():
            return [getattr(item, "title", ""), _view(item)]
        case Domains():
            return [domains_view(item)]
        case Propagation():
            end = f"; {item.emptied} has none left" if item.emptied else ""
            after = domains_view(item.domains)._replace(
                marked=[item.emptied] if item.emptied else []
            )
            return [
                f"{len(item.removals)} candidates removed{end}. Before and after:",
                domains_view(item.before),
                after,
            ]
        case Step():
            return [f"{item.kind}: {item}", step_view(item) if item.before else ""]
        case SearchStep() | ClauseStep():
            return [*frames_of([item], 1)[0]]
        case Verdict():
            return findings.verdict_story(item)
        case Optimum():
            return findings.optimum_story(item)
        case Check():
            return findings.check_story(Puzzle(item.grid.board), item)
        case Diagnosis():
            return diagnosis_story(item)
        case TrueCandidates():
            return findings.candidates_story(item)
        case Audit():
            return audit_story(item)
        case RuleCheck():
            return _rule_check_story(item)
        case Relaxation():
            return _relaxation_story(item)
    return [repr(item)]


def html_of(item: Any) -> str:
    match item:
        case Html():
            return item.markup
        case View() if item.puzzle.board.is_model:
            return f"<pre>{'<br>'.join(map(safe, model_lines(item)))}</pre>"
        case View():
            board = item.puzzle.board
            return _image(svg_of(item), f"A {board.height}x{board.width} Sudoku board") + " "
        case Drawing():
            return _image(to_svg(item, 36), "The inputs, and what is known of each")
        case Formula():
            return _formula(item)
        case ImplicationGraph():
            drawn = _image(to_svg(implication_picture(item), 40), "An implication graph")
            return story_html([repr(item)]) + drawn
        case Report():
            return _report(item)
        case EncodingCheck():
            return _encoding_check(item)
        case MarkSheet():
            return table(item.table()).markup
        case Comparison():
            return story_html([*map(table, item.tables()), *item.notes])
        case Explanation():
            return _explanation(item)
    return story_html(getattr(item, "story", None) or _story(item))
