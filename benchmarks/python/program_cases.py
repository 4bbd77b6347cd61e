"""The programs' inputs and checks."""

import numpy as np
from numpy.random import Generator

from cases import Case, Inputs, by_name, definite, integers, uniform
from checks import close, exact, nearly_all_equal, within

FLOOR = 0.7


def doubles(*shape: int) -> Inputs:
    return uniform(shape, dtype=np.float64)


def bodies(random: Generator) -> list[np.ndarray]:
    n = 1000
    return [random.normal(size=(n, 3)), random.normal(size=(n, 3)), random.random(n) / n]


def options(random: Generator) -> list[np.ndarray]:
    return [random.uniform(*bounds, 2_000_000) for bounds in [(5, 30), (1, 100), (0.25, 10)]]


def images_and_layers(random: Generator) -> list[np.ndarray]:
    arrays = [random.integers(256, size=(10_000, 784), dtype=np.uint8)]
    for fan_in, fan_out in [(784, 512), (512, 256), (256, 10)]:
        arrays.append(random.standard_normal((fan_in, fan_out), np.float32) / fan_in**0.5)
        arrays.append(random.standard_normal(fan_out, np.float32) / 10)
    return arrays


def covariance_system(random: Generator) -> list[np.ndarray]:
    places = np.arange(3000)
    return [np.exp(-abs(places[:, None] - places) / 5), random.normal(size=places.size)]


def atoms(random: Generator) -> list[np.ndarray]:
    lattice = 1.25 * np.indices((4, 4, 4)).reshape(3, -1).T
    return [random.normal(0, 0.03, (64, 3)) + lattice, random.normal(size=(64, 3))]


def streams(random: Generator) -> list[np.ndarray]:
    n = 20_000
    return [random.uniform(0, 128, n), random.normal(size=n) + random.choice([-5, 5], n)]


def labelled_samples(random: Generator) -> list[np.ndarray]:
    samples = random.standard_normal((2048, 64), np.float32)
    labels = (samples @ random.normal(size=(64, 10))).argmax(axis=1)
    order = np.concatenate([random.permutation(2048) for _ in range(12)])
    layers = [random.standard_normal(shape, np.float32) / 8 for shape in [(64, 64), (64, 10)]]
    return [samples, labels, order, *layers]


def resamples(random: Generator) -> list[np.ndarray]:
    return [random.lognormal(size=1000), random.integers(1000, size=(1000, 1000))]


# fmt: off
LOOPING = by_name(
    Case("jacobi", "600 sweeps of 150 × 150", doubles(150, 150), close, FLOOR),
    Case("red-black", "over-relaxation of 129 × 129, to convergence",
         doubles(129, 129), close, FLOOR),
    Case("adi", "25 steps of alternating sweeps on 100 × 100", doubles(100, 100), close, FLOOR),
    Case("life", "500 generations of 256 × 256, `UINT8`",
         integers(np.uint8, 2, (256, 256)), exact, FLOOR),
    Case("lu", "elimination of 316 × 316, with pivoting", doubles(316, 316), close, FLOOR),
    Case("cholesky-rows", "250 × 250, by dot products of rows", definite(250), close, FLOOR),
    Case("row-loop", "cheapest seams through 10,000 rows of 2,000",
         doubles(10_000, 2000), exact, FLOOR),
    Case("edit-distance", "300 letters against 300, an element at a time",
         integers(np.uint8, 4, 300, 300), exact, FLOOR),
    Case("floyd-warshall", "316 nodes, `INT32`",
         integers(np.int32, 10_000, (316, 316)), exact, FLOOR),
    Case("dijkstra", "1,000 nodes, from 8 sources", doubles(1000, 1000), exact, FLOOR),
    Case("molecules", "64 atoms, 200 steps", atoms, close, FLOOR),
    Case("plasma", "20,000 particles in 128 cells, 100 steps", streams, close, FLOOR),
    Case("lorenz-96", "40 variables, 600 Runge-Kutta steps", doubles(40), close, FLOOR),
    Case("newton", "roots from 300 × 300 complex points, under a mask", uniform(), close, FLOOR),
    Case("soliton", "1,000 split Fourier steps on 1,024 points", uniform(), close, FLOOR),
    Case("kalman", "4 states, 2,500 observations", doubles(2500, 2), close, FLOOR),
    Case("edges", "60 frames of 150 × 200 × 3, `UINT8`",
         integers(np.uint8, 256, (60, 150, 200, 3)), exact, FLOOR),
    # Each of the steps rounds the weights, which are about 1, to FLOAT32.
    Case("training", "768 batches of 32 through 64-64-10, `FLOAT32`",
         labelled_samples, within(1e-4), FLOOR),
    Case("bootstrap", "1,000 resamples of 1,000", resamples, close, FLOOR),
)
"""The programs that loop over arrays of 10 to 100,000 elements."""

PROGRAMS = LOOPING | by_name(
    Case("fluid", "cavity flow on 512 × 512, 4 steps of 50 pressure sweeps",
         uniform(), close, FLOOR),
    Case("n-body", "1,000 bodies, 10 steps", bodies, close, FLOOR),
    Case("black-scholes", "2,000,000 calls and puts", options, close, FLOOR),
    # The probabilities come from three layers of sums of hundreds of FLOAT32 terms.
    Case("network", "10,000 images through 784-512-256-10, `FLOAT32`",
         images_and_layers, within(1e-5), FLOOR),
    Case("mandelbrot", "1000 × 1000, 50 iterations under a mask",
         uniform(), nearly_all_equal, FLOOR),
    # Each solution has a residual under 1e-8, and the smallest eigenvalue is 0.1.
    Case("conjugate-gradients", "dense 3000 × 3000, to convergence",
         covariance_system, within(2e-7), FLOOR),
    Case("k-means", "50,000 × 8 into 8 clusters, 4 iterations", doubles(50_000, 8), close, FLOOR),
    Case("correlation", "100,000 × 40, without outliers",
         lambda random: [random.normal(size=(100_000, 40))], close, FLOOR),
)
# fmt: on
