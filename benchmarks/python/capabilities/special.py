"""Special functions, beside `scipy.special`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cases import Case, by_name
from workers import SCIPY

SHAPE = (2048, 2048)


def prepare(function: str, x: np.ndarray) -> Callable[[], object]:
    from scipy import special

    keywords = {"axis": 1} if function == "logsumexp" else {}
    return partial(getattr(special, function), x, **keywords)


def close(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """SciPy's own error is absolute near a zero, and up to x² ulps in the tail of `ndtr`."""
    eps = np.finfo(expected.dtype).eps
    return np.isclose(actual, expected, rtol=64 * eps, atol=4 * eps)


def case(function: str, description: str, low: float, high: float, dtype: type) -> Case:
    return Case(
        f"special-{function}",
        f"`{function}` {description}, 2048 × 2048 `{np.dtype(dtype).name.upper()}`",
        lambda random: [random.uniform(low, high, SHAPE).astype(dtype)],
        close,
        1,
        reference=SCIPY,
    )


CASES = by_name(
    case("logsumexp", "over rows", -10, 10, np.float32),
    case("expit", "from -10 to 10", -10, 10, np.float32),
    case("ndtr", "from -5 to 5", -5, 5, np.float64),
    case("ndtri", "from 0 to 1", 0, 1, np.float64),
    case("gammaln", "from 0 to 20", 0, 20, np.float64),
)

PREPARERS = {name: partial(prepare, name.removeprefix("special-")) for name in CASES}
