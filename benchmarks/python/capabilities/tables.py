"""Loading a table of numbers, dates and names from a CSV file, and grouping it."""

import tempfile
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import checks
from cases import Case, by_name
from workers import PANDAS

ROWS = 1_665_000
NUMBERS = ["order", "quantity", "price", "score"]


def sales(random: Generator) -> list[np.ndarray]:
    """The bytes of the file: integers, dates, names of which some need quotes, and floats."""
    days = [str(np.datetime64("2020-01-01") + day) for day in range(1500)]
    cities = [f'"Port {n}, North"' if n % 10 == 0 else f"Newtown {n}" for n in range(500)]
    rows = zip(
        range(ROWS),
        random.integers(len(days), size=ROWS).tolist(),
        random.integers(len(cities), size=ROWS).tolist(),
        random.integers(1, 100, size=ROWS).tolist(),
        (1000 * random.random(ROWS)).tolist(),
        random.standard_normal(ROWS).tolist(),
        strict=True,
    )
    text = "order,date,city,quantity,price,score\n" + "".join(
        f"{order},{days[day]},{cities[city]},{quantity},{price:.2f},{score!r}\n"
        for order, day, city, quantity, price, score in rows
    )
    return [np.frombuffer(text.encode(), np.uint8)]


def load_table(text: np.ndarray) -> Callable[[], np.ndarray]:
    import pandas as pd

    # The call keeps the folder, which is deleted with it.
    folder = tempfile.TemporaryDirectory()
    text.tofile(f"{folder.name}/sales.csv")

    def totals() -> np.ndarray:
        table = pd.read_csv(f"{folder.name}/sales.csv")
        return table.groupby("city")[NUMBERS].sum().to_numpy(np.float64).T

    return totals


CASES = by_name(
    Case(
        "table",
        "a CSV file of 100 MB: load, and sum its four columns of numbers by city",
        sales,
        checks.close,
        1,
        reference=PANDAS,
    )
)
PREPARERS = {"table": load_table}
