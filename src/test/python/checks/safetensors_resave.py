"""Loads a .safetensors file with the safetensors package, and saves its contents again."""

import argparse
from pathlib import Path

import numpy as np
from safetensors import safe_open, serialize_file
from safetensors.numpy import load_file, save_file


def main() -> None:
    """Prints what it read, writes a copy, and writes every BF16 value to a third file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("copy", type=Path)
    parser.add_argument("halves", type=Path)
    arguments = parser.parse_args()
    arrays = load_file(arguments.source)
    with safe_open(arguments.source, "np") as file:
        metadata = file.metadata()
    print(ascii(metadata))
    for name, array in arrays.items():
        print(ascii(name), array.dtype, array.tolist())
    save_file(arrays, arguments.copy, metadata)
    bits = np.arange(1 << 16).astype("<u2").tobytes()
    serialize_file(
        {"all": {"dtype": "bfloat16", "shape": [1 << 16], "data": bits}}, arguments.halves
    )


if __name__ == "__main__":
    main()
