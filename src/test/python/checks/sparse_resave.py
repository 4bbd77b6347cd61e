"""Reads a folder's .npz and .mtx.gz files with SciPy, and saves each again as "scipy-NAME"."""

import sys
from pathlib import Path

import scipy.io
from scipy import sparse

folder = Path(sys.argv[1])
for path in sorted(folder.iterdir()):
    if path.suffix == ".npz":
        matrix = sparse.load_npz(path)
        assert isinstance(matrix, sparse.csr_array) and matrix.has_canonical_format
        sparse.save_npz(folder / f"scipy-{path.name}", matrix.tocsc())
    else:
        scipy.io.mmwrite(folder / f"scipy-{path.stem}", scipy.io.mmread(path, spmatrix=False))
