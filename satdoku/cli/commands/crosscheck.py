"""`crosscheck`."""

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from satdoku.cli.batch_output import Batch, Reply, with_batch
from satdoku.cli.commands.optimize import OBJECTIVE
from satdoku.cli.inputs import Inputs
from satdoku.cli.options import (
    TUNING,
    bundle,
    flag_of,
    given,
    json_option,
    stats_option,
    timeout_option,
    tuned,
    with_inputs,
)
from satdoku.cli.output import emit, print_table
from satdoku.cli.question import Answer, Question, ask
from satdoku.formats.record import Record
from satdoku.formats.writing import puzzle_line
from satdoku.harness.crosschecking import (
    SET_LIMIT,
    SHRUNK_CASES,
    CheckedPuzzle,
    Harness,
    Scoreboard,
    gather,
)
from satdoku.harness.participants import Command, Entrant
from satdoku.harness.random_cases import UNMADE, random_records
from satdoku.model.puzzle import Puzzle
from satdoku.problem.objective import stated_terms
from satdoku.solvers.backtrack.backend import Backtrack
from satdoku.solvers.programs import split_command
from satdoku.solvers.registry import BACKENDS


def _verdicts(case: CheckedPuzzle) -> str:
    verdicts = {
        name: f"optimal at {run.optimum.value}" if run.optimum else run.verdict
        for name, run in case.runs.items()
    }
    verdict, *others = set(verdicts.values())
    if others:
        return ", ".join(f"{name} {said}" for name, said in verdicts.items())
    if verdict == "unknown":
        return "no solver reached a verdict in time"
    if case.status == "unknown":
        return f"all say {verdict}, but time ran out before their solutions were compared"
    return verdict


@dataclass(frozen=True, kw_only=True)
class Crosscheck(Question):
    harness: Harness
    flags: list[str]

    def ask(self, puzzle: Puzzle, record: Record, work: Counter[str]) -> Answer:
        if UNMADE in record.warnings:
            return Answer("unknown", {})
        case = self.harness.checked(puzzle)
        fields: dict[str, Any] = {
            "backends": case.verdicts,
            "solution": next((r.solutions[0] for r in case.runs.values() if r.solutions), None),
            "counts": {name: len(r.solutions) for name, r in case.runs.items() if r.complete},
            "seconds": {name: round(r.seconds, 6) for name, r in case.runs.items()},
        }
        if optima := {name: r.optimum for name, r in case.runs.items() if r.optimum is not None}:
            fields["values"] = {name: optimum.value for name, optimum in optima.items()}
        brief = f"{case.status}: {_verdicts(case)}"
        if not case.faults:
            return Answer(case.status, fields, brief, extra=(case.runs, ""), reason=case.reason)
        smallest = case.smallest or case
        replay = shlex.join(["satdoku", "crosscheck", puzzle_line(smallest.puzzle), *self.flags])
        fields |= {"faults": case.faults, "smallest": smallest.puzzle.givens, "replay": replay}
        story = [
            f"{record.place}: shown with {len(smallest.puzzle.clues)} of {len(puzzle.clues)} givens",
            *(f"  {name} {fault}" for name, fault in smallest.faults.items()),
        ]
        if smallest.cut_short:
            story.append("  time ran out while shrinking, so a smaller case may exist")
        story.append(f"  replay: {replay}")
        return Answer(case.status, fields, brief=brief, extra=(case.runs, "\n".join(story)))


@dataclass(frozen=True)
class WithRandomCases(Inputs):
    count: int
    cases: Callable[[], Iterator[Record]]

    def __iter__(self) -> Iterator[Record]:
        if self.arguments:
            yield from super().__iter__()
        yield from self.cases()

    def estimate(self) -> int | None:
        return None if self.arguments else self.count


def _flags(**values: Any) -> list[str]:
    """Options as they would be typed."""
    words = []
    for name, value in given(**values).items():
        flag = flag_of(name).removeprefix("--")
        for item in value if isinstance(value, tuple) else [value]:
            if isinstance(item, bool):
                words.append(f"--{flag}" if item else f"--no-{flag}")
            else:
                words += [f"--{flag}", str(item)]
    return words


def _harness(**values: Any) -> dict[str, Any]:
    commands = [Command(text) for text in values["external"]]
    commands += [Command(text, all_solutions=True) for text in values["external_all"]]
    own: list[tuple[str, Entrant]] = [
        (os.path.basename(split_command(each.command)[0]), each) for each in commands
    ]
    names = [name.strip() for name in (values["backends"] or ",".join(BACKENDS)).split(",")]
    if "compiled" in names:
        own.append(("compiled", Backtrack(compiled=True)))
    backends = tuned(
        [n for n in names if n != "compiled"], given(**{key: values[key] for key in TUNING})
    )
    stated = values["maximize"], values["minimize"]
    if stated != (None, None):
        stated_terms(*stated)  # a mistake is told once, before any puzzle
    harness = Harness(
        gather(backends, own), values["limit"] or SET_LIMIT, values["timeout"], *stated
    )
    return {"harness": harness, "flags": _flags(**values)}


@click.command()
@with_inputs
@click.option("--random", type=click.IntRange(min=1), metavar="N", help="Make N cases.")
@click.option("--seed", type=int, default=0, help="Seed for --random.")
@click.option("--variants/--no-variants", default=None, help="Variant rules in all cases, or none.")
@bundle(
    "setup",
    _harness,
    backends=click.option(
        "--backends",
        "--backend",
        metavar="LIST",
        help=f"Also auto, compiled, dpll and cdcl.  [default: {','.join(BACKENDS)}]",
    ),
    external=click.option(
        "--external",
        multiple=True,
        metavar="COMMAND",
        help="Your solver: it reads a puzzle line and prints a solution, or 'none'.",
    ),
    external_all=click.option(
        "--external-all", multiple=True, metavar="COMMAND", help="One that prints every solution."
    ),
    limit=click.option(
        "--limit",
        type=click.IntRange(min=2),
        metavar="N",
        help=f"Compare sets of fewer than N solutions whole.  [default: {SET_LIMIT}]",
    ),
    timeout=timeout_option,
    **OBJECTIVE,
    **TUNING,
)
@json_option
@stats_option
@with_batch
def crosscheck(
    inputs: Inputs,
    batch: Batch,
    random: int | None,
    seed: int,
    variants: bool | None,
    setup: dict[str, Any],
    **settings: Any,
) -> int:
    """Run every backend on the same puzzles and compare.

    \b
    Examples:
      satdoku crosscheck puzzles/set.txt
      satdoku crosscheck --random 60 --seed 7
      satdoku crosscheck --random 30 --size 9 --external 'python mine.py'
    """
    if random:
        timeout = setup["harness"].timeout
        cases = partial(random_records, random, seed, inputs.hints.size, variants, timeout)
        inputs = WithRandomCases(
            inputs.arguments, inputs.hints, random, cases, as_read=inputs.as_read
        )
    scores = Scoreboard()
    stories: list[str] = []

    def note(reply: Reply) -> None:
        runs, story = reply.extra or ({}, "")
        scores.add(runs)
        if story and len(stories) < SHRUNK_CASES:
            stories.append(story)

    status = ask(Crosscheck(**setup, **settings), inputs, batch, watch=note)
    if scores.verdicts and not settings["as_json"]:
        emit("")
        print_table(scores.table())
        for story in stories:
            emit(f"\n{story}")
    return status
