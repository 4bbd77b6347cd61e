"""Starts a process for each library, and lets one of them run at a time.

A worker reads commands and writes replies, one to a line, with tabs between the words. A reply
starts with `ok`, or is `failed` after a stack trace. `serve.py` and `Worker.java` implement:

    version               the library's version
    load WORK FILE...     reads the .npy inputs of the work that the next commands do
    slice                 replaces each input by a view of every other element of its last axis
    save FILE             does the work and saves its result; replies `C` if that is in C order
    time SECONDS BATCH    times batches of calls, at least one; replies each one's seconds per call
    settle                does the work until ndcl has built every kernel that it can use
    peak                  does the work; replies the most bytes that arrays have held
    drop                  frees the inputs

ndcl's worker can also stand for a server:

    retain MEGABYTES      keeps that many megabytes of small Java objects alive
    fork                  starts a thread that repeats the work, whatever is loaded later
    join                  ends that thread; replies how many times it did the work
"""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

NDCL = "ndcl"
UNSCOPED = "ndcl, no Scope"
ON_JVM = "ndcl on jvm"
UNSCOPED_ON_JVM = "ndcl on jvm, no Scope"
CEILING = "ceiling"
NUMPY = "NumPy"
SCIPY = "SciPy"
PANDAS = "pandas"
PYTORCH = "PyTorch"
JAX = "JAX"
CUPY = "CuPy"
PYTORCH_CUDA = "PyTorch CUDA"
ND4J = "ND4J"
COMMONS_MATH = "Commons Math"


class WorkerError(Exception):
    """A library threw, or its process ended."""


class Worker:
    """A library's process. It is stopped between commands, so no thread of it spins meanwhile."""

    def __init__(self, command: list[str], environment: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment,
            text=True,
        )

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def ask(self, *words: object) -> list[str]:
        if self.has_ended():
            raise WorkerError("its process has ended")
        self.process.send_signal(signal.SIGCONT)
        try:
            print(*words, sep="\t", file=self.process.stdin, flush=True)
            status, *reply = self.process.stdout.readline().rstrip("\n").split("\t")
        finally:
            self.process.send_signal(signal.SIGSTOP)
        if status != "ok":
            raise WorkerError(f"`{words[0]}` failed")
        return reply

    def compiler_seconds(self) -> float:
        """The processor time of a JVM's compiler threads.

        The JVM's own figure leaves out a compilation until it ends, which can take half a second.
        """
        ticks = 0
        for thread in Path(f"/proc/{self.process.pid}/task").glob("*/stat"):
            # The thread may have ended.
            with suppress(FileNotFoundError, ProcessLookupError):
                name, _, status = thread.read_text().rpartition(")")
                if "CompilerThre" in name:
                    user, system = status.split()[11:13]
                    ticks += int(user) + int(system)
        return ticks / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        """Lets the process end as a program would, with its caches written."""
        self.process.send_signal(signal.SIGCONT)
        self.process.communicate()


@dataclass(frozen=True)
class Launcher:
    java: str
    class_path: str
    nd4j_class_path: str

    def start(self, library: str, environment: Mapping[str, str] | None = None) -> Worker:
        """Starts the library as a user would."""
        return Worker(self.command(library, []), environment or {})

    def start_for_turns(self, library: str) -> Worker:
        """A JVM's heap is fixed and touched, or the page faults of its growth would be timed."""
        # ND4J takes the limit of its native memory from that of the heap.
        limit = [] if library == ND4J else ["-Xmx1g"]
        return Worker(self.command(library, ["-Xms1g", *limit, "-XX:+AlwaysPreTouch"]), {})

    def example(self, main_class: str) -> list[str]:
        """The command for a program of `examples/`."""
        return [self.java, "--enable-native-access=ALL-UNNAMED", "-cp", self.class_path, main_class]

    def command(self, library: str, jvm_flags: list[str]) -> list[str]:
        def java(class_path: str, main: str, *flags: str) -> list[str]:
            flags += ("--enable-native-access=ALL-UNNAMED", *jvm_flags)
            return [self.java, *flags, "-cp", class_path, f"org.ndcl.benchmarks.{main}"]

        python = [sys.executable, str(Path(__file__).with_name("serve.py"))]
        return {
            NDCL: java(self.class_path, "NdclLibrary"),
            UNSCOPED: [*java(self.class_path, "NdclLibrary"), "unscoped"],
            ON_JVM: java(self.class_path, "NdclLibrary", "-Dndcl.device=jvm"),
            UNSCOPED_ON_JVM: [
                *java(self.class_path, "NdclLibrary", "-Dndcl.device=jvm"),
                "unscoped",
            ],
            CEILING: java(self.class_path, "Ceilings"),
            ND4J: java(self.nd4j_class_path, "Nd4jLibrary"),
            COMMONS_MATH: java(self.class_path, "CommonsMathLibrary", "-Dndcl.device=jvm"),
            NUMPY: [*python, "numpy"],
            SCIPY: [*python, "scipy"],
            PANDAS: [*python, "pandas"],
            PYTORCH: [*python, "pytorch"],
            JAX: [*python, "jax"],
            CUPY: [*python, "cupy"],
            PYTORCH_CUDA: [*python, "pytorch-cuda"],
        }[library]
