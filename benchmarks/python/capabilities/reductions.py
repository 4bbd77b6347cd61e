"""Reductions that share passes over memory, beside NumPy."""

from collections.abc import Callable

import numpy as np

from cases import SIDE, SQUARE, Case, by_name, squares, uniform
from checks import epsilons, within

Call = Callable[[], object]

EPSILON = 1e-5
MAX_OVER_SUM = 2.2


def layer_norm(x: np.ndarray, gain: np.ndarray, bias: np.ndarray) -> Call:
    def call() -> np.ndarray:
        centred = x - x.mean(axis=1, keepdims=True)
        return centred / np.sqrt(x.var(axis=1, keepdims=True) + EPSILON) * gain + bias

    return call


def statistics(x: np.ndarray) -> Call:
    return lambda: np.stack([x.min(), x.max(), x.mean(), x.std()])


# fmt: off
CASES = by_name(
    # The results are under 3, and a mean's few epsilons are divided by a deviation of 0.29.
    Case("layer-norm", "over the rows of 4096 × 4096, with a gain and a bias",
         uniform(SQUARE, SIDE, SIDE), within(1e-5), 6),
    Case("statistics", "`min`, `max`, `mean` and `std` of 4096 × 4096, by `Nd.eval`",
         squares(1), epsilons(32)),
    Case("statistics-sum", "`sum` of the same array", squares(1), epsilons(32), work_name="sum"),
)
# fmt: on

PREPARERS = {"layer-norm": layer_norm, "statistics": statistics}
