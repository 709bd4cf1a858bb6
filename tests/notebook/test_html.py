import base64
import re
from xml.etree import ElementTree

import satdoku
from tests.support import BOARD_4X4, WIKI, example


def test_results_show_boards_and_titles_stay_text():
    puzzle = satdoku.Puzzle(
        BOARD_4X4, givens=satdoku.parse("1.3...2..1.3.3..").givens, title="<script>"
    )
    questions = "solve check check_unique diagnose explain forward_check relax Domains".split()
    items = [puzzle, *(getattr(satdoku, name)(puzzle) for name in questions)]
    for item in *items, satdoku.explain(puzzle).steps[0], next(satdoku.trace(puzzle)):
        html = item._repr_html_()
        pictures = re.findall(r'base64,([^"]+)', html)
        assert pictures and "<script>" not in html
        assert all(
            ElementTree.fromstring(base64.b64decode(p)).tag.endswith("svg") for p in pictures
        )


def test_formulas_and_reports_are_short_tables():
    html = satdoku.to_cnf(satdoku.parse(WIKI))._repr_html_()
    assert "r1c1!=1 or r1c2!=1" in html and len(html) < 2000
    assert "<td>cpsat</td>" in satdoku.crosscheck(example("6x6"))._repr_html_()
