"""Solve plus uniqueness on 16x16 and 25x25: every backend and some SAT settings, beside CPMpy."""

from statistics import median

import baselines
from common import arguments, classic, header, row, timed

import satdoku

BACKENDS = {
    **{name: name for name in satdoku.BACKENDS},
    **{f"sat {name}": satdoku.Sat(name) for name in ("glucose4", "cadical153", "cadical300")},
    "sat efficient": satdoku.Sat(encoding="efficient"),
}


def decided(name, puzzle, timeout):
    if name == "CPMpy":
        return baselines.cpmpy_model(puzzle.givens.digits, timeout) is not None
    return satdoku.check_unique(puzzle, BACKENDS[name], timeout=timeout).status != "unknown"


def extend(parser):
    parser.add_argument("--set", default="16x16")
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--solvers", default=",".join(["CPMpy", *BACKENDS]))


if __name__ == "__main__":
    options = arguments(__doc__, 100, extend)
    puzzles = [puzzle for puzzle, _ in classic(options.corpus, options.set, options.sample)]
    header("Solver", "Decided", "Median, ms", "Total, s", "Places out of time")
    for name in options.solvers.split(","):
        decided(name, satdoku.parse("." * 16), 10)  # imports are not counted
        runs = [timed(decided, name, puzzle, options.timeout) for puzzle in puzzles]
        late = [str(place) for place, (_, done) in enumerate(runs, 1) if not done]
        times = [seconds for seconds, _ in runs]
        row(
            name,
            f"{len(runs) - len(late)} of {len(runs)}",
            1000 * median(times),
            sum(times),
            " ".join(late),
        )
