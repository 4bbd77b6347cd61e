"""Shares arrays between NumPy and ndcl in one process, with the code in docs/dlpack.md.

Usage: dlpack_with_numpy.py JAVA_HOME CLASS_PATH FOLDER_OF_ICD_FILES
"""

import ctypes
import os
import sys
import tempfile
import weakref
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.testing import assert_array_equal, assert_raises_regex

DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16"


def documented_code() -> SimpleNamespace:
    code = Path("docs/dlpack.md").read_text().split("```python\n")[1].split("```")[0]
    names: dict[str, Any] = {}
    exec(code, names)
    return SimpleNamespace(**names, Long=names["jpype"].JClass("java.lang.Long"))


def numpy_sees_our_view(doc: SimpleNamespace, nd: type) -> None:
    x = nd.asarray(doc.jpype.JArray.of(np.arange(12, dtype="i4").reshape(3, 4)))
    view = x.get("::-1, 1::2")
    a = doc.to_numpy(view)
    assert_array_equal(a, np.int32([[9, 11], [5, 7], [1, 3]]), strict=True)
    assert a.strides == (-16, 8)
    a[0, 1] = -1
    assert x.getLong(2, 3) == -1
    x.fill(doc.Long(7))
    assert_array_equal(a, np.full((3, 2), 7))
    assert not doc.to_numpy(x.broadcastTo(x.shape().insert(0, 2))).flags.writeable


def we_see_numpys_view(doc: SimpleNamespace, device: object) -> None:
    a = np.arange(12, dtype="i4").reshape(3, 4).copy()
    x = doc.from_numpy(a[::-1, 1::2])
    assert x.device() == device
    assert list(x.toIntArray()) == [9, 11, 5, 7, 1, 3]
    before = x.add(doc.Long(1))
    a[2, 3] = -1
    assert (x.getLong(0, 1), before.getLong(0, 1)) == (-1, 12)
    x.fill(doc.Long(7))
    assert_array_equal(a, [[0, 7, 2, 7], [4, 7, 6, 7], [8, 7, 10, 7]])

    watched = weakref.ref(a)
    del a
    assert watched() is not None
    x.release()
    assert watched() is None


def every_kind_of_array_comes_back(doc: SimpleNamespace) -> None:
    for dtype in DTYPES.split():
        whole = np.arange(6).astype(dtype).reshape(2, 3)
        for a in whole, whole.T[::-1], whole[1, 2, ...], whole[:0]:
            x = doc.from_numpy(a)
            assert str(x.dtype()).lower() == a.dtype.name
            back = doc.to_numpy(x)
            assert_array_equal(back, a, strict=True)
            assert a.size == 0 or (back.ctypes.data, back.strides) == (a.ctypes.data, a.strides)


def a_capsule_that_nobody_takes_is_freed(doc: SimpleNamespace) -> None:
    class Unreadable(doc.Exported):
        def __dlpack__(self, **options: object) -> object:
            capsule = super().__dlpack__(**options)
            lanes = doc.unwrap(id(capsule), doc.FRESH) + 54
            ctypes.c_uint16.from_address(lanes).value = 2
            return capsule

    a = np.arange(3)
    watched, x = weakref.ref(a), doc.from_numpy(a)
    capsule = doc.Exported(x).__dlpack__(max_version=(1, 0))
    with assert_raises_regex((BufferError, RuntimeError), "lanes"):
        np.from_dlpack(Unreadable(x))
    x.release()
    del a
    assert watched() is not None
    del capsule
    assert watched() is None


def the_protocols_arguments_are_heeded(doc: SimpleNamespace) -> None:
    a = np.arange(3)
    exported = doc.Exported(doc.from_numpy(a, doc.Copy.NEVER))
    assert exported.__dlpack_device__() == a.__dlpack_device__()
    assert np.shares_memory(np.from_dlpack(exported, copy=False), a)
    assert not np.shares_memory(np.from_dlpack(exported, copy=True), a)
    for refused in {}, {"max_version": (1, 0), "dl_device": (2, 0)}:
        with assert_raises_regex(BufferError, "DLPack 1"):
            exported.__dlpack__(**refused)


def a_gpu_gets_and_gives_copies(doc: SimpleNamespace, device: object) -> None:
    x = doc.from_numpy(np.arange(3, dtype="i4"))
    assert x.device() == device
    assert doc.Exported(x).__dlpack_device__() == (4, doc.Device.all().indexOf(device))
    assert_array_equal(doc.to_numpy(x), np.int32([0, 1, 2]), strict=True)


def write_protected_pages_are_only_read(doc: SimpleNamespace) -> None:
    with tempfile.NamedTemporaryFile() as file:
        np.arange(6, dtype="i4").tofile(file.name)
        x = doc.from_numpy(np.memmap(file.name, "i4", "r"))
        assert x.isReadOnly()
        assert list(x.add(doc.Long(1)).toIntArray()) == [1, 2, 3, 4, 5, 6]
        x.release()


def main(java_home: str, class_path: str, vendors: str) -> object:
    import jpype

    os.environ["JAVA_HOME"] = java_home
    os.environ["OCL_ICD_VENDORS"] = vendors
    jpype.startJVM("-Dndcl.jvmThreshold=0", classpath=class_path.split(os.pathsep))
    doc, nd = documented_code(), jpype.JClass("org.ndcl.Nd")
    for device in doc.Device.all():
        if f"{device.type()} {device.svm()}" in ("JVM NONE", "CPU FINE"):
            with device.use():
                numpy_sees_our_view(doc, nd)
                we_see_numpys_view(doc, device)
                every_kind_of_array_comes_back(doc)
                a_capsule_that_nobody_takes_is_freed(doc)
                the_protocols_arguments_are_heeded(doc)
                write_protected_pages_are_only_read(doc)
            print("shared on", device.id())
        elif str(device.type()) == "GPU":
            with device.use():
                a_gpu_gets_and_gives_copies(doc, device)
            print("copied to", device.id())
    with doc.Device.of("cpu,jvm").use():
        untaken = doc.Exported(nd.zeros(3)).__dlpack__(max_version=(1, 0))
        return doc.to_numpy(nd.zeros(3)), doc.from_numpy(np.zeros(3)), untaken


if __name__ == "__main__":
    if find_spec("jpype") is None:
        print("JPype is missing")
    else:
        still_shared_at_exit = main(*sys.argv[1:])
