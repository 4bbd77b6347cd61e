"""Gives the libraries the same inputs, checks their results, and times them in turns."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import numpy as np

from cases import Case
from timing import THOROUGH, Schedule, Stopwatch, Timing
from workers import CEILING, COMMONS_MATH, NDCL, NUMPY, Launcher, Worker, WorkerError

Timings = dict[str, Timing]


def speed(timings: Timings, over: str = NUMPY, library: str = NDCL) -> float:
    return timings[over].median / timings[library].median


class Named(Protocol):
    @property
    def name(self) -> str: ...


class WrongResultError(Exception):
    """A result is not the reference's."""


@dataclass(frozen=True)
class Trial:
    """A case's inputs, in files for the workers, and the reference's result."""

    case: Case
    inputs: list[np.ndarray]
    files: list[Path]
    result_file: Path
    expected: np.ndarray

    def load(self, worker: Worker) -> None:
        worker.ask("load", self.case.work, *self.files)
        if self.case.is_sliced:
            worker.ask("slice")

    def save(self, worker: Worker) -> str:
        (order,) = worker.ask("save", self.result_file)
        return order

    def check(self, library: str, worker: Worker) -> None:
        self.check_saved(library, self.save(worker))

    def check_saved(self, library: str, order: str) -> None:
        actual, expected = np.load(self.result_file), self.expected
        self.result_file.unlink()
        if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
            raise WrongResultError(
                f"{actual.dtype} {actual.shape} should be {expected.dtype} {expected.shape}"
            )
        # Or a view could pass for a copy.
        if expected.flags.c_contiguous and order != "C":
            raise WrongResultError("the result is not in C order")
        is_ndcl = library.startswith(NDCL)
        check = self.case.check if is_ndcl else self.case.peer_check or self.case.check
        accepted = check(actual, expected, self.inputs)
        if not accepted.all():
            raise WrongResultError(f"{np.sum(~accepted)} of {accepted.size} checked values differ")


def caches_in(folder: str) -> dict[str, str]:
    """The variables that make ndcl and the drivers keep their kernels in the folder."""
    names = {"XDG_CACHE_HOME": "", "POCL_CACHE_DIR": "/pocl", "CUDA_CACHE_PATH": "/cuda"}
    return {name: folder + suffix for name, suffix in names.items()}


class Bench:
    """Keeps a worker for each library, and goes on past a failure, which it records."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.workers: dict[str, Worker] = {}
        self.versions: dict[str, str] = {}
        self.failures: list[str] = []

    def worker(self, library: str) -> Worker:
        if library not in self.workers or self.workers[library].has_ended():
            self.workers[library] = self.launcher.start_for_turns(library)
            (self.versions[library],) = self.workers[library].ask("version")
        return self.workers[library]

    def close(self) -> None:
        while self.workers:
            self.workers.popitem()[1].close()

    @contextmanager
    def trial(self, case: Case) -> Iterator[Trial]:
        inputs = case.inputs(np.random.default_rng(0))
        with TemporaryDirectory() as folder:
            files = [Path(folder, f"input-{i}.npy") for i in range(len(inputs))]
            for file, array in zip(files, inputs, strict=True):
                np.save(file, array)
            result_file = Path(folder, "result.npy")
            reference = self.worker(case.reference)
            reference.ask("load", case.work, *files)
            if case.is_sliced:
                reference.ask("slice")
            reference.ask("save", result_file)
            expected = np.load(result_file)
            result_file.unlink()
            yield Trial(case, inputs, files, result_file, expected)

    @contextmanager
    def recording_failure(self, case: Named, library: str) -> Iterator[None]:
        try:
            yield
        except (WorkerError, WrongResultError) as error:
            self.failures.append(f"{case.name} in {library}: {error}")
            print(f"FAILED: {self.failures[-1]}", file=sys.stderr)

    def compare(
        self, case: Case, libraries: list[str], ceiling: str = "", schedule: Schedule = THOROUGH
    ) -> Timings:
        """Times the reference, the libraries and one of the device's ceilings, in turns."""
        watches = {case.reference: Stopwatch(self.worker(case.reference), schedule)}
        timings = defaultdict(Timing)
        with self.trial(case) as trial:
            for library in libraries:
                with self.recording_failure(case, library):
                    trial.load(self.worker(library))
                    # Before the check, so that the code that is checked is the code that is timed.
                    self.worker(library).ask("settle")
                    start = time.perf_counter()
                    trial.check(library, self.worker(library))
                    seconds = time.perf_counter() - start
                    if library == COMMONS_MATH and seconds > 5:
                        # Warming up would change nothing, and take minutes.
                        timings[library] = Timing([seconds])
                    else:
                        watches[library] = Stopwatch(self.worker(library), schedule)
        if ceiling:
            with self.recording_failure(case, CEILING):
                self.worker(CEILING).ask("load", ceiling)
                watches[CEILING] = Stopwatch(self.worker(CEILING), schedule)
        for step in [Stopwatch.warm_up] + [Stopwatch.measure] * schedule.rounds:
            for library in list(watches):
                watch = watches.pop(library)
                with self.recording_failure(case, library):
                    step(watch)
                    watches[library] = watch
        for library, watch in watches.items():
            watch.worker.ask("drop")
            timings[library] = watch.timing
        return timings

    def first_run(self, trial: Trial, library: str, cache: str) -> list[float]:
        """The seconds from launching a new process to its first result; none after a failure."""
        start = time.perf_counter()
        with (
            closing(self.launcher.start(library, caches_in(cache))) as worker,
            self.recording_failure(trial.case, library),
        ):
            trial.load(worker)
            worker.ask("time", 0, 1)
            seconds = time.perf_counter() - start
            trial.check(library, worker)
            return [seconds]
        return []

    def whole_run(self, trial: Trial, library: str, cache: str) -> list[float]:
        """The seconds from launch to exit of a process that loads, computes and saves."""
        with self.recording_failure(trial.case, library):
            start = time.perf_counter()
            with closing(self.launcher.start(library, caches_in(cache))) as worker:
                trial.load(worker)
                order = trial.save(worker)
            seconds = time.perf_counter() - start
            trial.check_saved(library, order)
            return [seconds]
        return []

    def peak_bytes(self, trial: Trial, library: str) -> float:
        """The most that arrays hold while a new process does the work, by either route."""
        with (
            closing(self.launcher.start(library)) as worker,
            self.recording_failure(trial.case, library),
        ):
            trial.load(worker)
            worker.ask("settle")
            (peak,) = worker.ask("peak")
            trial.check(library, worker)
            return float(peak)
        return float("nan")
