"""Whole programs in plain NumPy. A Java class of each module's name ports it line by line."""

from collections.abc import Callable

from programs import dynamics, fractals, grids, learning, matrices, paths, signals, statistics

WORKS: dict[str, Callable] = {
    "fluid": grids.fluid,
    "jacobi": grids.jacobi,
    "red-black": grids.red_black,
    "adi": grids.adi,
    "life": grids.life,
    "conjugate-gradients": matrices.conjugate_gradients,
    "lu": matrices.lu,
    "cholesky-rows": matrices.cholesky_rows,
    "row-loop": paths.row_loop,
    "edit-distance": paths.edit_distance,
    "floyd-warshall": paths.floyd_warshall,
    "dijkstra": paths.dijkstra,
    "n-body": dynamics.n_body,
    "molecules": dynamics.molecules,
    "plasma": dynamics.plasma,
    "lorenz-96": dynamics.lorenz_96,
    "mandelbrot": fractals.mandelbrot,
    "newton": fractals.newton,
    "soliton": signals.soliton,
    "kalman": signals.kalman,
    "edges": signals.edges,
    "network": learning.network,
    "training": learning.training,
    "k-means": learning.k_means,
    "black-scholes": statistics.black_scholes,
    "bootstrap": statistics.bootstrap,
    "correlation": statistics.correlation,
}
