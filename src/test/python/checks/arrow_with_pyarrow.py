"""Checks an Arrow file of ndcl's with PyArrow, and writes the same columns for ndcl to check.

Usage: arrow_with_pyarrow.py FILE_TO_CHECK FILE_TO_WRITE

For a permutation that is not its own inverse, PyArrow 24 departs from the specification:
to_numpy_ndarray gives the right shape with wrong strides, and from_numpy_ndarray writes the
inverse. So the values of those columns are read and written through their storage.
"""

import sys

import numpy as np
from numpy.testing import assert_array_equal

try:
    import pyarrow as pa
except ImportError:
    print("PyArrow is missing")
    sys.exit()

ROWS = 5
DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64"
CUBE = np.arange(ROWS * 24).reshape(ROWS, 2, 3, 4)
CYCLES = {"0231": [1, 2, 0], "0312": [2, 0, 1]}


def columns() -> dict[str, np.ndarray]:
    made = {"matrix": CUBE.reshape(ROWS, 24)}
    for dtype in DTYPES.split():
        made[f"flat {dtype.upper()}"] = np.arange(ROWS).astype(dtype)
        made[f"cube {dtype.upper()}"] = CUBE.astype(dtype)
    for axes in ["0132", "0213", "0321", *CYCLES]:
        made[f"default {axes}"] = made[f"shared {axes}"] = CUBE.transpose([int(a) for a in axes])
    return made


def from_storage(stored: np.ndarray, permutation: list[int] | None = None) -> pa.Array:
    values = pa.array(stored.ravel())
    tensor = pa.fixed_shape_tensor(values.type, stored.shape[1:], permutation=permutation)
    lists = pa.FixedSizeListArray.from_arrays(values, stored[0].size)
    return pa.ExtensionArray.from_storage(tensor, lists)


def to_arrow(name: str, x: np.ndarray) -> pa.Array:
    if x.ndim == 1:
        return pa.array(x)
    if x.dtype == bool:
        return from_storage(x)
    if name[-4:] in CYCLES:
        return from_storage(CUBE, CYCLES[name[-4:]])
    return pa.FixedShapeTensorArray.from_numpy_ndarray(x)


def check(name: str, column: pa.Array, expected: np.ndarray) -> None:
    if expected.ndim == 1:
        actual = column.to_numpy(zero_copy_only=False)
    elif expected.dtype == bool or (name.startswith("shared") and name[-4:] in CYCLES):
        values = column.storage.flatten().to_numpy(zero_copy_only=False)
        actual = values.reshape(ROWS, *column.type.shape)
        if expected.dtype != bool:
            assert column.type.permutation == CYCLES[name[-4:]], name
            assert column.to_numpy_ndarray().shape == expected.shape, name
            actual = actual.transpose(0, *(axis + 1 for axis in column.type.permutation))
    else:
        actual = column.to_numpy_ndarray()
    assert_array_equal(actual, expected, err_msg=name, strict=True)


def main(to_check: str, to_write: str) -> None:
    expected = columns()
    ours = pa.ipc.open_file(to_check).get_batch(0)
    ours.validate(full=True)
    assert sorted(ours.schema.names) == sorted(expected)
    for name, x in expected.items():
        check(name, ours.column(name), x)

    batch = pa.record_batch({name: to_arrow(name, x) for name, x in expected.items()})
    with pa.ipc.new_file(to_write, batch.schema) as writer:
        writer.write_batch(batch)
        writer.write_batch(batch.slice(1, 3))


if __name__ == "__main__":
    main(*sys.argv[1:])
