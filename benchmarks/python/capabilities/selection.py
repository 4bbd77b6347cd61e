"""Finding the largest elements, and partitioning around the median."""

from collections.abc import Callable

import numpy as np

import checks
from cases import SIDE, SQUARE, Case, by_name, uniform

K = 10


def top_k(x: np.ndarray) -> Callable[[], np.ndarray]:
    """NumPy has no such function, so this is the usual partition, and then a sort of the best."""

    def largest() -> np.ndarray:
        best = np.argpartition(x, -K)[..., -K:]
        order = np.argsort(-np.take_along_axis(x, best, -1))
        return np.take_along_axis(x, np.take_along_axis(best, order, -1), -1)

    return largest


def partition(x: np.ndarray) -> Callable[[], np.ndarray]:
    return lambda: np.partition(x, x.shape[-1] // 2)


def same_sides(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """The order on each side of the pivot is not defined."""
    middle = expected.shape[-1] // 2
    actual_sides, expected_sides = (
        np.concat([np.sort(side) for side in np.split(x, [middle, middle + 1], -1)], -1)
        for x in (actual, expected)
    )
    return actual_sides == expected_sides


SHAPES = {"": ("2²⁴ elements", SIDE * SIDE), "-rows": ("each row of 4096 × 4096", SQUARE)}
WORKS = {
    "top-k": (f"the {K} largest of", checks.exact),
    "partition": ("around the median of", same_sides),
}
CASES = by_name(
    *(
        Case(work + suffix, f"{action} {what}", uniform(shape), check, 1, work_name=work)
        for work, (action, check) in WORKS.items()
        for suffix, (what, shape) in SHAPES.items()
    )
)
PREPARERS = {"top-k": top_k, "partition": partition}
