"""`generate`."""

from collections.abc import Generator
from typing import Any

import click

from satdoku.batch.json_fields import json_line, puzzle_fields
from satdoku.cli.batch_output import Batch, Reply, outlet_for, with_batch
from satdoku.cli.options import box_option, json_option, size_option, time_limit
from satdoku.cli.output import exit_status
from satdoku.deadline import Deadline
from satdoku.explanations.techniques import RATINGS
from satdoku.formats.native import to_toml
from satdoku.formats.record import Hints
from satdoku.formats.writing import puzzle_line
from satdoku.generator.recipe import SYMMETRIES, VARIANTS, Generated, Recipe
from satdoku.generator.series import Series, key_of, variant_rules
from satdoku.render.terminal import show


def _text(made: Generated, as_json: bool, alone: bool) -> str:
    puzzle = made.puzzle
    if as_json:
        return json_line(
            "ok", **puzzle_fields(puzzle, solution=made.solution, minimal=made.minimal)
        )
    if alone:
        return to_toml(puzzle).rstrip() if puzzle.rules else show(puzzle)
    return puzzle_line(puzzle)


def _content(recipe: Recipe, as_json: bool, alone: bool) -> list[str]:
    """The kinds of content that the output can be."""
    if as_json:
        return ["json"]
    if alone:
        return ["toml" if recipe.rules else "text"]
    is_plain = recipe.board.is_standard and not (recipe.rules or recipe.jigsaw)
    return ["text"] if is_plain else ["text", "json"]


@click.command()
@size_option
@box_option
@click.option("--count", type=click.IntRange(min=1), metavar="K", help="How many in all.")
@click.option("--seed", type=int, help="With the same options, it gives the same puzzles.")
@click.option("--symmetry", type=click.Choice(list(SYMMETRIES)))
@click.option(
    "--difficulty",
    multiple=True,
    callback=lambda ctx, param, words: ",".join(words) or None,
    metavar="LIST",
    help=f"{', '.join(RATINGS)}. Several share the count, easy ones first.",
)
@click.option("--givens", type=int, metavar="G", help="Exactly so many givens.")
@click.option(
    "--holes",
    type=float,
    metavar="FRACTION",
    help="Blank this share of a random grid, however many solutions that leaves.",
)
@click.option(
    "--rules",
    multiple=True,
    callback=lambda ctx, param, words: variant_rules(words),
    metavar="LIST",
    help=f"{', '.join(VARIANTS)}.",
)
@click.option("--jigsaw", is_flag=True, help="Irregular regions.")
@time_limit("For the whole run.")
@with_batch
@json_option
def generate(
    size: int | None,
    box: tuple[int, int] | None,
    count: int | None,
    seed: int | None,
    timeout: float | None,
    batch: Batch,
    as_json: bool,
    **wishes: Any,
) -> int:
    """Make puzzles that have exactly one solution, or with --holes at least one.

    \b
    Examples:
      satdoku generate --seed 1 --symmetry rotate180 --difficulty hard
      satdoku generate --difficulty easy,medium,hard --count 12 -o book.txt
      satdoku generate --size 6 --jigsaw --count 12 -o jigsaws.txt
      satdoku generate --size 25 --holes 0.55 --count 20 --seed 1 -o random.txt
    """
    hints = Hints(None, size, box)
    series = Series(count, board=hints.board(hints.size or 9), **wishes)
    alone = series.count == 1

    def made_after(done: int, keys: bytes) -> Generator[Reply, None, None]:
        results = series.made(seed, Deadline(timeout), batch.map, done, keys)
        repeats = False
        for index, (recipe, made) in enumerate(results, done):
            if made is None:
                message = f"out of time after {index} of {series.count} puzzles"
                yield Reply("unknown", json_line("unknown") if as_json else "", [message])
                return
            notes = []
            if made.minimal is False and recipe.givens is None:
                why = "too large to be shown minimal"
                if recipe.stops_early:
                    why = f"not dug to a minimum, so that it stays {recipe.difficulty}"
                notes.append(f"puzzle {index + 1} is unique, but {why}")
            if series.repeats and not repeats:
                notes.append(f"no new answer turns up, so from puzzle {index + 1} they repeat")
            repeats = series.repeats
            yield Reply("ok", _text(made, as_json, alone), notes, memo=key_of(made.solution))

    content = _content(next(iter(series.parts)), as_json, alone)
    with outlet_for(batch, writes=content, worthless="unknown") as outlet:
        replies = made_after(outlet.statuses["ok"], outlet.remembered)
        outlet.take(replies, lambda: series.count, always=alone)
    outlet.summarise(bool(batch.jobs or batch.scheduler))
    return exit_status(outlet.statuses)
