"""Every classic set on every backend, against the recorded answers."""

import sys
from collections import Counter

from common import arguments, classic, header, row, timed

import satdoku

SETS = "easy,17clue,top1465,hardest,hardest11plus,mixed,16x16,25x25,36x36"


def judge(puzzle, answer, backend, timeout):
    verdict = satdoku.check_unique(puzzle, backend, timeout=timeout)
    if verdict.status == "unknown":
        return "unknown"
    right = verdict.status == answer[0]
    if right and answer[0] == "unique":
        right = str(verdict.solution).split() == answer[1:]
    elif right and answer[1:]:
        try:
            right = satdoku.count(puzzle, backend=backend, timeout=timeout) == int(answer[1])
        except satdoku.OutOfTime:
            return "unknown"
    return "right" if right else "wrong"


def extend(parser):
    parser.add_argument("--sets", default=SETS)
    parser.add_argument("--backends", default=",".join(satdoku.BACKENDS))
    parser.add_argument("--timeout", type=float, default=120)


if __name__ == "__main__":
    options = arguments(__doc__, sample=5000, extend=extend)
    header("Set", "Backend", "Right", "Wrong", "Out of time", "Total, s", "Worst, s")
    wrong = 0
    for name in options.sets.split(","):
        pairs = classic(options.corpus, name, options.sample)
        for backend in options.backends.split(","):
            runs = [timed(judge, *pair, backend, options.timeout) for pair in pairs]
            seconds, tally = [s for s, _ in runs], Counter(outcome for _, outcome in runs)
            row(
                name,
                backend,
                tally["right"],
                tally["wrong"],
                tally["unknown"],
                sum(seconds),
                max(seconds),
            )
            wrong += tally["wrong"]
    sys.exit(bool(wrong))
