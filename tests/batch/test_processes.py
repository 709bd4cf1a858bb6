import gc
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from multiprocessing.connection import Connection

import psutil
import pytest

import satdoku
from satdoku.batch.executors import in_order
from satdoku.batch.workers import Workers
from tests.support import ALL_4X4, CLASH, PUZZLES, WIKI, run, spawn

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
BLOCKS = 100
SMALL_PUZZLES = [str(grid)[:9] + "." * 7 for grid in ALL_4X4[::30]]


@pytest.fixture(scope="module")
def big(tmp_path_factory):
    """A file that takes about a second, and its answers."""
    block = (PUZZLES / "set.txt").read_text() + f"{CLASH}\n123\n"
    path = tmp_path_factory.mktemp("big") / "big.txt"
    path.write_text(block * BLOCKS)
    return path, run("unique", "-", stdin=block).stdout * BLOCKS


def wait_until(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


def freeze_after(process, state, length):
    """Stop a run once it has saved over so many bytes, so that it cannot finish behind our back."""
    wait_until(lambda: state.exists() and json.loads(state.read_text())["bytes"] > length)
    process.send_signal(signal.SIGSTOP)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_that_dies_costs_no_result(big):
    with spawn("unique", big[0], "--jobs", 2) as process:
        wait_until(psutil.Process(process.pid).children)
        psutil.Process(process.pid).children()[-1].kill()
        output, errors = process.communicate()
    assert output == big[1] and "1,000 unique, 100 none, 100 invalid" in errors


def test_ctrl_c_leaves_no_process_and_no_half_line(big):
    with spawn("unique", big[0], "--jobs", 2, start_new_session=True) as process:
        output = process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        output += process.stdout.read()
        assert process.wait() == 130 and "Traceback" not in process.stderr.read()
    assert (
        output.endswith("\n") and big[1].startswith(output) and workers and all(map(gone, workers))
    )


def test_ctrl_c_reaches_the_programs_that_workers_started(tmp_path):
    sleeper = shlex.join([sys.executable, "-c", "import time; time.sleep(120)"])
    arguments = "unique", PUZZLES / "set.txt", "--jobs", 2, "--solver", sleeper
    with spawn(*arguments, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        wait_until(lambda: len(psutil.Process(process.pid).children(recursive=True)) == 4)
        family = psutil.Process(process.pid).children(recursive=True)
        wait_until(lambda: all(w.num_threads() > 2 for w in family if w.children()))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    wait_until(lambda: all(map(gone, family)))
    assert not list(tmp_path.iterdir())


def test_resume(big, tmp_path):
    source, out, state = (
        tmp_path / "in.txt",
        tmp_path / "out.txt",
        tmp_path / "out.txt.satdoku-state",
    )
    source.write_text(big[0].read_text())
    with spawn("unique", source, "-o", out, "--jobs", 2) as process:
        try:
            freeze_after(process, state, len(big[1]) // BLOCKS)  # past the first bad line
            assert "another run" in run("unique", source, "-o", out, "--resume").stderr
            workers = psutil.Process(process.pid).children()
        finally:
            process.kill()
    wait_until(lambda: all(map(gone, workers)))
    assert not out.exists()
    assert (
        "options changed (--json)" in run("unique", source, "-o", out, "--resume", "--json").stderr
    )
    assert "input changed" in run("unique", source, CLASH, "-o", out, "--resume").stderr
    result = run("unique", source, "-o", out, "--resume")
    assert (result.exit_code, out.read_text()) == (2, big[1])
    assert "line 12:" not in result.stderr and sorted(tmp_path.iterdir()) == [source, out]


def test_generate_gives_the_same_on_any_number_of_processes():
    command = "generate", "--size", 6, "--count", 12, "--seed", 1
    with spawn(*command, "--jobs", 2) as process:
        assert process.communicate()[0] == run(*command).stdout


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker(big):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))
        inputs = [big[0]] * 3  # so that the worker dies in mid-run
        with spawn(
            "unique", *inputs, "--scheduler", cluster.scheduler_address, stderr=None
        ) as process:
            output = "".join(process.stdout.readline() for _ in range(100))
            os.kill(victim, signal.SIGKILL)
            assert output + process.stdout.read() == big[1] * 3


@pytest.mark.slow
def test_an_address_that_does_not_answer(monkeypatch):
    monkeypatch.setattr("satdoku.batch.workers.CONNECT_SECONDS", 1)
    with socket.socket() as ours:  # bound, and not listening
        ours.bind(("127.0.0.1", 0))
        result = run("unique", CLASH, "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert result.exit_code == 2 and "no Dask scheduler answers" in result.stderr


def killed_and_resumed(tmp_path, *command, status=0):
    """The file of a run that was killed after a checkpoint, and resumed."""
    out, state = tmp_path / "out.txt", tmp_path / "out.txt.satdoku-state"
    with spawn(*command, "-o", out, stderr=subprocess.DEVNULL) as process:
        freeze_after(process, state, 500)
        process.kill()
    assert not out.exists()
    assert run(*command, "-o", out, "--resume").exit_code == status
    assert not list(tmp_path.glob("*.satdoku-*"))
    return out.read_text()


@pytest.mark.slow
def test_generate_resumes(tmp_path):
    command = "generate", "--count", 700, "--seed", 5
    assert killed_and_resumed(tmp_path, *command) == run(*command).stdout


@pytest.mark.parametrize("to", ["json", "csv"])
@pytest.mark.slow
def test_convert_resumes(tmp_path, to):
    (source := tmp_path / "in.txt").write_text(f"{WIKI}\n123\n{CLASH}\n456\n789\n" * 1500)
    command = "convert", source, "--to", to
    expected = satdoku.convert([satdoku.parse(WIKI), satdoku.parse(CLASH)] * 1500, to)
    assert killed_and_resumed(tmp_path, *command, status=2) == expected


@pytest.mark.slow
def test_dedupe_remembers_what_it_saw_before_the_kill(tmp_path):
    lines = run("generate", "--count", 30, "--seed", 5).stdout
    (source := tmp_path / "in.txt").write_text(lines * 150)
    assert killed_and_resumed(tmp_path, "dedupe", source) == lines


@pytest.mark.parametrize(
    "command",
    [("convert", "--to", "csv"), ("convert", "--json"), ("compare", "--no-solve", "--csv")],
)
def test_jobs_change_nothing(command):
    arguments = *command, *SMALL_PUZZLES, "123", "11" + "." * 14
    with spawn(*arguments, "--jobs", 2) as process:
        assert process.communicate()[0] == run(*arguments).stdout != ""
    assert process.returncode == 2


def die_while_answering(marker, chunk):
    if not marker.exists():
        marker.touch()

        def half(self, message):
            os.write(self.fileno(), bytes(message[:10]))
            os._exit(1)

        Connection._send = half
    return chunk


@pytest.mark.skipif(sys.platform != "linux", reason="a spawned worker cannot import this file")
def test_a_worker_that_dies_in_mid_message(tmp_path):
    with Workers(2) as workers:
        work = partial(die_while_answering, tmp_path / "died")
        assert list(in_order(work, range(50), workers, restart=workers.restart)) == list(range(50))
    assert (tmp_path / "died").exists()


def test_a_worker_passes_an_error_on_and_collects_garbage_as_its_parent_does():
    with Workers(1) as workers:
        with pytest.raises(satdoku.InputError, match="cells"):
            workers.submit(satdoku.parse, "123").result()
        assert workers.submit(gc.get_threshold).result() == gc.get_threshold()
