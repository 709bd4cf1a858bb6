"""The runs of one configuration as one row, and the rows as tables and notes for people."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean, median
from typing import TYPE_CHECKING, Any, NamedTuple

from satdoku.display import Displayable
from satdoku.encodings.cnf.options import METHODS
from satdoku.errors import OptionError
from satdoku.files.writing import PathLike
from satdoku.solvers.sat.engine import DEFAULT_SOLVER
from satdoku.study.experiment.cactus import cactus, require_plot, save
from satdoku.study.experiment.configurations import COLUMNS, short_names, with_columns
from satdoku.study.experiment.run import SIZES, VERDICTS, Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@with_columns
class Measurement(NamedTuple):
    """One configuration on a set of puzzles. None means that nothing was measured.

    Sizes, conflicts and the fields that end in `seconds` are means over the runs that have them; a
    run that ran out of time counts with what it spent. `seconds` is for solving and deciding
    uniqueness, without building. `propagation`, `probing` and `pair_probing` are the shares of the
    puzzles, from 0 to 1, that each was seen to settle alone.

    `median`, `worst` and `par2` are in seconds, for whole runs with building. In the first two an
    undecided run counts as the time limit, and in `par2`, which is a mean, as twice the limit.
    """

    encoding: str
    amo: str
    puzzles: int
    variables: float | None
    clauses: float | None
    propagation: float | None
    probing: float | None
    conflicts: float | None
    seconds: float | None
    out_of_time: int
    solver: str
    backend: str
    runs: int
    decided: int
    median: float | None
    worst: float | None
    par2: float | None
    build_seconds: float | None
    solve_seconds: float | None
    prove_seconds: float | None
    constraints: float | None
    probing_out_of_time: int
    configuration: str
    timeout: float | None
    seed: int | None
    versions: str
    pair_probing: float | None
    pair_probing_out_of_time: int


def _mean(runs: Iterable[Run], field: str) -> float | None:
    known = [value for value in map(attrgetter(field), runs) if value is not None]
    return fmean(known) if known else None


def _size(runs: Iterable[Run], field: str) -> float | None:
    mean = _mean(runs, field)
    return int(mean) if mean is not None and mean.is_integer() else mean


def _charged(runs: Sequence[Run], limits: int) -> list[float]:
    """Each run's time, where an undecided one costs so many time limits."""
    return [
        limits * run.timeout if run.status == "unknown" and run.timeout is not None else run.seconds
        for run in runs
        if run.seconds is not None
    ]


def _settled(once: Sequence[Run]) -> dict[str, Any]:
    """The fields for what is settled without search, from one run on each puzzle."""
    first, found = once[0], dict[str, Any]()
    is_sat = first.backend == "sat"
    is_probed = is_sat and first.probe_timeout != 0
    levels = {"probing": is_probed, "pair_probing": is_probed and first.probe_pairs}
    for level, is_tried in {"propagation": is_sat, **levels}.items():
        said = [getattr(run, level) for run in once] if is_tried else []
        found[level] = said.count(True) / len(said) if said else None
        if level in levels:
            found[f"{level}_out_of_time"] = said.count(None)
    return found


def measurement(runs: Sequence[Run]) -> Measurement:
    first, times, doubled = runs[0], _charged(runs, 1), _charged(runs, 2)
    once, statuses = [run for run in runs if run.repeat == 1], [run.status for run in runs]
    solving = _mean(runs, "solve_seconds")
    proofs = [run.prove_seconds or 0 for run in runs if run.solve_seconds is not None]
    proving = fmean(proofs) if proofs else None
    is_unbounded = "unknown" in statuses and first.timeout is None
    fields: dict[str, Any] = {column: getattr(first, column) or "-" for column in COLUMNS}
    fields |= {
        name: getattr(first, name) for name in ("configuration", "timeout", "seed", "versions")
    }
    fields |= {name: _size(runs, name) for name in SIZES} | _settled(once)
    return Measurement(
        **fields,
        puzzles=len(once),
        runs=len(runs),
        decided=sum(map(statuses.count, VERDICTS)),
        out_of_time=statuses.count("unknown"),
        conflicts=_mean(runs, "conflicts"),
        seconds=None if solving is None else solving + fmean(proofs),
        median=median(times) if times else None,
        worst=max(times, default=None),
        par2=fmean(doubled) if doubled and not is_unbounded else None,
        build_seconds=_mean(runs, "build_seconds"),
        solve_seconds=solving,
        prove_seconds=proving,
    )


def _caveats(row: Measurement, runs: Sequence[Run]) -> Iterator[str]:
    if row.out_of_time:
        yield (
            f"{row.out_of_time} of {row.runs} runs are undecided, and count in the means only with "
            "what they had reached"
        )
    levels = {"probing": row.probing_out_of_time, "pair probing": row.pair_probing_out_of_time}
    for level, cut in levels.items():
        if cut:
            yield f"{level} did not finish on {cut} of {row.puzzles} puzzles, which count as not settled"
    distinct = list(dict.fromkeys(x for run in runs if run.notes for x in run.notes.split(" | ")))
    yield from distinct[:3]
    if distinct[3:]:
        yield f"the runs have {len(distinct) - 3} more such notes"


def _idle_choices(runs: Sequence[Run]) -> Iterator[str]:
    for choice in METHODS:
        built = [run for run in runs if getattr(run, choice) and run.clauses]
        others = attrgetter("puzzle", *(column for column in COLUMNS if column != choice))
        sizes = {(others(run), run.variables, run.clauses) for run in built}
        cases = set(map(others, built))
        if len({(others(run), getattr(run, choice)) for run in built}) > len(cases) == len(sizes):
            yield f"the choice of {choice} changed no formula's size; these puzzles may not use it"


def _number(value: float | None, form: str, is_floor: bool = False) -> str:
    if value is None:
        return "-"
    return f">={value:{form}}" if is_floor else f"{value:{form}}"


def _ms(seconds: float | None, is_floor: bool = False) -> str:
    return _number(seconds and 1000 * seconds, ",.2f", is_floor)


def _cells(row: Measurement) -> dict[str, str]:
    is_cut = row.out_of_time > 0
    return {
        **{column: getattr(row, column) for column in COLUMNS},
        "variables": _number(row.variables, ",.0f"),
        "clauses": _number(row.clauses, ",.0f"),
        "constraints": _number(row.constraints, ",.0f"),
        "propagation": _number(row.propagation, ".1%"),
        "probing": _number(row.probing, ".1%", row.probing_out_of_time > 0),
        "pair probing": _number(row.pair_probing, ".1%", row.pair_probing_out_of_time > 0),
        "conflicts": _number(row.conflicts, ",.1f", is_cut),
        "ms": _ms(row.seconds, is_cut),
        "out of time": str(row.out_of_time),
    }


def _times(row: Measurement, name: str) -> dict[str, str]:
    is_cut = row.out_of_time > 0
    return {
        "configuration": name,
        "decided": f"{row.decided}/{row.runs}",
        "median ms": _ms(row.median, 2 * row.out_of_time >= row.runs),
        "worst ms": _ms(row.worst, is_cut),
        "PAR-2 ms": _ms(row.par2),
        "build ms": _ms(row.build_seconds),
        "solve ms": _ms(row.solve_seconds, is_cut),
        "prove ms": _ms(row.prove_seconds, is_cut),
    }


def _laid_out(rows: list[dict[str, str]]) -> list[list[str]]:
    """Under a header, without the columns that say nothing."""
    silent = {"-"}, {"sat"}, {DEFAULT_SOLVER}
    titles = [title for title in rows[0] if {row[title] for row in rows} not in silent]
    return [titles, *([row[title] for title in titles] for row in rows)]


def _aligned(table: list[list[str]]) -> str:
    widths = [max(11, *map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(" " + " ".join(map(str.rjust, row, widths)) for row in table)


def by_configuration(runs: Iterable[Run]) -> dict[str, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.configuration].append(run)
    return groups


@dataclass(frozen=True, repr=False)
class Comparison(Displayable):
    """`rows` has a `Measurement` per configuration, and `runs` a `Run` per puzzle, configuration
    and repeat. `pandas.DataFrame` takes either."""

    rows: tuple[Measurement, ...]
    runs: tuple[Run, ...] = ()

    def __iter__(self) -> Iterator[Measurement]:
        return iter(self.rows)

    def tables(self) -> list[list[list[str]]]:
        """As texts under a header: the sizes and means, and if anything was solved, the times."""
        sizes = _laid_out(list(map(_cells, self.rows)))
        if self.rows[0].median is None:
            return [sizes]
        return [sizes, _laid_out(list(map(_times, self.rows, self._named())))]

    def _named(self) -> dict[str, list[Run]]:
        groups = by_configuration(self.runs)
        names = [row.configuration for row in self.rows]
        return dict(zip(short_names(names), (groups[name] for name in names), strict=True))

    @property
    def notes(self) -> list[str]:
        """Which figures are only bounds, and where a choice did not fit a constraint."""
        concerned = defaultdict[str, list[str]](list)
        for row, (name, runs) in zip(self.rows, self._named().items(), strict=True):
            for note in _caveats(row, runs):
                concerned[note].append(name)
        notes = [f"{', '.join(names)}: {note}" for note, names in concerned.items()]
        return [*notes, *_idle_choices(self.runs)]

    def plot(self, path: PathLike | None = None) -> "Figure":
        """The cactus plot as a matplotlib figure. It is also saved, if there is a `path`."""
        require_plot(path)
        first = self.rows[0]
        if first.median is None:
            raise OptionError("nothing was solved, so there are no times to plot")
        times = {
            name: [run.seconds or 0 for run in runs if run.status in VERDICTS]
            for name, runs in self._named().items()
        }
        what = "puzzles" if first.runs == first.puzzles else "runs"
        figure = cactus(times, first.runs, first.timeout, what)
        if path is not None:
            save(figure, path)
        return figure

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [*map(_aligned, self.tables()), "\n".join(self.notes)]))
