"""Work that is timed beside the library that Python programmers use for it.

Each module has `CASES`, and for each case's work a function in `PREPARERS`. That takes the inputs,
does what is not to be timed, and returns the call to time. It imports its peer itself, so that no
other process loads it. `Capabilities.java` has ndcl's side.
"""

from collections.abc import Callable

from capabilities import filters, gradients, ndimage, reductions, selection, sparse, special, tables
from cases import Case

MODULES = [filters, gradients, ndimage, reductions, selection, sparse, special, tables]

CAPABILITIES: dict[str, Case] = {
    name: case for module in MODULES for name, case in module.CASES.items()
}
PREPARERS: dict[str, Callable[..., Callable[[], object]]] = {
    name: prepare for module in MODULES for name, prepare in module.PREPARERS.items()
}
