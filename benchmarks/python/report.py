"""The results as Markdown tables, with each missed target marked."""

import math

import report_server
import report_small
from bench import Timings, speed
from capabilities import CAPABILITIES
from capabilities.gradients import FORWARD_PASSES, MAX_OVER_FORWARD
from capabilities.reductions import MAX_OVER_SUM
from cases import DECOMPOSITIONS, EXPRESSIONS, GEMM_OPERATIONS, OVER_PYTORCH, ROWS, SMALL, Case
from example_cases import EXAMPLES
from markdown import at_least, duration, figure, geometric_mean, section, verdict
from measure import ARITHMETIC_CEILINGS, EMPTY_CACHE, GROUPS, WARM_CACHE, Results
from program_cases import LOOPING, PROGRAMS
from workers import (
    CEILING,
    COMMONS_MATH,
    CUPY,
    JAX,
    ND4J,
    NDCL,
    NUMPY,
    ON_JVM,
    PYTORCH,
    PYTORCH_CUDA,
    SCIPY,
    UNSCOPED,
)

ROW_PEERS = [NUMPY, PYTORCH, JAX, ND4J, CUPY, PYTORCH_CUDA]
MILLISECONDS = "Times are in milliseconds: the median, and half the interquartile range."
# About what PoCL takes for a run's first kernel, for which an exit may have to wait.
FIRST_BUILD_SECONDS = 1
# What one call of each ceiling does in Ceilings.java.
COPY_BYTES = 2 * (256 << 20)
CEILING_OPERATIONS = 1 << 32
# On a GPU, these rows must reach 80% of the copy bandwidth, and these beat every peer.
MEMORY_BOUND = {"cast", "transpose", "images", "strided", "add", "chain", "exp", "sum", "columns"}
MEMORY_BOUND |= {"distance", "stencil"}
FUSED = {"chain", "haversine", "distance", "softmax", "stencil", "centroid"}


def over_fastest_peer(timings: Timings) -> tuple[float, str]:
    timed = [peer for peer in ROW_PEERS if timings[peer].samples]
    fastest = min(timed, key=lambda peer: timings[peer].median, default=NUMPY)
    return speed(timings, fastest), fastest


def share_of_ceiling(row: Case, timings: Timings) -> tuple[float, str]:
    """The row's share of the arithmetic peak or the copy bandwidth, and that ceiling as text."""
    if row.name in ARITHMETIC_CEILINGS:
        needed, done, unit = GEMM_OPERATIONS, CEILING_OPERATIONS, " GFLOPS"
    else:
        needed, done, unit = row.least_bytes, COPY_BYTES, " GB/s"
    ceiling = done / timings[CEILING].median
    return needed / timings[NDCL].median / ceiling, figure(ceiling / 1e9, unit)


def gpu_targets(row: Case, timings: Timings) -> str:
    targets = []
    if row.name in MEMORY_BOUND:
        targets.append(verdict("80% of copy", share_of_ceiling(row, timings)[0] >= 0.8))
    if row.name in FUSED:
        is_ahead = all(speed(timings, peer) > 1 for peer in (CUPY, PYTORCH_CUDA))
        targets.append(verdict("ahead of both", is_ahead))
    return "; ".join(targets)


def against_pytorch(name: str, timings: Timings) -> str:
    if name not in OVER_PYTORCH or not timings[PYTORCH].samples:
        return ""
    ratio = speed(timings, PYTORCH)
    return f"{figure(ratio)}; {at_least(ratio, OVER_PYTORCH[name])}"


def times(timings: Timings, *libraries: str) -> dict[str, str]:
    return {library: duration(timings[library]) for library in libraries}


def rows(results: Results, is_gpu: bool) -> str:
    measured = results.group("rows")
    lines = []
    for name, timings in measured.items():
        row = ROWS[name]
        over_fastest, fastest = over_fastest_peer(timings)
        share, ceiling = share_of_ceiling(row, timings)
        lines.append(
            {"benchmark": name, "work": row.description}
            | times(timings, NDCL, *ROW_PEERS)
            | {
                "× NumPy": figure(speed(timings)),
                "× ND4J": figure(speed(timings, ND4J)),
                "× fastest other library": figure(over_fastest, f" {fastest}"),
                "share of ceiling": "" if math.isnan(share) else f"{share:.0%} of {ceiling}",
                "target, × NumPy": at_least(speed(timings), row.target),
                "× PyTorch, and its target": against_pytorch(name, timings),
                "target on a GPU": gpu_targets(row, timings) if is_gpu else "",
            }
        )
    if len(measured) == len(ROWS):
        over_numpy, over_nd4j = (
            geometric_mean(speed(timings, peer) for timings in measured.values())
            for peer in (NUMPY, ND4J)
        )
        over_fastest = geometric_mean(over_fastest_peer(each)[0] for each in measured.values())
        nd4j_target = "" if math.isnan(over_nd4j) else f"; × ND4J {at_least(over_nd4j, 10)}"
        lines.append(
            {
                "benchmark": "geometric mean",
                "× NumPy": figure(over_numpy),
                "× ND4J": figure(over_nd4j),
                "× fastest other library": figure(over_fastest),
                "target, × NumPy": at_least(over_numpy, 4) + nd4j_target,
            }
        )
    legend = (
        f"{MILLISECONDS} The ceiling is the device's copy bandwidth or arithmetic peak, timed in "
        "turn with the benchmark. Part of the other libraries' time is page faults on newly "
        "allocated results, which ndcl's pool avoids."
    )
    return section("Array operations", legend, lines)


def decompositions(results: Results) -> str:
    lines = [
        {"benchmark": name, "work": DECOMPOSITIONS[name].description}
        | times(timings, NDCL, NUMPY, COMMONS_MATH)
        | {
            "× NumPy": figure(speed(timings)),
            "× Commons Math": figure(speed(timings, COMMONS_MATH)),
            "target, × NumPy": at_least(speed(timings), DECOMPOSITIONS[name].target),
        }
        for name, timings in results.group("decompositions").items()
    ]
    return section("Decompositions", f"All are `FLOAT64`. {MILLISECONDS}", lines)


def capabilities(results: Results) -> str:
    lines = []
    for name, timings in results.group("capabilities").items():
        case = CAPABILITIES[name]
        ratio = speed(timings, case.reference)
        lines.append(
            {
                "benchmark": name,
                "work": case.description,
                "peer": case.reference,
                NDCL: duration(timings[NDCL]),
                "the peer": duration(timings[case.reference]),
                "× the peer": figure(ratio),
                "target": at_least(ratio, case.target),
            }
        )
    return section("Beside SciPy, PyTorch, pandas and NumPy", MILLISECONDS, lines)


def gradients(results: Results) -> str:
    timings = results.group("capabilities")
    lines = []
    for name, forward in FORWARD_PASSES.items():
        if name in timings and forward in timings:
            ratio = timings[name][NDCL].median / timings[forward][NDCL].median
            lines.append(
                {
                    "benchmark": name,
                    "forward pass": duration(timings[forward][NDCL]),
                    "value and gradient": duration(timings[name][NDCL]),
                    "times as long": figure(ratio),
                    "at most": verdict(f"{MAX_OVER_FORWARD}", ratio <= MAX_OVER_FORWARD),
                }
            )
    return section("Gradients against ndcl's forward pass", MILLISECONDS, lines)


def shared_passes(results: Results) -> str:
    timings = results.group("capabilities")
    lines = []
    if "statistics" in timings and "statistics-sum" in timings:
        four, one = timings["statistics"][NDCL], timings["statistics-sum"][NDCL]
        ratio = four.median / one.median
        lines.append(
            {
                "`sum`": duration(one),
                "`min`, `max`, `mean` and `std`": duration(four),
                "times as long": figure(ratio),
                "at most": verdict(f"{MAX_OVER_SUM}", ratio <= MAX_OVER_SUM),
            }
        )
    return section("Four statistics against ndcl's sum", MILLISECONDS, lines)


def against_numpy(case: Case, timings: Timings) -> dict[str, str]:
    return times(timings, NDCL, NUMPY) | {
        "× NumPy": figure(speed(timings)),
        "target, × NumPy": at_least(speed(timings), case.target),
    }


def programs(results: Results) -> str:
    measured = results.group("programs")
    lines = [
        {"program": name, "work": PROGRAMS[name].description}
        | {"looping": "yes" if name in LOOPING else ""}
        | against_numpy(PROGRAMS[name], timings)
        for name, timings in measured.items()
    ]
    for title, names, target in [("the looping ones", LOOPING, 1.5), ("all", PROGRAMS, 2)]:
        if names.keys() <= measured.keys():
            mean = geometric_mean(speed(measured[name]) for name in names)
            lines.append(
                {
                    "program": f"geometric mean of {title}",
                    "× NumPy": figure(mean),
                    "target, × NumPy": at_least(mean, target),
                }
            )
    legend = (
        f"{MILLISECONDS} No program has a `Scope`. The looping ones work on arrays of 10 to "
        "100,000 elements."
    )
    return section("Programs", legend, lines)


def first_runs(results: Results) -> str:
    lines = []
    for name, timings in results.group("programs/first-run").items():
        limits = {
            "target: Python + 1 s": timings[NUMPY].median + 1,
            "target: `jvm` + one build": timings[ON_JVM].median + FIRST_BUILD_SECONDS,
        }
        columns = {EMPTY_CACHE: EMPTY_CACHE, WARM_CACHE: WARM_CACHE, "on `jvm`": ON_JVM}
        lines.append(
            {"program": name}
            | {title: duration(timings[key], 1) for title, key in columns.items()}
            | {"Python": duration(timings[NUMPY], 1)}
            | {
                title: verdict(figure(limit), timings[EMPTY_CACHE].median <= limit)
                for title, limit in limits.items()
            }
        )
    legend = (
        "Seconds from launch to exit of a process that loads the inputs, runs the program once and "
        "saves the result: the median, and half the interquartile range. The warm cache holds what "
        "one earlier run left. The targets are for the empty cache, and count a build as "
        f"{FIRST_BUILD_SECONDS} s."
    )
    return section("First runs", legend, lines)


def examples(results: Results) -> str:
    lines = []
    for name, timings in results.group("examples").items():
        limit = timings[SCIPY].median + 1
        lines.append(
            {
                "example": name,
                "work": EXAMPLES[name].description,
                NDCL: duration(timings[NDCL], 1),
                "Python": duration(timings[SCIPY], 1),
                "target: Python + 1 s": verdict(figure(limit), timings[NDCL].median <= limit),
            }
        )
    legend = (
        "Seconds from launch to exit of a program that loads a file and saves a picture: the "
        "median, and half the interquartile range. ndcl's classes are compiled, and its caches are "
        "empty. Python uses SciPy and Matplotlib."
    )
    return section("Examples", legend, lines)


def unscoped_slowdown(timings: Timings) -> float:
    """Compares means, since a median would hide the occasional collection."""
    return timings[UNSCOPED].mean / timings[NDCL].mean


def feel_line(measure: str, ndcl: str, peers: str, target: str, is_met: bool) -> dict[str, str]:
    return {
        "measure": measure,
        NDCL: ndcl,
        "other libraries": peers,
        "target": verdict(target, is_met),
    }


def latencies(results: Results) -> list[dict[str, str]]:
    lines = []
    if timings := results.timings.get("feel/small"):
        text = {
            name: f"{duration(each, 1e-6)} µs" for name, each in timings.items() if each.samples
        }
        peers = ", ".join(f"{peer} {text[peer]}" for peer in (NUMPY, ND4J) if peer in text)
        ours, is_met = text.get(NDCL, ""), speed(timings) >= SMALL.target
        lines.append(feel_line(SMALL.description, ours, peers, "no slower than NumPy", is_met))
    for path, measure, limit in [
        ("feel/startup", "JVM start to first small result", 0.35),
        ("feel/expressions", f"{EXPRESSIONS.description}; new JVM, empty kernel cache", 2),
    ]:
        if timings := results.timings.get(path):
            ours = f"{duration(timings[NDCL], 1)} s"
            peers = f"{ND4J} {duration(timings[ND4J], 1)} s" if timings[ND4J].samples else ""
            lines.append(
                feel_line(measure, ours, peers, f"{limit} s", timings[NDCL].median <= limit)
            )
    return lines


def sweeps(results: Results) -> list[dict[str, str]]:
    lines = []
    if measured := results.group("feel/unscoped"):
        ratios = {name: unscoped_slowdown(timings) for name, timings in measured.items()}
        worst = max(ratios, key=ratios.__getitem__)
        mean = geometric_mean(ratios.values())
        ours = f"{figure(mean)} × as long; at worst {figure(ratios[worst])} ({worst})"
        measure = f"the {len(ratios)} array operations with no `Scope` and no `release()`, `-Xmx1g`"
        is_met = all(ratio <= 1.5 for ratio in ratios.values())
        lines.append(feel_line(measure, ours, "", "each within 1.5 ×", is_met))
    if measured := results.group("feel/jvm"):
        mean = geometric_mean(speed(timings, library=ON_JVM) for timings in measured.values())
        measure = f"the {len(measured)} array operations on `jvm`, geometric mean"
        lines.append(feel_line(measure, figure(mean, " × NumPy"), "", "2 ×", mean >= 2))
    for group, measure in [
        ("feel/sizes", "`chain` and `distance` from 10² to 10⁸ elements"),
        ("feel/shapes", "odd shapes, F order and `FLOAT64`"),
    ]:
        if ratios := {name: speed(timings) for name, timings in results.group(group).items()}:
            worst = min(ratios, key=ratios.__getitem__)
            target = GROUPS[group][worst].target
            ours = f"at worst {figure(ratios[worst])} × NumPy ({worst})"
            is_met = all(ratio >= target for ratio in ratios.values())
            lines.append(feel_line(measure, ours, "", f"none under {target} ×", is_met))
    return lines


def sizes(results: Results) -> list[dict[str, str]]:
    lines = []
    for path, size in results.sizes.items():
        name = path.rpartition("/")[2]
        is_footprint = name == "footprint"
        measure = (
            "library and required dependencies" if is_footprint else f"peak memory of `{name}`"
        )
        text = {library: figure(count / 1e6, " MB") for library, count in size.items()}
        peers = ", ".join(f"{peer} {text[peer]}" for peer in (NUMPY, ND4J) if peer in text)
        lines.append(
            feel_line(measure, text[NDCL], peers, text["limit"], size[NDCL] <= size["limit"])
        )
    return lines


def details(results: Results) -> list[str]:
    unscoped = [
        {
            "benchmark": name,
            "in a `Scope`": figure(timings[NDCL].mean * 1e3),
            "with none": figure(timings[UNSCOPED].mean * 1e3),
            "× as long": figure(unscoped_slowdown(timings)),
            "target": verdict("1.5", unscoped_slowdown(timings) <= 1.5),
        }
        for name, timings in results.group("feel/unscoped").items()
    ]
    on_jvm = [
        {"benchmark": name}
        | times(timings, ON_JVM, NUMPY)
        | {"× NumPy": figure(speed(timings, library=ON_JVM))}
        for name, timings in results.group("feel/jvm").items()
    ]
    by_size, by_shape = (
        [
            {"case": name} | against_numpy(GROUPS[group][name], timings)
            for name, timings in results.group(group).items()
        ]
        for group in ("feel/sizes", "feel/shapes")
    )
    return [
        section("With no Scope", "Mean milliseconds, so that collections count.", unscoped),
        section("On jvm", MILLISECONDS, on_jvm),
        section("Sizes", MILLISECONDS, by_size),
        section("Shapes", MILLISECONDS, by_shape),
    ]


def tables(results: Results, is_gpu: bool) -> str:
    feel = latencies(results) + sweeps(results) + sizes(results)
    return "".join(
        [
            rows(results, is_gpu),
            decompositions(results),
            capabilities(results),
            gradients(results),
            shared_passes(results),
            programs(results),
            first_runs(results),
            examples(results),
            report_small.small_arrays(results),
            report_small.sweep(results),
            report_server.server(results),
            section(
                "Latency, memory and other cases", "Spreads are half the interquartile range.", feel
            ),
            *details(results),
            report_small.every_sweep_case(results),
        ]
    )
