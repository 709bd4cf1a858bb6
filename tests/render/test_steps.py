import gzip
import json
import re
import shutil
from base64 import b64decode

import pytest
from pypdf import PdfReader

import satdoku
from satdoku.errors import OptionError
from satdoku.render.picture import MARKED
from tests.render.svg_shapes import shaded, shapes_in
from tests.support import ROOT, run

SMALL = "12.43..22..34321"
STEPS = [step for step in satdoku.explain(SMALL).steps if not step.is_routine]
SUMMARY = "5 steps: naked single (5). The hardest is step"


def boards_in(page):
    packed = re.search('data-boards="(.*?)"', page)[1]
    tags, boards = json.loads(gzip.decompress(b64decode(packed)))
    return ["".join(tags[number] for number in board) for board in boards]


def test_a_web_page_has_a_picture_of_each_step(tmp_path):
    assert run("explain", SMALL, "-o", tmp_path / "a.html").exit_code == 0
    page = (tmp_path / "a.html").read_text()
    *items, last = re.findall("<li .*?</li>", page, re.DOTALL)
    assert "1 to 4" in page and "solved: easy" in last and len(STEPS) == 5
    assert ">4x4 Sudoku</h1>" in page and SUMMARY in page
    for item, board, step in zip(items, boards_in(page)[1:-1], STEPS, strict=True):
        assert shaded(shapes_in(board))[str(step.placed[0][0])] == MARKED
        assert step.technique in item and step.sentence in item


@pytest.mark.course
def test_a_web_page_in_a_browser(tmp_path):
    from playwright.sync_api import expect, sync_playwright

    path, printed = tmp_path / "a.html", tmp_path / "a.pdf"
    run("explain", ROOT / "puzzles/killer.toml", "-o", path)
    assert path.stat().st_size < 200_000
    hardest = re.search(r"hardest is step (\d+)", path.read_text())[1]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark")
        page.goto(path.as_uri())
        caption, board = page.locator(".caption"), page.locator(".picture svg")
        page.get_by_role("button", name="Next").click()
        expect(caption).to_contain_text("1. cage")
        page.get_by_role("link", name="Go to it").click()
        expect(board).to_have_attribute("aria-label", re.compile(f": {hardest}. "))
        page.keyboard.press("ArrowLeft")
        expect(page.locator("[aria-current]")).to_contain_text(f"{int(hardest) - 1}. ")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.pdf(path=printed)
        with_boards = len(PdfReader(printed).pages)
        page.get_by_label("Print a board").uncheck()
        page.pdf(path=printed)
        assert len(PdfReader(printed).pages) < with_boards / 3

        page = browser.new_page(java_script_enabled=False)
        page.goto(path.as_uri())
        expect(page.get_by_role("heading", name="9x9 killer Sudoku")).to_be_visible()
        expect(page.get_by_role("listitem").last).to_contain_text("solved: hard")
        expect(page.get_by_role("img")).to_have_count(2)  # the puzzle and its solution


def test_a_pdf_has_every_sentence(tmp_path):
    assert run("explain", SMALL, SMALL, "-o", tmp_path / "a.PDF").exit_code == 0
    text = " ".join(" ".join(p.extract_text() for p in PdfReader(tmp_path / "a.PDF").pages).split())
    assert all(text.count(step.sentence) == 2 for step in STEPS)
    assert text.count(SUMMARY) == 2


def test_a_hint_does_not_give_the_solution_away(tmp_path):
    satdoku.write_steps(satdoku.hint(SMALL), tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert len(boards_in(page)) == 2 and "hardest" not in page


def test_a_path_that_ends_early_says_why(tmp_path):
    result = run("explain", "." * 16, "-o", tmp_path / "a.html")
    assert result.exit_code == run("explain", "." * 16).exit_code != 0
    assert "several solutions" in (tmp_path / "a.html").read_text()


def test_the_setters_text_stays_text(tmp_path):
    words = dict.fromkeys(["title", "author", "description"], "<script>")
    puzzle = satdoku.Puzzle(satdoku.Board(4), givens=satdoku.parse(SMALL).givens, **words)
    satdoku.write_steps(puzzle, tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert page.count("<script") == 1 and page.count("&lt;script&gt;") == 5
    assert "<script" not in "".join(boards_in(page))


def test_a_page_may_be_gzipped(tmp_path):
    assert run("explain", SMALL, "-o", tmp_path / "a.html.gz").exit_code == 0
    assert gzip.decompress((tmp_path / "a.html.gz").read_bytes()).startswith(b"<!doctype html>")


def test_other_endings_get_text_or_an_error(tmp_path):
    run("explain", SMALL, "-o", tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == run("explain", SMALL).stdout
    for more in ["--json"], ["--resume"], [SMALL[1:]]:
        assert run("explain", SMALL, *more, "-o", tmp_path / "a.pdf").exit_code == 2
    assert not (tmp_path / "a.pdf").exists()
    assert ".pdf or .html" in run("explain", SMALL, "-o", tmp_path / "a.svg").stderr
    with pytest.raises(OptionError, match="must end in"):
        satdoku.write_steps(SMALL, tmp_path / "a.png")
