"""A solve path with a picture for each step, as a PDF or a web page."""

import gzip
import json
import pathlib
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from satdoku.arguments import PuzzleLike, to_puzzles
from satdoku.errors import OptionError
from satdoku.explanations.steps import Explanation, Summary, explain, summary_of
from satdoku.explanations.wording import title_of
from satdoku.files.writing import PathLike, write_whole
from satdoku.render.layout import Card, pages, paper_named
from satdoku.render.notes import Note, notes_of
from satdoku.render.pages import ending_of
from satdoku.render.pdf import write_pdf
from satdoku.render.picture import MARKED, SHADED, STRUCK, picture
from satdoku.render.shapes import Path, Picture, Shape, Text, rectangle
from satdoku.render.stories import View, last_view, step_view
from satdoku.render.svg import safe, to_svg

_STRUCK: list[Shape] = [
    Text((0.5, 0.5), "5", 0.9, STRUCK),
    Path([(0.1, 0.8), (0.9, 0.2)], STRUCK, 0.06),
]
_KEY = [
    Note("The cells that give the reason.", Picture(1, 1, [rectangle(0, 0, 1, 1, SHADED)])),
    Note("The cell that gets its digit.", Picture(1, 1, [rectangle(0, 0, 1, 1, MARKED)])),
    Note("A candidate that goes.", Picture(1, 1, _STRUCK)),
]
_ROUTINE = Note("In the steps, a placed digit leaves its neighbours' candidates at once.")


class _Path(NamedTuple):
    """The puzzle with its rules; and each step, and where they end."""

    first: Card
    summary: Summary | None
    cards: list[Card]


def _cards(found: Explanation, all_steps: bool) -> _Path:
    puzzle, told = found.puzzle, found.told(all_steps)
    notes = notes_of(puzzle)
    if len(told) < len(found.rests_on + found.steps):
        notes.append(_ROUTINE)
    cards = [
        Card(step_view(step), f"{number}. {step.heading}", notes=[Note(step.sentence)])
        for number, step in enumerate(told, 1)
    ]
    if found.status != "solved":
        cards.append(Card(last_view(found), found.status, notes=[Note(found.reason)]))
    elif found.domains.grid.is_full:  # a hint stops short
        cards.append(Card(last_view(found), f"solved: {found.rating}"))
    first = Card(View(puzzle), title_of(puzzle), puzzle.author, notes + _KEY)
    return _Path(first, summary_of(told), cards)


def write_steps(
    explained: Explanation | PuzzleLike | Iterable[Explanation | PuzzleLike],
    path: PathLike,
    *,
    all_steps: bool = False,
    paper: str | None = None,
) -> None:
    """Write a solve path with a picture for each step: a PDF or a web page, by the ending of `path`.

    Give what `explain` or `hint` returned, a puzzle, or a list of these. `all_steps` adds the steps
    in which a placed digit leaves its neighbours.
    """
    ending, paper = ending_of(path, "pdf", "html"), paper_named(paper)
    paths = [_cards(found, all_steps) for found in _explanations(explained)]
    if not paths:
        raise OptionError("give at least one puzzle")
    if ending == "html":
        write_whole(path, "\n".join(_web_page(paths)))
    else:
        sheets = [sheet for each in paths for sheet in _sheets(each, paper)]
        write_pdf(path, sheets, paths[0].first.title, paths[0].first.author)


def _sheets(path: _Path, paper: str) -> list[Picture]:
    first, summary, cards = path
    if summary:
        first = first._replace(notes=[Note(str(summary)), *first.notes])
    puzzle = first.view.puzzle  # the candidates must stay large enough to read
    per_page = 4 if puzzle.rules else 6
    if puzzle.size > 9:
        per_page = 1 if puzzle.size > 12 else 2
    return [*pages([first], paper, 1), *pages(cards, paper, per_page)]


def _explanations(given: Any) -> Iterator[Explanation]:
    if isinstance(given, Explanation):
        yield given
    elif isinstance(given, list | tuple) and any(isinstance(x, Explanation) for x in given):
        yield from (found for item in given for found in _explanations(item))
    else:
        yield from map(explain, to_puzzles(given))


def web_files(*names: str) -> str:
    folder = pathlib.Path(__file__).with_name("web")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def _board(card: Card) -> str:
    svg = to_svg(picture(card.view, legend=False, numbered=True), 64)
    return svg.replace("<svg", f'<svg aria-label="The board: {safe(card.title)}"', 1)


def _packed(cards: Sequence[Card]) -> str:
    """Boards differ in few tags. So each tag is stored once, and a board is a list of numbers."""
    tags: dict[str, int] = {}
    boards = [
        [tags.setdefault(tag, len(tags)) for tag in re.split("(?=<[^/])", _board(card))]
        for card in cards
    ]
    return b64encode(gzip.compress(json.dumps([list(tags), boards]).encode(), mtime=0)).decode()


def _paragraph(note: Note) -> str:
    sample = ""
    if note.sample:
        scale = min(36, 20 / note.sample.height, 56 / note.sample.width)
        sample = f'<span aria-hidden="true">{to_svg(note.sample, scale)}</span>'
    return f'<p dir="auto">{sample}{safe(note.text)}</p>'


def _article(path: _Path, name: str) -> Iterator[str]:
    first, summary, cards = path
    size = "large" if first.view.puzzle.size > 9 else "small"
    yield f'<article class="{size}" data-boards="{_packed([first, *cards])}">'
    yield f'<h1 dir="auto">{safe(first.title)}</h1>'
    yield from map(_paragraph, first.byline)
    if summary:
        link = f'<a href="#{name}-{summary.hardest}">Go to it.</a>'
        yield f'<p class="summary">{safe(str(summary))} {link}</p>'
    yield f'<div class="player"></div><div class="puzzle">{_board(first)}</div>'
    yield f'<section class="key"><h2>Rules and key</h2>{"".join(map(_paragraph, first.notes))}'
    yield '</section><section class="steps"><h2>Steps</h2><ol>'
    for number, card in enumerate(cards, 1):
        words = " ".join(safe(note.text) for note in card.notes)
        link = f'<a href="#{name}-{number}">{safe(card.title)}</a>'
        yield f'<li id="{name}-{number}">{link}\n{words}</li>'
    yield '</ol><label><input type="checkbox" checked> Print a board with each step</label>'
    yield "</section>"
    yield from (f"<noscript>{_board(card)}</noscript>" for card in cards[-1:])
    yield "</article>"


def _web_page(paths: Sequence[_Path]) -> Iterator[str]:
    """The notebook's player shows its boards, one at a time."""
    yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{safe(paths[0].first.title)}</title>"
    yield f"<style>{web_files('widgets.css', 'path.css')}</style></head><body><main>"
    for number, path in enumerate(paths, 1):
        yield from _article(path, f"step-{number}")
    scripts = web_files("widgets.js", "player.js", "path.js")
    yield f'</main><script type="module">{scripts}</script></body></html>\n'
