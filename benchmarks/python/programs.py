"""Whole programs in plain NumPy. Programs.java and Fluid.java port them line by line."""

import numpy as np


def fluid(n: int = 512, steps: int = 4, sweeps: int = 50) -> np.ndarray:
    """Incompressible flow in a cavity under a moving lid, by Chorin's projection."""
    h, viscosity = 1 / (n - 1), 0.01
    dt = 0.2 * h * h / viscosity
    u, v, p = np.zeros((n, n)), np.zeros((n, n)), np.zeros((n, n))

    def ddx(f: np.ndarray) -> np.ndarray:
        return (f[1:-1, 2:] - f[1:-1, :-2]) / (2 * h)

    def ddy(f: np.ndarray) -> np.ndarray:
        return (f[2:, 1:-1] - f[:-2, 1:-1]) / (2 * h)

    def neighbours(f: np.ndarray) -> np.ndarray:
        return f[1:-1, 2:] + f[1:-1, :-2] + f[2:, 1:-1] + f[:-2, 1:-1]

    def tendency(f: np.ndarray) -> np.ndarray:
        diffusion = viscosity * (neighbours(f) - 4 * f[1:-1, 1:-1]) / (h * h)
        return diffusion - u[1:-1, 1:-1] * ddx(f) - v[1:-1, 1:-1] * ddy(f)

    for _ in range(steps):
        for f in (u, v):
            f[0, :] = 0
            f[-1, :] = 0
            f[:, 0] = 0
            f[:, -1] = 0
        u[-1, :] = 1
        du, dv = tendency(u), tendency(v)
        u[1:-1, 1:-1] += dt * du
        v[1:-1, 1:-1] += dt * dv
        source = (ddx(u) + ddy(v)) / dt
        for _ in range(sweeps):
            p[1:-1, 1:-1] = (neighbours(p) - h * h * source) / 4
            p[:, 0] = p[:, 1]
            p[:, -1] = p[:, -2]
            p[0, :] = p[1, :]
            p[-1, :] = 0
        u[1:-1, 1:-1] -= dt * ddx(p)
        v[1:-1, 1:-1] -= dt * ddy(p)
    return np.stack([u, v, p])


def n_body(position: np.ndarray, velocity: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Ten steps of softened gravity between all pairs."""
    dt, softening = 0.01, 0.1
    position, velocity = position.copy(), velocity.copy()
    for _ in range(10):
        gap = position[None, :, :] - position[:, None, :]
        pull = mass * ((gap**2).sum(axis=2) + softening**2) ** -1.5
        velocity += dt * (gap * pull[:, :, None]).sum(axis=1)
        position += dt * velocity
    return position


def normal_cdf(d: np.ndarray) -> np.ndarray:
    """Abramowitz and Stegun 26.2.17, since NumPy has no error function."""
    k = 1 / (1 + 0.2316419 * np.abs(d))
    series = k * (
        0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)))
    )
    tail = np.exp(-0.5 * d * d) / np.sqrt(2 * np.pi) * series
    return np.where(d > 0, 1 - tail, tail)


def black_scholes(spot: np.ndarray, strike: np.ndarray, years: np.ndarray) -> np.ndarray:
    """The prices of European calls and puts."""
    rate, volatility = 0.02, 0.3
    spread = volatility * np.sqrt(years)
    d1 = (np.log(spot / strike) + (rate + 0.5 * volatility**2) * years) / spread
    d2 = d1 - spread
    discounted = strike * np.exp(-rate * years)
    call = spot * normal_cdf(d1) - discounted * normal_cdf(d2)
    put = call - spot + discounted
    return np.stack([call, put])


def network(images: np.ndarray, *parameters: np.ndarray) -> np.ndarray:
    """The forward pass of a perceptron with two hidden layers."""
    w1, b1, w2, b2, w3, b3 = parameters
    x = (images.astype(np.float32) / 255 - 0.5) / 0.25
    x = np.maximum(x @ w1 + b1, 0)
    x = np.maximum(x @ w2 + b2, 0)
    logits = x @ w3 + b3
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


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


def conjugate_gradients(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Solves a positive definite system until the residual's norm is under 1e-8."""
    x = np.zeros_like(b)
    r = b.copy()
    p = r.copy()
    squared = r @ r
    while np.sqrt(squared) >= 1e-8:
        ap = a @ p
        alpha = squared / (p @ ap)
        x += alpha * p
        r -= alpha * ap
        previous, squared = squared, r @ r
        p = r + squared / previous * p
    return x


def row_loop(energy: np.ndarray) -> np.ndarray:
    """The cost of the cheapest seam from the top row to each pixel, as in seam carving."""
    cost = energy.copy()
    for i in range(1, cost.shape[0]):
        above = cost[i - 1]
        cost[i, 1:-1] += np.minimum(np.minimum(above[:-2], above[1:-1]), above[2:])
        cost[i, 0] += above[:2].min()
        cost[i, -1] += above[-2:].min()
    return cost
