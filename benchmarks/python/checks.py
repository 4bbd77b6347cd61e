"""How far a result may be from NumPy's."""

from collections.abc import Callable

import numpy as np

Check = Callable[[np.ndarray, np.ndarray, list[np.ndarray]], np.ndarray]
"""Takes a result, NumPy's result and the inputs, and tells which elements are acceptable."""


def exact(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """For work that only moves values, or rounds each step as IEEE 754 prescribes."""
    return actual == expected


def epsilons(count: float) -> Check:
    """A relative difference of so many times the dtype's epsilon, which is at least one ulp."""
    return lambda actual, expected, _: (
        abs(actual - expected) <= count * np.finfo(expected.dtype).eps * abs(expected)
    )


def within(distance: float) -> Check:
    return lambda actual, expected, _: abs(actual - expected) <= distance


def close(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """For FLOAT64 work of many steps, on values of about 1 or more."""
    return np.isclose(actual, expected, rtol=1e-10, atol=1e-10)


def spectrum(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """Each level of butterflies rounds terms that may be as large as the largest result."""
    levels = np.log2(expected.shape[-1])
    return abs(actual - expected) <= levels * np.finfo(expected.dtype).eps * abs(expected).max()


def contracted_chain(
    actual: np.ndarray, expected: np.ndarray, inputs: list[np.ndarray]
) -> np.ndarray:
    """Fused multiply-adds round each of the chain's two terms differently, and they may cancel."""
    a, b, c = inputs
    return abs(actual - expected) <= 4 * np.finfo(a.dtype).eps * ((2 * a + 3 * b) * c + a / b)


def same_percentiles(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """For 2²⁴ normals from different generators, whose percentiles differ by 0.001 by chance."""
    step = expected.size // 100
    return abs(np.sort(actual)[step:-step:step] - np.sort(expected)[step:-step:step]) <= 0.01


def near_ties(actual: np.ndarray, expected: np.ndarray, inputs: list[np.ndarray]) -> np.ndarray:
    """Accepts another centroid only if rounding could have decided between the two.

    A sum of n squares is off by up to about n/2 epsilons, in either direction.
    """
    points, centroids = (each.astype(np.float64) for each in inputs)
    chosen, best = (((points - centroids[each]) ** 2).sum(1) for each in (actual, expected))
    return abs(chosen - best) <= (points.shape[1] + 2) * np.finfo(np.float32).eps * best


def nearly_all_equal(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """For chaotic work, in which one rounding can change the fate of a rare element."""
    return np.asarray(np.mean(actual != expected) <= 1e-5)
