"""The editor's changes, drafts and files, by the messages that its page sends."""

from dataclasses import dataclass
from types import SimpleNamespace
from uuid import uuid4

import pytest

import satdoku
from satdoku import Board, Puzzle, notebook, rules
from satdoku.explanations.diagnosis import Diagnosis
from satdoku.model.drawings import Drawing, Fog
from satdoku.model.marks import Stroke
from satdoku.model.puzzle import Unread, details_of
from satdoku.notebook import commentary, drafts
from satdoku.notebook.rule_forms import forms, with_rule
from satdoku.render.picture import PENCIL, SOLVED
from satdoku.rules.catalogue import RULES

EMPTY = Puzzle(Board(9))
UNREAD = Puzzle(
    Board(4),
    description="Lines count.",
    alphabet="ABCD",
    drawings=[Drawing("lines", (Stroke("r1c1 r1c2"),))],
    unread=[Unread("prose", "the rules text", "Lines count.")],
)


@dataclass(frozen=True)
class Avoids(satdoku.Rule):
    cell: str
    banned: tuple[int, ...]
    label: str = ""
    strict: bool = True

    def holds(self, grid):
        return grid[self.cell] not in self.banned

    def scope(self, board):
        return (self.cell,)


def ask(editor, action, **details):
    replies = []
    editor.send = replies.append
    editor._hear(editor, {"action": action, "ticket": 1, **details}, [])
    return SimpleNamespace(**replies[0])


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Makes an editor as one cell of a notebook does."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))

    def run(puzzle, name="a.ipynb"):
        request = {"msg_id": uuid4().hex, "metadata": {"cellId": "the-cell"}}
        monkeypatch.setattr(drafts, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / name))
        (tmp_path / name).write_text('{"cells": [{"id": "the-cell"}]}')
        return notebook.editor(puzzle)

    return run


def restored(editor):
    (_, name), *_ = ask(editor, "open").earlier
    assert not ask(editor, "restore", name=name).earlier
    return editor.puzzle


def test_a_copy_of_a_notebook_has_no_drafts_but_a_renamed_one_has(run, tmp_path):
    ask(run(Board(4)), "type", place=0, value=3, continues=False)
    assert not ask(run(Board(4), "b.ipynb"), "open").earlier
    (tmp_path / "a.ipynb").unlink()
    assert str(restored(run(Board(4), "b.ipynb"))).startswith("3.")


def test_work_is_found_from_a_notebook_in_another_folder(run, tmp_path):
    ask(run(Board(4)), "type", place=0, value=3, continues=False)
    (tmp_path / "moved").mkdir()
    editor = run(Board(4), "moved/b.ipynb")
    [(label, name)] = ask(editor, "open", anywhere=True).earlier
    ask(editor, "restore", name=name)
    assert label.startswith("a: ") and str(editor.puzzle).startswith("3.")


def test_equal_drafts_are_listed_once_and_a_damaged_one_hides_none(run, tmp_path):
    for value in 1, 2, 1, 2:
        ask(run(Board(4)), "type", place=0, value=value, continues=False)
    folder = next((tmp_path / "data").rglob("*.json")).parent
    for number, text in enumerate(["{", "[]", "{}"]):
        (folder / f"{number}.json").write_text(text)
    assert len(ask(run(Board(4)), "open", anywhere=True).earlier) == 2


@pytest.mark.parametrize("way", ["restore", "assign"])
def test_another_puzzle_does_not_overwrite_work_done_by_hand(way, run):
    ask(run(Board(4)), "type", place=0, value=3, continues=False)
    editor = run(Board(6))
    [(_, name)] = ask(editor, "open").earlier
    ask(editor, "type", place=0, value=6, continues=False)
    if way == "restore":
        ask(editor, "restore", name=name)
    else:
        for digit in "123":
            editor.puzzle = digit + "." * 15
    labels = [label for label, _ in ask(run(Board(4)), "open").earlier]
    assert len(labels) == 2 and any("6x6, givens: 1" in label for label in labels)


def test_what_is_unread_outlives_changes_drafts_and_saving(run, tmp_path):
    editor = run(UNREAD)
    ask(editor, "add", name="cage", places=[0, 1], typed={"total": "3"})
    ask(editor, "type", place=0, value=1, continues=False)
    back = restored(run(Board(4)))
    assert back == editor.puzzle == Puzzle(Board(4), [rules.Cage("r1c1 r1c2", 3)], {"r1c1": 1})
    assert details_of(back) == details_of(UNREAD)
    assert "ABCD" in ask(editor, "save", name=str(tmp_path / "a.toml"), replace=False).notice
    assert satdoku.load(tmp_path / "a.toml").unread == UNREAD.unread


def test_a_damaged_draft_hides_no_other(run, tmp_path):
    ask(run(Board(4)), "type", place=0, value=3, continues=False)
    next(tmp_path.rglob("*.json")).with_name("damaged.json").write_text("{")
    assert str(restored(run(Board(4)))).startswith("3.")


def test_a_change_that_cannot_be_kept_is_made_with_a_notice(run, tmp_path):
    (tmp_path / "data").write_text("a file, where a folder is needed")
    editor = run(Board(4))
    assert "would not outlive" in ask(editor, "type", place=0, value=3, continues=False).notice
    assert str(editor.puzzle).startswith("3.")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.txt", "cannot hold"), ("a", "no ending"), ("", "no ending"), ("no/a.toml", "no folder")],
)
def test_a_save_that_fails_says_why_and_writes_nothing(name, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    editor = notebook.editor(Puzzle(Board(4), [rules.AntiKing()]))
    assert cause in ask(editor, "save", name=name, replace=False).notice
    assert not list(tmp_path.iterdir())


def test_every_rule_that_holds_no_others_is_offered():
    offered = {form["name"].replace(" ", "-") for form in forms(Board(9))}
    assert RULES.keys() - offered == {"all-of", "either"}


@pytest.mark.parametrize(
    ("name", "places", "typed", "rule"),
    [
        ("cage", [0, 1, 10, 9, 0], {"total": ""}, rules.Cage("r1c1 r1c2 r2c2 r2c1")),
        ("arrow", [1, 2, 3], {"bulb": "r1c1 r1c2"}, rules.Arrow("r1c1 r1c2", "r1c3 r1c4")),
        ("xv", [0, 9], {"value": "10"}, rules.XV("r1c1 r2c1", 10)),
        ("quadruple", [0, 1, 9, 10], {"digits": "12"}, rules.Quadruple("r1c1-r2c2", [1, 2])),
        ("clone", [0, 1], {"others": "r5c5 / r5c6"}, rules.Clone("r1c1 r1c2", "r5c5 r5c6")),
        ("equal sums", [0], {"groups": "r1c1 / r2c2 r2c3"}, rules.EqualSums(["r1c1", "r2c2 r2c3"])),
        ("group line", [0, 1], {"sets": "1, 2 / 3"}, rules.GroupLine("r1c1 r1c2", [[1, 2], [3]])),
        ("sandwich", [8, 7], {"value": "0"}, rules.Sandwich("r1c10", 0)),
        ("little killer", [1, 11], {"value": "30"}, rules.LittleKiller("r0c1", 30, "DR")),
        ("diagonal", [0], {"rising": True}, rules.Diagonal(True)),
        ("yin yang", [0], {}, rules.YinYang()),
        (
            "avoids",
            [0],
            {"banned": "4", "label": "7", "strict": False},
            Avoids("r1c1", [4], "7", False),
        ),
    ],
)
def test_a_selection_and_its_fields_make_the_rule(name, places, typed, rule):
    assert with_rule(EMPTY, name, places, typed).rules == (rule,)


def test_each_field_is_asked_for_in_its_own_way():
    ways = {x["name"]: [field["way"] for field in x["inputs"]] for x in forms(Board(9))}
    assert ways["avoids"] == ["text", "text", "flag"]
    assert ways["clone"] == ways["equal sums"] == ["cells"] and ways["group line"] == ["text"]


@pytest.mark.parametrize(
    ("name", "places", "typed", "cause"),
    [
        ("cage", [0], {"total": "x"}, "`total` takes a whole number"),
        ("cage", range(10), {}, "more than 9 cells"),
        ("product", [0], {}, "needs `total`"),
        ("thermometer", [0], {}, "two cells or more"),
        ("thermometer", [0, 20], {}, "jumps from r1c1 to r3c3"),
        ("quadruple", [0, 20], {"digits": "1"}, "do not meet"),
        ("sandwich", [1, 11], {"value": "5"}, "in a row or a column"),
        ("sandwich", [10, 11], {"value": "5"}, "from outside"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused_with_the_cause(name, places, typed, cause):
    with pytest.raises(satdoku.PuzzleError, match=f"No {name} was added: .*{cause}"):
        with_rule(EMPTY, name, places, typed)


def test_a_new_total_replaces_the_old_and_says_so():
    editor = notebook.editor(Puzzle(Board(4), [rules.Cage("r1c1 r1c2", 3)]))
    assert (
        "took the place"
        in ask(editor, "add", name="cage", places=[1, 0], typed={"total": "7"}).notice
    )
    assert editor.puzzle.rules == (rules.Cage("r1c2 r1c1", 7),)


class Faulty(satdoku.Rule):
    def holds(self, grid):
        return 1 / 0


def test_the_picture_follows_the_puzzle_though_a_users_rule_fails():
    editor = notebook.editor("1234341221434321")
    ask(editor, "add", name="faulty", places=[0], typed={})
    assert editor.puzzle.rules and editor.shape["rules"] and "ZeroDivisionError" in editor.caption


def test_the_still_picture_does_not_give_away_what_fog_hides():
    clear = Puzzle(Board(4), givens={"r4c4": 3})
    assert "...3" in notebook.editor(clear).still
    foggy = Puzzle(Board(4), givens={"r4c4": 3}, fog=Fog(Board(4).cells[:1]))
    assert "...3" not in notebook.editor(foggy).still


def pencil_marks(editor):
    return sum(editor.svg.count(f'fill="{PENCIL}">{digit}<') for digit in "1234")


def test_possible_digits_are_drawn_only_on_request():
    editor = notebook.editor("1234341221434...")
    editor.shows_candidates = True
    assert editor.svg.count(SOLVED) == 3
    editor.puzzle = Board(4)
    assert pencil_marks(editor) == 64
    editor.shows_candidates = False
    assert pencil_marks(editor) == 0


@pytest.mark.parametrize("puzzle", [Board(4), UNREAD])
def test_possible_digits_that_are_not_proved_are_unknown(puzzle, monkeypatch):
    monkeypatch.setattr(commentary, "diagnose", lambda puzzle, **_: Diagnosis(puzzle, "unknown"))
    editor = notebook.editor(puzzle)
    editor.shows_candidates = True
    assert "The possible digits are unknown" in editor.caption and pencil_marks(editor) == 0
