"""Inference, training and clustering."""

import numpy as np


def network(images: np.ndarray, *parameters: np.ndarray) -> np.ndarray:
    """The forward pass of a perceptron with two hidden layers."""
    w1, b1, w2, b2, w3, b3 = parameters
    x = (images.astype(np.float32) / 255 - 0.5) / 0.25
    x = np.maximum(x @ w1 + b1, 0)
    x = np.maximum(x @ w2 + b2, 0)
    logits = x @ w3 + b3
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def training(
    samples: np.ndarray, labels: np.ndarray, order: np.ndarray, w1: np.ndarray, w2: np.ndarray
) -> np.ndarray:
    """Gradient descent on a classifier, in shuffled batches. Returns the last layer's weights."""
    size, rate = 32, 0.1
    w1, w2 = w1.copy(), w2.copy()
    b1, b2 = np.zeros(w1.shape[1], np.float32), np.zeros(w2.shape[1], np.float32)
    for start in range(0, order.size, size):
        batch = order[start : start + size]
        x = samples[batch]
        hidden = np.tanh(x @ w1 + b1)
        logits = hidden @ w2 + b2
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        error = weights / weights.sum(axis=1, keepdims=True)
        error[np.arange(size), labels[batch]] -= 1
        error /= size
        back = (error @ w2.T) * (1 - hidden**2)
        w2 -= rate * (hidden.T @ error)
        b2 -= rate * error.sum(axis=0)
        w1 -= rate * (x.T @ back)
        b1 -= rate * back.sum(axis=0)
    return w2


def k_means(points: np.ndarray) -> np.ndarray:
    """Four of Lloyd's iterations, from the first eight points."""
    centres = points[:8].copy()
    for _ in range(4):
        nearest = ((points[:, None, :] - centres) ** 2).sum(axis=2).argmin(axis=1)
        for k in range(8):
            centres[k] = points[nearest == k].mean(axis=0)
    return centres
