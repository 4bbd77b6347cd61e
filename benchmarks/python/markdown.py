"""Figures as text, and tables of them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from timing import Timing


def figure(value: float, unit: str = "") -> str:
    """Three significant digits, or nothing for a figure that was not measured."""
    if math.isnan(value):
        return ""
    return f"{value:.{decimals(value)}f}{unit}"


def decimals(value: float) -> int:
    return max(0, 2 - math.floor(math.log10(value)))


def duration(timing: Timing, unit_seconds: float = 1e-3) -> str:
    median, spread = timing.median / unit_seconds, timing.spread / unit_seconds
    if len(timing.samples) < 2:
        return figure(median)
    return f"{figure(median)} ± {spread:.{decimals(median)}f}"


def verdict(target: str, is_met: bool) -> str:
    return target if is_met else f"{target}, **missed**"


def at_least(value: float, target: float | None) -> str:
    return "" if target is None else verdict(f"{target:g}", value >= target)


def geometric_mean(values: Iterable[float]) -> float:
    """Leaves out what was not measured."""
    known = [value for value in values if not math.isnan(value)]
    return float(np.exp(np.mean(np.log(known)))) if known else math.nan


def section(title: str, legend: str, lines: Sequence[dict[str, str]]) -> str:
    """A table whose lines map headings to cells, without its empty columns."""
    if not lines:
        return ""
    every_heading = dict.fromkeys(heading for line in lines for heading in line)
    headings = [each for each in every_heading if any(line.get(each) for line in lines)]
    cells = [[line.get(heading, "") for heading in headings] for line in lines]
    table = (f"| {' | '.join(line)} |\n" for line in [headings, ["---"] * len(headings), *cells])
    return f"## {title}\n\n{legend}\n\n{''.join(table)}\n"
