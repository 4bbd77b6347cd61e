"""Solvers and factorisations, written out."""

import numpy as np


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


def lu(matrix: np.ndarray) -> np.ndarray:
    """Gaussian elimination with partial pivoting. Returns both factors in one matrix."""
    a = matrix.copy()
    for k in range(a.shape[0] - 1):
        pivot = k + np.abs(a[k:, k]).argmax()
        if pivot != k:
            a[[k, pivot]] = a[[pivot, k]]
        a[k + 1 :, k] /= a[k, k]
        a[k + 1 :, k + 1 :] -= np.outer(a[k + 1 :, k], a[k, k + 1 :])
    return a


def cholesky_rows(a: np.ndarray) -> np.ndarray:
    """The lower factor, an element at a time, each from a dot product of two rows."""
    low = np.zeros_like(a)
    for i in range(a.shape[0]):
        for j in range(i):
            low[i, j] = (a[i, j] - low[i, :j] @ low[j, :j]) / low[j, j]
        low[i, i] = np.sqrt(a[i, i] - low[i, :i] @ low[i, :i])
    return low
