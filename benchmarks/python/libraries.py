"""The Python libraries, each of which is imported only in the process that times it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from capabilities import PREPARERS
from numpy_works import NORMALS, NUMPY_WORKS, five_point_average, shared_works, works


@dataclass(frozen=True)
class Library:
    version: str
    works: dict[str, Callable]
    from_numpy: Callable[[np.ndarray], Any] = np.asarray
    to_numpy: Callable[[Any], np.ndarray] = np.asarray
    wait_for: Callable[[Any], object] | None = None
    """Returns once a result is complete, in a library whose calls return sooner."""

    def bind(self, name: str, inputs: list[np.ndarray]) -> Callable[[], Any]:
        """Returns a call that does the named work to its end."""
        if name in PREPARERS:
            return PREPARERS[name](*inputs)
        start = partial(self.works[name], *map(self.from_numpy, inputs))
        if self.wait_for is None:
            return start

        def finish() -> object:
            result = start()
            self.wait_for(result)
            return result

        return finish


def numpy() -> Library:
    return Library(np.__version__, NUMPY_WORKS)


def for_capabilities(module: str) -> Library:
    return Library(import_module(module).__version__, {})


def cupy() -> Library:
    import cupy as cp

    return Library(
        cp.__version__,
        works(cp),
        cp.asarray,
        partial(cp.asnumpy, order="A"),
        lambda _: cp.cuda.Device().synchronize(),
    )


def pytorch(device: str) -> Library:
    import torch

    def normal() -> torch.Tensor:
        generator = torch.Generator(device).manual_seed(0)
        return torch.randn(NORMALS, generator=generator, device=device)

    own_works = {
        "cast": lambda a: a.float(),
        "transpose": lambda a: a.T.contiguous(),
        "images": lambda a: a.permute(0, 3, 1, 2).to(
            torch.float32, memory_format=torch.contiguous_format
        ),
        "strided": lambda a: a[::2, ::2].contiguous(),
        "softmax": lambda a: a.softmax(1),
        "cumsum": lambda a: a.flatten().cumsum(0),
        "sort": lambda a: a.sort().values,
        "normal": normal,
    }
    return Library(
        torch.__version__,
        shared_works(torch) | own_works,
        lambda a: torch.tensor(a, device=device),
        lambda a: a.cpu().numpy(),
        (lambda _: torch.cuda.synchronize()) if device == "cuda" else None,
    )


def jax_jit() -> Library:
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    own_works = {
        "cast": lambda a: a.astype(jnp.float32),
        "transpose": lambda a: a.T,
        "images": lambda a: a.transpose(0, 3, 1, 2).astype(jnp.float32),
        "strided": lambda a: a[::2, ::2],
        "softmax": lambda a: jax.nn.softmax(a, axis=1),
        "stencil": lambda a, out: out.at[1:-1, 1:-1].set(five_point_average(a)),
        "cumsum": jnp.cumsum,
        "sort": jnp.sort,
    }
    compiled = {name: jax.jit(work) for name, work in (shared_works(jnp) | own_works).items()}
    # The key is an argument, or the compiler could draw the numbers once and for all.
    normal = jax.jit(lambda key: jax.random.normal(key, (NORMALS,), jnp.float32))
    return Library(
        jax.__version__,
        compiled | {"normal": partial(normal, jax.random.key(0))},
        jnp.array,
        wait_for=lambda result: result.block_until_ready(),
    )


LIBRARIES: dict[str, Callable[[], Library]] = {
    "numpy": numpy,
    "scipy": partial(for_capabilities, "scipy"),
    "pandas": partial(for_capabilities, "pandas"),
    "cupy": cupy,
    "pytorch": partial(pytorch, "cpu"),
    "pytorch-cuda": partial(pytorch, "cuda"),
    "jax": jax_jit,
}
