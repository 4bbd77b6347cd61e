"""The twin of `examples/Regions.java`, for a PNG file of 8-bit samples."""

import sys

import numpy as np
from matplotlib import image
from scipy import ndimage

SIGMA = 3
NARROWEST = 5
TINTS = [[127, 30, 30], [20, 110, 30], [20, 60, 127], [127, 100, 0], [100, 20, 120], [0, 110, 120]]


def to_grey(photo: np.ndarray) -> np.ndarray:
    """Matplotlib has scaled the samples to 1."""
    return np.rint(255 * np.atleast_3d(photo)[..., :3]).mean(2, dtype=np.float64)


def find(smooth: np.ndarray) -> tuple[np.ndarray, int]:
    level = smooth.mean() + max(smooth.std(), 1)
    cores = ndimage.minimum_filter(smooth > level, NARROWEST)
    return ndimage.label(ndimage.maximum_filter(cores, NARROWEST))


def paint(grey: np.ndarray, labels: np.ndarray) -> np.ndarray:
    palette = np.array([[0, 0, 0], *TINTS], np.uint8)
    choices = np.where(labels > 0, labels % len(TINTS) + 1, 0)
    return palette[choices] + (grey / 2).astype(np.uint8)[..., None]


def main(file: str, picture: str) -> None:
    smooth = ndimage.gaussian_filter(to_grey(image.imread(file)), SIGMA)
    labels, count = find(smooth)
    print(f"{count} regions")
    areas = np.bincount(labels.ravel())[1:]
    for index in np.argsort(-areas, stable=True)[:5]:
        print(f"region {index + 1}: {areas[index]} pixels")
    image.imsave(picture, paint(smooth, labels))


if __name__ == "__main__":
    main(*sys.argv[1:])
