"""An editor's work on disk, so that it outlives its cell's output, the page and the kernel."""

import json
import os
from collections import Counter
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from jupyter_core.paths import jupyter_data_dir

from satdoku.errors import OptionError, SatdokuError
from satdoku.files.writing import write_whole
from satdoku.model.puzzle import Puzzle, with_details
from satdoku.model.rule import Rule
from satdoku.notebook.rule_forms import is_users, users_kinds
from satdoku.rules.data.puzzles import from_data, to_data

_EDITORS_MADE = Counter[str]()  # by each run of a cell


def _own_data(rule: Rule) -> Any:
    """A user's rule by its class and fields. A puzzle's file would keep only its primitives."""
    text = json.dumps([type(rule).__name__, vars(rule)], default=lambda x: type(x).__name__)
    return json.loads(text)


def _own_rule(data: Any, start: Puzzle) -> Rule:
    for rule in filter(is_users, start.rules):
        if _own_data(rule) == data:
            return rule
    name, values = data
    kinds = {kind.__name__: kind for kind in users_kinds()}
    if name not in kinds:
        raise OptionError(f"this work has your rule {name}; run the cell that defines it first")
    called = values.pop("called", "")
    return kinds[name](**values).named(called)


def _work(puzzle: Puzzle) -> dict[str, Any]:
    built_in = [rule for rule in puzzle.rules if not is_users(rule)]
    return {
        "puzzle": to_data(puzzle.with_rules(built_in), words=True),
        "own": [[i, _own_data(rule)] for i, rule in enumerate(puzzle.rules) if is_users(rule)],
        "details": {"alphabet": puzzle.alphabet, "extras": puzzle.extras},
    }


class Drafts:
    """The drafts of one editor's place in a notebook: its cell, and its turn within that cell.

    Each editor writes a file of its own, so none overwrites what an earlier one left.
    """

    def __init__(self) -> None:
        request = getattr(get_ipython(), "parent_header", {})
        self._cell = request.get("metadata", {}).get("cellId", "")
        self._notebook = os.environ.get("JPY_SESSION_NAME", os.getcwd())
        run = request.get("msg_id", "")
        _EDITORS_MADE[run] += 1
        place = sha256(f"{self._cell} {_EDITORS_MADE[run]}".encode()).hexdigest()[:32]
        self._folder = Path(jupyter_data_dir(), "satdoku", "drafts", place)
        self._file = self._new_file()
        self._is_handmade = False

    def _new_file(self) -> Path:
        return self._folder / f"{os.urandom(8).hex()}.json"

    def keep(self, puzzle: Puzzle, by_hand: bool) -> None:
        """A puzzle from a program, or from another draft, does not overwrite work done by hand."""
        if not self._cell:
            return
        if self._is_handmade and not by_hand:
            self._file = self._new_file()
        self._is_handmade = by_hand
        counts = f"givens: {len(puzzle.clues)}, rules: {len(puzzle.rules)}"
        label = (
            f"{datetime.now():%d %b %H:%M}, {puzzle.board.height}x{puzzle.board.width}, {counts}"
        )
        try:
            draft = {"notebook": self._notebook, "label": label, "work": _work(puzzle)}
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._file, json.dumps(draft))
        except (SatdokuError, OSError) as error:
            raise OptionError(f"this change would not outlive the kernel: {error}") from None

    def _is_ours(self, notebook: str) -> bool:
        """A copy of a notebook has the same cells. If the other has lost ours, it was renamed."""
        if notebook == self._notebook:
            return True
        if os.path.dirname(notebook) != os.path.dirname(self._notebook):
            return False
        return not os.path.exists(notebook) or self._cell not in Path(notebook).read_text("utf-8")

    def earlier(self, puzzle: Puzzle, anywhere: bool) -> list[tuple[str, str]]:
        """A label and a name for each draft that differs from `puzzle`, the latest first.

        `anywhere` adds those of other places, as when a cell was retyped or its notebook moved.
        """
        pattern = "*/*.json" if anywhere else f"{self._folder.name}/*.json"
        files = sorted(self._folder.parent.glob(pattern), key=os.path.getmtime, reverse=True)
        if not files:
            return []
        seen, found = {json.dumps(_work(puzzle))}, []
        for file in files:
            with suppress(OSError, ValueError, KeyError, TypeError):  # one may be damaged
                draft = json.loads(file.read_bytes())
                work = json.dumps(draft["work"])
                if work not in seen and (anywhere or self._is_ours(draft["notebook"])):
                    seen.add(work)
                    where = f"{Path(draft['notebook']).stem}: " if anywhere else ""
                    found.append((where + draft["label"], f"{file.parent.name}/{file.name}"))
        return found

    def load(self, name: str, start: Puzzle) -> Puzzle:
        """`start` is the puzzle that the editor was given, whose rules need no rebuilding."""
        work = json.loads((self._folder.parent / name).read_bytes())["work"]
        puzzle = with_details(from_data(work["puzzle"]), **work["details"])
        rules = list(puzzle.rules)
        for index, data in work["own"]:
            rules.insert(index, _own_rule(data, start))
        return puzzle.with_rules(rules)
