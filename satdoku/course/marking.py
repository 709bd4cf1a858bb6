"""A table of marks from students' notebooks. Each is run, and then its answers are graded afresh."""

import json
import os
import re
import runpy
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from satdoku.batch.executors import Parallelism
from satdoku.course import grading
from satdoku.course.sandbox import Job, run
from satdoku.display import Displayable
from satdoku.errors import InputError, OptionError, SatdokuWarning, missing_extra
from satdoku.files.reading import lines_of, opened
from satdoku.files.writing import PathLike
from satdoku.options import listed


class Marked(NamedTuple):
    """One notebook. A mark is `passed`, `failed`, `missing`, `error` or `out of time`.

    `feedback` has the words for each exercise that did not pass, and `problems` says which cells
    did not run, or why the file could not be read.
    """

    notebook: str
    passed: int
    marks: dict[str, str]
    feedback: dict[str, str]
    problems: list[str]
    is_readable: bool = True


@dataclass(frozen=True, repr=False)
class MarkSheet(Displayable):
    exercises: tuple[str, ...]
    rows: tuple[Marked, ...]

    def table(self) -> list[list[str]]:
        head = ["notebook", "passed", *self.exercises]
        return [head, *([r.notebook, str(r.passed), *r.marks.values()] for r in self.rows)]

    def __repr__(self) -> str:
        return "\n".join("\t".join(row) for row in self.table())


def _code_cells(path: Path) -> list[str]:
    with opened(path) as stream:
        text = "\n".join(lines_of(stream))
    try:
        cells = json.loads(text)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("this is not a Jupyter notebook, or it is damaged") from None


def _row(job: Job, places: list[Path], checks: str | None, path: Path) -> Marked:
    errors = dict.fromkeys(job.exercises, "error")
    try:
        cells = _code_cells(path)
    except InputError as error:
        return Marked(str(path), 0, errors, {}, [error.cause], False)
    files = _contents(_own_modules(path, places, checks)) | job.files
    printed = run(replace(job, cells=cells, files=files))
    try:
        outcomes, problems = json.loads(printed)
        graded = list(zip(job.exercises, outcomes, strict=True))
        marks = {name: str(status) for name, (status, _) in graded}
        feedback = {name: str(words) for name, (_, words) in graded if words}
        passed = list(marks.values()).count("passed")
        return Marked(str(path), passed, marks, feedback, list(problems))
    except (ValueError, TypeError):
        return Marked(str(path), 0, errors, {}, ["the notebook stopped the program that ran it"])


def _contents(files: Iterable[Path]) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in files}


def _own_modules(path: Path, places: list[Path], checks: PathLike | None) -> list[Path]:
    """The Python files beside a notebook, if it has a subfolder to itself."""
    if path in places or path.parent in places or len(list(path.parent.glob("*.ipynb"))) > 1:
        return []
    files = [file for file in path.parent.glob("*.py") if file.is_file() and not file.is_symlink()]
    return [file for file in files if not (checks and file.samefile(checks))]


def _paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def _notebooks(places: list[Path]) -> Iterator[Path]:
    for place in places:
        if not place.exists():
            raise InputError("there is no such file or folder", str(place))
        found = sorted(place.rglob("*")) if place.is_dir() else [place]
        for path in filter(Path.is_file, found):
            if any(part.startswith((".", "__")) for part in path.relative_to(place).parts):
                continue
            if path == place or path.suffix.lower() == ".ipynb":
                yield path
            elif (
                path.suffix != ".py" or not any(path.parent.glob("*.ipynb")) or path.parent == place
            ):
                warnings.warn(f"{path} is no notebook: skipped", SatdokuWarning, stacklevel=3)


def _mentioned(paths: list[Path], known: Iterable[str]) -> list[str]:
    """The exercises that some notebook grades, in the order in which they come."""
    names: dict[str, None] = {}
    for path in paths:
        try:
            code = "\n".join(_code_cells(path)).lower()
        except InputError:
            continue  # its row will say so
        names |= dict.fromkeys(re.findall(r"\bgrade\(\s*(\w+)\s*\)", code))
    return [name for name in names if name in known]


def _exercises(asked: list[str], checks: str | None, paths: list[Path]) -> tuple[str, ...]:
    with grading.only_the_course() as own:
        try:
            if checks:
                runpy.run_path(checks)
        except Exception as error:
            raise InputError(f"{type(error).__name__}: {error}", checks or "") from error
        known, defined = grading.checks(), list(own)
    names = [name.lower() for name in asked] or [*_mentioned(paths, known), *defined]
    if unknown := [name for name in names if name not in known]:
        raise OptionError(f"there is no exercise named {unknown[0]!r}; yours need a file of checks")
    if not names:
        raise OptionError("no notebook calls grade on a known exercise, so name the exercises")
    return tuple(dict.fromkeys(names))


def mark(
    notebooks: PathLike | Iterable[PathLike],
    exercises: str | Iterable[str] = (),
    *,
    checks: PathLike | None = None,
    timeout: float = 120,
    jobs: int | None = None,
    share: PathLike | Iterable[PathLike] = (),
    sandbox: bool = True,
) -> MarkSheet:
    """Run each notebook of a folder in a sandbox, and grade its answers.

    `checks` is a Python file with exercises of your own. Without `exercises`, those are marked,
    and any of the course's that some notebook grades. `timeout` is in seconds for a notebook's
    cells, and each answer gets a quarter as much. Every notebook gets a copy of the files in `share`.
    """
    if not hasattr(os, "fork"):
        raise OptionError("marking cannot run on Windows itself; use WSL")
    if not find_spec("IPython"):
        raise OptionError(f"marking needs {missing_extra('notebook')}")
    if not isinstance(timeout, int | float) or not 0 < timeout <= 100_000:
        raise OptionError(
            f"the time limit is above 0 and at most 100,000 seconds, not {timeout!r:.40}"
        )
    places = _paths(notebooks)
    if not (paths := list(_notebooks(places))):
        raise InputError("there is no notebook here", ", ".join(map(str, places)))
    file = None if checks is None else os.path.abspath(checks)
    names = _exercises(list(listed(exercises)), file, paths)
    source = Path(file).read_bytes() if file else b""
    job = Job([], names, source, _contents(_paths(share)), timeout, sandbox)
    run(replace(job, exercises=()))  # raises if the sandbox does not work here
    workers = Parallelism(jobs and min(jobs, len(paths)))
    return MarkSheet(names, tuple(workers.each(partial(_row, job, places, file), paths)))
