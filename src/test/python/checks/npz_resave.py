"""Loads an .npz file with NumPy, and saves its arrays again beside one of strings."""

import argparse
import zipfile
from pathlib import Path

import numpy as np


def main() -> None:
    """Writes a stored and a compressed archive, and prints each array that it read."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("stored", type=Path)
    parser.add_argument("compressed", type=Path)
    arguments = parser.parse_args()
    with zipfile.ZipFile(arguments.source) as archive:
        print("first damaged entry:", archive.testzip())
    with np.load(arguments.source) as archive:
        arrays = dict(archive)
    for name, array in arrays.items():
        print(ascii(name), array.dtype, array.tolist())
    arrays["labels"] = np.array(["a", "bc"])
    np.savez(arguments.stored, **arrays)
    np.savez_compressed(arguments.compressed, **arrays)


if __name__ == "__main__":
    main()
