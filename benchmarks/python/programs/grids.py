"""Relaxation, alternating sweeps and automata on grids."""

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


def jacobi(first: np.ndarray) -> np.ndarray:
    """Five-point averaging, back and forth between two grids."""
    a, b = first.copy(), first.copy()
    for _ in range(300):
        for old, new in ((a, b), (b, a)):
            new[1:-1, 1:-1] = 0.2 * (
                old[1:-1, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:] + old[2:, 1:-1] + old[:-2, 1:-1]
            )
    return a


def red_black(source: np.ndarray) -> np.ndarray:
    """Poisson's equation by successive over-relaxation, until no point moves by 1e-7."""
    n = source.shape[0]
    h, omega = 1 / (n - 1), 1.95
    u = np.zeros((n, n))
    change = 1.0
    while change > 1e-7:
        before = u.copy()
        for i, j in ((1, 1), (2, 2), (1, 2), (2, 1)):
            rows, columns = slice(i, n - 1, 2), slice(j, n - 1, 2)
            vertical = u[i - 1 : n - 2 : 2, columns] + u[i + 1 : n : 2, columns]
            horizontal = u[rows, j - 1 : n - 2 : 2] + u[rows, j + 1 : n : 2]
            target = (vertical + horizontal + h * h * source[rows, columns]) / 4
            u[rows, columns] += omega * (target - u[rows, columns])
        change = np.abs(u - before).max()
    return u


def implicit_sweep(u: np.ndarray, r: float) -> np.ndarray:
    """Half a step of diffusion: explicit down the columns, and by Thomas's method along rows."""
    n = u.shape[1]
    p, q, v = np.zeros_like(u), np.zeros_like(u), np.zeros_like(u)
    for j in range(1, n - 1):
        right = r * u[:-2, j] + (1 - 2 * r) * u[1:-1, j] + r * u[2:, j]
        pivot = 1 + 2 * r - r * p[1:-1, j - 1]
        p[1:-1, j] = r / pivot
        q[1:-1, j] = (right + r * q[1:-1, j - 1]) / pivot
    for j in range(n - 2, 0, -1):
        v[1:-1, j] = p[1:-1, j] * v[1:-1, j + 1] + q[1:-1, j]
    return v


def adi(u: np.ndarray) -> np.ndarray:
    """The heat equation by Peaceman and Rachford's alternating directions."""
    for _ in range(25):
        u = implicit_sweep(u, 0.8)
        u = implicit_sweep(u.T, 0.8).T
    return u.copy()


def life(cells: np.ndarray) -> np.ndarray:
    """Conway's game on a torus."""
    for _ in range(500):
        column = cells + np.roll(cells, 1, 0) + np.roll(cells, -1, 0)
        neighbours = column + np.roll(column, 1, 1) + np.roll(column, -1, 1) - cells
        cells = ((neighbours == 3) | ((cells == 1) & (neighbours == 2))).astype(np.uint8)
    return cells
