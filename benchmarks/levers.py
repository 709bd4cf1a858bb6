"""What each idea in the compiled search gives: the search again with one of them taken out."""

import inspect

import numpy as np
from common import arguments, classic, header, row, timed

from satdoku.solvers import lanes

SETS = "17clue", "top1465", "hardest"
EDITS = {
    "As shipped": ("", ""),
    "One lane": ("LANES = 32", "LANES = 1"),
    "First cell with two candidates": ("best = max(best, score << 8 | cell)", "return cell"),
}


def search_with(old, new):
    source = inspect.getsource(lanes).replace("cache=True", "cache=False")
    assert old in source
    scope = {"__name__": "edited"}
    exec(source.replace(old, new), scope)
    return scope["search"]


if __name__ == "__main__":
    corpus = arguments(__doc__).corpus
    arrays = [np.array([p.givens.digits for p, _ in classic(corpus, s)], np.uint8) for s in SETS]
    searches = {name: search_with(*edit) for name, edit in EDITS.items()}
    header("µs (guesses) a puzzle", *SETS)
    for name, search in searches.items():
        cells = []
        for array in arrays:
            counts, grids = np.zeros(len(array), np.int64), np.zeros((len(array), 1, 81), np.uint8)
            seconds, guesses = min(timed(search, array, 2, 10**6, counts, grids) for _ in range(8))
            assert (counts == 1).all()
            cells.append(f"{1e6 * seconds / len(array):.1f} ({guesses / len(array):.1f})")
        row(name, *cells)
