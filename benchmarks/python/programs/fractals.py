"""Masked iteration on complex numbers."""

import numpy as np


def mandelbrot(n: int = 1000, iterations: int = 50) -> np.ndarray:
    """How long each point stays within 2 of the origin."""
    c = np.linspace(-2, 1, n) + 1j * np.linspace(-1.5, 1.5, n)[:, None]
    z = np.zeros_like(c)
    counts = np.zeros(c.shape, dtype=np.int64)
    for _ in range(iterations):
        inside = np.abs(z) <= 2
        z[inside] = z[inside] ** 2 + c[inside]
        counts[inside] += 1
    return counts


def newton(n: int = 300) -> np.ndarray:
    """The cube root of 1 that Newton's method reaches from each point."""
    z = np.linspace(-2, 2, n) + 1j * np.linspace(-1.9, 2.1, n)[:, None]
    moving = np.ones(z.shape, dtype=bool)
    while moving.any():
        w = z[moving]
        z[moving] = w - (w**3 - 1) / (3 * w**2)
        moving = np.abs(z * z * z - 1) > 1e-12
    return z
