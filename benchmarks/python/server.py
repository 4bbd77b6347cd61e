"""What ndcl costs the application around it: pauses, and one thread's wait for another's work."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

from bench import Bench
from cases import Case, uniform
from checks import epsilons, exact, within
from timing import Stopwatch, Timing
from workers import NDCL, UNSCOPED, Worker

Figures = dict[str, float]

# Long enough for several collections.
TURN_SECONDS = 3
# The default limit, a quarter of the machine's memory, may not hold the live objects.
HEAP = "-Xmx2g"


def image_and_layers(random: Generator) -> list[np.ndarray]:
    arrays = [random.random((1, 784), np.float32)]
    for fan_in, fan_out in [(784, 256), (256, 10)]:
        arrays.append(random.standard_normal((fan_in, fan_out), np.float32) / fan_in**0.5)
        arrays.append(random.standard_normal(fan_out, np.float32) / 10)
    return arrays


INCREMENT = Case("increment", "", uniform(1_000_000, dtype=np.float64), exact)
# The results are about 1, and come from two layers of sums of hundreds of FLOAT32 terms.
REQUEST = Case("request", "", image_and_layers, within(1e-5))
PRODUCT = Case("matmul", "", uniform((1500, 1500), (1500, 1500), dtype=np.float64), epsilons(64))


@contextmanager
def server(bench: Bench, library: str, *flags: str) -> Iterator[Worker]:
    with closing(Worker(bench.launcher.command(library, [HEAP, *flags]), {})) as worker:
        yield worker


def load_checked(bench: Bench, case: Case, worker: Worker) -> None:
    with bench.trial(case) as trial:
        trial.load(worker)
        worker.ask("settle")
        trial.check(NDCL, worker)


def long_turn(worker: Worker) -> Timing:
    """Times each call by itself."""
    return Stopwatch(worker).turn(TURN_SECONDS)


def stopped_seconds(log: Path) -> float:
    """The time in safepoints, which is every pause of all threads, whatever the collector."""
    return sum(map(int, re.findall(r"Total: (\d+) ns", log.read_text()))) / 1e9


def start_loop(bench: Bench, worker: Worker, megabytes: int) -> None:
    worker.ask("retain", megabytes)
    load_checked(bench, INCREMENT, worker)
    Stopwatch(worker).warm_up()


def pauses(bench: Bench) -> Figures:
    with TemporaryDirectory() as folder:
        log = Path(folder, "safepoints.log")
        with server(bench, UNSCOPED, f"-Xlog:safepoint:file={log}::filecount=0") as worker:
            start_loop(bench, worker, 500)
            before, start = stopped_seconds(log), time.perf_counter()
            long_turn(worker)
            seconds = time.perf_counter() - start
            return {"stopped": (stopped_seconds(log) - before) / seconds}


def unscoped_loop(bench: Bench) -> Figures:
    figures = {}
    for library in (NDCL, UNSCOPED):
        with server(bench, library) as worker:
            start_loop(bench, worker, 200)
            figures[library] = long_turn(worker).mean
    return figures


def requests(bench: Bench) -> Figures:
    with server(bench, UNSCOPED) as worker:
        load_checked(bench, REQUEST, worker)
        Stopwatch(worker).warm_up()
        alone = long_turn(worker)
        load_checked(bench, PRODUCT, worker)
        with bench.trial(REQUEST) as trial:
            start = time.perf_counter()
            worker.ask("fork")
            trial.load(worker)
            trial.check(NDCL, worker)
            beside = long_turn(worker)
            (products,) = worker.ask("join")
            seconds = time.perf_counter() - start
    return {
        "rate alone": 1 / alone.mean,
        "rate beside": 1 / beside.mean,
        "99th percentile": beside.percentile(99),
        "rate of products": int(products) / seconds,
    }


SERVER: dict[str, tuple[Case, Callable[[Bench], Figures]]] = {
    "pauses": (INCREMENT, pauses),
    "unscoped-loop": (INCREMENT, unscoped_loop),
    "requests": (REQUEST, requests),
}
