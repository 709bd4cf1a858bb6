"""`compare`: configurations side by side, in size, strength of propagation, and time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from satdoku.arguments import PuzzleLike, to_puzzles
from satdoku.deadline import Deadline
from satdoku.errors import InputError, OptionError, SolverError, UnreadRules
from satdoku.files.writing import PathLike
from satdoku.model.puzzle import Puzzle
from satdoku.options import whole_number
from satdoku.solvers.base import Backend
from satdoku.solvers.solving import unread_reason
from satdoku.study.experiment.configurations import checksums, crossed
from satdoku.study.experiment.run import PlannedRun, Run, puzzle_id, runs_of, versions
from satdoku.study.experiment.runs_file import RunsFile
from satdoku.study.experiment.summary import Comparison, by_configuration, measurement


def _limit(seconds: float | None) -> float | None:
    Deadline(seconds)  # which refuses what is no time limit
    return None if seconds is None or seconds == math.inf else float(seconds)


def _rules_out(one: Run, other: Run) -> bool:
    """Whether the first run's verdict rules out what the second found, finished or not."""
    if one.status not in ("none", "unique"):
        return False
    solutions = {one.solution_id, other.solution_id} - {None}
    return (other.solutions or 0) > (one.solutions or 0) or len(solutions) > 1


class Experiment:
    """`compare` in steps, so that the runs can be made in several processes: `plan` gives the
    trials, `runs_of` makes a run of each, and `add` takes it."""

    def __init__(
        self,
        solve: bool,
        timeout: float | None,
        probe_timeout: float | None,
        repeat: int,
        seed: int | None,
        runs: PathLike | None,
        resume: bool,
        probe_pairs: bool,
        **options: Any,
    ) -> None:
        if resume and runs is None:
            raise OptionError("resuming needs the file of runs")
        self.configurations = crossed(**options)
        self.solve, self.repeat, self.resume = solve, whole_number("repeat", repeat, 1), resume
        if seed is not None or repeat > 1:
            seed = whole_number("seed", 0 if seed is None else seed)
        self.seed, self.timeout = seed, _limit(timeout)
        self.probe_timeout = _limit(timeout if probe_timeout is None else probe_timeout)
        if probe_pairs and self.probe_timeout == 0:
            raise OptionError("pairs cannot be probed, since a time limit of 0 skips probing")
        self.probe_pairs = bool(probe_pairs) or None
        self.file = None if runs is None else RunsFile(runs)
        self.made = defaultdict[int, list[Run]](list)

    def _trials(self, number: int, puzzle: Puzzle) -> Iterator[PlannedRun]:
        """Configurations take turns, so that drift hits them all."""
        reason = self.solve and unread_reason(puzzle, Deadline(self.timeout))
        if reason:
            raise UnreadRules(f"unknown: puzzle {number}: {reason}")
        digest = puzzle_id(puzzle)
        for repeat in range(1, self.repeat + 1):
            drawn = Random(f"{self.seed}/{digest}/{repeat}").randrange(1, 10**9)
            for name, backend in self.configurations.items():
                row = {
                    "puzzle": number,
                    "configuration": name,
                    "repeat": repeat,
                    "puzzle_id": digest,
                    "seed": self.seed,
                    "timeout": self.timeout,
                    "probe_timeout": self.probe_timeout,
                    "probe_pairs": self.probe_pairs,
                    "versions": ", ".join([versions(), *checksums(backend)]),
                    "run_seed": None if self.seed is None else drawn,
                }
                yield PlannedRun(puzzle, backend, self.solve, row)

    def plan(self, puzzles: Iterable[Puzzle]) -> list[PlannedRun]:
        """The trials that the file lacks. Its runs are kept."""
        waiting = {
            (number, trial.row["configuration"], trial.row["repeat"]): trial
            for number, puzzle in enumerate(puzzles, 1)
            for trial in self._trials(number, puzzle)
        }
        if not waiting:
            raise OptionError("there are no puzzles to compare on")
        if self.file:
            kept = self.file.read()
            for line, run in kept:
                trial = waiting.pop((run.puzzle, run.configuration, run.repeat), None)
                if difference := _difference(run, trial):
                    cause = f"these runs are of another experiment: {difference}"
                    raise InputError(cause, self.file.path, line)
                self._keep(run)
            if not waiting and not self.resume:  # old times must not pass for new ones
                raise OptionError(
                    f"{self.file.path} exists and has every run; resume it to see its summary, "
                    "delete it, or choose another name"
                )
            self.file.begin(run for _, run in kept)
        return list(waiting.values())

    def _keep(self, run: Run) -> None:
        for other in self.made[run.puzzle]:
            if _rules_out(run, other) or _rules_out(other, run):
                claims = " and ".join(
                    f"{x.configuration} (repeat {x.repeat}, {x.status}, {x.solutions} found)"
                    for x in (other, run)
                )
                raise SolverError(
                    f"the verdicts on puzzle {run.puzzle} disagree: {claims} differ in solutions"
                )
        self.made[run.puzzle].append(run)

    def add(self, run: Run) -> None:
        if self.file:
            self.file.add(run)
        self._keep(run)

    def result(self) -> Comparison:
        runs = tuple(run for number in sorted(self.made) for run in self.made[number])
        groups = by_configuration(runs)
        return Comparison(tuple(measurement(groups[name]) for name in self.configurations), runs)


def _difference(run: Run, trial: PlannedRun | None) -> str | None:
    if trial is None:
        return "this one is not asked for, or is there twice"
    if (run.seconds is not None) != trial.solve:
        return "only one of the two solves the puzzles"
    for field, now in trial.row.items():
        if getattr(run, field) != now:
            return f"{field} was {getattr(run, field)}, and is now {now}"
    return None


def compare(
    puzzles: Iterable[PuzzleLike] | PuzzleLike,
    encoding: Any = None,
    amo: Any = None,
    *,
    backend: Backend | Iterable[str | Backend] | None = None,
    solve: bool = True,
    timeout: float | None = None,
    probe_timeout: float | None = None,
    probe_pairs: bool = False,
    repeat: int = 1,
    seed: int | None = None,
    runs: PathLike | None = None,
    resume: bool = False,
    **options: Any,
) -> Comparison:
    """Run each backend with every combination of its options. Each takes one value or a list.

    `timeout` is per run, and probing gets `probe_timeout` besides. With a `seed` or a `repeat`,
    each run is shuffled. `runs` names a CSV file, which is continued if it lacks runs; `resume`
    also accepts one that has them all. With `solve=False` only the sizes and the propagation are
    measured; `probe_pairs` adds probing with pairs of literals. Verdicts that disagree raise
    `SolverError`.
    """
    options |= {"backend": backend, "encoding": encoding, "amo": amo, "probe_pairs": probe_pairs}
    experiment = Experiment(solve, timeout, probe_timeout, repeat, seed, runs, resume, **options)
    for trial in experiment.plan(to_puzzles(puzzles)):
        experiment.add(*runs_of([trial]))
    return experiment.result()
