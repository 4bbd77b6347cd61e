"""Records SciPy's answers for `Ndimage`, which RecordedFiltersTest replays."""

from collections.abc import Callable

import numpy as np
from recorded_calls import CODES, Java, Table, axes, doubles, sample, shape, view, with_nan
from scipy import ndimage

Oracle = Callable[..., object]

MODES = {
    "CONSTANT": "constant",
    "EDGE": "nearest",
    "REFLECT": "mirror",
    "SYMMETRIC": "reflect",
    "WRAP": "grid-wrap",
}
LINEAR = {
    "correlate": ndimage.correlate,
    "convolve": ndimage.convolve,
    "gaussianFilter": ndimage.gaussian_filter,
    "uniformFilter": ndimage.uniform_filter,
    "sobel": ndimage.sobel,
    "laplace": ndimage.laplace,
}
RANK = {
    "medianFilter": ndimage.median_filter,
    "minimumFilter": ndimage.minimum_filter,
    "maximumFilter": ndimage.maximum_filter,
}
EPSILONS = 4

table = Table("ndimage")


def mode(name: str) -> Java:
    return Java(f"e:PadMode.{name}", MODES[name])


def widened(x: np.ndarray) -> np.ndarray:
    """SciPy has no half precision, and wraps the sums of integers around."""
    return x.astype(np.result_type(x, np.float64))


def in_linear_type(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    dtype = x.dtype if x.dtype.kind in "fc" else np.dtype("f4")
    return y.astype(np.result_type(dtype, "c8") if y.dtype.kind == "c" else dtype)


def add_filter(
    name: str, *arguments: object, along: tuple = (), border: str = "", wide: bool = True
) -> None:
    keywords = ({"axes": along} if along else {}) | ({"mode": MODES[border]} if border else {})
    options = [axes(*along)] * bool(along) + ([mode(border)] if border else [])

    def oracle(x: np.ndarray, *rest: object) -> np.ndarray:
        y = (LINEAR | RANK)[name](widened(x), *rest[: len(arguments) - 1], **keywords)
        return y.astype(x.dtype) if name in RANK else in_linear_type(y, x)

    epsilons = 0 if name in RANK else EPSILONS
    table.add(f"Ndimage.{name}", oracle, *arguments, *options, epsilons=epsilons, wide=wide)


def windows(ndim: int) -> dict[str, list[object]]:
    """For each filter, the arguments of a window over so many axes."""
    weights = sample("f4", *(3, 2, 4)[:ndim], seed=1)
    sizes = {name: [size] for name, size in zip(RANK, (3, 2, 3), strict=True)}
    return sizes | {
        "correlate": [weights],
        "convolve": [weights],
        "gaussianFilter": [0.6],
        "uniformFilter": [4],
        "sobel": [-1],
        "laplace": [],
    }


def filters() -> None:
    picture, volume = sample("f4", 4, 5), sample("f4", 3, 4, 2)
    for name, window in windows(2).items():
        add_filter(name, picture, *window, wide=False)
        add_filter(name, view(sample("f4", 5, 4), "::-2, 1:", transposed=True), *window)
        add_filter(name, sample("f4", 0, 3), *window)
        for border in MODES:
            add_filter(name, picture, *window, border=border)
        if name != "sobel":
            add_filter(name, volume, *window, along=(0, 1))
            add_filter(name, volume, *window, along=(-1, 0), border="WRAP")
    for ndim, x in ((1, sample("f8", 6)), (3, volume)):
        for name, window in windows(ndim).items():
            add_filter(name, x, *window)
    add_filter("gaussianFilter", volume, doubles(1.5, 0, 0.4))
    add_filter("gaussianFilter", picture, doubles(0, 1), border="EDGE")
    for name in ("uniformFilter", *RANK):
        add_filter(name, volume, shape(2, 3, 1))
        add_filter(name, picture, shape(1, 4), border="CONSTANT")
    # SciPy's running sums and rank filters have no defined answer for NaN.
    holed = with_nan(sample("f4", 6, 6), 7)
    for name in ("gaussianFilter", "sobel", "laplace"):
        add_filter(name, holed, *windows(2)[name])
    add_filter("correlate", holed, np.array([[0, 1, 0], [2, 0, 3]], "f4"))


def wide_windows() -> None:
    # The tolerance is relative to the result, so the terms of a mean must not cancel.
    x = abs(sample("f8", 3, 2))
    for border in MODES:
        add_filter("gaussianFilter", x, 4.0, border=border)
        add_filter("convolve", x, sample("f4", 6, 5), border=border)
        for name in ("uniformFilter", *RANK):
            add_filter(name, x, 6 if name == "medianFilter" else 12, border=border)


def dtypes() -> None:
    for code in CODES:
        x = sample(code, 3, 3)
        for name in ("gaussianFilter", "correlate") + (() if code[0] == "c" else tuple(RANK)):
            add_filter(name, x, *windows(2)[name], border="CONSTANT")
        table.add("Ndimage.label", label, x, wide=True)
        add_resize(x, 2, 4)
        for order in (0, 1):
            add_mapping(x, np.array([[0.25, 1.75, 3], [1.25, 0, 1]], "f4"), order)
    for code in ("u1", "f2", "c8"):
        for name in ("correlate", "convolve"):
            add_filter(name, sample(code, 3, 3), sample("c8", 2, 3) / 3)


def label(x: np.ndarray) -> tuple[np.ndarray, int]:
    return ndimage.label(x != 0)


def add_resize(x: np.ndarray | Java, *lengths: int, wide: bool = True) -> None:
    def oracle(x: np.ndarray, lengths: tuple[int, ...]) -> np.ndarray:
        if x.dtype.kind == "c":  # SciPy ignores `grid_mode` for complex numbers.
            return oracle(x.real, lengths) + 1j * oracle(x.imag, lengths)
        factors = np.divide(lengths, x.shape)
        return in_linear_type(
            ndimage.zoom(widened(x), factors, order=1, mode="nearest", grid_mode=True), x
        )

    table.add("Ndimage.resize", oracle, x, shape(*lengths), epsilons=EPSILONS, wide=wide)


def add_mapping(
    x: np.ndarray | Java, coordinates: np.ndarray, *options: object, wide: bool = True
) -> None:
    def oracle(
        x: np.ndarray, at: np.ndarray, order: int = 1, border: str = "constant"
    ) -> np.ndarray:
        y = ndimage.map_coordinates(widened(x), at, order=order, mode=border)
        return in_linear_type(y, x) if order else y.astype(x.dtype)

    table.add(
        "Ndimage.mapCoordinates", oracle, x, coordinates, *options, epsilons=EPSILONS, wide=wide
    )


def resampling() -> None:
    picture = sample("f4", 4, 5)
    strided = view(sample("f4", 5, 4), "::-2, 1:", transposed=True)
    add_resize(picture, 7, 3, wide=False)
    add_resize(picture, 1, 5)
    add_resize(strided, 4, 5)
    add_resize(sample("f8", 1), 3)
    add_resize(sample("f8", 2, 3, 2), 3, 2, 2)
    add_resize(with_nan(picture, 7), 8, 10)
    points = sample("f4", 2, 3, 4) + 1.75
    add_mapping(picture, points, wide=False)
    add_mapping(strided, points)
    add_mapping(with_nan(picture, 6), points + 0.125)
    add_mapping(picture, sample("i2", 2, 9) // 2)
    add_mapping(picture, sample("f4", 2, 0))
    add_mapping(picture, np.array([[np.nan, 1, np.inf], [1, -np.inf, 1]], "f4"))
    add_mapping(sample("f4", 2, 2, 3, 2, 2), abs(sample("f4", 5, 6)) / 2.5)
    for border in MODES:
        for order in (0, 1):
            add_mapping(picture, 3 * points, order, mode(border))
            for length in (1, 3):
                line = np.arange(1, length + 1, dtype="f4")
                add_mapping(line, np.arange(-7, 8, 0.25, "f4")[None], order, mode(border))


def regions() -> None:
    table.add("Ndimage.label", label, sample("?", 9, 11))
    for x in (
        sample("?", 70),
        sample("?", 3, 1, 5, 6),
        view(sample("?", 9, 11), "::-1, 1:", transposed=True),
        with_nan(np.zeros((2, 3), "f4"), 1, 5),
        np.ones((3, 64), "?"),
        np.zeros((2, 2), "?"),
    ):
        table.add("Ndimage.label", label, x, wide=True)


for record in (filters, wide_windows, dtypes, resampling, regions):
    record()
table.save()
