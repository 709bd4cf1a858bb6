"""The cactus plot: how many runs each contender decides within a time. It needs matplotlib."""

import io
import os
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from satdoku.errors import OptionError, missing_extra
from satdoku.files.writing import PathLike, require_writable, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each without its date, so that the same figures give the same file.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}
_MARKERS, _DASHES = "osD^vPX", ("-", "--", ":", "-.")


def _ending(path: PathLike) -> str:
    return os.path.splitext(path)[1][1:].lower()


def require_plot(path: PathLike | None) -> None:
    """Refuse now what would fail once the work is done."""
    if path is not None:
        if _ending(path) not in _METADATA or os.path.isdir(path):
            raise OptionError(f"{path}: a plot is a file that ends in .svg, .pdf or .png")
        if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
            raise OptionError(f"{path}: its folder is missing or read-only")
        require_writable(path)
    if not find_spec("matplotlib"):
        raise OptionError(f"a plot needs matplotlib, from {missing_extra('plot')}")


def _drawn(figure: "Figure", ending: str) -> bytes:
    from matplotlib import rc_context

    data = io.BytesIO()
    # Text stays text, and a PDF gets no Type 3 fonts, which publishers refuse.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "satdoku", "pdf.fonttype": 42}):
        figure.savefig(data, format=ending, dpi=200, metadata=_METADATA[ending])
    return data.getvalue()


def save(figure: "Figure", path: PathLike) -> None:
    write_whole(path, _drawn(figure, _ending(path)))


def cactus(
    times: Mapping[str, Iterable[float]], total: int, limit: float | None, what: str = "runs"
) -> "Figure":
    """A line for each name, from the seconds that its decided runs took."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(7.5, max(4, 0.22 * len(times) + 0.5)), layout="constrained")
    axes = figure.subplots()
    for index, (name, seconds) in enumerate(times.items()):
        ordered = sorted(seconds)
        axes.plot(
            range(1, len(ordered) + 1),
            ordered,
            linestyle=_DASHES[index // 10 % len(_DASHES)],
            marker=_MARKERS[index % len(_MARKERS)],
            markersize=4,
            markevery=max(1, total // 20),
            label=f"{name} ({len(ordered)})",
        )
    axes.set(xlabel=f"{what} decided, of {total}", ylabel="seconds allowed for each")
    if not any(len(line.get_xydata()) for line in axes.lines):  # type: ignore[arg-type]
        axes.set_ylim(1e-3, 1)
    axes.set(yscale="log", xlim=(0, 1.02 * total))
    if limit and limit < 10 * axes.get_ylim()[1]:
        axes.axhline(limit, color="grey", linewidth=0.8, linestyle=":")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    lines = axes.lines[: len(times)]
    labels = [str(line.get_label()).replace("$", r"\$") for line in lines]
    figure.legend(lines, labels, loc="outside right upper", frameon=False, fontsize="small")
    # Jupyter knows how to show a figure only once pyplot has made one.
    vars(figure)["_repr_svg_"] = lambda: _drawn(figure, "svg").decode()
    return figure
