"""Values and gradients beside eager PyTorch on the CPU, and the same forward passes alone.

Each timed call computes the value and every gradient, and returns the gradient that is farthest
from the value.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from cases import Case, by_name
from workers import PYTORCH

if TYPE_CHECKING:
    from torch import Tensor

BATCH, PIXELS, HIDDEN, CLASSES = 128, 784, 256, 10
SIDE, STEPS = 512, 50

MAX_OVER_FORWARD = 4
"""How many times as long as its forward pass a gradient may take."""


def batch(random: Generator) -> list[np.ndarray]:
    """Images, their one-hot labels, and the weights and biases of two layers."""
    arrays = [
        random.random((BATCH, PIXELS)),
        np.eye(CLASSES)[random.integers(CLASSES, size=BATCH)],
        random.normal(0, PIXELS**-0.5, (PIXELS, HIDDEN)),
        random.normal(0, 0.1, HIDDEN),
        random.normal(0, HIDDEN**-0.5, (HIDDEN, CLASSES)),
        random.normal(0, 0.1, CLASSES),
    ]
    return [array.astype(np.float32) for array in arrays]


def plate(random: Generator) -> list[np.ndarray]:
    """The temperatures at the start, and the rate of diffusion."""
    return [random.random((SIDE, SIDE), np.float32), np.asarray(0.2, np.float32)]


def cross_entropy(
    x: Tensor, labels: Tensor, w1: Tensor, b1: Tensor, w2: Tensor, b2: Tensor
) -> Tensor:
    logits = (x @ w1 + b1).relu() @ w2 + b2
    return -(logits.log_softmax(1) * labels).sum() / BATCH


def energy(start: Tensor, rate: Tensor) -> Tensor:
    u = start.clone()
    for _ in range(STEPS):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += (around - 4 * u[1:-1, 1:-1]) * rate
    return u.square().sum()


def forward(loss: Callable[..., Tensor], *inputs: np.ndarray) -> Callable[[], Tensor]:
    import torch

    return partial(loss, *map(torch.tensor, inputs))


def gradient(
    loss: Callable[..., Tensor], constants: int, *inputs: np.ndarray
) -> Callable[[], Tensor]:
    """By all the inputs but the first few."""
    import torch

    tensors = [torch.tensor(x, requires_grad=i >= constants) for i, x in enumerate(inputs)]
    return lambda: torch.autograd.grad(loss(*tensors), tensors[constants:])[0]


def near_largest(actual: np.ndarray, expected: np.ndarray, _: list[np.ndarray]) -> np.ndarray:
    """Each element is a long FLOAT32 sum of terms that may be as large as the largest result."""
    return abs(actual - expected) <= 1e-5 * abs(expected).max()


NETWORK = "a 784-256-10 network on a batch of 128"
DIFFUSION = "50 steps of diffusion on 512 × 512, written with slices"
case = partial(Case, check=near_largest, reference=PYTORCH)

CASES = by_name(
    case("network-forward", f"{NETWORK}: the loss", batch),
    case("network-gradient", f"{NETWORK}: the loss and its gradient", batch, target=1),
    case("diffusion-forward", f"{DIFFUSION}: the energy", plate),
    case(
        "diffusion-gradient",
        f"{DIFFUSION}: the energy and its gradient, by the start and the rate",
        plate,
        target=2,
    ),
)
PREPARERS = {
    "network-forward": partial(forward, cross_entropy),
    "network-gradient": partial(gradient, cross_entropy, 2),
    "diffusion-forward": partial(forward, energy),
    "diffusion-gradient": partial(gradient, energy, 0),
}
FORWARD_PASSES = {"network-gradient": "network-forward", "diffusion-gradient": "diffusion-forward"}
