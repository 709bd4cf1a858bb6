"""The manual's examples run, and say what they show."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import satdoku
from tests.support import PUZZLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def pages_with(text):
    chosen = [page for page in PAGES if text in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def scratch_checkout(tmp_path, monkeypatch):
    shutil.copytree(PUZZLES, tmp_path / "puzzles")
    monkeypatch.chdir(tmp_path)


@pages_with(">>> ")
def test_python_examples(page):
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


@pages_with("\nsatdoku ")
@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
def test_command_examples(page):
    """Blocks marked `sh` are run. Those marked `text` need something that tests do not have."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        for line in re.findall(r"^satdoku .*", block, re.MULTILINE):
            done = subprocess.run(
                line, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path}
            )
            allowed = (
                (0, 1)
                if re.search("ambiguous|impossible|max-level| check | audit ", line)
                else (0,)
            )
            assert done.returncode in allowed and "Traceback" not in done.stderr, (
                line,
                done.stderr,
            )


@pages_with("](")
def test_links(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert "://" in target or (page.parent / target).exists(), target


def test_the_public_interface_is_documented():
    items = [getattr(satdoku, name) for name in satdoku.__all__]
    assert [item for item in items if callable(item) and not item.__doc__] == []
    assert not doctest.testmod(satdoku).failed
