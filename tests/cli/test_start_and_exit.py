"""The command imports only what it needs, and its quick exit loses nothing."""

import os
import subprocess
import sys

import pytest

from tests.support import SOLVED, WIKI, spawn

HEAVY = set(
    """ortools pandas numpy numba reportlab rich charset_normalizer logging concurrent.futures
    multiprocessing subprocess json tomllib difflib urllib.parse satdoku.rules.data
    textwrap satdoku.formats.writing satdoku.render.shapes satdoku.explanations""".split()
)
KILLER = ".Shape~4x4.Cage~3~R1C1~R1C2"
MAIN = "from satdoku.cli.main import main; main()"


def python(*arguments, **options):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=buffered, **options)


@pytest.mark.parametrize("puzzle", [WIKI, KILLER])
def test_a_plain_unique_imports_nothing_heavy(tmp_path, puzzle):
    (tmp_path / "puzzle").write_text(puzzle)
    script = f"""
import atexit, sys
before = set(sys.modules)
from satdoku.solvers.compiled import loading
loading.WORTH_STARTING *= 100  # a busy machine must not make the puzzle look hard
atexit.register(lambda: print(*set(sys.modules) - before))
{MAIN}"""
    verdict, *_, modules = python("-c", script, "unique", tmp_path / "puzzle").stdout.splitlines()
    assert verdict.startswith(("unique", "multiple"))
    assert "satdoku.solvers.loop" in modules.split()
    assert not HEAVY.intersection(modules.split())


def test_the_help_imports_no_optional_library():
    imports = python("-X", "importtime", "-m", "satdoku", "--help").stderr.split()
    assert "click" in imports
    assert not {"ortools", "pandas", "numpy", "numba", "reportlab"}.intersection(imports)


def test_it_does_not_wait_for_a_thread_but_lets_its_caller_finish():
    script = f"""
import threading
threading.Thread(target=threading.Event().wait).start()
try: {MAIN}
finally: print("the profile")"""
    done = python("-c", script, "unique", KILLER, timeout=60)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "the profile")


def test_a_closed_standard_output_is_no_negative_answer():
    done = python("-m", "satdoku", "unique", WIKI, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["solve", "-h"], ["solve", WIKI]])
def test_a_full_disk_is_told_in_one_line(arguments):
    with open("/dev/full", "w") as full, spawn(*arguments, stdout=full) as process:
        assert process.stderr.read() == "satdoku: output: no space left on device\n"
    assert process.returncode == 2


@pytest.mark.parametrize("arguments", [["solve", "missing.txt"], ["no-such-command"]])
def test_an_error_that_cannot_be_told_is_no_negative_answer(arguments):
    with open("/dev/full", "w") as full, spawn(*arguments, stderr=full) as process:
        assert process.wait() == 2


def test_workers_leave_no_folder_when_the_pipe_closes(tmp_path):
    (tmp_path / "many.txt").write_text(f"{WIKI}\n" * 2000)
    (folder := tmp_path / "temporary").mkdir()
    arguments = "solve", tmp_path / "many.txt", "--backend=sat", "--jobs=2"
    with spawn(*arguments, env=os.environ | {"TMPDIR": str(folder)}) as process:
        assert process.stdout.readline() == SOLVED + "\n"
        assert list(folder.iterdir())
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)
    assert not list(folder.iterdir())
