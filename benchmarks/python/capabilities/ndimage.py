"""Image filters, resizing and labelling, beside `scipy.ndimage`."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import checks
from cases import Case, Inputs, by_name, uniform
from checks import Check
from workers import SCIPY

Call = Callable[[], object]

SIDE = 2048
PICTURE = uniform((SIDE, SIDE))


def patches(random: Generator) -> list[np.ndarray]:
    """A mask of ragged patches, half of it true."""
    coarse = np.kron(random.random((SIDE // 16, SIDE // 16)), np.ones((16, 16)))
    return [coarse + 0.25 * random.random((SIDE, SIDE)) > 0.625]


def gaussian(x: np.ndarray) -> Call:
    from scipy.ndimage import gaussian_filter

    return lambda: gaussian_filter(x, 2)


def median(x: np.ndarray) -> Call:
    from scipy.ndimage import median_filter

    return lambda: median_filter(x, 3)


def resize(x: np.ndarray) -> Call:
    from scipy.ndimage import zoom

    return lambda: zoom(x, (1500 / SIDE, 2500 / SIDE), order=1, mode="nearest", grid_mode=True)


def label(mask: np.ndarray) -> Call:
    from scipy import ndimage

    return lambda: ndimage.label(mask)[0]


def case(name: str, description: str, inputs: Inputs, check: Check, target: float) -> Case:
    return Case(name, description, inputs, check, target, reference=SCIPY)


# SciPy computes in double precision, and ndcl in the input's. The values are at most 1.
ROUNDING = checks.within(4 * np.finfo(np.float32).eps)

# fmt: off
CASES = by_name(
    case("gaussian-filter", "Gaussian filter with sigma 2, 2048 × 2048", PICTURE, ROUNDING, 3),
    case("median-filter", "3 × 3 median filter, 2048 × 2048", PICTURE, checks.exact, 3),
    case("resize", "`resize` from 2048 × 2048 to 1500 × 2500", PICTURE, ROUNDING, 3),
    case("label", "`label` of ragged patches, 2048 × 2048", patches, checks.exact, 1),
)
# fmt: on

PREPARERS = {"gaussian-filter": gaussian, "median-filter": median, "resize": resize, "label": label}
