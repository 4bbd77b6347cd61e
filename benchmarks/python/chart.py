"""The rows and the programs as one chart of speed over NumPy's."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from bench import Timings, speed
from markdown import geometric_mean
from measure import Results
from workers import CUPY, JAX, ND4J, NDCL, PYTORCH, PYTORCH_CUDA

# The background is transparent, so each colour must stand out on both white and black.
INK = "#7a828e"
BAR = "#2f81f7"
PEER_MARKS = {
    PYTORCH: ("o", "#e8590c"),
    PYTORCH_CUDA: ("o", "#e8590c"),
    JAX: ("D", "#2da44e"),
    CUPY: ("D", "#2da44e"),
    ND4J: ("s", "#b866e0"),
}
STYLE = {
    **dict.fromkeys(["text.color", "xtick.color", "ytick.color"], INK),
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    "font.size": 10,
    "svg.hashsalt": "ndcl",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}


def draw_panel(axes: Axes, title: str, measured: dict[str, Timings]) -> None:
    places = range(len(measured))
    speeds = [speed(timings) for timings in measured.values()]
    axes.bar(places, [each - 1 for each in speeds], 0.7, bottom=1, color=BAR, label=NDCL)
    for peer, (marker, colour) in PEER_MARKS.items():
        if any(timings[peer].samples for timings in measured.values()):
            theirs = [speed(timings, library=peer) for timings in measured.values()]
            axes.scatter(
                places,
                theirs,
                28,
                colour,
                marker,
                label=peer,
                zorder=3,
                edgecolors="white",
                linewidths=0.5,
            )
    # ndcl's figures stand in a line along the top, where no mark can cover them.
    along_top = axes.get_xaxis_transform()
    for place, each in zip(places, speeds, strict=True):
        text = f"{each:.0f}" if each >= 10 else f"{each:.2g}" if each < 1 else f"{each:.1f}"
        axes.text(
            place, 1.01, text, transform=along_top, ha="center", color=BAR, weight="bold", size=8.5
        )
    axes.set_title(
        f"{title}: {geometric_mean(speeds):.1f}× NumPy", loc="left", pad=22, weight="bold"
    )
    axes.set_xticks(places, measured, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.6, len(measured) - 0.4)
    axes.axhline(1, color=INK, linewidth=1)
    axes.grid(axis="y", color=INK, alpha=0.2, linewidth=0.6)
    axes.set_axisbelow(True)


def draw(results: Results, file: Path) -> None:
    """Writes nothing if neither a row nor a program was timed."""
    panels = {
        f"{len(measured)} {noun}": dict(sorted(measured.items(), key=lambda item: -speed(item[1])))
        for group, noun in [("rows", "operations"), ("programs", "programs")]
        if (measured := results.group(group))
    }
    if not panels:
        return
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(10.5, 4 * len(panels)), layout="constrained")
        every_axes = figure.subplots(len(panels), sharey=True, squeeze=False)[:, 0]
        first = every_axes[0]
        first.set_yscale("log")
        for axes, (title, measured) in zip(every_axes, panels.items(), strict=True):
            draw_panel(axes, title, measured)
        low, high = first.get_ylim()
        ticks = [step * 10.0**power for power in range(-3, 5) for step in (1, 3)]
        ticks = [tick for tick in ticks if low <= tick <= high]
        first.set_yticks(ticks, ["NumPy" if tick == 1 else f"{tick:g}×" for tick in ticks])
        first.yaxis.set_minor_locator(NullLocator())
        for axes in every_axes:
            axes.set_ylabel("speed; higher is faster", color=INK)
        handles, labels = first.get_legend_handles_labels()
        # Matplotlib lists bars last.
        first.legend(
            handles[::-1],
            labels[::-1],
            ncols=len(labels),
            frameon=False,
            loc="upper right",
            handletextpad=0.3,
            columnspacing=1.2,
        )
        figure.savefig(file, transparent=True, bbox_inches="tight", metadata={"Date": None})
