"""Boards laid out on pages, and written to a file."""

import os
import warnings
from collections.abc import Iterable
from typing import Any

from satdoku.arguments import PuzzleLike, to_puzzle, to_puzzles
from satdoku.errors import OptionError, SatdokuError, SatdokuWarning
from satdoku.explanations.steps import rate
from satdoku.files.writing import PathLike, format_ending, write_whole
from satdoku.formats.writing import refuse_losing
from satdoku.model.checker import check
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, with_details
from satdoku.options import listed, whole_number
from satdoku.render.layout import (
    MOST_PER_PAGE,
    Card,
    alone,
    answers_per_page,
    pages,
    paper_named,
    with_numbers,
)
from satdoku.render.notes import not_shown, notes_of
from satdoku.render.pdf import write_pdf
from satdoku.render.picture import picture
from satdoku.render.shapes import Picture
from satdoku.render.stories import View
from satdoku.render.svg import to_svg
from satdoku.rules.choices import leaves
from satdoku.rules.patterns import is_unexplained
from satdoku.solvers.solving import Verdict, check_unique

_HEADINGS = {"unique": "Solution", "multiple": "One of several solutions"}
_SECONDS_TO_CHECK = 10  # whether a grid that the caller gives is the only solution; and to grade


def ending_of(path: PathLike, *choices: str) -> str:
    ending = format_ending(path) if isinstance(path, str | os.PathLike) else ""
    if ending not in choices:
        raise OptionError(f"{path!s:.200}: the file's name must end in .{' or .'.join(choices)}")
    return ending


def solution_shown(verdict: Verdict) -> tuple[Grid | None, str]:
    """The grid for a page of solutions, and what to say if it is not the one answer."""
    if verdict.reason:  # a grid might break what is unread
        return None, f"the verdict is unknown, so no solution is shown: {verdict.reason}"
    shown = "one" if verdict.solution else "no"
    doubt = f"the verdict is {verdict.status}; {shown} solution is shown"
    return verdict.solution, "" if verdict else doubt


def _solutions(puzzles: list[Puzzle], solutions: Any) -> list[Any]:
    if solutions is None or solutions is False:
        return [None] * len(puzzles)
    if solutions is not True:
        return [solutions] if isinstance(solutions, Grid | Verdict) else listed(solutions)
    verdicts = list(map(check_unique, puzzles))
    for number, (_, doubt) in enumerate(map(solution_shown, verdicts), 1):
        if doubt:
            warnings.warn(f"puzzle {number}: {doubt}", SatdokuWarning, stacklevel=3)
    return verdicts


def _grade(puzzle: Puzzle, number: int, timeout: float | None) -> str:
    """It is worked out here, and never taken from the input, so it is true of what is printed."""
    try:
        if rating := rate(puzzle, timeout=timeout or _SECONDS_TO_CHECK):
            return rating.capitalize()
        why = "it is not known to have exactly one solution"
    except SatdokuError as error:  # out of time, or a rule that cannot be explained
        why = str(error) or "out of time"
    warnings.warn(f"puzzle {number} gets no grade: {why}", SatdokuWarning, stacklevel=3)
    return ""


def _question(puzzle: Puzzle, number: int, label: str, grade: str) -> Card:
    if not puzzle.description and any(is_unexplained(x) for x, _ in leaves(puzzle.rules)):
        note = f"puzzle {number}: a player cannot read an automaton; give it a `meaning`"
        warnings.warn(f"{note}, or the puzzle a `description`", SatdokuWarning, stacklevel=3)
    heading = f"Puzzle {label}" if label and not puzzle.title else label
    return Card(View(puzzle), heading, puzzle.author, notes_of(puzzle), grade)


def _answer(puzzle: Puzzle, solution: Any, number: int, label: str, small: bool) -> list[Card]:
    """The card of a solution, if there is one. Only one that is proved unique is headed so."""
    verdict = None
    if isinstance(solution, Verdict):
        verdict = solution if solution.puzzle == puzzle else None
        solution, _ = solution_shown(solution)
    if solution is None:
        return []
    grid = solution if isinstance(solution, Grid) else to_puzzle(solution).givens
    if check(puzzle, grid).status != "solved":
        raise OptionError(f"solution {number} does not solve its puzzle")
    if verdict is None:
        verdict = check_unique(puzzle, timeout=_SECONDS_TO_CHECK)
    heading = _HEADINGS.get(verdict.status, "A solution, perhaps not the only one")
    if label:
        heading += f" {label}" if verdict else f": {label}"
    if small:  # cages and lines would hide its digits
        puzzle = puzzle.with_rules(x for x in puzzle.rules if list(x.layers(puzzle.board)))
        puzzle = with_details(puzzle, drawings=())
    return [Card(View(puzzle, grid.on(puzzle.board)), heading)]


def write_pages(
    puzzles: Iterable[PuzzleLike] | PuzzleLike,
    path: PathLike,
    *,
    per_page: int = 1,
    paper: str | None = None,
    solutions: Iterable[Grid | Verdict | None] | Grid | Verdict | bool | None = None,
    grades: bool | None = None,
    timeout: float | None = None,
) -> None:
    """Write a PDF or SVG file, by the ending of `path`.

    `solutions` get pages of their own: give a grid, a verdict or None for each puzzle, or True to
    solve them. The heading says so if a solution is not the only one.
    Several puzzles get numbers, small solutions and, unless `grades` is False, their ratings.
    `timeout` is the time to rate each: by default 10 seconds.
    An SVG of one board with no `paper` is that board with its rules; otherwise it holds the pages in a column.
    """
    ending = ending_of(path, "pdf", "svg")
    size = paper_named(paper)
    if not 1 <= whole_number("per_page", per_page) <= MOST_PER_PAGE:
        raise OptionError(f"a page takes from 1 to {MOST_PER_PAGE} boards, not {per_page}")
    chosen = list(to_puzzles(puzzles))
    for number, puzzle in enumerate(chosen, 1):
        refuse_losing(not_shown(puzzle), f"the page of puzzle {number}")
    grids = _solutions(chosen, solutions)
    if not chosen or len(grids) != len(chosen):
        raise OptionError("give at least one puzzle, and no solutions or one for each")
    boards, answers, is_book = [], [], len(chosen) > 1
    is_graded = is_book if grades is None else grades
    for number, (puzzle, grid) in enumerate(zip(chosen, grids, strict=True), 1):
        label = puzzle.title
        if is_book:
            label = f"{number}. {label}" if label else str(number)
        grade = _grade(puzzle, number, timeout) if is_graded else ""
        boards.append(_question(puzzle, number, label, grade))
        answers += _answer(puzzle, grid, number, label, is_book)
    if ending == "svg" and len(boards + answers) == per_page == 1 and not paper:
        write_whole(path, _lone_svg(boards[0]) + "\n")
        return
    small = answers_per_page(answers, size) if is_book else per_page
    sheets = [*pages(boards, size, per_page), *pages(answers, size, max(small, per_page))]
    if len(sheets) > 1:
        sheets = list(with_numbers(sheets))
    if ending == "svg":
        width, height, _ = sheets[0]
        column = [sheet.at(0, i * height) for i, sheet in enumerate(sheets)]
        write_whole(path, to_svg(Picture(width, height * len(sheets), column), 1, "pt") + "\n")
    elif is_book:
        write_pdf(path, sheets)
    else:
        write_pdf(path, sheets, boards[0].title, boards[0].author)


def _lone_svg(card: Card) -> str:
    """A classic puzzle needs no rules, so that it can go into a page of the user's own."""
    puzzle, board = card.view.puzzle, picture(card.view, legend=False)
    if puzzle.is_plain and not puzzle.description and not puzzle.unenforced:
        card = card._replace(notes=[])
    if not (card.title or card.aside or card.notes):
        return to_svg(board, 48)
    return to_svg(alone(card, 400), max(1, 48 * board.width / 400))
