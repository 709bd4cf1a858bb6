"""The program that runs one notebook and grades its answers. `sandbox` starts it."""

import ast
import json
import os
import pickle
import random
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy
from IPython.core.interactiveshell import InteractiveShell

import satdoku
from satdoku.course import grading
from satdoku.course.sandbox import Job, limit_this_process
from satdoku.deadline import Deadline

Outcome = tuple[str, str]  # a status, and its words
OK = "ok", ""


def attempt(action: Callable[[], Outcome], seconds: float) -> Outcome:
    """Do something that may hang or end the process. Unless the outcome is OK, it is undone.

    A fork stands by meanwhile. To undo the action, it kills this process and goes on in its place.
    """
    reading, writing = os.pipe()
    worker, dice = os.getpid(), random.getstate()
    if standby := os.fork():
        os.setpgid(standby, standby)
        try:
            outcome = action()
        except BaseException as error:
            outcome = "error", f"{type(error).__name__}: {error!s:.200}".removesuffix(": ")
        if os.getpid() != worker:  # the action forked
            os._exit(0)
        os.write(writing, json.dumps(outcome).encode())
        with suppress(ChildProcessError):
            os.waitpid(standby, 0)
        os.close(reading)
        os.close(writing)
        return outcome
    os.close(writing)
    outcome = "out of time", ""
    if select.select([reading], [], [], seconds)[0]:
        outcome = tuple(json.loads(os.read(reading, 1 << 16) or '["error", "Python died"]'))
    if outcome == OK:
        os._exit(0)
    with suppress(ProcessLookupError, PermissionError):
        for _ in range(500):  # until they are gone, they count against the limit on processes
            os.killpg(worker, signal.SIGKILL)
            time.sleep(0.01)
    os.close(reading)
    random.setstate(dice)  # a fork seeds it anew
    return outcome


def _statements(shell: Any, cell: str) -> list[str]:
    try:
        return list(map(ast.unparse, ast.parse(shell.transform_cell(cell)).body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [cell]  # running it gives the error


def _run(shell: Any, code: str) -> Outcome:
    shell.run_cell(code, silent=True).raise_error()
    return OK


def _seed() -> None:
    random.seed(0)
    numpy.random.seed(0)


def _grade(names: dict[str, Any], exercise: str, checks: bytes) -> Outcome:
    _seed()
    with grading.only_the_course():
        exec(compile(checks, "<checks>", "exec"), {"__name__": "checks", "__file__": "checks"})
        spelt = [name for name in names if name.lower() == exercise and callable(names[name])]
        if not spelt:
            return "missing", "the notebook does not define it"
        feedback = grading.grade(names[spelt[-1]], exercise)
    return ("passed", "") if feedback else ("failed", repr(feedback)[:1000])


def _results(job: Job) -> tuple[list[Outcome], list[str]]:
    """An outcome for each exercise, and the problems of the cells."""
    shell: Any = InteractiveShell.instance()
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    shell.enable_gui = lambda gui=None: None  # for `%matplotlib inline`
    grading.checks()  # imported now, in nobody's time
    grading.MOST_SECONDS = 0  # the lecturer's limit takes its place
    vars(satdoku.notebook)["grade"] = lambda *arguments: True  # it would only double the time
    _seed()
    problems, deadline = [], Deadline(job.timeout)
    for number, cell in enumerate(job.cells, 1):
        for code in _statements(shell, cell):
            # Endless loops may use up the time, but later definitions still get their moment.
            seconds = min(job.longest, max(deadline.left, 1))
            status, words = attempt(partial(_run, shell, code), seconds)
            if status != "ok":
                problems.append(f"code cell {number}: {words or status}")
    gradings = (partial(_grade, shell.user_ns, name, job.checks) for name in job.exercises)
    return [attempt(action, job.longest) for action in gradings], list(dict.fromkeys(problems))


def main() -> None:
    """A `Job` comes on standard input, and its results go to standard output as JSON."""
    job = pickle.load(sys.stdin.buffer)
    limit_this_process(job.is_sandboxed)
    for name, content in job.files.items():
        Path(name).write_bytes(content)
    sys.path.append(os.getcwd())
    reading, writing = os.pipe()
    if os.fork():  # the sandbox ends with its first process, so that one only waits
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # leaves no zombie
        os.close(writing)
        print(os.fdopen(reading).readline(1 << 22))
        return
    os.setpgid(0, 0)
    for stream in sys.stdout, sys.stderr:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    os.write(writing, f"{json.dumps(_results(job))}\n".encode())
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
