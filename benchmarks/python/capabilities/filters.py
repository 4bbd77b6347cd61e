"""Recursive filters and power spectra, beside `scipy.signal`."""

from collections.abc import Callable

import numpy as np

import checks
from cases import Case, by_name, uniform
from workers import SCIPY

Call = Callable[[], object]

RATE = 360
SEGMENT = 1024


def sosfilt(x: np.ndarray) -> Call:
    from scipy import signal

    sos = signal.butter(4, [5, 40], "bandpass", fs=RATE, output="sos")
    return lambda: signal.sosfilt(sos, x)


def welch(x: np.ndarray) -> Call:
    from scipy import signal

    return lambda: signal.welch(x, RATE, nperseg=SEGMENT)[1]


def case(name: str, description: str, shape: tuple[int, ...], work: str) -> Case:
    inputs = uniform(shape, dtype=np.float64)
    return Case(name, description, inputs, checks.close, 1, work_name=work, reference=SCIPY)


# fmt: off
CASES = by_name(
    case("sosfilt", "`sosfilt`, 4 sections, one channel of 2²² samples", (1 << 22,), "sosfilt"),
    case("sosfilt-channels", "`sosfilt`, 4 sections, 64 channels of 2¹⁶ samples",
         (64, 1 << 16), "sosfilt"),
    case("welch", "`welch`, 2²² samples in segments of 1,024", (1 << 22,), "welch"),
)
# fmt: on

PREPARERS = {"sosfilt": sosfilt, "welch": welch}
