"""Records NumPy's Fourier transforms, frequencies and shifts, in fixtures/calls."""

from collections.abc import Callable

import numpy as np
from recorded_calls import CODES, Java, Table, axes, constant, sample, shape, view, with_nan

NORMS = [constant(f"FftNorm.{name}") for name in ("BACKWARD", "ORTHO", "FORWARD")]
ALONG_ONE = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
OVER_MANY = [base + suffix for base in ALONG_ONE[:4] for suffix in "2n"]
EPSILONS = 8
OUT_OF_RANGE = "IndexOutOfBoundsException"


def input_code(name: str) -> str:
    return "f8" if name.startswith(("rfft", "ihfft")) else "c16"


def by_keyword(name: str, *keywords: str) -> Callable[..., np.ndarray]:
    def call(x: np.ndarray, *values: object) -> np.ndarray:
        return getattr(np.fft, name)(x, **dict(zip(keywords, values, strict=True)))

    return call


def record(table: Table, name: str, x: object, *, wide: bool = False, **given: object) -> None:
    oracle = by_keyword(name, *given)
    table.add(f"Fft.{name}", oracle, x, *given.values(), epsilons=EPSILONS, wide=wide)


def some(*numbers: int) -> Java:
    """`Axes.of`, which NumPy gets as a tuple whatever its length."""
    return Java(axes(*numbers).text, numbers)


def along_one(table: Table, name: str) -> None:
    code = input_code(name)
    x = sample(code, 3, 4)
    record(table, name, x, wide=True)
    for each in (view(sample(code, 5, 4), "::-1, 1::2", transposed=True), x[:0]):
        record(table, name, each)
    record(table, name, np.full(3, np.nan, code) * (1 + 1j if code == "c16" else 1), n=1)
    record(table, name, x, axis=axes(0), wide=True)
    record(table, name, x, axis=axes(-2), norm=NORMS[2], wide=True)
    record(table, name, x, n=5, norm=NORMS[1], wide=True)
    record(table, name, x, n=2, axis=0, wide=True)
    record(table, name, x[:, :2], n=7, axis=0, norm=NORMS[2], wide=True)
    for norm in NORMS:
        record(table, name, x[0], norm=norm, wide=True)
    for n in (1, 2, 3, 6, 9, 67):
        record(table, name, x[1], n=n, wide=True)
    # For float16 NumPy rounds 1 / n to half precision, which only a power of two survives.
    for other in CODES:
        if code == "c16" or np.dtype(other).kind != "c":
            record(table, name, sample(other, 3), n=4, wide=True)
    x = x[:2, :2]
    table.refuses(f"Fft.{name}", x, 0)
    table.refuses(f"Fft.{name}", x, -1)
    table.refuses(f"Fft.{name}", x[:, :0])
    table.refuses(f"Fft.{name}", x, axes(0, 1))
    table.refuses(f"Fft.{name}", x, 4, 2, error=OUT_OF_RANGE)
    table.refuses(f"Fft.{name}", sample(code), error=OUT_OF_RANGE)


def over_many(table: Table, name: str) -> None:
    code = input_code(name)
    x = sample(code, 2, 2, 3)
    record(table, name, x, wide=True)
    record(table, name, view(sample(code, 3, 4), "::-1, ::2", transposed=True))
    record(table, name, x[:0], axes=some(1, 2))
    record(table, name, x, norm=NORMS[1], wide=True)
    record(table, name, x, axes=some(2, 0), wide=True)
    record(table, name, x[0], axes=some(0), norm=NORMS[2], wide=True)
    record(table, name, x[0], axes=some(1, 1), wide=True)
    record(table, name, x, s=shape(1, 5), wide=True)
    record(table, name, x[0], s=shape(3, 2), norm=NORMS[2], wide=True)
    record(table, name, x, s=shape(2, 3), axes=some(-1, 0), wide=True)
    record(table, name, x[0], s=shape(4, 3), axes=some(1, 0), norm=NORMS[1], wide=True)
    record(table, name, np.full((1, 1), np.nan), s=shape(1), axes=some(0))
    for other in ("f2", "f4", "i4"):
        record(table, name, sample(other, 2, 2), wide=True)
    x = x[:1, :, :2]
    table.refuses(f"Fft.{name}", x, shape(2, 0))
    table.refuses(f"Fft.{name}", x, shape(2), axes(0, 1))
    table.refuses(f"Fft.{name}", x, axes(0, 1, keepdims=True))
    table.refuses(f"Fft.{name}", x, axes(0, 3), error=OUT_OF_RANGE)
    table.refuses(f"Fft.{name}", x[0, 0], shape(2, 2), error=OUT_OF_RANGE)


def special_cases(table: Table) -> None:
    for name in ("rfft", "ihfft", "rfft2", "rfftn"):
        table.refuses(f"Fft.{name}", sample("c16", 2, 2))
    for name in ("irfft", "hfft", "irfft2", "irfftn"):
        table.refuses(f"Fft.{name}", sample("c16", 2, 1))
    for name in ("rfftn", "irfftn"):
        table.refuses(f"Fft.{name}", sample("f8"))
    for name in ("fftn", "ifftn"):
        record(table, name, sample("c16"))
    for name in ("irfft", "hfft"):
        record(table, name, np.array([complex(1, np.nan), 2 + 1j, complex(3, np.inf)]))
    record(table, "fft", np.zeros((2, 0), "c16"), n=3)
    record(table, "fft", np.array([np.inf, 0, 0, 0], "c16"))
    record(table, "fft", np.array([[1, complex(np.nan, np.nan), 3], [1, 2, 3]]))


def frequencies(table: Table, name: str) -> None:
    oracle = getattr(np.fft, name)
    for n in (1, 2, 7, 8):
        table.add(f"Fft.{name}", oracle, n)
        table.add(f"Fft.{name}", oracle, n, 0.3)
    table.add(f"Fft.{name}", oracle, 5, -2)
    table.add(f"Fft.{name}", oracle, 3, np.nan)
    for dtype in map(np.dtype, ("f2", "f4")):
        table.add(f"Fft.{name}", lambda n, t: oracle(n).astype(t), 7, dtype, epsilons=1, wide=True)
    for arguments in ([0], [-3], [4, 0.0], [4, np.dtype("i8")], [4, np.dtype("c16")]):
        table.refuses(f"Fft.{name}", *arguments)


def shifts(table: Table, name: str) -> None:
    oracle = getattr(np.fft, name)
    x = with_nan(sample("f8", 3, 4), 5)
    for each in (x, view(x, "::-1, 1:", transposed=True), x[:0]):
        table.add(f"Fft.{name}", oracle, each)
    table.add(f"Fft.{name}", np.copy, sample("f8"))
    for chosen in (0, -1, axes(0), axes(1, 0)):
        table.add(f"Fft.{name}", oracle, x, chosen)
    table.add(f"Fft.{name}", oracle, sample("c8", 5), wide=True)
    table.refuses(f"Fft.{name}", x, 2, error=OUT_OF_RANGE)


def main() -> None:
    table = Table("fft")
    for name in ALONG_ONE:
        along_one(table, name)
    for name in OVER_MANY:
        over_many(table, name)
    special_cases(table)
    for name in ("fftfreq", "rfftfreq"):
        frequencies(table, name)
    for name in ("fftshift", "ifftshift"):
        shifts(table, name)
    table.save()


if __name__ == "__main__":
    main()
