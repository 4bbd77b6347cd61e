"""Writes Series.java and SpecialSeries.java, the polynomials of real functions. Needs mpmath.

Each is the shortest whose least-squares fit at Chebyshev's nodes is within its tolerance.
Run `mvn spotless:apply` afterwards.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import mpmath as mp

mp.mp.dps = 80
NODES = 64
FOLDER = Path(__file__).parents[1] / "java/org/ndcl/internal/ir/math"
TEMPLATE = """package org.ndcl.internal.ir.math;

/** The polynomials of the {kind} functions. Written by {{@code src/main/python/fit_series.py}}. */
final class {name} {{
{fields}
  private {name}() {{}}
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
    centre: float = 0
    """The polynomial is in x less this, which keeps its terms from cancelling."""


def odd_tail(function: Function) -> Function:
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def real_series(digits: int) -> list[Series]:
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


def scaled_erfc(u: mp.mpf) -> mp.mpf:
    a = 4 * u / (1 - u)
    return ((1 + 2 * a) * mp.exp(a * a) * mp.erfc(a) - 1) / u


def erfinv_at(w: mp.mpf) -> mp.mpf:
    """erfinv(y) for w = -log(1 - y^2), by way of 1 - y, which does not round to 0."""
    log_rest = -w - mp.log1p(mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda x: mp.log(mp.erfc(x)) - log_rest, mp.sqrt(w), tol=1e-60)


def erfinv_tail(v: mp.mpf) -> mp.mpf:
    return erfinv_at(mp.exp(v)) / mp.exp(v / 2)


def at_inverse_root(function: Function) -> Function:
    return lambda z: function(1 / mp.sqrt(z))


def stirling(a: mp.mpf) -> mp.mpf:
    return a * (mp.loggamma(a) - (a - 0.5) * mp.log(a) + a - mp.log(2 * mp.pi) / 2)


def scaled_bessel(order: int) -> Function:
    return lambda t: mp.besseli(order, 1 / t) * mp.exp(-1 / t) / mp.sqrt(t)


def special_series(digits: int) -> list[Series]:
    erfc_reach = {24: 10.5, 53: 28}[digits]
    erfinv_reach = {24: 4.65, 53: 6.62}[digits]
    root = mp.findroot(mp.digamma, 1.5)
    return [
        Series("erfc", "((1 + 2 a) exp(a^2) erfc(a) - 1) / x, x = a / (a + 4)",
               0, erfc_reach / (erfc_reach + 4), scaled_erfc, abs, 2, 0.375),
        Series("erfinv", "erfinv(y) / y, x = -log(1 - y^2)", 0, 6,
               lambda w: erfinv_at(w) / mp.sqrt(-mp.expm1(-w)), lambda w: 1, 2, 2.5),
        Series("erfinv_tail", "erfinv(y) / sqrt(w), w = -log(1 - y^2), x = log(w)", 1.79, 3.5,
               erfinv_tail, lambda v: 1, 2, 2.625),
        Series("erfinv_far_tail", "The same as the tail", 3.5, erfinv_reach,
               erfinv_tail, lambda v: 1, 2, {24: 4, 53: 5}[digits]),
        Series("gamma", "(gamma(2 + x) - 1) / x", -0.75, 0.25,
               lambda f: (mp.gamma(2 + f) - 1) / f, abs, 3, -0.25),
        Series("gammaln", "log(gamma(2 + x)) / x", -0.75, 0.25,
               lambda f: mp.loggamma(2 + f) / f, lambda f: 4, 3, -0.25),
        Series("digamma", "digamma(2 + x) / (2 + x - its root)", -0.75, 0.25,
               lambda f: mp.digamma(2 + f) / (2 + f - root), lambda f: 1, 3, -0.25),
        Series("gammaln_far", "a (log(gamma(a) / sqrt(2 pi)) - (a - 1/2) log(a) + a), x = 1 / a^2",
               0, 1 / 64, at_inverse_root(stirling), mp.sqrt, 6),
        Series("digamma_far", "a^2 (digamma(a) - log(a)) + a / 2, x = 1 / a^2", 0, 1 / 64,
               at_inverse_root(lambda a: a * a * (mp.digamma(a) - mp.log(a)) + a / 2), abs),
        Series("trigamma_far", "a^3 trigamma(a) - a^2 - a / 2, x = 1 / a^2", 0, 1 / 64,
               at_inverse_root(lambda a: a**3 * mp.psi(1, a) - a * a - a / 2), abs),
        Series("sinpi", "(sin(pi r) / pi - r) / r^3, x = r^2", 0, 0.25,
               odd_tail(lambda r: mp.sinpi(r) / mp.pi), lambda z: 2 * z),
        Series("i0", "(I0(a) - 1) / x, x = a^2", 0, 64,
               lambda z: (mp.besseli(0, mp.sqrt(z)) - 1) / z,
               lambda z: z / mp.besseli(0, mp.sqrt(z))),
        Series("i0_far", "sqrt(a) exp(-a) I0(a), x = 1 / a", 1 / 720, 1 / 8,
               scaled_bessel(0), lambda t: 2.5, 2, 1 / 16),
        Series("i1", "I1(a) / a, x = a^2", 0, 64,
               lambda z: mp.besseli(1, mp.sqrt(z)) / mp.sqrt(z),
               lambda z: mp.sqrt(z) / mp.besseli(1, mp.sqrt(z))),
        Series("i1_far", "sqrt(a) exp(-a) I1(a), x = 1 / a", 1 / 720, 1 / 8,
               scaled_bessel(1), lambda t: 2.5, 2, 1 / 16),
    ]  # fmt: skip


def fit(series: Series, digits: int) -> list[mp.mpf]:
    middle, radius = (series.high + series.low) / 2, (series.high - series.low) / 2
    nodes = [middle + radius * mp.cospi((i + mp.mpf(0.5)) / NODES) for i in range(NODES)]
    weights = [series.weight(x) for x in nodes]
    values = mp.matrix([series.function(x) * w for x, w in zip(nodes, weights, strict=True)])
    offsets = [x - series.centre for x in nodes]
    for terms in range(2, NODES // 2):
        powers = mp.matrix(
            [[x**n * w for n in range(terms)] for x, w in zip(offsets, weights, strict=True)]
        )
        coefficients = mp.lu_solve(powers.T * powers, powers.T * values)
        error = mp.norm(powers * coefficients - values, mp.inf)
        if error < mp.ldexp(1, -digits - series.spare_bits):
            return list(coefficients)
    raise ValueError(f"{series.name} needs too many terms")


def literal(value: float) -> str:
    """Error Prone rejects the shortest decimal form of some huge numbers."""
    return repr(value) if abs(value) < 2**53 else value.hex()


def field(single: Series, double: Series) -> str:
    floats = ", ".join(f"{float(term):.8e}" for term in fit(single, 24))
    doubles = ", ".join(literal(float(term)) for term in fit(double, 53))
    about = f".about({single.centre}, {double.centre})" if double.centre else ""
    return (
        f"  /** {double.meaning}, for x from {double.low:.3g} to {double.high:.3g}. */\n"
        f"  static final Polynomial {double.name.upper()} =\n"
        f"      new Polynomial(new double[] {{{floats}}}, new double[] {{{doubles}}}){about};\n"
    )


def write(name: str, kind: str, series: Callable[[int], list[Series]]) -> None:
    fields = "\n".join(field(*both) for both in zip(series(24), series(53), strict=True))
    (FOLDER / f"{name}.java").write_text(TEMPLATE.format(name=name, kind=kind, fields=fields))


if __name__ == "__main__":
    write("Series", "real", real_series)
    write("SpecialSeries", "special", special_series)
