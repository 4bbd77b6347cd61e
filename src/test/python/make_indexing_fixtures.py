"""Records NumPy's indexing by arrays, for reading and for writing, in fixtures/calls."""

import random
from collections.abc import Callable

import numpy as np
from recorded_calls import CODES, Java, Table, for_numpy, index, longs, sample, view, with_nan

OUT_OF_RANGE = "IndexOutOfBoundsException"
UPDATES = ["add", "subtract", "multiply", "divide", "minimum", "maximum"]
RANDOM_CASES = 150


def spliced(terms: tuple) -> tuple:
    return sum((term if isinstance(term, tuple) else (term,) for term in terms), ())


def get(x: np.ndarray, *terms: object) -> np.ndarray:
    return np.asarray(x[spliced(terms)])


def put(x: np.ndarray, *arguments: object) -> np.ndarray:
    x[spliced(arguments[:-1])] = arguments[-1]
    return x


def updater(name: str) -> Callable[..., np.ndarray]:
    def update(x: np.ndarray, *arguments: object) -> np.ndarray:
        value = arguments[-1]
        # ufunc.at alone does not treat Python's scalars as weak.
        is_weak = isinstance(value, int | float)
        terms = spliced(arguments[:-1])
        value = np.broadcast_to(x.dtype.type(value) if is_weak else value, get(x, *terms).shape)
        getattr(np, name).at(x, terms, value.copy())
        return x

    return update


def random_terms(rng: random.Random, shape: tuple[int, ...]) -> list[object]:
    """At least one array, among integers, slices, new axes and perhaps an ellipsis."""
    terms, axis, arrays = [], 0, 0
    count, has_ellipsis = rng.randint(1, 3), False
    while axis < len(shape):
        kind, length = rng.random(), shape[axis]
        axis += 1
        if kind < 0.35:
            lengths = rng.choice([(count,), (count,), (2, 1), (2, count), ()])
            picks = [rng.randrange(-length, length) for _ in range(int(np.prod(lengths)))]
            terms.append(np.array(picks).reshape(lengths))
            arrays += 1
        elif kind < 0.5:
            covered = shape[axis - 1 : axis + rng.randint(0, 1)]
            mask = np.zeros(covered, bool)
            mask.flat[rng.sample(range(mask.size), count if count <= mask.size else 1)] = True
            terms.append(mask)
            axis, arrays = axis + mask.ndim - 1, arrays + 1
        elif kind < 0.62:
            terms.append(rng.randrange(-length, length))
        elif kind < 0.72 and not has_ellipsis:
            terms.append(index("..."))
            axis, has_ellipsis = axis - rng.randint(0, 1), True
        else:
            terms.append(index(rng.choice([":", "::-1", "1:", "::2"])))
        if rng.random() < 0.1:
            terms.append(index("None"))
    return terms if arrays else random_terms(rng, shape)


def random_cases(table: Table) -> None:
    rng = random.Random(4)
    for case in range(RANDOM_CASES):
        lengths = [rng.randint(1, 3) for _ in range(rng.randint(1, 4))]
        base = np.arange(np.prod(lengths), dtype=np.int16).reshape(lengths)
        x = view(base, rng.choice(["...", "::-1", "..., ::-1"]), transposed=rng.random() < 0.4)
        terms = random_terms(rng, x.value.shape)
        picked = get(x.value, *map(for_numpy, terms)).shape
        is_whole_mask = len(terms) == 1 and terms[0].dtype == bool
        lengths = [1 if rng.random() < 0.3 else n for n in picked[rng.randint(0, 1) :]]
        values = -np.arange(np.prod(lengths), dtype=np.int16).reshape(lengths) - 1
        table.add("NdArray.get", get, x, *terms, wide=True)
        if case % 2 or is_whole_mask:
            table.add("at.set", put, x, *terms, values, wide=True)
        else:
            table.add("at.add", updater("add"), x, *terms, values, wide=True)


def dtype_cases(table: Table) -> None:
    picks = longs(2, 0, 2, -1, 2)
    for code in CODES:
        x, values = sample(code, 4), sample(code, 5, seed=1)
        table.add("NdArray.get", get, x, picks, wide=True)
        table.add("at.set", put, x, picks, values, wide=True)
        table.add("flatnonzero", np.flatnonzero, values, wide=True)
        for name in UPDATES:
            if (name, code) == ("subtract", "?") or (name == "divide" and x.dtype.kind not in "fc"):
                table.refuses(f"at.{name}", x, picks, values)
            else:
                epsilons = 4 if name == "divide" and x.dtype.kind == "c" else 0
                operand = np.where(values == 0, 1, values).astype(code)
                update = updater(name)
                table.add(f"at.{name}", update, x, picks, operand, epsilons=epsilons, wide=True)
        if x.dtype.kind in "iu":
            table.add("take", np.take, sample("f8", 4), np.array([3, 0], code), wide=True)
    wide = np.array([1 + 2.0**-24, 2.0**-24 + 2.0**-50, 1, 1, 1])
    table.add("at.add", updater("add"), np.ones(4, "f4"), picks, wide, wide=True)
    table.add(
        "at.minimum", updater("minimum"), sample("i1", 4), picks, np.array([300] * 5), wide=True
    )
    table.add("at.add", updater("add"), sample("c8", 4), picks, sample("f8", 5), wide=True)
    table.add("at.set", put, sample("i4", 4), picks, sample("f8", 5) * 3, wide=True)


def inputs() -> list[np.ndarray | Java]:
    matrix = with_nan(sample("f8", 4, 6), 1, 8)
    return [matrix, view(matrix, "::-2, 1:5", transposed=True), np.zeros((4, 0))]


def reading_cases(table: Table) -> None:
    for x in inputs():
        mask = for_numpy(x) > 0
        table.add("NdArray.get", get, x, mask)
        table.add("NdArray.get", get, x, longs(3, -4, 3))
        table.add("NdArray.get", get, x, longs())
        table.add("take", np.take, x, longs(1, -1), 0)
        table.add("takeAlongAxis", np.take_along_axis, x, np.array([[3], [0], [3]]), 0)
        for name in ("nonzero", "flatnonzero", "argwhere"):
            table.add(name, getattr(np, name), x)
    matrix, single = inputs()[0], np.array(2.5)
    table.add("NdArray.get", get, matrix, longs(0, 3), np.array([[1], [2]]))
    for truth in (np.array(True), np.array(False)):
        table.add("NdArray.get", get, single, truth)
        table.add("NdArray.get", get, matrix, index(":"), truth, wide=True)
    table.add("take", np.take, single, longs(0, -1))
    table.add("take", np.take, matrix, 8)
    table.add("takeAlongAxis", np.take_along_axis, matrix, np.array([[5, 0]]), wide=True)
    table.add("flatnonzero", np.flatnonzero, single)
    table.add("argwhere", np.argwhere, single)
    table.refuses("nonzero", single)
    table.refuses("take", single, longs(0), 0, error=OUT_OF_RANGE)
    table.refuses("takeAlongAxis", single, np.array(0), error=OUT_OF_RANGE)
    table.refuses("takeAlongAxis", matrix, np.array([0]))
    table.refuses("takeAlongAxis", matrix, np.zeros((3, 1), int))
    table.refuses("takeAlongAxis", matrix, np.array([[6]]), error=OUT_OF_RANGE)
    table.refuses("take", matrix, np.array([True]))
    table.refuses("take", np.zeros(0), longs(0), error=OUT_OF_RANGE)
    for picks in (longs(4), longs(0, -5), longs(-(2**63)), np.array([2**64 - 1], "u8")):
        table.refuses("NdArray.get", matrix, picks, error=OUT_OF_RANGE)
    table.refuses("NdArray.get", matrix, np.ones(3, bool), error=OUT_OF_RANGE)
    table.refuses("NdArray.get", matrix, np.ones((4, 6, 1), bool), error=OUT_OF_RANGE)
    table.refuses("NdArray.get", matrix, np.array([1.0]))
    table.refuses("NdArray.get", matrix, longs(0, 1), longs(0, 1, 2))


def writing_cases(table: Table) -> None:
    for x in inputs():
        mask, columns = for_numpy(x) > 0, for_numpy(x).shape[1]
        table.add("at.set", put, x, mask, 7.5)
        table.add("at.set", put, x, mask, np.arange(mask.sum()) + 0.5)
        table.add("at.set", put, x, longs(3, 0, 3), sample("f8", 3, columns))
        table.add("at.add", updater("add"), x, longs(3, 0, 3), sample("f8", 3, columns))
    matrix = inputs()[0]
    for name in UPDATES:
        wide = name not in ("add", "minimum")
        table.add(f"at.{name}", updater(name), matrix, index(":"), longs(1, 1, 2), 0.75, wide=wide)
        table.add(f"at.{name}", updater(name), matrix, matrix > 0, 0.75, wide=name != "add")
        table.add(f"at.{name}", updater(name), matrix, index("1:, ::2"), 0.75, wide=True)
    table.add("at.set", put, np.array(2.5), np.array(True), 1.0, wide=True)
    table.refuses("at.set", matrix, longs(0, 1), np.zeros(5))
    table.refuses("at.set", matrix, matrix > 0, np.zeros(99))
    table.refuses("at.set", sample("i1", 3), longs(0), 300)
    table.refuses("at.add", sample("i8", 3), longs(0), 0.5)


def main() -> None:
    table = Table("indexing")
    for cases in (reading_cases, writing_cases, dtype_cases, random_cases):
        cases(table)
    table.save()


if __name__ == "__main__":
    main()
