"""Particles, and other systems stepped through time."""

import numpy as np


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


def molecules(position: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    """Lennard-Jones atoms in a periodic box, by leapfrog steps."""
    box, cutoff, dt = 5.0, 2.5, 0.002
    position, velocity = position.copy(), velocity.copy()
    itself = np.eye(position.shape[0], dtype=bool)
    for _ in range(200):
        gap = position[:, None, :] - position[None, :, :]
        gap -= box * np.round(gap / box)
        squared = (gap * gap).sum(axis=2)
        squared[itself] = np.inf
        sixth = (1 / squared) ** 3
        push = np.where(squared < cutoff**2, 24 * sixth * (2 * sixth - 1) / squared, 0)
        velocity += dt * (push[:, :, None] * gap).sum(axis=1)
        position = (position + dt * velocity) % box
    return velocity


def plasma(x: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Two streams of electrons in one dimension, by particles in cells of width 1."""
    cells, dt = 128, 0.1
    for _ in range(100):
        left = np.floor(x).astype(np.int64)
        share = x - left
        right = (left + 1) % cells
        density = np.bincount(left, 1 - share, cells) + np.bincount(right, share, cells)
        charge = 1 - density * (cells / x.size)
        field = np.cumsum(charge) - charge / 2
        field -= field.mean()
        v = v - dt * (field[left] * (1 - share) + field[right] * share)
        x = (x + dt * v) % cells
    return v


def lorenz_96_slope(x: np.ndarray) -> np.ndarray:
    return (np.roll(x, -1) - np.roll(x, 2)) * np.roll(x, 1) - x + 8


def lorenz_96(x: np.ndarray) -> np.ndarray:
    """The path of Lorenz's ring of weather variables, by Runge-Kutta steps."""
    dt, steps = 0.005, 600
    path = np.zeros((steps, x.size))
    for step in range(steps):
        k1 = lorenz_96_slope(x)
        k2 = lorenz_96_slope(x + dt / 2 * k1)
        k3 = lorenz_96_slope(x + dt / 2 * k2)
        k4 = lorenz_96_slope(x + dt * k3)
        x = x + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        path[step] = x
    return path
