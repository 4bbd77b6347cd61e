"""Times the programs of `examples/` from launch to exit, beside their twins in Python.

A twin is the same program with SciPy and Matplotlib, in the folder `examples` beside this file.
Both take an input file and the name of a picture to save, and must print the same text.
"""

import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

from bench import Bench, Timings, WrongResultError, caches_in
from timing import Timing
from workers import NDCL, SCIPY, WorkerError

ROUNDS = 3
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


@dataclass(frozen=True)
class Example:
    name: str
    """That of the twin's module. The Java class has it with a capital."""
    description: str
    write_input: Callable[[Generator, Path], Path]
    """Writes a file into the folder, and returns its path."""


EXAMPLES: dict[str, Example] = {example.name: example for example in []}


def run(command: list[str], picture: Path, environment: Mapping[str, str]) -> tuple[float, str]:
    """The seconds that a process takes, and what it prints."""
    start = time.perf_counter()
    process = subprocess.run(
        [*command, picture], stdout=subprocess.PIPE, env=os.environ | environment, text=True
    )
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise WorkerError(f"it ended with status {process.returncode}")
    if not (picture.exists() and picture.read_bytes().startswith(PNG_SIGNATURE)):
        raise WrongResultError("it saved no picture")
    picture.unlink()
    return seconds, process.stdout


def time_example(bench: Bench, example: Example) -> Timings:
    """ndcl starts each round with empty caches. Python keeps those of an untimed first run."""
    timings = defaultdict(Timing)
    with TemporaryDirectory() as folder, bench.recording_failure(example, NDCL):
        file = str(example.write_input(np.random.default_rng(0), Path(folder)))
        picture = Path(folder, "picture.png")
        twin = Path(__file__).with_name("examples") / f"{example.name}.py"
        commands = {
            NDCL: [*bench.launcher.example(example.name.capitalize()), file],
            SCIPY: [sys.executable, str(twin), file],
        }
        _, expected = run(commands[SCIPY], picture, {})
        for turn in range(ROUNDS):
            for library, command in commands.items():
                caches = caches_in(f"{folder}/cache-{turn}") if library == NDCL else {}
                seconds, text = run(command, picture, caches)
                if text != expected:
                    raise WrongResultError(f"{library} printed {text!r}, not {expected!r}")
                timings[library].samples.append(seconds)
    return timings
