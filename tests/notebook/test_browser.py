"""The board and the player in JupyterLab, as a user meets them. All share one server and kernel."""

import html
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest

import satdoku
from satdoku.render.picture import MARKED, PENCIL, STRUCK
from tests.support import ROOT

pytestmark = [
    pytest.mark.course,
    pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on the PATH"),
]

SETUP = """\
import threading, satdoku
from satdoku.notebook import editor, editor_widget, player
editor_widget.SECONDS = 60  # however slow this machine is
gate, comments = threading.Event(), editor_widget.comments
gate.set()
def gated(*arguments):  # a solver that takes as long as a test wants
    gate.wait(60)
    yield from comments(*arguments)
editor_widget.comments = gated
small = satdoku.parse("1.3...2..1.3.3..")
"""


def wait_for_port(port):
    for _ in range(600):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def address(folder):
    """JupyterLab on loopback, with a notebook of three empty cells."""
    import nbformat

    for name in "killer.toml", "hard.txt", "16x16.txt":
        shutil.copy(ROOT / "puzzles" / name, folder)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell() for _ in range(3)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "try.ipynb")
    settings = folder / "settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "themes.jupyterlab-settings").write_text(json.dumps({"adaptive-theme": True}))
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = os.urandom(16).hex()
    flags = (
        f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token={token} "
        "--LabApp.extension_manager=readonly --LabApp.expose_app_in_browser=True"
    )
    env = {f"JUPYTERLAB_{k.upper()}_DIR": str(folder / k) for k in ("settings", "workspaces")}
    env |= {"JUPYTER_DATA_DIR": str(folder / "data"), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", *flags.split()]
    with subprocess.Popen(command, cwd=folder, env=os.environ | env) as server:
        try:
            wait_for_port(port)
            yield f"http://127.0.0.1:{port}/lab/tree/try.ipynb?token={token}"
        finally:
            server.terminate()


NOTEBOOK = "jupyterapp.shell.currentWidget"
MIDDLE = """(picture, [row, column]) => {
    const box = name => [...picture.querySelectorAll("text")].find(x => x.textContent == name).getBoundingClientRect();
    const [across, down] = [box(`c${column}`), box(`r${row}`)];
    return [across.x + across.width / 2, down.y + down.height / 2];
}"""


class Lab:
    def __init__(self, page):
        self.page, self.find = page, page.locator

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_function(
            f"window.jupyterapp && {NOTEBOOK}?.sessionContext?.session?.kernel?.status == 'idle'"
        )

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)

    def run(self, source, cell=0):
        self.page.evaluate(
            f"""([source, cell]) => {{
                {NOTEBOOK}.content.activeCellIndex = cell;
                {NOTEBOOK}.content.activeCell.model.sharedModel.setSource(source);
            }}""",
            [source, cell],
        )
        self.command("notebook:run-cell")
        return self.find(".jp-Cell").nth(cell).locator(".jp-OutputArea")

    def cells(self):
        """The kind and source of each of the notebook's cells, and which is active."""
        return self.page.evaluate(
            f"""[[...{NOTEBOOK}.model.cells].map(c => [c.type, c.sharedModel.getSource()]),
                {NOTEBOOK}.content.activeCellIndex]"""
        )

    def middle(self, row, column, editor=0):
        """Where a cell is in the window, by the labels. Rows and columns count from 1."""
        picture = self.find(".satdoku-editor .picture").nth(editor)
        picture.scroll_into_view_if_needed()
        return picture.evaluate(MIDDLE, [row, column])

    def click(self, row, column, editor=0):
        self.page.mouse.click(*self.middle(row, column, editor))

    def drag(self, *cells):
        """In straight jumps, and off the cells' middles, as a quick hand does."""
        first, *rest = [(x + 10, y) for x, y in (self.middle(*cell) for cell in cells)]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def choose(self, rule):
        self.find(".tool").select_option(label=rule)

    def button(self, name):
        return self.find(".satdoku-editor").get_by_role("button", name=name, exact=True)

    def printed(self, source):
        """What an expression comes to in the kernel, once the editor's messages are answered."""
        expect(self.find(".satdoku-editor[aria-busy=true]")).to_have_count(0)
        output = self.run(f"print({source})", 1)
        expect(output).not_to_be_empty()
        return output.inner_text().strip()

    def restart(self):
        self.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        self.run(SETUP, 2)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def givens(self):
        return self.find(".satdoku-editor .picture text[font-weight=bold]")


@pytest.fixture(scope="module")
def session(address):
    from playwright import sync_api

    sync_api.expect.set_options(timeout=20_000)
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 1100}, color_scheme="dark")
        page.set_default_timeout(60_000)
        page.on("dialog", lambda dialog: dialog.accept())
        lab = Lab(page)
        lab.open(address)
        yield lab
        browser.close()


@pytest.fixture
def lab(session, folder, tmp_path):
    shutil.rmtree(folder / "data" / "satdoku", ignore_errors=True)
    session.page.set_viewport_size({"width": 1400, "height": 1100})
    session.command("notebook:clear-all-cell-outputs")
    session.run(
        f"if 'small' not in dir(): exec({SETUP!r})\ngate.set(); editor_widget.SECONDS = 60", 2
    )
    yield session
    session.page.screenshot(path=tmp_path / "screen.png")


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def test_typing_changes_the_verdict_and_the_puzzle(lab):
    lab.run("board = editor(small); board")
    caption = lab.find(".caption")
    expect(caption).to_have_text("unique (auto)")
    expect(lab.find(".satdoku-still")).to_be_hidden()
    lab.click(1, 2)
    lab.press("1")
    expect(caption).to_contain_text("clash: row 1")
    lab.press("Delete", "ArrowLeft", "Delete", "ArrowDown", "ArrowDown", "ArrowRight", "0")
    expect(lab.givens()).to_have_count(4)
    expect(caption).to_contain_text("cells are still open")
    expect(lab.run("print(board.puzzle)", 1)).to_contain_text("..3...2....3.3..")


@pytest.mark.parametrize("target", [".board", ".caption", ".hints summary"])
def test_jupyters_shortcuts_stay_out_of_the_board(lab, target):
    lab.run("editor(small)")
    lab.find(target).click()
    before = lab.cells()
    lab.press("x", "m", "a", "d", "d", "ArrowDown")
    expect(lab.find(".notice")).to_have_text("This board has no d. It takes 1 2 3 4.")
    lab.page.wait_for_timeout(300)  # Jupyter acts on a key a moment later
    assert lab.cells() == before


def test_escape_gives_the_keys_back(lab):
    lab.run("editor(small)")
    lab.click(1, 1)
    lab.press("Escape", "ArrowDown")
    expect(lab.find(".jp-Cell").nth(1)).to_have_class(re.compile("jp-mod-active"))


@pytest.mark.parametrize("target", [".board", ".back", "input"])
def test_the_players_keys_stay_in_the_player(lab, target):
    lab.run("player(satdoku.explain(small))")
    lab.find(f".satdoku-player {target}").click()
    before = lab.cells()
    lab.press("Home", "ArrowRight", "x", "m", "ArrowDown", "ArrowDown", "d", "d", "ArrowLeft")
    expect(lab.find(".caption")).to_contain_text("Step 3 of")
    lab.page.wait_for_timeout(300)
    assert lab.cells() == before


def test_the_player_plays_to_the_end(lab):
    lab.run("player(satdoku.explain('1234341221434...'))")
    lab.find(".next").click()
    expect(lab.find(".caption")).to_contain_text("Step 2 of 4")
    lab.find(".play").click()
    expect(lab.find(".caption")).to_contain_text("Step 4 of 4")
    expect(lab.find(".play")).to_have_text("Play")


def test_a_board_of_0_to_f_takes_the_symbol_typed(lab):
    lab.run(
        "editor_widget.SECONDS = 0\n"
        "board = editor(satdoku.Puzzle(satdoku.Board(16), alphabet='0123456789ABCDEF')); board"
    )
    lab.click(1, 1)
    lab.press("5", "ArrowRight", "0", "ArrowRight", "a", "ArrowRight", "F", "ArrowRight", "1", "2")
    expect(lab.givens()).to_have_text(["5", "0", "A", "F", "2"])
    expect(lab.run("print(*board.puzzle.clues.values())", 1)).to_contain_text("6 1 11 16 3")


def test_digits_show_while_the_solver_is_busy(lab):
    lab.run("editor_widget.SECONDS = 0; board = editor(satdoku.Board(16)); gate.clear(); board")
    lab.click(1, 1)
    lab.press("7")
    expect(lab.givens()).to_have_text(["7"])
    lab.press("ArrowRight", "1", "2", "ArrowRight", "1", "0")
    expect(lab.givens()).to_have_text(["7", "12", "10"])
    expect(lab.find(".caption")).to_have_text("Solving…")
    expect(lab.find(".satdoku-editor")).to_have_attribute("aria-busy", "true")
    lab.run("gate.set()", 1)
    expect(lab.find(".caption")).to_contain_text("unknown (auto): time ran out")
    expect(lab.find(".hint")).to_contain_text("Time ran out")
    expect(lab.find(".satdoku-editor")).to_have_attribute("aria-busy", "false")


def test_a_digit_shows_even_if_the_kernel_does_not_answer(lab):
    lab.run("board = editor(small); board")
    expect(lab.find(".satdoku-editor")).to_have_attribute("aria-busy", "false")
    lab.run("board.comm.on_msg(None)", 1)
    lab.click(1, 2)
    lab.press("2")
    expect(lab.find(".typed")).to_have_text("2")
    expect(lab.find(".caption")).to_have_text("Solving…")
    expect(lab.find(".notice")).to_contain_text("The kernel does not answer")


def test_typing_goes_on_after_hint_and_backend(lab):
    lab.run("editor(small)")
    lab.click(1, 2)
    lab.find(".hints summary").click()
    lab.press("1")
    expect(lab.find(".caption")).to_contain_text("clash")
    lab.find(".solver summary").click()
    lab.find(".backend").focus()
    lab.find(".backend").select_option("backtrack")
    lab.press("Delete", "ArrowDown", "1")
    expect(lab.find(".caption")).to_contain_text("r2c2")
    lab.press("Delete")
    expect(lab.find(".caption")).to_have_text("unique (backtrack)")


def test_a_hint_shows_the_steps_that_it_rests_on(lab):
    lab.run("editor('hard.txt')")
    lab.find(".hints summary").click()
    for row, column, digit in (8, 7, "2"), (6, 7, "3"), (3, 9, "9"):
        expect(lab.find(".hint li").last).to_contain_text(f"r{row}c{column} is {digit}")
        lab.click(row, column)
        lab.press(digit)
    expect(lab.find(".hint li").last).to_contain_text("r9c3 is 7")
    expect(lab.find(".hint")).to_contain_text(re.compile(r"8 leaves [^.]*r9c3"))
    expect(lab.find(f'.picture text[fill="{STRUCK}"]').first).to_be_visible()


def test_a_wrong_digit_in_a_killer_names_its_cage(lab):
    lab.run("editor('killer.toml')")
    lab.click(1, 4)
    lab.press("9")
    expect(lab.find(".caption")).to_contain_text("r1c4 conflicts with the cage at r1c4")


RESTORE = "Bring back earlier work"


def test_one_click_brings_work_back_after_a_run_and_a_restart(lab):
    source = "board = editor(satdoku.Board(4)); board"
    lab.run(source)
    lab.click(1, 1)
    expect(lab.button(RESTORE)).to_be_hidden()
    lab.press("1", "ArrowRight", "2", "Shift+Enter")
    expect(lab.button(RESTORE)).to_be_visible()
    assert lab.printed("board.puzzle") == "." * 16  # what was passed is not replaced unasked
    lab.button(RESTORE).click()
    expect(lab.givens()).to_have_text(["1", "2"])
    lab.click(1, 3)
    lab.press("3")
    assert lab.printed("board.puzzle") == "123" + "." * 13

    lab.restart()
    lab.run(source)
    lab.button(RESTORE).click()
    expect(lab.givens()).to_have_text(["1", "2", "3"])


def test_new_work_does_not_overwrite_the_old(lab):
    for digit in "1", "2":
        lab.run("editor(satdoku.Board(4))")
        lab.click(1, 1)
        lab.press(digit)
        expect(lab.givens()).to_have_text([digit])
    lab.run("editor(satdoku.Board(6))")
    lab.find(".earlier select").select_option(index=1)
    lab.button(RESTORE).click()
    expect(lab.givens()).to_have_text(["1"])


def test_editors_get_only_their_own_work_back(lab):
    source = "display(editor(satdoku.Board(4)), editor(satdoku.Board(4)))"
    lab.run(source)
    lab.click(1, 1, editor=1)
    lab.press("3")
    expect(lab.givens()).to_have_text(["3"])
    lab.run(source)
    lab.run("editor(satdoku.Board(4))", 1)
    expect(lab.find(".satdoku-editor[aria-busy=false]")).to_have_count(3)
    assert [row.is_visible() for row in lab.find(".earlier").all()] == [False, True, False]


def test_work_is_found_from_another_cell(lab):
    lab.run("editor(satdoku.Board(4))")
    lab.click(1, 1)
    lab.press("3")
    expect(lab.givens()).to_have_text(["3"])
    lab.run("")
    lab.run("editor(satdoku.Board(4))", 1)
    lab.find(".others summary").click()
    expect(lab.find(".others option")).to_contain_text(["givens: 1"])
    side, menu = (lab.find(part).bounding_box() for part in (".side", ".others select"))
    assert menu["width"] <= side["width"]
    lab.button("Bring it here").click()
    expect(lab.givens()).to_have_text(["3"])


def test_a_double_press_and_undo_in_the_files_name_leave_the_puzzle_alone(lab):
    lab.run("board = editor(satdoku.Board(4)); board")
    lab.choose("cage")
    lab.click(1, 1)
    lab.press("3", "Enter", "Enter", "ArrowRight", "2")
    lab.button("Add").dblclick()
    lab.find(".share summary").click()
    lab.find(".name").press("Control+z")
    assert lab.printed("[cage.total for cage in board.puzzle.rules]") == "[3, 2]"


def test_undo_and_redo_are_the_boards(lab):
    lab.run("editor(satdoku.Board(4))")
    lab.find(".jp-Cell .cm-content").first.click()
    lab.press("End", "Space")  # something that the browser could undo
    before = lab.cells()
    lab.click(1, 1)
    lab.press("1", "ArrowRight", "2", "ArrowRight", "3", "Control+z")
    expect(lab.givens()).to_have_text(["1", "2"])
    lab.press("4")
    expect(lab.givens()).to_have_text(["1", "2", "4"])
    lab.press("Control+z", "Control+z", "Control+z", "Control+z", "Control+y", "Control+Shift+Z")
    expect(lab.givens()).to_have_text(["1", "2"])
    lab.button("Redo").click()
    expect(lab.givens()).to_have_text(["1", "2", "4"])
    assert lab.cells() == before


def test_the_notebook_holds_what_is_on_the_screen_after_a_reload(lab, address, folder):
    def saved():
        lab.command("docmanager:save")
        cell = json.loads((folder / "try.ipynb").read_text())["cells"][0]
        return "".join(cell["outputs"][0]["data"]["text/html"])

    lab.run("editor(small)")
    lab.click(1, 2)
    lab.press("1")
    expect(lab.find(".satdoku-still")).to_contain_text("clash")
    assert "clash" in saved()
    lab.open(address)
    lab.click(1, 2)
    lab.press("2")
    expect(lab.find(".caption")).to_have_text("unique (auto)")
    still = saved()
    assert "unique (auto)" in still and "clash" not in still
    assert str(satdoku.parse(html.unescape(re.findall("<pre>([^<]*)", still)[0]))).startswith(
        "123."
    )


def test_the_cursor_and_the_verdict_stay_in_a_small_window(lab):
    lab.page.set_viewport_size({"width": 1366, "height": 680})
    lab.run("editor_widget.SECONDS = 0\n" + "# a line\n" * 8 + "editor(satdoku.Board(16))")
    lab.find(".board").evaluate("board => board.focus({ preventScroll: true })")
    for key in "ArrowDown", "ArrowRight", "ArrowUp":
        lab.press(*[key] * 15)
        expect(lab.find(".cursor")).to_be_in_viewport(ratio=0.99)
        expect(lab.find(".caption")).to_be_in_viewport(ratio=0.99)


def test_two_keys_make_a_number_only_if_they_come_together(lab):
    lab.run("editor_widget.SECONDS = 0; editor(satdoku.Board(16))")
    lab.click(1, 1)
    lab.press("5", "ArrowRight", "ArrowLeft")
    for number in "17", "20":
        lab.press(*number)
        expect(lab.find(".satdoku-editor")).to_have_attribute("aria-busy", "false")
        expect(lab.find(".notice")).to_contain_text(f"This board has no {number}.")
        expect(lab.givens()).to_have_text(["5"])
    lab.press("1")
    lab.page.wait_for_timeout(1600)
    lab.press("2")
    expect(lab.givens()).to_have_text(["2"])
    lab.press("ArrowRight", "1", "2")
    expect(lab.givens()).to_have_text(["2", "12"])
    lab.press("Control+z")
    expect(lab.givens()).to_have_text(["2"])


def test_a_hint_marks_its_cell_on_a_numbered_board(lab):
    lab.run("editor('16x16.txt')")
    marked = lab.find(f'.picture path[fill="{MARKED}"]')
    expect(lab.find(".caption")).to_have_text("unique (auto)")
    expect(marked).to_have_count(0)
    lab.find(".hints summary").click()
    expect(marked).to_have_count(1)
    expect(lab.find(".hint")).to_contain_text(" is ")
    row, column = re.findall(r"r(\d+)c(\d+) is", lab.find(".hint").inner_text())[-1]
    (x, y), box = lab.middle(row, column), marked.bounding_box()
    assert 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]


def test_the_text_and_the_file_are_the_puzzle_and_no_file_is_replaced_unasked(lab, folder):
    title = "</textarea></pre><img id=injected src=x>"
    lab.run(f"editor(satdoku.Puzzle(satdoku.Board(4), title={title!r}))")
    lab.click(1, 1)
    lab.press("3")
    expect(lab.givens()).to_have_text(["3"])
    lab.find(".share summary").click()
    copied = satdoku.parse(lab.find(".satdoku-editor textarea").input_value())
    assert (str(copied), copied.title) == ("3" + "." * 15, title)
    expect(lab.find("#injected")).to_have_count(0)

    file = folder / "mine.toml"
    file.write_text("my notes")
    lab.find(".name").fill("mine.toml")
    lab.press("Enter")
    expect(lab.find(".notice")).to_contain_text("mine.toml exists")
    assert file.read_text() == "my notes"
    lab.button("Replace it").click()
    expect(lab.find(".done")).to_contain_text("Saved as")
    assert satdoku.load(file) == copied


def test_a_killer_is_set_from_an_empty_board_and_published(lab):
    lab.run("board = editor(satdoku.Board(4)); board")
    lab.drag((1, 1), (1, 2))
    lab.find(".tool").focus()
    lab.choose("cage")
    lab.press("3", "Enter")
    lab.find(".candidates").check()
    expect(lab.find(f'.picture text[fill="{PENCIL}"]').get_by_text("4", exact=True)).to_have_count(
        12
    )
    for first, last, total in ((1, 1), (1, 1), "1"), ((1, 3), (2, 3), "4"), ((2, 1), (3, 1), "5"):
        lab.drag(first, last)
        lab.press(*total, "Enter")
    lab.drag((3, 2), (3, 3))
    lab.press("5", "Enter")
    expect(lab.find(".caption")).to_have_text("unique (auto)")
    lab.find(".share summary").click()
    lab.button("SudokuPad link").click()
    expect(lab.find(".link")).to_be_visible()
    link = lab.find(".link").input_value()
    published = satdoku.parse(link)
    assert link.startswith("https://sudokupad.app/") and satdoku.check_unique(published)
    assert [cage.total for cage in published.rules] == [3, 1, 4, 5, 5]

    lab.click(3, 3)
    lab.button("Remove cage at r3c2").click()
    expect(lab.find(".link")).to_be_hidden()
    assert lab.printed("len(board.puzzle.rules)") == "4"
    lab.button("Undo").click()
    assert lab.printed(f"board.puzzle == satdoku.parse({link!r})") == "True"


def test_lines_keep_their_order_by_mouse_and_by_keyboard(lab):
    lab.run("board = editor(satdoku.Board(6)); board")
    lab.choose("thermometer")
    lab.drag((3, 3), (1, 1), (1, 3))
    lab.press("Enter")
    lab.click(6, 6)
    lab.press("Shift+ArrowLeft", "ArrowUp", "ArrowLeft", "Space", "Shift+ArrowUp", "Enter")
    lines = "(r3c3, r2c2, r1c1, r1c2, r1c3) (r6c6, r6c5, r5c4, r4c4)"
    assert lab.printed("*(rule.cells for rule in board.puzzle.rules)") == lines
    lab.click(2, 2)
    lab.press("Delete")
    lab.choose("anti king")
    lab.button("Add").click()
    lab.choose("white dot")
    lab.drag((1, 1), (2, 2))
    lab.press("Enter")
    expect(lab.find(".notice")).to_contain_text("r1c1 and r2c2 do not touch")
    expect(lab.find(".selection .cell")).to_have_count(2)
    assert lab.printed("[x.family for x in board.puzzle.rules]") == "['thermometer', 'anti king']"


OWN_RULE = """\
from dataclasses import dataclass
from satdoku.model.marks import Outline
@dataclass(frozen=True)
class AtLeast(satdoku.Rule):
    "Each digit is <b>large</b>."
    cells: tuple
    least: int
    def holds(self, grid):
        return all(grid[cell] >= self.least for cell in self.cells)
    def marks(self, board):
        yield Outline(self.cells, f"<i>{self.least}")
board = editor(satdoku.Board(4)); board"""


def test_a_users_rule_is_listed_drawn_and_brought_back(lab):
    lab.run(OWN_RULE)
    lab.choose("at least")
    expect(lab.find(".about")).to_contain_text("Each digit is <b>large</b>.")
    lab.drag((1, 1), (1, 2))
    lab.press("3", "Enter")
    expect(lab.find(".picture")).to_contain_text("<i>3")
    lab.run(OWN_RULE)
    lab.button(RESTORE).click()
    expect(lab.find(".picture")).to_contain_text("<i>3")
    assert lab.printed("board.puzzle.rules == (AtLeast('r1c1 r1c2', 3),)") == "True"


TEXT_BOXES = """svg => [...svg.querySelectorAll("text")].map(text => {
    const { x, y, width, height } = text.getBoundingClientRect();
    const size = text.getAttribute("font-size") * text.getScreenCTM().a;
    const ink = { left: x, right: x + width, top: y + height / 2 - 0.36 * size, bottom: y + height / 2 + 0.36 * size };
    return { ...ink, size, mark: text.getAttribute("fill") == "#555555" && /^\\d+$/.test(text.textContent) };
})"""


@pytest.mark.parametrize("name", ["16x16.txt", "killer.toml"])
def test_pencil_marks_are_readable_and_touch_nothing(lab, name):
    lab.run(f"player(satdoku.explain(satdoku.load({name!r}), 1))")
    texts = lab.find(".picture svg").evaluate(TEXT_BOXES)
    marks = [text for text in texts if text["mark"]]
    assert len(marks) > 200 and min(mark["size"] for mark in marks) >= 8
    assert not [
        (a, b)
        for a in marks
        for b in texts
        if a is not b
        and a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    ]


def test_without_their_kernel_both_are_still_pictures(lab, address, tmp_path):
    lab.page.emulate_media(color_scheme="light")
    lab.run("editor(small)")
    lab.run("player(satdoku.explain(small))", 1)
    lab.click(1, 2)
    lab.press("1")
    expect(lab.find(".satdoku-still").first).to_contain_text("clash")

    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect(lab.find(".notice")).to_contain_text(["Run the cell again"] * 2)
    expect(lab.find(".next")).to_be_disabled()
    lab.click(2, 1)
    lab.press("4")
    expect(lab.find(".typed")).to_have_count(0)
    lab.page.screenshot(path=tmp_path / "restarted.png")

    lab.command("docmanager:save")
    lab.open(address)
    lost = lab.page.get_by_text("model not found")
    expect(lost).to_have_count(2)
    for index, caption in enumerate(["clash: row 1", "Step 1 of"]):
        expect(lost.nth(index)).to_be_hidden()
        expect(lab.find(".satdoku-still").nth(index)).to_contain_text(caption)
        expect(lab.find(".satdoku-still img").nth(index)).to_be_visible()
