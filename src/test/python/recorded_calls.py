"""Records calls with NumPy's results, in tables that RecordedCalls.java replays.

A line is `function|tier|epsilons|argument|...|->|result|...`. RecordedArguments.java reads values.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "resources" / "fixtures" / "calls"
CODES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


@dataclass(frozen=True)
class Java:
    """An argument in its recorded form, and what NumPy gets in its place."""

    text: str
    value: object


def index(text: str) -> Java:
    """A string of slices, as `get` takes it."""
    return Java(f"s:{text}", eval(f"np.s_[{text}]"))


def view(base: np.ndarray, slices: str = "...", *, transposed: bool = False) -> Java:
    """An array that Java sees through the same strides."""
    value = base.copy()[index(slices).value]
    return Java(f"{encode(base)}/{slices}" + "/T" * transposed, value.T if transposed else value)


def axes(*numbers: int, keepdims: bool = False) -> Java:
    """`Axes.of`, or with no numbers `Axes.ALL`. NumPy gets None, an int or a tuple."""
    value = numbers[0] if len(numbers) == 1 else numbers or None
    return Java(f"x:{join(numbers) or 'all'}" + " keepdims" * keepdims, value)


def shape(*lengths: int) -> Java:
    return Java(f"h:{join(lengths)}", lengths)


def longs(*numbers: int) -> Java:
    return Java(f"l:{join(numbers)}", list(numbers))


def doubles(*numbers: float) -> Java:
    return Java("D:" + " ".join(map(str, numbers)), list(numbers))


def long_rows(*rows: tuple[int, ...]) -> Java:
    return Java("L:" + ";".join(map(join, rows)), rows)


def constant(name: str) -> Java:
    """A constant of an enum, such as `SearchSide.LEFT`. NumPy gets "left"."""
    return Java(f"e:{name}", name.split(".")[1].lower())


def sample(code: str, *lengths: int, seed: int = 0) -> np.ndarray:
    """Small values with ties, whose sums and short products are exact in every type."""
    dtype, rng = np.dtype(code), np.random.default_rng([seed, *lengths])
    if dtype.kind == "b":
        return np.asarray(rng.random(lengths) < 0.5)
    real, imag = rng.integers(0 if dtype.kind == "u" else -9, 10, (2, *lengths))
    values = {"f": real / 4, "c": (real + 1j * imag) / 4}.get(dtype.kind, real)
    return np.asarray(values).astype(dtype)


def with_nan(values: np.ndarray, *positions: int) -> np.ndarray:
    result = values.copy()
    result.flat[list(positions)] = np.nan
    return result


def join(numbers: tuple[int, ...]) -> str:
    return " ".join(map(str, numbers))


def encode(value: object) -> str:
    match value:
        case Java():
            return value.text
        case np.ndarray() | np.generic():
            return f"a:{value.dtype}/{join(value.shape)}/{value.tobytes().hex()}"
        case np.dtype():
            return f"t:{value}"
        case list():
            return "A:" + ";".join(map(encode, value))
        case complex():
            return f"c:{value.real} {value.imag}"
        case None:
            return "n:"
    return {bool: "b", int: "i", float: "d", str: "s"}[type(value)] + f":{value}"


def for_numpy(argument: object) -> object:
    if isinstance(argument, list):
        return [for_numpy(each) for each in argument]
    value = argument.value if isinstance(argument, Java) else argument
    return value.copy() if isinstance(value, np.ndarray) else value


class Table:
    """Functions are named as on `Nd`, or as `Linalg.solve`, `NdArray.get` or `at.add`."""

    def __init__(self, name: str) -> None:
        self.path = FOLDER / f"{name}.txt"
        self.lines = [f"# Recorded from NumPy {np.__version__}."]

    def add(
        self,
        function: str,
        oracle: Callable[..., object],
        *arguments: object,
        epsilons: float = 0,
        wide: bool = False,
    ) -> None:
        """Records what `oracle` gives: one result, or a tuple or list of them.

        Without `epsilons` results must be identical. With it they may differ by so many of their
        dtype's epsilon, relative to the largest. A `wide` case takes OpenCL only in a full run.
        """
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = oracle(*map(for_numpy, arguments))
        results = result if isinstance(result, tuple | list) else [result]
        self._write(function, wide, epsilons, arguments, [encode(each) for each in results])

    def refuses(
        self, function: str, *arguments: object, error: str = "IllegalArgumentException"
    ) -> None:
        self._write(function, False, 0, arguments, [f"!{error}"])

    def save(self) -> None:
        FOLDER.mkdir(exist_ok=True)
        self.path.write_text("\n".join(self.lines) + "\n")

    def _write(
        self, function: str, wide: bool, epsilons: float, arguments: tuple, results: list[str]
    ) -> None:
        fields = [function, "wide" if wide else "core", str(epsilons), *map(encode, arguments)]
        self.lines.append("|".join([*fields, "->", *results]))
