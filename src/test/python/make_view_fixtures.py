"""Records what NumPy makes of random slices, permutations and reshapes, in fixtures/views.txt."""

import random
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "resources" / "fixtures" / "views.txt"
CASES = 400


def random_term(rng: random.Random, length: int) -> str:
    if rng.random() < 0.15:
        return str(rng.randrange(-length, length))
    if rng.random() < 0.45:
        return ":"
    start, stop = (
        "" if rng.random() < 0.65 else str(rng.randint(-length - 2, length + 2)) for _ in range(2)
    )
    return f"{start}:{stop}:{rng.choice([1, 1, 2, 3, -1, -1, -2])}"


def random_index(rng: random.Random, shape: tuple[int, ...]) -> str:
    terms = [random_term(rng, length) for length in shape]
    start = rng.randint(0, len(terms))
    terms[start : start + rng.randint(0, 1)] = ["..."]
    if rng.random() < 0.3:
        terms.insert(rng.randint(0, len(terms)), "None")
    return ", ".join(terms)


def random_shape(rng: random.Random, size: int) -> list[int]:
    shape = []
    for _ in range(rng.randint(0, 3)):
        shape.append(rng.choice([d for d in range(1, max(size, 3) + 1) if size % d == 0]))
        size //= shape[-1]
    return [*shape, size]


def numbers(values: object) -> str:
    return " ".join(str(value) for value in np.ravel(values))


def case(rng: random.Random) -> str:
    shape = tuple(rng.choice([1, 2, 3, 4, 6]) for _ in range(rng.randint(1, 4)))
    base = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    index = random_index(rng, shape)
    sliced = eval(f"base[{index}]", {"base": base})
    axes = list(range(sliced.ndim))
    if rng.random() < 0.5:
        rng.shuffle(axes)
    view = sliced.transpose(axes)
    target, order = random_shape(rng, view.size), rng.choice("CFA")
    reshaped = view.reshape(target, order=order)
    fields = [
        numbers(shape),
        index,
        numbers(axes),
        numbers(view.shape),
        numbers([view.flags.c_contiguous, view.flags.f_contiguous]),
        numbers(np.array(view.copy("K").strides, dtype=int) // view.itemsize),
        numbers(target),
        order,
        str(np.shares_memory(reshaped, base)),
        numbers(reshaped),
    ]
    return "|".join(fields)


def main() -> None:
    rng = random.Random(1)
    header = "# base|index|axes|shape|C F|strides of a copy|new shape|order|is a view|elements"
    TARGET.write_text("\n".join([header, *(case(rng) for _ in range(CASES))]) + "\n")


if __name__ == "__main__":
    main()
