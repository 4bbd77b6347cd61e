"""The worker process of one Python library. `workers.py` describes the commands."""

import sys
import time
import traceback
import tracemalloc
from collections.abc import Callable

import numpy as np

from libraries import LIBRARIES, Library


class Server:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.work: Callable[[], object] = lambda: None
        self.name = ""
        self.inputs: list[np.ndarray] = []
        self.input_bytes = 0

    def version(self) -> list[object]:
        return [self.library.version]

    def load(self, name: str, *files: str) -> list[object]:
        inputs = [np.load(file) for file in files]
        self.input_bytes = sum(each.nbytes for each in inputs)
        self.work = self.library.bind(name, inputs)
        # Only NumPy works on the very arrays that were loaded, and only it is asked to slice them.
        self.name, self.inputs = name, inputs if self.library.from_numpy is np.asarray else []
        return []

    def slice(self) -> list[object]:
        self.work = self.library.bind(self.name, [each[..., ::2] for each in self.inputs])
        return []

    def save(self, file: str) -> list[object]:
        result = self.library.to_numpy(self.work())
        np.save(file, result)
        return ["C" if result.flags.c_contiguous else "other"]

    def time(self, seconds: str, batch: str) -> list[object]:
        work, calls, samples = self.work, range(int(batch)), []
        deadline = time.perf_counter() + float(seconds)
        while not samples or time.perf_counter() < deadline:
            start = time.perf_counter()
            for _ in calls:
                work()
            samples.append((time.perf_counter() - start) / len(calls))
        return samples

    def settle(self) -> list[object]:
        return []

    def peak(self) -> list[object]:
        tracemalloc.start()
        self.work()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return [self.input_bytes + peak]

    def drop(self) -> list[object]:
        self.work, self.inputs = lambda: None, []
        return []


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    server = Server(LIBRARIES[sys.argv[1]]())
    for line in sys.stdin:
        command, *arguments = line.rstrip("\n").split("\t")
        try:
            reply = ["ok", *getattr(server, command)(*arguments)]
        except Exception:
            traceback.print_exc()
            reply = ["failed"]
        print(*reply, sep="\t", file=replies, flush=True)


if __name__ == "__main__":
    main()
