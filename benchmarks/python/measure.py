"""Takes the chosen measurements, with a line of progress for each."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Bench, Timings
from capabilities import CAPABILITIES
from cases import COMMONS_MATH_CASES, DECOMPOSITIONS, EXPRESSIONS, ROWS, SHAPES, SIZES, SMALL, Case
from example_cases import EXAMPLES, time_example
from markdown import figure
from program_cases import PROGRAMS
from server import SERVER, Figures
from small_cases import IN_PLACE, SMALL_ARRAYS
from sweep_cases import SWEEP
from timing import BRIEF, SHORT, Timing
from workers import COMMONS_MATH, ND4J, NDCL, NUMPY, ON_JVM, UNSCOPED, UNSCOPED_ON_JVM

EMPTY_CACHE = "empty cache"
WARM_CACHE = "warm cache"
# The processes that are timed from launch to exit, by column. Each round starts with empty caches.
WHOLE_RUNS = [
    {EMPTY_CACHE: UNSCOPED, WARM_CACHE: UNSCOPED, NUMPY: NUMPY},
    {EMPTY_CACHE: UNSCOPED, ON_JVM: UNSCOPED_ON_JVM, NUMPY: NUMPY},
]
ROW_VARIANTS = {"rows": NDCL, "feel/unscoped": UNSCOPED, "feel/jvm": ON_JVM}
ARITHMETIC_CEILINGS = {"sgemm": "float", "dgemm": "double"}
# What the work may store besides its inputs and result: centroid's distances are a reduction's.
REDUCTION_BYTES = {"chain": 0, "centroid": 100_000 * 32 * 4}

GROUPS = {
    **dict.fromkeys(ROW_VARIANTS, ROWS),
    "decompositions": DECOMPOSITIONS,
    "capabilities": CAPABILITIES,
    "programs": PROGRAMS,
    "programs/first-run": PROGRAMS,
    "examples": EXAMPLES,
    "small-arrays": SMALL_ARRAYS,
    "sweep": SWEEP,
    "server": SERVER,
    "feel/sizes": SIZES,
    "feel/shapes": SHAPES,
    "feel/memory": REDUCTION_BYTES,
    "feel": ["small", "startup", "expressions", "footprint"],
}
PATHS = [f"{group}/{name}" for group, names in GROUPS.items() for name in names]


def paths_called(name: str) -> list[str]:
    """The measurements whose path starts with the name, with or without its suite.

    The sweep needs its suite, because some of its families have the names of rows.
    """
    return [
        path
        for path in PATHS
        if f"{path}/".startswith(f"{name}/")
        or (not path.startswith("sweep/") and f"{path}/".partition("/")[2].startswith(f"{name}/"))
    ]


@dataclass
class Results:
    """Each measurement under its path."""

    timings: dict[str, Timings] = field(default_factory=dict)
    sizes: dict[str, dict[str, float]] = field(default_factory=dict)
    server: dict[str, Figures] = field(default_factory=dict)

    def group(self, group: str) -> dict[str, Timings]:
        paths = {name: f"{group}/{name}" for name in GROUPS[group]}
        return {name: self.timings[path] for name, path in paths.items() if path in self.timings}


class Measurer:
    def __init__(self, bench: Bench, paths: set[str], peers: list[str], has_ceilings: bool) -> None:
        self.bench = bench
        self.paths = paths
        self.peers = peers
        self.has_ceilings = has_ceilings
        self.results = Results()
        self.start = time.monotonic()

    def run(self) -> Results:
        for row in ROWS.values():
            self.time_row(row)
        for group in ("decompositions", "capabilities", "feel/sizes", "feel/shapes"):
            # Together, the pools and heaps that earlier suites leave would exhaust the machine.
            self.bench.close()
            for path, name in self.chosen(group):
                has_peer = group == "decompositions" and name in COMMONS_MATH_CASES
                peers = self.among(COMMONS_MATH) if has_peer else []
                self.record(path, self.bench.compare(GROUPS[group][name], [NDCL, *peers]))
        self.bench.close()
        for suite in (self.time_programs, self.time_small_arrays, self.sweep, self.load_server):
            suite()
            self.bench.close()
        if "feel/small" in self.paths:
            self.record("feel/small", self.bench.compare(SMALL, [NDCL, *self.among(ND4J)]))
        self.time_first_runs()
        self.measure_sizes()
        return self.results

    def time_row(self, row: Case) -> None:
        """Times the row once for all the tables that it stands in."""
        groups = [group for group in ROW_VARIANTS if f"{group}/{row.name}" in self.paths]
        if not groups:
            return
        libraries = [ROW_VARIANTS[group] for group in groups]
        ceiling = ""
        if "rows" in groups:
            absent = [COMMONS_MATH, ND4J] if row.name == "fft" else [COMMONS_MATH]
            libraries += [peer for peer in self.peers if peer not in absent]
            ceiling = ARITHMETIC_CEILINGS.get(row.name, "copy") if self.has_ceilings else ""
        elif UNSCOPED in libraries:
            libraries.append(NDCL)
        timings = self.bench.compare(row, libraries, ceiling)
        paths = [f"{group}/{row.name}" for group in groups]
        self.results.timings |= dict.fromkeys(paths, timings)
        self.record(paths[0], timings)

    def time_programs(self) -> None:
        for path, name in self.chosen("programs"):
            timings = self.bench.compare(PROGRAMS[name], [UNSCOPED])
            timings[NDCL] = timings.pop(UNSCOPED, Timing())
            self.record(path, timings)

    def time_small_arrays(self) -> None:
        for path, name in self.chosen("small-arrays"):
            libraries = [UNSCOPED] if name in IN_PLACE else [NDCL, UNSCOPED]
            timings = self.bench.compare(SMALL_ARRAYS[name], libraries, schedule=SHORT)
            if name in IN_PLACE:
                timings[NDCL] = timings[UNSCOPED]
            self.record(path, timings)

    def sweep(self) -> None:
        """Only a family's first case waits long for the JIT compiler."""
        previous = ""
        for path, name in self.chosen("sweep"):
            family = name.partition("/")[0]
            schedule = BRIEF if family == previous else SHORT
            self.record(path, self.bench.compare(SWEEP[name], [NDCL], schedule=schedule))
            previous = family

    def load_server(self) -> None:
        for path, name in self.chosen("server"):
            case, measure = SERVER[name]
            with self.bench.recording_failure(case, NDCL):
                self.results.server[name] = measure(self.bench)
            self.show_progress(path, "")

    def time_first_runs(self) -> None:
        for path, name in self.chosen("programs/first-run"):
            self.record(path, self.whole_runs(PROGRAMS[name]))
        for path, name in self.chosen("examples"):
            self.record(path, time_example(self.bench, EXAMPLES[name]))
        if "feel/startup" in self.paths:
            self.record("feel/startup", self.launches(SMALL, [NDCL] * 5 + self.among(ND4J)))
        if "feel/expressions" in self.paths:
            self.record("feel/expressions", self.launches(EXPRESSIONS, [NDCL] * 3))

    def whole_runs(self, program: Case) -> Timings:
        """Times whole processes in turns. The warm cache is what the round's first run left."""
        timings = defaultdict(Timing)
        with self.bench.trial(program) as trial:
            for libraries in WHOLE_RUNS:
                with TemporaryDirectory() as cache:
                    for column, library in libraries.items():
                        timings[column].samples += self.bench.whole_run(trial, library, cache)
        return timings

    def launches(self, case: Case, libraries: list[str]) -> Timings:
        """Times a new process with empty kernel caches, for each mention of a library."""
        timings = defaultdict(Timing)
        with self.bench.trial(case) as trial:
            for library in libraries:
                with TemporaryDirectory() as cache:
                    timings[library].samples += self.bench.first_run(trial, library, cache)
        return timings

    def measure_sizes(self) -> None:
        for path, name in self.chosen("feel/memory"):
            with self.bench.trial(ROWS[name]) as trial:
                peaks = {each: self.bench.peak_bytes(trial, each) for each in (NDCL, NUMPY)}
                needed = sum(array.nbytes for array in [*trial.inputs, trial.expected])
            self.results.sizes[path] = peaks | {"limit": 1.1 * (needed + REDUCTION_BYTES[name])}
            self.show_progress(path, "")
        if "feel/footprint" in self.paths:
            ours = jars(self.bench.launcher.class_path)
            theirs = jars(self.bench.launcher.nd4j_class_path) - ours
            sizes = {NDCL: ours} | dict.fromkeys(self.among(ND4J), theirs)
            self.results.sizes["feel/footprint"] = {"limit": 8e6} | {
                library: sum(jar.stat().st_size for jar in files)
                for library, files in sizes.items()
            }
            self.show_progress("feel/footprint", "")

    def among(self, peer: str) -> list[str]:
        return [peer] if peer in self.peers else []

    def chosen(self, group: str) -> Iterator[tuple[str, str]]:
        paths = ((f"{group}/{name}", name) for name in GROUPS[group])
        return ((path, name) for path, name in paths if path in self.paths)

    def record(self, path: str, timings: Timings) -> None:
        self.results.timings[path] = timings
        medians = (f"{name} {figure(each.median * 1e3, ' ms')}" for name, each in timings.items())
        self.show_progress(path, "; ".join(medians))

    def show_progress(self, path: str, figures: str) -> None:
        done = sum(map(len, (self.results.timings, self.results.sizes, self.results.server)))
        seconds = time.monotonic() - self.start
        print(f"[{done}/{len(self.paths)}, {seconds:.0f} s] {path}  {figures}", file=sys.stderr)


def jars(class_path: str) -> set[Path]:
    return {Path(entry) for entry in class_path.split(":") if entry.endswith(".jar")}
