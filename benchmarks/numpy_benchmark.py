"""Times one row in NumPy, and saves its result for the other libraries to be checked against.

Prints the lower quartile, the median and the upper quartile of the times, in milliseconds.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

ROWS: dict[str, Callable[..., np.ndarray]] = {
    "cast": lambda a: a.astype(np.float32),
    "transpose": lambda a: a.T.copy(order="C"),
    "images": lambda a: a.transpose(0, 3, 1, 2).astype(np.float32, order="C"),
    "strided": lambda a: a[::2, ::2].copy(),
}


def sample_millis(work: Callable[[], object], seconds: float) -> list[float]:
    """Calls `work` until `seconds` have passed, and returns the time of each call."""
    samples = []
    deadline = time.perf_counter() + seconds
    while (start := time.perf_counter()) < deadline:
        work()
        samples.append((time.perf_counter() - start) * 1e3)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=ROWS)
    parser.add_argument("warm_up_seconds", type=float)
    parser.add_argument("measured_seconds", type=float)
    parser.add_argument("result", type=Path)
    parser.add_argument("inputs", type=Path, nargs="*")
    arguments = parser.parse_args()

    row = ROWS[arguments.row]
    inputs = [np.load(path) for path in arguments.inputs]
    np.save(arguments.result, row(*inputs))

    sample_millis(lambda: row(*inputs), arguments.warm_up_seconds)
    samples = sample_millis(lambda: row(*inputs), arguments.measured_seconds)
    print(*np.percentile(samples, [25, 50, 75]))


if __name__ == "__main__":
    main()
