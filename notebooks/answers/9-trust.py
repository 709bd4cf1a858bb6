"""Worked answers for chapter 9. They use that chapter's names: paste one over its stub."""


def witness():
    return satdoku.generate(4, seed=1, givens=4)


def shrink(puzzle, fails):
    for cell in puzzle.clues:
        if fails(puzzle.without(cell)):
            return shrink(puzzle.without(cell), fails)
    return puzzle
