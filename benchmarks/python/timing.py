"""How long to warm a library up, how long to time it, and what to make of the samples."""

import math
from dataclasses import dataclass, field

import numpy as np

from workers import Worker

ROUNDS = 5
TURN_SECONDS = 0.1
WARM_UP_TURN_SECONDS = 0.05
# A compilation counts only once it ends, and one can take more than half a second.
COMPILER_TURN_SECONDS = 1.0
MAX_COMPILER_TURNS = 5
# A sample of shorter calls is a batch of them, so that reading the clock adds nothing.
MIN_SAMPLE_SECONDS_LENGTH = 2e-4
# Only a library that takes seconds for a call gets fewer than ROUNDS of them.
MAX_TIMING_SECONDS_LENGTH = 4.0


@dataclass
class Timing:
    """Seconds per call. With no samples, as after a failure, every figure is NaN."""

    samples: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return self.percentile(50)

    @property
    def spread(self) -> float:
        return (self.percentile(75) - self.percentile(25)) / 2

    @property
    def mean(self) -> float:
        return float(np.mean(self.samples)) if self.samples else math.nan

    def percentile(self, rank: int) -> float:
        return float(np.percentile(self.samples, rank)) if self.samples else math.nan


class Stopwatch:
    """Times the work that a worker has loaded, one short turn after another."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.batch = 1
        self.timing = Timing()

    def warm_up(self) -> None:
        self.run_until_steady()
        self.run_until_compiled()

    def run_until_steady(self) -> None:
        """Takes turns until one is no longer 5% faster than the best before it."""
        best = math.inf
        while True:
            median = self.warming_turn(WARM_UP_TURN_SECONDS)
            if median > 1 or median > 0.95 * best:
                return
            best = median

    def run_until_compiled(self) -> None:
        """A JVM gains in steps with plateaus between, and its compiler takes a core meanwhile."""
        compiled = self.compiler_seconds()
        for _ in range(MAX_COMPILER_TURNS if compiled else 0):
            self.warming_turn(COMPILER_TURN_SECONDS)
            before, compiled = compiled, self.compiler_seconds()
            if compiled - before < 0.1 * COMPILER_TURN_SECONDS:
                return

    def warming_turn(self, seconds: float) -> float:
        median = self.turn(seconds).median
        self.batch = math.ceil(MIN_SAMPLE_SECONDS_LENGTH / median)
        return median

    def compiler_seconds(self) -> float:
        return float(*self.worker.ask("compiled"))

    def measure(self) -> None:
        if sum(self.timing.samples) * self.batch < MAX_TIMING_SECONDS_LENGTH:
            self.timing.samples += self.turn(TURN_SECONDS).samples

    def turn(self, seconds: float) -> Timing:
        return Timing([float(each) for each in self.worker.ask("time", seconds, self.batch)])
