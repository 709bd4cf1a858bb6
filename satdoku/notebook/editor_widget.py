"""The editor: a board for digits and rules, which says at once what the puzzle is."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import RLock
from typing import Any, cast

import traitlets

from satdoku.arguments import PuzzleLike, to_puzzle
from satdoku.batch.converting import Losses, entry_for
from satdoku.errors import OptionError, SatdokuError
from satdoku.files.writing import format_ending, write_whole
from satdoku.formats.native import toml_entry
from satdoku.formats.record import Record
from satdoku.formats.table import WRITERS, format_for_ending
from satdoku.model.board import Board
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle, details_of, require_board
from satdoku.model.rule import rule_names
from satdoku.notebook.commentary import Comment, comments, first_glance
from satdoku.notebook.drafts import Drafts
from satdoku.notebook.rule_forms import forms, listed_rules, with_rule
from satdoku.notebook.widgets import Captioned
from satdoku.render.picture import picture
from satdoku.render.shapes import Group, Picture
from satdoku.render.steps import web_files
from satdoku.render.stories import View
from satdoku.render.svg import to_svg
from satdoku.solvers.registry import BACKENDS

_BACKENDS = "auto", *BACKENDS
SECONDS = 2.0  # for each question after a keystroke
_SOLVING = ThreadPoolExecutor(1)  # so that the kernel hears the next key meanwhile
Reply = dict[str, object]


class Editor(Captioned):
    """Its state is one puzzle. The page asks for each change by a message, which `_hear` takes."""

    _css = web_files("widgets.css", "editor.css")
    _esm = web_files("widgets.js", "rule_panel.js", "editor.js")
    backend = traitlets.Enum(_BACKENDS, _BACKENDS[0]).tag(sync=True)
    shows_hint = traitlets.Bool().tag(sync=True)
    shows_candidates = traitlets.Bool().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)
    shape = traitlets.Dict().tag(sync=True)

    def __init__(self, puzzle: Puzzle | None) -> None:
        self._start = self._puzzle = puzzle or Puzzle(Board(9))
        self._past, self._undone = list[Puzzle](), list[Puzzle]()
        self._before_typing = self._start
        self._drafts = Drafts()
        self._lock, self._from_browser, self._edits = RLock(), False, 0
        super().__init__()
        self.on_msg(self._hear)
        self.observe(self._update, "backend")
        self.observe(self._redraw, ["shows_hint", "shows_candidates"])
        self._update()

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle on the screen. Setting it is a change like any other, and can be undone."""
        with self._lock:
            return self._puzzle

    @puzzle.setter
    def puzzle(self, puzzle: PuzzleLike) -> None:
        puzzle = to_puzzle(puzzle)
        require_board(puzzle, "the editor")
        self._change(puzzle, by_hand=False)

    def _change(self, puzzle: Puzzle, by_hand: bool = True) -> None:
        if puzzle != self._puzzle or details_of(puzzle) != details_of(self._puzzle):
            self._past.append(self._puzzle)
            self._undone.clear()
            self._go_to(puzzle, by_hand)

    def _go_to(self, puzzle: Puzzle, by_hand: bool = True) -> None:
        self._puzzle = puzzle
        self._update()
        self._drafts.keep(puzzle, by_hand)

    def _hear(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        """Every message gets a reply, with its ticket. Solving goes on in the background."""
        ticket, action = message.pop("ticket"), message.pop("action")
        with self._lock:
            self._from_browser = True
            try:
                reply = getattr(self, f"_on_{action}")(**message) or {}
            except Exception as error:  # nobody would see a traceback
                kind = "" if isinstance(error, SatdokuError) else f"{type(error).__name__}: "
                reply = {"notice": f"{kind}{error}", "failed": True}
            finally:
                self._from_browser = False
        self.send({"ticket": ticket, **reply})

    def _on_option(self, name: str, value: object) -> None:
        self.set_trait(name, value)

    def _on_type(self, place: int, value: int | None, continues: bool) -> None:
        """A key that `continues` a number takes back the one before, so 12 is undone in one step."""
        if continues and self._puzzle is not self._before_typing:
            self._go_to(self._past.pop())
        puzzle = self._before_typing = self._puzzle
        digits = list(puzzle.givens.digits)
        digits[place] = value
        self._change(puzzle.with_givens(Grid(puzzle.board, digits, puzzle.givens.layers)))

    def _on_forms(self) -> Reply:
        return {"forms": forms(self._puzzle.board)}

    def _on_add(self, name: str, places: list[int], typed: dict[str, str | bool]) -> Reply:
        before = self._puzzle
        self._change(with_rule(before, name, places, typed))
        if len(self._puzzle.rules) > len(before.rules):
            return {}
        return {"notice": f"It took the place of the {name} that was on those cells."}

    def _on_remove(self, name: str) -> None:
        """By name, since a second click may come before the list is drawn again."""
        rules = self._puzzle.rules
        named = zip(rules, rule_names(rules, rules), strict=True)
        self._change(self._puzzle.with_rules(rule for rule, own in named if own != name))

    def _on_undo(self) -> None:
        if self._past:
            self._undone.append(self._puzzle)
            self._go_to(self._past.pop())

    def _on_redo(self) -> None:
        if self._undone:
            self._past.append(self._puzzle)
            self._go_to(self._undone.pop())

    def _on_open(self, anywhere: bool = False) -> Reply:
        return {"earlier": self._drafts.earlier(self._puzzle, anywhere)}

    def _on_restore(self, name: str) -> Reply:
        self.puzzle = self._drafts.load(name, self._start)
        return self._on_open()

    def _on_save(self, name: str, replace: bool) -> Reply:
        path, form = Path(name).expanduser().absolute(), format_for_ending(format_ending(name))
        if not form:
            raise OptionError(f"{name!r:.60} has no ending that names a format, such as .toml")
        if not path.parent.is_dir():
            raise OptionError(f"Nothing was saved: there is no folder {path.parent}")
        text, lost = self._written(form)
        if path.exists() and not replace:
            return {"notice": f"{path} exists, and was left as it is.", "exists": name}
        write_whole(path, text)
        return {"notice": lost, "done": f"Saved as {path}"}

    def _on_link(self, with_solution: bool) -> Reply:
        link, lost = self._written("sudokupad-link", with_solution)
        return {"notice": lost, "link": link.strip()}

    def _written(self, form: str, with_solution: bool = False) -> tuple[str, str]:
        """The text in a format, and a warning of what that leaves out."""
        entry = entry_for(Record(self._puzzle), form, with_solution, 5 * SECONDS)
        return WRITERS[form].document([entry.text]), Losses(form).news(entry.lost)

    def _update(self, change: object = None) -> None:
        with self._lock:
            self._edits += 1
            puzzle, edit = self._puzzle, self._edits
            try:
                self.text = toml_entry(puzzle)
            except Exception as error:  # a user's rule may raise anything
                self.text = f"This puzzle cannot be written: {error}"
            try:
                glance = first_glance(puzzle)
            except Exception as error:
                glance = self._failure(puzzle, error)
            self._say(glance, edit)
            if glance.hint:
                return
            if self._from_browser:
                _SOLVING.submit(self._solve, puzzle, edit)
                return
        self._solve(puzzle, edit)

    def _solve(self, puzzle: Puzzle, edit: int) -> None:
        remarks = comments(puzzle, self.backend, SECONDS)
        try:
            while edit == self._edits and (comment := next(remarks, None)):
                self._say(comment, edit)
        except Exception as error:  # in the background nobody would see it
            self._say(self._failure(puzzle, error), edit)

    def _failure(self, puzzle: Puzzle, error: Exception) -> Comment:
        caption = f"error ({self.backend}): {type(error).__name__}: {error}"
        return Comment(caption, View(puzzle), "There is no hint.")

    def _say(self, comment: Comment, edit: int) -> None:
        with self._lock:
            if edit == self._edits:
                self._comment = comment
                self._redraw()

    def _redraw(self, change: object = None) -> None:
        with self._lock, self.hold_sync():
            caption, view = self._comment.shown(self.shows_candidates, self.shows_hint)
            drawing = picture(view, numbered=True)
            self.hint, self.shape = self._comment.hint, self._shape(view, drawing)
            has_secrets = view.puzzle.fog or view.puzzle.stored  # a notebook may be handed on
            self._show(caption, view, to_svg(drawing, 50), "" if has_secrets else self.text)

    def _shape(self, view: View, drawing: Picture) -> dict[str, object]:
        """What the script needs to know of the board. Lengths are in cells."""
        puzzle, board = view.puzzle, view.puzzle.board
        return {
            "rows": board.height,
            "columns": board.width,
            "holes": [i for i, place in enumerate(board.places) if place in board.holes],
            "digits": list(puzzle.givens.digits),
            "values": list(board.digits),
            "symbols": list(map(puzzle.symbol, board.digits)),
            "blank": board.blank,
            "margin": cast(Group, drawing.shapes[-1]).offset[0],
            "width": drawing.width,
            "height": drawing.height,
            "pencilled": bool(view.candidates or puzzle.candidates),
            "rules": list(listed_rules(puzzle)),
            "canUndo": bool(self._past),
            "canRedo": bool(self._undone),
            "backends": _BACKENDS,
        }
