package org.ndcl.benchmarks;

import java.util.Arrays;
import org.ndcl.NdArray;

/** The programs by name. Each is a port of NumPy code, with nothing done for speed's sake. */
final class Programs {
  private Programs() {}

  static NdArray compute(String work, NdArray... in) {
    return switch (work) {
      case "fluid" -> Fluid.simulate();
      case "jacobi" -> Grids.jacobi(in[0]);
      case "red-black" -> Grids.redBlack(in[0]);
      case "adi" -> Grids.adi(in[0]);
      case "life" -> Grids.life(in[0]);
      case "conjugate-gradients" -> Matrices.conjugateGradients(in[0], in[1]);
      case "lu" -> Matrices.lu(in[0]);
      case "cholesky-rows" -> Matrices.choleskyRows(in[0]);
      case "row-loop" -> Paths.rowLoop(in[0]);
      case "edit-distance" -> Paths.editDistance(in[0], in[1]);
      case "floyd-warshall" -> Paths.floydWarshall(in[0]);
      case "dijkstra" -> Paths.dijkstra(in[0]);
      case "n-body" -> Dynamics.bodies(in[0], in[1], in[2]);
      case "molecules" -> Dynamics.molecules(in[0], in[1]);
      case "plasma" -> Dynamics.plasma(in[0], in[1]);
      case "lorenz-96" -> Dynamics.lorenz96(in[0]);
      case "mandelbrot" -> Fractals.mandelbrot();
      case "newton" -> Fractals.newton();
      case "soliton" -> Signals.soliton();
      case "kalman" -> Signals.kalman(in[0]);
      case "edges" -> Signals.edges(in[0]);
      case "network" -> Learning.network(in[0], Arrays.copyOfRange(in, 1, in.length));
      case "training" -> Learning.training(in[0], in[1], in[2], in[3], in[4]);
      case "k-means" -> Learning.clusterCentres(in[0]);
      case "black-scholes" -> Statistics.blackScholes(in[0], in[1], in[2]);
      case "bootstrap" -> Statistics.bootstrap(in[0], in[1]);
      case "correlation" -> Statistics.correlation(in[0]);
      default -> throw new IllegalArgumentException("no work is called " + work);
    };
  }
}
