"""Times ndcl beside its peers, and writes tables and a chart.

With no name, it measures everything. A name chooses a suite, or a part of one:

  rows            {rows}
  decompositions  {decompositions}
  capabilities    {capabilities}
  programs        {programs};
                  first-run, or for one of them first-run/fluid
  examples        {examples}
  small-arrays    {small-arrays}
  sweep           with its suite, a family or a part of one, such as sweep/sort/1e4/float32:
                  {sweep}
  server          {server}
  feel            small, startup, expressions, unscoped, jvm, sizes, shapes, memory, footprint;
                  or a part, such as jvm/sort, sizes/chain/1e4 or shapes/f-order
"""

import argparse
import os
import signal
import sys
import textwrap
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import report
from bench import Bench
from capabilities import CAPABILITIES
from measure import GROUPS, PATHS, Measurer, paths_called
from sweep_cases import FAMILIES
from workers import (
    COMMONS_MATH,
    CUPY,
    JAX,
    ND4J,
    NDCL,
    NUMPY,
    PANDAS,
    PYTORCH,
    PYTORCH_CUDA,
    SCIPY,
    Launcher,
    WorkerError,
)


def parse_arguments() -> argparse.Namespace:
    suites = ("rows", "decompositions", "capabilities", "programs", "small-arrays", "server")
    names = {suite: GROUPS[suite] for suite in (*suites, "examples")} | {"sweep": FAMILIES}
    members = {
        suite: f"\n{' ' * 18}".join(textwrap.wrap(", ".join(each), 80, break_on_hyphens=False))
        for suite, each in names.items()
    }
    parser = argparse.ArgumentParser(
        prog="benchmarks/run",
        usage="%(prog)s [--driver pocl|pocl7|intel] [--numpy-only] [name...]",
        description=__doc__.format(**members),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--numpy-only", action="store_true", help="time each case beside its reference alone"
    )
    parser.add_argument("names", nargs="*", metavar="name")
    arguments = parser.parse_args()
    for name in arguments.names:
        if not paths_called(name):
            parser.error(f"nothing is called {name}; --help lists the names")
    return arguments


def installed_peers(launcher: Launcher, is_gpu: bool) -> list[str]:
    modules = {CUPY: "cupy", PYTORCH_CUDA: "torch"} if is_gpu else {PYTORCH: "torch", JAX: "jax"}
    peers = [peer for peer, module in modules.items() if find_spec(module)]
    if is_gpu:
        return peers
    return [*peers, ND4J, COMMONS_MATH] if launcher.nd4j_class_path else [*peers, COMMONS_MATH]


def with_installed_references(paths: set[str]) -> set[str]:
    """Leaves out what this Python cannot compare: that of a GPU machine may have only NumPy."""
    modules = {NUMPY: "numpy", SCIPY: "scipy", PANDAS: "pandas", PYTORCH: "torch"}
    for name, case in CAPABILITIES.items():
        if f"capabilities/{name}" in paths and not find_spec(modules[case.reference]):
            print(f"{name} is left out, as it needs {case.reference}", file=sys.stderr)
            paths = paths - {f"capabilities/{name}"}
    examples = {path for path in paths if path.startswith("examples/")}
    if examples and not (find_spec("scipy") and find_spec("matplotlib")):
        print("The examples are left out, as they need SciPy and Matplotlib", file=sys.stderr)
        paths = paths - examples
    return paths


def main() -> None:
    arguments = parse_arguments()
    paths = {path for name in arguments.names for path in paths_called(name)} or set(PATHS)
    # The scripts that start this one know where things are. benchmarks/run first starts it with
    # nothing built, to hear of a wrong name at once.
    if "BENCHMARK_CLASS_PATH" not in os.environ:
        return
    paths = with_installed_references(paths)
    launcher = Launcher(
        os.environ["BENCHMARK_JAVA"],
        os.environ["BENCHMARK_CLASS_PATH"],
        os.environ.get("BENCHMARK_ND4J_CLASS_PATH", ""),
    )
    folder = Path(os.environ["BENCHMARK_RESULTS"])
    folder.mkdir(parents=True, exist_ok=True)

    # Unwinding wakes the stopped workers, so that they can end.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with closing(Bench(launcher)) as bench:
        try:
            bench.worker(NDCL)
        except WorkerError:
            sys.exit("benchmarks: ndcl could not start on its default device")
        device = bench.versions[NDCL]
        is_gpu = ":gpu:" in device
        peers = [] if arguments.numpy_only else installed_peers(launcher, is_gpu)
        print(f"ndcl {device}, beside {', '.join([NUMPY, *peers])}", file=sys.stderr)
        results = Measurer(bench, paths, peers, has_ceilings="opencl:" in device).run()

    libraries = dict.fromkeys([NDCL, NUMPY, SCIPY, PANDAS, PYTORCH, *peers])
    versions = [f"{name} {bench.versions[name]}" for name in libraries if name in bench.versions]
    text = f"# Benchmarks\n\n{'; '.join(versions)}.\n\n{report.tables(results, is_gpu)}"
    failures = "".join(f"- **Failed:** {failure}\n" for failure in bench.failures)
    text += failures or "Every result agrees with its reference.\n"
    (folder / "results.md").write_text(text, encoding="utf-8")
    print(f"\n{text}")
    (folder / "chart.svg").unlink(missing_ok=True)
    # The Python of a GPU machine may lack Matplotlib.
    if find_spec("matplotlib"):
        import chart

        chart.draw(results, folder / "chart.svg")
    print(f"The results are in {folder}", file=sys.stderr)
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
