"""Records PyTorch's gradients of the programs in RecordedGradientsTest. It needs torch."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

OUTPUT = Path(__file__).parents[1] / "resources" / "fixtures" / "gradients.txt"


def network(x: Tensor) -> Tensor:
    logits = torch.tanh(x @ x[:4].T + x[5]) @ x[1:5]
    shifted = logits - logits.amax(1, keepdim=True)
    return shifted - shifted.exp().sum(1, keepdim=True).log()


def diffusion(x: Tensor) -> Tensor:
    u = x.clone()
    for _ in range(5):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += (around - 4 * u[1:-1, 1:-1]) * x[0, 0] * 0.1
    return u


def gram(x: Tensor) -> Tensor:
    return x.T @ x + torch.eye(4, dtype=x.dtype)


def polar(x: Tensor) -> Tensor:
    u, _, vh = torch.linalg.svd(x, full_matrices=False)
    return u @ vh


def curvature(x: Tensor) -> Tensor:
    return torch.autograd.grad(torch.logdet(gram(x.sin())), x, create_graph=True)[0]


PROGRAMS: dict[str, Callable[[Tensor], Tensor]] = {
    "network": network,
    "diffusion": diffusion,
    "layerNorm": lambda x: (x - x.mean(1, True)) / x.std(1, correction=0, keepdim=True),
    "ties": lambda x: torch.maximum(torch.cat([x, x]).amax(0), x[0]),
    "zeros": lambda x: torch.cumprod(x - x[2, 1].detach(), 0),
    "quantile": lambda x: torch.quantile(x, 0.3, dim=0),
    "spectrum": lambda x: torch.fft.irfft(torch.fft.rfft(x, 7).abs(), 6),
    "cholesky": lambda x: torch.linalg.solve(torch.linalg.cholesky(gram(x)), x.T),
    "qr": lambda x: torch.linalg.qr(x).Q.abs(),
    "eigh": lambda x: torch.linalg.eigh(gram(x)).eigenvectors.square(),
    "polar": polar,
    "lstsq": lambda x: torch.linalg.lstsq(x[:, :3], x[:, 3:]).solution,
    "curvature": curvature,
}


def main() -> None:
    lines = [f"# Recorded by {Path(__file__).name} with PyTorch {torch.__version__}."]
    for name, program in PROGRAMS.items():
        x = torch.arange(24, dtype=torch.float64).square().sin().reshape(6, 4).requires_grad_()
        y = program(x)
        weights = torch.arange(y.numel(), dtype=torch.float64).cos().reshape(y.shape)
        (gradient,) = torch.autograd.grad(y, x, weights)
        lines.append(name + "|" + " ".join(map(repr, gradient.ravel().tolist())))
    OUTPUT.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
