"""These take minutes and need the `notebook` extra, so they run with `-m course`."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.course
CHAPTERS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_runs_and_its_exercises_tell_right_from_wrong(path):
    import nbformat

    from notebooks.refresh import executed

    stored = path.read_text(encoding="utf-8")
    assert len(stored.encode()) < 1_000_000 and "widget-view" not in stored
    assert not re.search(r'[ "\'(]/(home|tmp|root|work|Users|usr)/', stored)
    notebook = nbformat.reads(stored, as_version=4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    stubs = [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", ())]
    checks = [cell.source.splitlines()[-1] for cell in stubs]
    wrong = [f"assert not {check}" for check in checks]
    answers = (path.parent / "answers" / f"{path.stem}.py").read_text()
    right = [f"assert {check}, {check}" for check in checks]
    notebook.cells += map(nbformat.v4.new_code_cell, [*wrong, answers, *right])
    executed(notebook)
    assert 2 <= len(stubs) <= 4
    assert all("<img" in cell.outputs[0].data["text/html"] for cell in stubs)


@pytest.fixture
def lab(tmp_path):
    """JupyterLab on loopback, in a folder with one notebook."""
    import nbformat

    sources = [
        "import satdoku; from satdoku.notebook import *\n"
        "board = editor(satdoku.parse('1.3...2..1.3.3..')); board",
        "player(satdoku.explain(board.puzzle))",
        "print('now', board.puzzle)",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = list(map(nbformat.v4.new_code_cell, sources))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "try.ipynb")
    settings = tmp_path / "settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "themes.jupyterlab-settings").write_text(json.dumps({"theme": "JupyterLab Dark"}))
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = os.urandom(16).hex()
    flags = (
        f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token={token}"
    )
    folders = {f"JUPYTERLAB_{k.upper()}_DIR": str(tmp_path / k) for k in ("settings", "workspaces")}
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        *flags.split(),
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        try:
            for _ in range(300):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/lab/tree/try.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on the PATH")
def test_the_widgets_in_a_browser(lab, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 1000})
        page.goto(lab)
        expect(page.get_by_text("| Idle")).to_be_visible()

        def run_cell(index):
            page.locator(".jp-Cell .cm-content").nth(index).click()
            page.keyboard.press("Control+Enter")

        run_cell(0)
        caption = page.locator(".satdoku-editor .caption")
        expect(caption).to_have_text("unique (sat)")
        run_cell(1)
        page.locator(".satdoku-player .next").click()
        expect(page.locator(".satdoku-player .caption")).to_contain_text("Step 2 of")

        page.locator(".satdoku-editor .board").click(position={"x": 75, "y": 25})
        page.keyboard.press("1")
        expect(caption).to_contain_text("clash: row 1")
        for key in "Delete", "ArrowLeft", "Delete", "ArrowDown", "ArrowDown", "ArrowRight", "0":
            page.keyboard.press(key)
        expect(caption).to_contain_text("cells are still open")
        page.locator(".satdoku-editor select").select_option("backtrack")
        expect(caption).to_contain_text("multiple (backtrack)")
        page.locator(".satdoku-editor summary").click()
        expect(page.locator(".satdoku-editor .hint")).to_contain_text(" is ")
        run_cell(2)
        expect(page.get_by_text("now ..3...2....3.3..")).to_be_visible()
        page.screenshot(path=tmp_path / "widgets.png")
        browser.close()
