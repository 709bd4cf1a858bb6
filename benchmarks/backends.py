"""Solve plus uniqueness on 9x9 sets: each backend beside its peer."""

import baselines
from common import arguments, classic, header, row, side_by_side

import satdoku

SETS = "17clue", "top1465", "hardest"
# Backend, peer, the pair's sample as a multiple of --sample, and the targets.
PAIRS = [
    ("sat", baselines.rebuilt_formula, 1, (25, 10, 3)),
    ("cpsat", baselines.cpmpy_model, 0.1, (3, 3, 10)),
    ("ilp", baselines.textbook_ilp, 0.04, (1, 1, 1)),
    ("backtrack", baselines.norvig_style, 10, (25, 8, 4)),
]


def measure(puzzles, backend, peer):
    def ours(puzzle):
        assert satdoku.check_unique(puzzle, backend).status == "unique"

    def theirs(puzzle):
        assert peer(puzzle.givens.digits)

    return side_by_side(puzzles, ours, theirs)


if __name__ == "__main__":
    options = arguments(
        __doc__, 500, lambda parser: parser.add_argument("--only", help="one backend")
    )
    header("Backend", "Peer", "Set", "Puzzles", "Ours, ms", "Peer, ms", "Times faster", "Target")
    for backend, peer, share, targets in (
        pair for pair in PAIRS if options.only in (None, pair[0])
    ):
        for name, target in zip(SETS, targets, strict=True):
            puzzles = [p for p, _ in classic(options.corpus, name, int(options.sample * share))]
            ours, theirs = measure(puzzles, backend, peer)
            row(backend, peer.__name__, name, len(puzzles), ours, theirs, theirs / ours, target)
