"""Spectral methods, filters and image processing."""

import numpy as np


def soliton(n: int = 1024) -> np.ndarray:
    """The nonlinear Schrödinger equation, by split Fourier steps."""
    length, dt = 40.0, 0.001
    x = np.linspace(-length / 2, length / 2, n, endpoint=False)
    k = 2 * np.pi * np.fft.fftfreq(n, length / n)
    dispersion = np.exp(-0.5j * dt * k**2)
    psi = 2 / np.cosh(x) * np.exp(1j * x)
    for _ in range(1000):
        psi = psi * np.exp(1j * dt * np.abs(psi) ** 2)
        psi = np.fft.ifft(dispersion * np.fft.fft(psi))
    return psi


def kalman(observations: np.ndarray) -> np.ndarray:
    """Tracks a position and a velocity in the plane, from noisy positions."""
    f = np.eye(4) + 0.1 * np.eye(4, 4, 2)
    h = np.eye(2, 4)
    q, r = 0.01 * np.eye(4), 0.5 * np.eye(2)
    x, p = np.zeros(4), np.eye(4)
    track = np.zeros((observations.shape[0], 4))
    for t in range(observations.shape[0]):
        x = f @ x
        p = f @ p @ f.T + q
        gain = p @ h.T @ np.linalg.inv(h @ p @ h.T + r)
        x = x + gain @ (observations[t] - h @ x)
        p = (np.eye(4) - gain @ h) @ p
        track[t] = x
    return track


def edges(frames: np.ndarray) -> np.ndarray:
    """Makes each colour frame grey, equalises its histogram, and marks its edges by Sobel's."""
    marked = np.zeros(frames.shape[:3], dtype=np.uint8)
    for t in range(frames.shape[0]):
        rgb = frames[t].astype(np.uint16)
        grey = ((77 * rgb[..., 0] + 150 * rgb[..., 1] + 29 * rgb[..., 2]) >> 8).astype(np.uint8)
        below = np.cumsum(np.bincount(grey.ravel(), minlength=256))
        levels = (below * 255 // grey.size).astype(np.uint8)
        even = levels[grey]
        p = np.pad(even, 1, mode="edge").astype(np.int16)
        across, down = p[:, 2:] - p[:, :-2], p[2:] - p[:-2]
        gx = across[:-2] + 2 * across[1:-1] + across[2:]
        gy = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
        strength = np.clip((np.abs(gx) + np.abs(gy)) // 4, 0, 255).astype(np.uint8)
        marked[t] = np.where(strength > 128, 255, even // 2)
    return marked
