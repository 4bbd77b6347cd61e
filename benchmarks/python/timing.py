"""How long to warm a library up, how long to time it, and what to make of the samples."""

import math
import time
from dataclasses import dataclass, field

import numpy as np

from workers import Worker

# A sample of shorter calls is a batch of them, so that reading the clock adds nothing.
MIN_SAMPLE_SECONDS_LENGTH = 2e-4
# Only a library that takes seconds for a call gets fewer turns than its schedule has.
MAX_TIMING_SECONDS_LENGTH = 4.0


@dataclass(frozen=True)
class Schedule:
    """The number and the length of a library's turns."""

    rounds: int = 5
    turn_seconds: float = 0.1
    warm_up_turn_seconds: float = 0.05
    compiler_turn_seconds: float = 1.0
    max_compiler_seconds: float = 5.0
    max_warm_up_call_seconds: float = 1.0
    """A call that takes longer gains nothing from more turns."""


THOROUGH = Schedule()
# For a series of cases that run mostly the same code, so that each adds little to compile.
SHORT = Schedule(turn_seconds=0.05, warm_up_turn_seconds=0.02, compiler_turn_seconds=0.25)
BRIEF = Schedule(
    rounds=3,
    turn_seconds=0.01,
    warm_up_turn_seconds=0.005,
    compiler_turn_seconds=0.03,
    max_compiler_seconds=1.0,
    max_warm_up_call_seconds=0.01,
)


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

    def __init__(self, worker: Worker, schedule: Schedule = THOROUGH) -> None:
        self.worker = worker
        self.schedule = schedule
        self.batch = 1
        self.timing = Timing()

    def warm_up(self) -> None:
        self.run_until_steady()
        self.run_until_compiled()

    def run_until_steady(self) -> None:
        """Takes turns until one is no longer 5% faster than the best before it."""
        best = math.inf
        while True:
            median = self.warming_turn(self.schedule.warm_up_turn_seconds)
            if median > self.schedule.max_warm_up_call_seconds or median > 0.95 * best:
                return
            best = median

    def run_until_compiled(self) -> None:
        """A JVM gains in steps with plateaus between, and its compiler takes a core meanwhile."""
        compiled = self.worker.compiler_seconds()
        deadline = time.perf_counter() + self.schedule.max_compiler_seconds
        while compiled and time.perf_counter() < deadline:
            start = time.perf_counter()
            self.warming_turn(self.schedule.compiler_turn_seconds)
            before, compiled = compiled, self.worker.compiler_seconds()
            if compiled - before < 0.1 * (time.perf_counter() - start):
                return

    def warming_turn(self, seconds: float) -> float:
        median = self.turn(seconds).median
        self.batch = math.ceil(MIN_SAMPLE_SECONDS_LENGTH / median)
        return median

    def measure(self) -> None:
        if sum(self.timing.samples) * self.batch < MAX_TIMING_SECONDS_LENGTH:
            self.timing.samples += self.turn(self.schedule.turn_seconds).samples

    def turn(self, seconds: float) -> Timing:
        return Timing([float(each) for each in self.worker.ask("time", seconds, self.batch)])
