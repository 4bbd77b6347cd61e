"""How long to warm a library up, how long to time it, and what to make of the samples."""

import math
from dataclasses import dataclass, field

import numpy as np

from workers import Worker

ROUNDS = 5
TURN_SECONDS = 0.12
# A sample of shorter calls is a batch of them, so that reading the clock adds nothing.
SHORTEST_SAMPLE_SECONDS = 2e-4
# A JVM takes this long to compile the path of a call that does little else.
SHORT_CALL_WARM_UP_SECONDS = 1.0
LONGEST_WARM_UP_SECONDS = 3.0
# Only a library that takes seconds for a call gets fewer than ROUNDS of them.
LONGEST_TIMING_SECONDS = 4.0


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
        """Takes turns until one is no longer 5% faster than the best before it."""
        best, spent = math.inf, 0.0
        while spent < LONGEST_WARM_UP_SECONDS:
            turn = self.turn()
            spent += sum(turn.samples) * self.batch
            self.batch = math.ceil(SHORTEST_SAMPLE_SECONDS / turn.median)
            is_compiled = turn.median > 1e-3 or spent >= SHORT_CALL_WARM_UP_SECONDS
            if turn.median > 1 or (is_compiled and turn.median > 0.95 * best):
                return
            best = min(best, turn.median)

    def measure(self) -> None:
        if sum(self.timing.samples) * self.batch < LONGEST_TIMING_SECONDS:
            self.timing.samples += self.turn().samples

    def turn(self) -> Timing:
        return Timing([float(each) for each in self.worker.ask("time", TURN_SECONDS, self.batch)])
