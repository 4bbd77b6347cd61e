"""Records SciPy's answers for `Signal`."""

from collections.abc import Callable
from functools import partial

import numpy as np
from recorded_calls import CODES, Java, Table, axes, constant, sample, view, with_nan
from scipy import signal

table = Table("signal")


def band(kind: str, *cutoffs: float) -> Java:
    return Java(f"B:{kind} {' '.join(map(str, cutoffs))}", (np.squeeze(cutoffs), kind))


def peaks(height: float = -np.inf, distance: float = 1, prominence: float = 0) -> Java:
    conditions = {"height": height, "distance": distance, "prominence": prominence}
    return Java(f"P:{height} {distance} {prominence}", conditions)


def filtered(x: np.ndarray) -> np.dtype:
    """ndcl's dtype for a linear filter of x."""
    return np.result_type(x, "f4") if x.dtype.kind in "fc" else np.dtype("f4")


def in_double(function: Callable[..., np.ndarray], place: int) -> Callable[..., np.ndarray]:
    """Filters the argument in that place in double precision, and rounds as ndcl does."""

    def oracle(*arguments: object) -> np.ndarray:
        x = arguments[place]
        wide = x.astype(np.result_type(x, "f8"))
        return function(*arguments[:place], wide, *arguments[place + 1 :]).astype(filtered(x))

    return oracle


def butter(order: int, edges: tuple, fs: float = 2) -> np.ndarray:
    return signal.butter(order, *edges, fs=fs, output="sos")


def record_designs() -> None:
    bands = [band("lowpass", 40), band("highpass", 0.5), band("lowpass", 170)]
    for kind in ("bandpass", "bandstop"):
        bands += [band(kind, 0.5, 40), band(kind, 49.9, 50.1), band(kind, 100, 175)]
    for each in bands:
        for order in (1, 2, 3, 6):
            table.add("Signal.butter", butter, order, each, 360, epsilons=64)
    table.add("Signal.butter", butter, 5, band("highpass", 0.25), epsilons=8)


def record_filters() -> None:
    sos = signal.butter(3, 0.3, output="sos")
    sosfilt = partial(table.add, "Signal.sosfilt", in_double(signal.sosfilt, 1), epsilons=8)
    both = partial(table.add, "Signal.sosfiltfilt", in_double(signal.sosfiltfilt, 1), epsilons=16)
    lfilter = partial(table.add, "Signal.lfilter", in_double(signal.lfilter, 2), epsilons=16)
    b, a = np.array([0.5, 1, -0.25]), np.array([2, -1, 0.5, 0.125])
    for code in CODES:
        sosfilt(sos, sample(code, 7), wide=code != "f4")
    for add in (partial(sosfilt, sos), partial(both, sos), partial(lfilter, b, a)):
        add(sample("f4", 2, 13))
        add(view(sample("f8", 14, 4), "::-1, ::2"), 0)
        add(view(sample("f4", 2, 13, 3), transposed=True), -2)
        add(view(sample("c8", 14, 2), transposed=True))
        add(with_nan(sample("f4", 2, 13), 5))
        add(sample("i4", 13), wide=True)
    for count in (1, 3, 13):
        sosfilt(signal.butter(count, [0.2, 0.7], "bandpass", output="sos"), sample("f4", 20))
    both(signal.butter(2, [0.2, 0.7], "bandstop", output="sos"), sample("f8", 16))
    both(signal.butter(1, 0.1, "highpass", output="sos"), sample("f8", 7))
    lfilter(1, np.array([1, -1]), sample("f4", 9))
    lfilter(sample("f8", 30), a, sample("f4", 33))
    lfilter(3, 2, sample("f4", 5))
    for taps in (b, sample("f8", 12)):
        lfilter(taps, 2.0, with_nan(sample("f4", 2, 9), 1))
        lfilter(taps, 1, sample("c16", 2, 5, 2), 1)


def fftconvolve(*arguments: object) -> np.ndarray:
    x, y = arguments[:2]
    wide = (each.astype(np.result_type(each, "f8")) for each in (x, y))
    return signal.fftconvolve(*wide, *arguments[2:]).astype(
        np.result_type(filtered(x), filtered(y))
    )


def record_convolutions() -> None:
    add = partial(table.add, "Signal.fftconvolve", fftconvolve, epsilons=8)
    for mode in (constant(f"ConvolveMode.{name}") for name in ("FULL", "SAME", "VALID")):
        add(sample("f4", 9), sample("f4", 4), mode)
        add(sample("f8", 3), view(sample("f4", 8), "::-1"), mode)
        add(sample("u1", 4, 5), view(sample("c8", 2, 3), transposed=True), mode)
        add(sample("f4", 3, 6), sample("f4", 1, 3), mode, axes(1))
        add(sample("f4", 1, 6), sample("f4", 3, 2), mode)
        add(sample("i4", 5), sample("i4", 1), mode)
    add(np.array(2.0), np.array(3.0))
    add(sample("f4", 0), sample("f4", 3))


def record_trends() -> None:
    add = partial(table.add, "Signal.detrend", in_double(signal.detrend, 0), epsilons=8)
    for code in ("f4", "f8", "c8", "u1", "i8", "f2"):
        add(sample(code, 2, 7))
    for trend in (constant("Trend.LINEAR"), constant("Trend.CONSTANT")):
        add(view(sample("f4", 3, 5, 2), "::-1"), 1, trend)


def find_peaks(x: np.ndarray, conditions: dict | None = None) -> np.ndarray:
    return signal.find_peaks(x, **(conditions or {}))[0]


def record_peaks() -> None:
    add = partial(table.add, "Signal.findPeaks", find_peaks)
    # SciPy leaves open which of two equal peaks a distance removes, so these have no ties.
    walk = np.random.default_rng(1).normal(size=80).cumsum().astype("f4")
    for conditions in (peaks(), peaks(-3), peaks(distance=4.5), peaks(-5, 6, 1)):
        add(walk, conditions)
    add(view(walk, "::-2"), peaks(prominence=0.7))
    for seed in range(4):
        plateaus = sample("u1", 60, seed=seed) // 3
        add(plateaus, peaks(prominence=seed))
        add(with_nan(plateaus.astype("f4"), 0, 9, 30, 31), peaks(prominence=seed))
    add(np.array([0, np.inf, np.inf, -np.inf, 1, 0, 2, 2], "f4"), peaks(prominence=1))
    for code in ("?", "i8", "f2", "f8"):
        add(sample(code, 20), wide=True)
    for length in range(4):
        add(np.array([0, 1, 0], "f4")[:length])


def spectra(function: Callable[..., tuple]) -> Callable[..., tuple]:
    def oracle(
        x: np.ndarray, fs: float = 1, nperseg: int = 256, noverlap: int | None = None, at: int = -1
    ) -> tuple:
        *scales, power = function(x, fs, nperseg=nperseg, noverlap=noverlap, axis=at)
        return *scales, power

    return oracle


def record_spectra() -> None:
    for function in (signal.welch, signal.spectrogram):
        add = partial(table.add, f"Signal.{function.__name__}", spectra(function), epsilons=16)
        for length in (16, 9, 2, 50):
            add(sample("f4", 37), 360, length)
        add(sample("i1", 520))
        add(sample("f8", 2, 20), 0.5, 8, 0)
        add(sample("c8", 21), 10, 6, 5)
        add(sample("i4", 12), 1, 5)
        add(view(sample("f4", 2, 15, 3), "::-1", transposed=True), 8, 6, 2, axes(1))
        add(with_nan(sample("f4", 2, 12), 1), 1, 4)


record_designs()
record_filters()
record_convolutions()
record_trends()
record_peaks()
record_spectra()
table.save()
