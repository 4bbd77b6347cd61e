"""The tables of single small calls, and of the sweep."""

from bench import Timings, speed
from markdown import at_least, duration, figure, geometric_mean, section
from measure import Results
from small_cases import SMALL_ARRAYS
from sweep_cases import ALLOWED_SECONDS, EXPONENTS, FAMILIES, SWEEP
from workers import NDCL, NUMPY, UNSCOPED

MICROSECONDS = "Times are in microseconds: the median, and half the interquartile range."
SWEEP_MEAN_TARGET = 1.2


def against_numpy(timings: Timings) -> dict[str, str]:
    times = {library: duration(timings[library], 1e-6) for library in (NDCL, NUMPY)}
    return times | {"× NumPy": figure(speed(timings))}


def small_arrays(results: Results) -> str:
    lines = [
        {"case": name, "work": SMALL_ARRAYS[name].description}
        | against_numpy(timings)
        | {
            "target, × NumPy": at_least(speed(timings), SMALL_ARRAYS[name].target),
            "with no `Scope`, × NumPy": figure(timings[NUMPY].mean / timings[UNSCOPED].mean),
        }
        for name, timings in results.group("small-arrays").items()
    ]
    legend = (
        f"{MICROSECONDS} Each call that makes an array has a `Scope` of its own, whose cost is "
        "included. The last column compares means, so that collections count."
    )
    return section("Small and mid-size arrays", legend, lines)


def is_above_floor(name: str, timings: Timings) -> bool:
    excess = timings[NDCL].median - timings[NUMPY].median
    return speed(timings) >= SWEEP[name].target or excess <= ALLOWED_SECONDS


def sweep(results: Results) -> str:
    measured = results.group("sweep")
    if not measured:
        return ""

    def mean(prefixes: tuple[str, ...]) -> float:
        return geometric_mean(
            speed(each) for name, each in measured.items() if name.startswith(prefixes)
        )

    means = []
    for exponent in EXPONENTS:
        prefixes = tuple(f"{family}/1e{exponent}/" for family in FAMILIES)
        chosen = [name in measured for name in SWEEP if name.startswith(prefixes)]
        if any(chosen):
            means.append(
                {"elements": f"{10**exponent:,}"}
                | {family: figure(mean((f"{family}/1e{exponent}/",))) for family in FAMILIES}
                | {"all": figure(mean(prefixes))}
                | {"target": at_least(mean(prefixes), SWEEP_MEAN_TARGET if all(chosen) else None)}
            )
    misses = [
        {"case": name}
        | against_numpy(timings)
        | {"floor": at_least(speed(timings), SWEEP[name].target)}
        for name, timings in measured.items()
        if not is_above_floor(name, timings)
    ]
    legend = (
        "Geometric means of × NumPy, over dtypes and over contiguous and sliced inputs. Of "
        f"{len(measured)} cases, {len(misses)} are under their floor and more than "
        f"{ALLOWED_SECONDS * 1e6:g} µs behind NumPy."
    )
    return section("Sweep", legend, means) + section("Sweep: under the floor", MICROSECONDS, misses)


def every_sweep_case(results: Results) -> str:
    lines = [{"case": name} | against_numpy(each) for name, each in results.group("sweep").items()]
    return section("Sweep: every case", MICROSECONDS, lines)
