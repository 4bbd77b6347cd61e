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


def recording(random: Generator, folder: Path) -> Path:
    """Five minutes at 360 Hz of uneven beats with drift, hum and noise, as a converter's counts."""
    t = np.arange(300 * 360) / 360
    starts = np.cumulative_sum(random.uniform(0.6, 1, 500), include_initial=True)
    phase = t - starts[np.searchsorted(starts, t, "right") - 1]
    beats = np.exp(-(((phase - 0.2) / 0.012) ** 2)) + 0.3 * np.exp(-(((phase - 0.45) / 0.05) ** 2))
    rest = 0.5 * np.sin(2 * np.pi * 0.2 * t) + 0.1 * np.sin(2 * np.pi * 60 * t)
    counts = 1024 + 200 * random.normal(beats + rest, 0.02)
    np.savez_compressed(folder / "ecg.npz", ecg=counts.astype(np.uint16))
    return folder / "ecg.npz"


def photograph(random: Generator, folder: Path) -> Path:
    """Bright and dark patches under noise."""
    from matplotlib.image import imsave
    from scipy.ndimage import gaussian_filter

    patches = gaussian_filter(random.standard_normal((768, 1024)), 12)
    grey = 0.5 + 0.3 * np.tanh(2 * patches / patches.std())
    path = folder / "photograph.png"
    imsave(path, np.clip(grey[..., None] + random.normal(0, 0.05, (*grey.shape, 3)), 0, 1))
    return path


EXAMPLES: dict[str, Example] = {
    example.name: example
    for example in [
        Example("ecg", "the beats and spectrum of five minutes of ECG", recording),
        Example("regions", "the bright regions of a 1024 × 768 photograph", photograph),
    ]
}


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
