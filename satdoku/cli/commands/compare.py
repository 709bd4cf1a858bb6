"""`compare`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import click

from satdoku.batch.json_fields import json_line
from satdoku.cli.batch_output import Batch, with_workers
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import TUNING, Decorator, flag_of, stacked, time_limit, with_inputs
from satdoku.cli.output import (
    BAD_INPUT,
    OUT_OF_TIME,
    check_output,
    emit,
    print_table,
    progress,
    tell,
)
from satdoku.files.writing import csv_line
from satdoku.solvers.registry import NAMES, OPTIONS
from satdoku.study.comparison import Experiment
from satdoku.study.experiment.cactus import require_plot
from satdoku.study.experiment.configurations import CHOICES
from satdoku.study.experiment.run import PlannedRun, runs_of
from satdoku.study.experiment.summary import Comparison, Measurement


def _repeated(name: str, choices: Sequence[str], help: str = "Repeat it.") -> Decorator:
    metavar = f"[{'|'.join(choices)}|all]" if choices else "NAME"
    return click.option(flag_of(name), multiple=True, metavar=metavar, help=help)


def _flags() -> Iterator[Decorator]:
    """Each option of a backend. Those whose values are names may be repeated."""
    yield _repeated("backend", NAMES)
    for name, owners in OPTIONS.items():
        help = f"For {', '.join(owners)}. Repeat it."
        if any(declared.takes_function for declared in owners.values()):
            help += " Or give FILE.py:NAME."
        if name == "encoding":
            help += "  [default: all, or extended if other things are compared]"
        yield _repeated(name, CHOICES[name].choices, help) if name in CHOICES else TUNING[name]


def _carry_out(experiment: Experiment, trials: list[PlannedRun], batch: Batch) -> None:
    if experiment.file and experiment.made:
        kept = sum(map(len, experiment.made.values()))
        tell(f"going on after {kept:,} runs, from {experiment.file.path}")
    # So heavy that each goes alone, and is in the file as soon as it is made.
    made = batch.map(runs_of, trials, weight=lambda trial: sys.maxsize)
    try:
        with progress(lambda: len(trials), to_file=True) as advance, closing(made):
            for run in made:
                experiment.add(run)
                advance(1)
    except KeyboardInterrupt:
        if experiment.file:
            tell(f"the same command goes on into {experiment.file.path}")
        raise


def _print(found: Comparison, as_json: bool, as_csv: bool) -> None:
    if as_json:
        for row in found:
            emit(json_line("unknown" if row.out_of_time else "ok", **row._asdict()))
    elif as_csv:
        emit("".join(map(csv_line, [Measurement._fields, *found])).rstrip("\n"))
    else:
        for table in found.tables():
            print_table(table)
            emit("")
        first = found.rows[0]
        emit(first.versions + ("" if first.seed is None else f"; seed {first.seed}"))
    for note in found.notes:
        tell(note)


@click.command()
@with_inputs
@stacked(*_flags())
@click.option(
    "--repeat",
    type=click.IntRange(1, 10_000),
    default=1,
    metavar="N",
    help="Shuffled runs of each.",
)
@click.option("--seed", type=int, help="The same seed gives the same shuffles.")
@click.option("--no-solve", is_flag=True, help="Measure only sizes and propagation.")
@click.option("--probe-pairs", is_flag=True, help="Also probe pairs of literals. It is slow.")
@time_limit("Time limit per run.")
@time_limit("Probing's own time limit; 0 skips it.  [default: as --timeout]", "--probe-timeout")
@click.option("--runs", metavar="FILE.csv", help="Keep a row for each run; go on if stopped.")
@click.option("--resume", is_flag=True, help="Also accept a file that has every run.")
@click.option("--plot", metavar="FILE", help="Draw a cactus plot: .svg, .pdf or .png.")
@with_workers
@click.option("--json", "as_json", is_flag=True, help="One JSON object per row.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
def compare(
    inputs: Inputs,
    no_solve: bool,
    plot: str | None,
    batch: Batch,
    as_json: bool,
    as_csv: bool,
    **options: Any,
) -> int:
    """Measure encodings, solvers and backends. Whatever is repeated, or listed with commas, is
    crossed.

    \b
    Examples:
      satdoku compare puzzles/set.txt
      satdoku compare puzzles/set.txt --encoding extended --amo all --csv
      satdoku compare puzzles/set.txt --backend sat --backend cpsat --repeat 3 --runs runs.csv
    """
    if as_json and as_csv:
        raise click.UsageError("give --json or --csv, not both")
    if plot is not None:
        if no_solve:
            raise click.UsageError("--plot draws times, and --no-solve measures none")
        check_output(plot, None, inputs)
        require_plot(plot)
    check_output(options["runs"], ["text"], inputs)
    experiment = Experiment(not no_solve, **{k: v for k, v in options.items() if v != ()})
    statuses: list[str] = []
    if not (puzzles := [record.puzzle for record in inputs.good(statuses)]):
        return BAD_INPUT
    _carry_out(experiment, experiment.plan(puzzles), batch)
    found = experiment.result()
    _print(found, as_json, as_csv)
    if plot:
        found.plot(plot)
    if statuses:
        return BAD_INPUT
    return OUT_OF_TIME if any(row.out_of_time for row in found) else 0
