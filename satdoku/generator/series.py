"""The puzzles of one run: easy ones first, and each with an answer of its own."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from hashlib import blake2b
from random import Random
from typing import Any, overload

from satdoku.deadline import Deadline
from satdoku.errors import OptionError, OutOfTime
from satdoku.explanations.techniques import RATINGS
from satdoku.generator.recipe import VARIANTS, Generated, Recipe
from satdoku.model.board import boxed_board, to_box
from satdoku.model.grid import Grid
from satdoku.model.puzzle import Puzzle
from satdoku.model.rule import Rule
from satdoku.options import chosen_names, listed, whole_number

_KEY_BYTES = 8
_DRAWS = 30  # in vain, for each answer that is used, before we take it that no other is left


def key_of(answer: Grid) -> bytes:
    return blake2b(bytes(answer.digits), digest_size=_KEY_BYTES).digest()


def _shares(difficulty: Any, count: int | None) -> dict[str | None, int]:
    """How many puzzles of each rating. If the count does not divide, the easier get one more."""
    ratings = sorted(chosen_names("rating", difficulty, RATINGS), key=RATINGS.index)
    if not ratings:
        return {None: count or 1}
    each, spare = divmod(count or len(ratings), len(ratings))
    if not each:
        raise OptionError(f"{len(ratings)} difficulties need a count of {len(ratings)} or more")
    return {name: each + (i < spare) for i, name in enumerate(ratings)}


class Series:
    """`repeats` says that the answers have run out, as they do after the 288 grids of 4x4."""

    def __init__(self, count: int | None, difficulty: Any, **wishes: Any) -> None:
        shares = _shares(difficulty, count)
        self.parts = {Recipe(difficulty=rating, **wishes): n for rating, n in shares.items()}
        self.count, self.repeats = sum(shares.values()), False
        self.used, self.draws = set[bytes](), 0

    def _is_wanted(self, answer: Grid) -> bool:
        self.draws = self.draws + 1 if key_of(answer) in self.used else 0
        self.repeats |= self.draws > _DRAWS * len(self.used)
        return self.repeats or not self.draws

    def made(
        self, seed: int | None, deadline: Deadline, spread: Any, done: int = 0, keys: bytes = b""
    ) -> Generator[tuple[Recipe, Generated | None], None, None]:
        """The puzzles after the first `done`, whose answers have these `keys`; None is out of time.

        `spread(work, indices)` may use other processes. A puzzle that repeats an answer is made
        again here, in order, so the result does not depend on them.
        """
        self.used = {keys[i : i + _KEY_BYTES] for i in range(0, len(keys), _KEY_BYTES)}
        self.repeats = len(self.used) * _KEY_BYTES < len(keys)
        seed = Random().getrandbits(64) if seed is None else seed
        for recipe, share in self.parts.items():
            work = partial(recipe.some, seed, deadline)
            with closing(spread(work, range(done, share))) as results:
                for index, made in enumerate(results, done):
                    if made and not self.repeats and key_of(made.solution) in self.used:
                        self.draws = 0
                        (made,) = work([index], self._is_wanted)
                    if made:
                        self.used.add(key_of(made.solution))
                    yield recipe, made
            done = max(0, done - share)


def _here(work: Any, indices: range) -> Generator[Generated | None, None, None]:
    yield from work(list(indices))


def variant_rules(wanted: object) -> tuple[str | Rule, ...]:
    """The rules that are given as objects, and then the names of the others."""
    items = [] if wanted is None else listed(wanted)
    for item in items:
        if not isinstance(item, str | Rule):
            raise OptionError(
                f"a rule is a name or an object, such as AntiKing(), not {item!r:.60}"
            )
    names = chosen_names("variant", [item for item in items if isinstance(item, str)], VARIANTS)
    return (*(item for item in items if isinstance(item, Rule)), *names)


@overload
def generate(size: int | None = None, *, count: None = None, **options: Any) -> Puzzle: ...
@overload
def generate(size: int | None = None, *, count: int, **options: Any) -> list[Puzzle]: ...
def generate(  # type: ignore[misc]
    size: int | None = None,
    *,
    count: int | None = None,
    seed: int | None = None,
    symmetry: str | None = None,
    difficulty: str | Iterable[str] | None = None,
    givens: int | None = None,
    jigsaw: bool = False,
    rules: str | Rule | Iterable[str | Rule] = (),
    box: tuple[int, int] | str | None = None,
    timeout: float | None = None,
    holes: float | None = None,
) -> Puzzle | list[Puzzle]:
    """A puzzle with one solution, or a list of `count`: 9x9, unless `size` or `box` says otherwise.

    It is minimal within its symmetry, unless `givens` is set, the board is beyond 16x16, or it
    would then be harder than `difficulty`. `rules` are names, or rules that the grid must keep.
    With `arrow`, `kropki`, `whispers` or `renban`, it needs each clue that is drawn.

    Several difficulties share the `count`, easy ones first. Answers differ until none is left.
    With `holes`, that fraction of a random grid is blanked, and there may be many solutions.
    """
    shape = None if box is None else to_box(box)
    if size is None:
        size = shape[0] * shape[1] if shape else 9
    if givens is not None:
        givens = whole_number("givens", givens)
    series = Series(
        1 if count is None else whole_number("count", count, 1),
        difficulty,
        board=boxed_board(whole_number("size", size), shape),
        symmetry=symmetry,
        givens=givens,
        jigsaw=jigsaw,
        rules=variant_rules(rules),
        holes=holes,
    )
    puzzles = []
    for _, made in series.made(seed, Deadline(timeout), _here):
        if made is None:
            raise OutOfTime
        puzzles.append(made.puzzle)
    return puzzles if count else puzzles[0]
