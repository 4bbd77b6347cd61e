"""Prints each of the given names, such as linalg.solve, that NumPy does not have."""

import argparse
from operator import attrgetter

import numpy as np


def main() -> None:
    """Prints one missing name on each line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+")
    for name in parser.parse_args().names:
        try:
            attrgetter(name)(np)
        except AttributeError:
            print(name)


if __name__ == "__main__":
    main()
