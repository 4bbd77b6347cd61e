"""Writes Series.java, the polynomials of the real functions. Needs mpmath.

Each is the shortest whose least-squares fit at Chebyshev's nodes is within its tolerance.
Run `mvn spotless:apply` afterwards.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import mpmath as mp

mp.mp.dps = 80
NODES = 64
TARGET = Path(__file__).parents[1] / "java/org/ndcl/internal/ir/math/Series.java"
TEMPLATE = """package org.ndcl.internal.ir.math;

/** The polynomials of the real functions. Written by {{@code src/main/python/fit_series.py}}. */
final class Series {{
{}
  private Series() {{}}
}}
"""

Function = Callable[[mp.mpf], mp.mpf]


@dataclass
class Series:
    """The weight turns the polynomial's error into the relative error of the final result."""

    name: str
    meaning: str
    low: float
    high: float
    function: Function
    weight: Function
    spare_bits: int = 3


def odd_tail(function: Function) -> Function:
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def all_series(digits: int) -> list[Series]:
    half_log = 0.3467
    ratio = 0.1716**2
    eighth = 0.8**2
    erf_reach = {24: 4, 53: 6}[digits]
    return [
        Series("exp", "(exp(x) - 1 - x) / x^2", -half_log, half_log,
               lambda x: (mp.expm1(x) - x) / x**2, abs),
        Series("sinh", "(sinh(r) - r) / r^3, x = r^2", 0, half_log**2, odd_tail(mp.sinh), abs),
        Series("cosh", "(cosh(r) - 1) / r^2, x = r^2", 0, half_log**2,
               lambda z: (mp.cosh(mp.sqrt(z)) - 1) / z, abs),
        Series("log", "2 (atanh(s) - s) / s^3, x = s^2", 0, ratio,
               lambda z: 2 * odd_tail(mp.atanh)(z), lambda z: z / 2),
        Series("pow", "2 (atanh(s) - s - s^3 / 3) / s^5, x = s^2", 0, ratio,
               lambda z: 2 * (odd_tail(mp.atanh)(z) - mp.mpf(1) / 3) / z, lambda z: z * z / 2, 12),
        Series("cbrt", "(1 + x)^(-1/3), to 16 bits", -0.293, 0.415,
               lambda f: 1 / mp.cbrt(1 + f), lambda f: 1, 16 - digits),
        Series("sin", "(sin(r) - r) / r^3, x = r^2", 0, eighth, odd_tail(mp.sin), abs),
        Series("cos", "(cos(r) - 1) / r^2, x = r^2", 0, eighth,
               lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, abs),
        Series("asin", "(asin(t) - t) / t^3, x = t^2", 0, 0.25, odd_tail(mp.asin), abs, 2),
        Series("atan", "(atan(t) - t) / t^3, x = t^2", 0, 1, odd_tail(mp.atan), abs, 1),
        Series("erf", "erf(t) / t - 1, x = t^2", 0, 1,
               lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, lambda z: 1, 1),
        Series("erfc", "log(erfc(1 + x)), while erf is short of 1", 0, erf_reach - 1,
               lambda x: mp.log(mp.erfc(1 + x)),
               lambda x: max(mp.erfc(1 + x), mp.ldexp(1, 4 - digits)), 1),
    ]  # fmt: skip


def fit(series: Series, digits: int) -> list[mp.mpf]:
    middle, radius = (series.high + series.low) / 2, (series.high - series.low) / 2
    nodes = [middle + radius * mp.cospi((i + mp.mpf(0.5)) / NODES) for i in range(NODES)]
    weights = [series.weight(x) for x in nodes]
    values = mp.matrix([series.function(x) * w for x, w in zip(nodes, weights, strict=True)])
    for terms in range(2, NODES // 2):
        powers = mp.matrix(
            [[x**n * w for n in range(terms)] for x, w in zip(nodes, weights, strict=True)]
        )
        coefficients = mp.lu_solve(powers.T * powers, powers.T * values)
        error = mp.norm(powers * coefficients - values, mp.inf)
        if error < mp.ldexp(1, -digits - series.spare_bits):
            return list(coefficients)
    raise ValueError(f"{series.name} needs too many terms")


def field(single: Series, double: Series) -> str:
    floats = ", ".join(f"{float(term):.8e}" for term in fit(single, 24))
    doubles = ", ".join(repr(float(term)) for term in fit(double, 53))
    return (
        f"  /** {double.meaning}, for x from {double.low:.3g} to {double.high:.3g}. */\n"
        f"  static final Polynomial {double.name.upper()} =\n"
        f"      new Polynomial(new double[] {{{floats}}}, new double[] {{{doubles}}});\n"
    )


def main() -> None:
    fields = [field(*both) for both in zip(all_series(24), all_series(53), strict=True)]
    TARGET.write_text(TEMPLATE.format("\n".join(fields)))


if __name__ == "__main__":
    main()
