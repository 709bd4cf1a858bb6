"""What the benchmarks share: the corpus, interleaved timing, and tables."""

import argparse
import os
import platform
import subprocess
import time
from pathlib import Path

import satdoku


def arguments(description, sample=None, extend=None):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--corpus", type=Path, required=True, help="see docs/benchmarks.md")
    if sample:
        parser.add_argument("--sample", type=int, default=sample, help="puzzles per set, at most")
    if extend:
        extend(parser)
    parsed = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    return parsed


def classic(corpus, name, sample=None):
    """(puzzle, recorded answer as words) pairs, evenly spaced through a set."""
    puzzles = satdoku.read(corpus / "classic" / f"{name}.txt")
    answers = (corpus / "classic" / f"{name}.answers").read_text().splitlines()
    pairs = list(zip(puzzles, map(str.split, answers), strict=True))
    if sample and sample < len(pairs):
        pairs = [pairs[i * len(pairs) // sample] for i in range(sample)]
    return pairs


def timed(function, *args, **options):
    start = time.perf_counter()
    result = function(*args, **options)
    return time.perf_counter() - start, result


def measured(*command, stdin=None):
    """Seconds and peak MB of a program. GNU time forks it, so that our memory is not counted."""
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", *map(str, command)],
        stdin=stdin,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def side_by_side(items, *functions, rounds=10):
    """Mean milliseconds per item for each function. They take turns, so that drift hits all."""
    totals = [0.0] * len(functions)
    for function in functions:
        function(items[0])
    for start in range(rounds):
        for index, function in enumerate(functions):
            began = time.perf_counter()
            for item in items[start::rounds]:
                function(item)
            totals[index] += time.perf_counter() - began
    return [1000 * total / len(items) for total in totals]


def header(*titles):
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    shown = (
        (f"{c:,.0f}" if c >= 100 else f"{c:.3g}") if isinstance(c, float) else str(c) for c in cells
    )
    print("| " + " | ".join(shown) + " |", flush=True)
