"""Works out what docs/random.md promises, in Python's exact integers, for fixtures/random.txt.

The table pins the streams of every release: add rows to it, but never change one.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, count, islice
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "resources" / "fixtures" / "random.txt"
SEED = -0x123456789ABCDEF
LENGTH = 37
PI = Decimal("3.141592653589793238462643383")
P = [0.0, 0.125, 0.3, 0.0, 0.075, 0.25, 0.25, 0.0]


def philox(key: int, counter: int) -> int:
    k0, k1 = key % 2**32, key >> 32
    c0, c1, c2, c3 = (counter >> shift & 0xFFFFFFFF for shift in range(0, 128, 32))
    for _ in range(10):
        high0, low0 = divmod(0xD2511F53 * c0, 2**32)
        high1, low1 = divmod(0xCD9E8D57 * c2, 2**32)
        c0, c1, c2, c3 = high1 ^ c1 ^ k0, low1, high0 ^ c3 ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % 2**32, (k1 + 0xBB67AE85) % 2**32
    return c0 | c1 << 32 | c2 << 64 | c3 << 96


@dataclass(frozen=True)
class Source:
    key: int
    nonce: int

    def block(self, number: int, attempt: int = 0) -> int:
        return philox(self.key, number % 2**64 | (self.nonce + attempt) % 2**64 << 64)

    def branch(self, number: int) -> "Source":
        nonce, key = divmod(self.block(number), 2**64)
        return Source(key, nonce)

    def word(self, bits: int, index: int, attempt: int = 0) -> int:
        number, shift = divmod(index * bits, 128)
        return (self.block(number, attempt) >> shift) % 2**bits


def integers(source: Source, low: int, high: int, start: int = 0) -> Iterator[int]:
    span = high - low
    bits = 32 if span < 2**32 else 64
    for index in count(start):
        products = (source.word(bits, index, attempt) * span for attempt in count())
        yield low + (next(m for m in products if m % 2**bits >= 2**bits % span) >> bits)


def uniforms(source: Source, dtype: type[np.floating], low: float, high: float) -> Iterator[float]:
    working, bits, digits = (np.float64, 64, 53) if dtype == np.float64 else (np.float32, 32, 24)
    least = dtype(low) if float(dtype(low)) >= low else np.nextafter(dtype(low), dtype(np.inf))
    most = np.nextafter(dtype(high), dtype(-np.inf))
    for index in count():
        unit = working((source.word(bits, index) >> (bits - digits)) / 2**digits)
        yield float(dtype(min(working(least) + working(high - float(least)) * unit, most)))


def fraction(source: Source, bits: int, index: int) -> Decimal:
    return (source.word(bits, index) + Decimal("0.5")) / 2**bits


def exponentials(source: Source, bits: int) -> Iterator[float]:
    return (float(-fraction(source, bits, index).ln()) for index in count())


def sine(angle: Decimal) -> Decimal:
    terms = accumulate(range(2, 80, 2), lambda t, n: -t * angle**2 / (n * n + n), initial=angle)
    return sum(terms, Decimal(0))


def normals(source: Source, bits: int) -> Iterator[float]:
    for index in count(step=2):
        radius = (-2 * fraction(source, bits, index).ln()).sqrt()
        angle = 2 * PI * fraction(source, bits, index + 1)
        yield float(radius * sine(angle + PI / 2))
        yield float(radius * sine(angle))


def permutation(source: Source, n: int) -> list[int]:
    major, minor = (islice(integers(source.branch(i), -(2**63), 2**63 - 1), n) for i in (0, 1))
    return [index for *_, index in sorted(zip(major, minor, range(n), strict=True))]


def distinct(source: Source, n: int, size: int) -> list[int]:
    if 4 * size > n:
        return permutation(source, n)[:size]
    seen: dict[int, None] = {}
    draws = integers(source, 0, n)
    while len(seen) < size:
        seen[next(draws)] = None
    return list(seen)


def weighted(source: Source) -> Iterator[int]:
    ends = list(accumulate(int(p * 2**62) for p in P))
    return (bisect_right(ends, point) for point in integers(source, 0, ends[-1]))


def weighted_distinct(source: Source) -> list[int]:
    waits = zip(exponentials(source, 64), P, range(len(P)), strict=False)
    return [index for _, index in sorted((wait / p, index) for wait, p, index in waits if p)]


def main() -> None:
    trunk = Source(SEED % 2**64, 0)
    first = trunk.branch(0)
    rows: dict[str, Iterable[float]] = {
        "dice": integers(first, 1, 7),
        "dice from 2^32": integers(first, 1, 7, start=2**32),
        "half rejected": integers(first, -(2**30), 2**30 + 1),
        "widest of 32 bits": integers(first, 0, 2**32 - 1),
        "narrowest of 64 bits": integers(first, 0, 2**32),
        "half rejected of 64 bits": integers(first, -(2**62), 2**62 + 1),
        "widest": integers(first, -(2**63), 2**63 - 1),
        "third call": integers(trunk.branch(2), 0, 1000),
        "third child": integers(trunk.branch(-3).branch(0), 0, 1000),
        "grandchild": integers(trunk.branch(-1).branch(-2).branch(0), 0, 1000),
        "permutation": permutation(first, LENGTH),
        "9 of 35": distinct(first, 35, 9),
        "9 of 36": distinct(first, 36, 9),
        "9 of 2^60": distinct(first, 2**60, 9),
        "weighted": weighted(first),
        "weighted distinct": weighted_distinct(first),
    }
    for bits, dtype in {16: np.float16, 32: np.float32, 64: np.float64}.items():
        rows[f"random FLOAT{bits}"] = uniforms(first, dtype, 0, 1)
        rows[f"uniform FLOAT{bits}"] = uniforms(first, dtype, -0.3, 12.7)
    for bits in (32, 64):
        rows[f"normal FLOAT{bits}"] = normals(first, bits)
        rows[f"exponential FLOAT{bits}"] = exponentials(first, bits)
    lines = [f"{name}|{' '.join(map(repr, islice(row, LENGTH)))}" for name, row in rows.items()]
    TARGET.write_text("\n".join(["# name|elements", *lines]) + "\n")


if __name__ == "__main__":
    main()
