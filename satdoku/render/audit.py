"""An audit in words: with the boards that show it, or as one row of a class's table."""

from collections.abc import Sequence
from textwrap import shorten

from satdoku.model.cell import Cell
from satdoku.model.checker import check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.render.stories import Story, View
from satdoku.study.audit import GIVENS_ADVICE, ONLY_GIVENS, Audit
from satdoku.study.submissions.readings import reading_words

COLUMNS = """file status size numbering auxiliary givens preset whole partial detail warnings
naked_singles hidden_singles""".split()
_ANSWERS = {True: "yes", False: "no", None: ""}


def _patterns(found: Audit, marked: Sequence[Cell]) -> Story:
    """In the formula's own variables: the first cells that lack a single digit, or else the marked."""
    board, story = found.board, Story()
    odd = [i for i, digits in enumerate(found.accepted) if len(digits) != 1]
    for index in (odd or list(map(board.index, marked)))[:3] if found.literals else ():
        literals = " ".join(map(str, found.accepted_literals[index]))
        named = " and ".join(map(str, found.accepted[index])) or "no digit"
        story.append(f"{board.cells[index]} has the literals {literals}, which name {named}.")
    return story


def _counterexamples(found: Audit) -> Story:
    empty, story = Puzzle(found.board), Story()
    if found.accepted:
        story.append(f'The formula accepts this grid, which breaks the rule "{found.broken}".')
        if all(len(digits) == 1 for digits in found.accepted):
            grid = Grid(found.board, (digits[0] for digits in found.accepted))
            faults = check(empty, grid).violations
            named = (fault.cells for fault in faults if f"{fault.rule} " in f"{found.broken} ")
            marked = next(named, ())
            story += [View(empty, grid, marked), *_patterns(found, marked)]
        else:
            story += [View(empty, candidates=found.accepted), *_patterns(found, ())]
    if found.rejected:
        story += ["The formula rejects this valid grid.", View(empty, found.rejected), "To blame:"]
        for place, index in enumerate(found.blame):
            line = f" (line {found.blame_lines[place]})" if found.blame_lines else ""
            story.append(f"  clause {index + 1}{line}: {found.blame_words[place]}")
    if found.advice:
        story.append(found.advice)
    elif found.accepted and found.rejected:
        story.append("It is both too loose and too tight.")
    return story


def _givens(found: Audit) -> Story:
    story = Story()
    if found.givens and any(found.givens.digits):
        story += ["The formula's givens:", View(Puzzle(found.board), found.givens)]
    elif found.givens:
        story.append("The formula has no givens.")
    if found.exchanged is not None:
        how = "exchanged" if found.exchanged else "as they are"
        story.append(f"It was compared with the puzzle with rows and columns {how}.")
    if found.missing_givens:
        story.append(f"In the puzzle, but not in the formula: {', '.join(found.missing_givens)}.")
    if found.extra_givens:
        story.append(f"In the formula, but not in the puzzle: {', '.join(found.extra_givens)}.")
    return story


def _families(found: Audit) -> Story:
    preset = f"those of the {found.preset} encoding" if found.preset else "those of no preset"
    story: Story = [f"Clause families ({preset}):"]
    for state in "whole", "partial", "absent":
        names = [
            f"{name} ({family.stated:,} of {family.total:,})" if state == "partial" else name
            for name, family in found.families.items()
            if family.state == state
        ]
        if names:
            story.append(f"  {state}: {', '.join(names)}")
    return story if found.families else []


def audit_story(found: Audit) -> Story:
    story: Story = [f"unknown: {found.reason}"] if found.reason else []
    if found.reason and not (found.families or found.literals):
        return story
    verdict = f"{found.status} ({found.caveat})" if found.caveat else found.status
    layout = reading_words(found.board, found.numbering)
    how = f"as {layout}, {found.auxiliary} auxiliary variables"
    story.append(f"It was read {how}." if found.reason else f"{verdict}: read {how}")
    if found.literals:
        story.append(f"The literals of each digit in r1c1: {found.literals}")
    story += _counterexamples(found)
    if found.status == "correct":
        grid = "solution of the puzzle" if found.simplified else "valid grid"
        story += [f"Proved: every model is a {grid}.", f"Proved: every {grid} is accepted."]
    if found.propagation:
        naked, hidden = _ANSWERS[found.naked_singles], _ANSWERS[found.hidden_singles]
        story.append(f"Unit propagation finds naked singles: {naked}; hidden singles: {hidden}.")
    return [*story, *_givens(found), *_families(found)]


def _detail(found: Audit) -> str:
    parts = ["the rules passed"] if found.advice == ONLY_GIVENS else []
    parts += [found.reason, found.caveat, found.broken and f'does not enforce "{found.broken}"']
    if found.blame:
        start = shorten(found.blame_words[0], 60, placeholder=" ...")
        parts.append(f"line {found.blame_lines[0]} rejects a valid grid: {start}")
    for kind, words in ("missing", found.missing_givens), ("extra", found.extra_givens):
        if words:
            parts.append(f"{kind} givens: {' '.join(words[:3])}{' ...' if words[3:] else ''}")
    if found.exchanged:
        parts.append("rows and columns exchanged")
    if found.advice == GIVENS_ADVICE:
        parts.append("has unit clauses: see --ignore-givens and --puzzle")
    return "; ".join(filter(None, parts))


def audit_cells(found: Audit) -> dict[str, str]:
    """For the `COLUMNS` after `file`."""
    is_read, families = found.numbering != "unknown", found.families.items()
    return {
        "status": found.status,
        "size": str(found.board.size) if is_read else "",
        "numbering": found.numbering if is_read else "",
        "auxiliary": str(found.auxiliary),
        "givens": str(sum(map(bool, found.givens.digits))) if found.givens else "",
        "preset": found.preset,
        "whole": " ".join(name for name, family in families if family.state == "whole"),
        "partial": " ".join(name for name, family in families if family.state == "partial"),
        "detail": _detail(found),
        "warnings": "; ".join(found.warnings),
        "naked_singles": _ANSWERS[found.naked_singles],
        "hidden_singles": _ANSWERS[found.hidden_singles],
    }


def audit_line(found: Audit) -> str:
    """What follows the file's name and its status."""
    cells = audit_cells(found)
    shape = cells["size"] and f"{cells['size']}x{cells['size']}"
    about = ", ".join(filter(None, [shape, cells["numbering"], found.preset]))
    in_part = cells["partial"] and f"partial: {cells['partial']}"
    finds = found.propagation and f"propagation finds {found.propagation}"
    return "; ".join(filter(None, [about, cells["detail"], in_part, finds]))
