package org.ndcl.benchmarks;

import static org.ndcl.benchmarks.Tolerance.EXACT;
import static org.ndcl.benchmarks.Tolerance.epsilons;
import static org.ndcl.benchmarks.Tolerance.nearTies;
import static org.ndcl.benchmarks.Tolerance.percentilesWithin;
import static org.ndcl.benchmarks.Tolerance.relative;
import static org.ndcl.benchmarks.Tolerance.within;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A piece of work that each library does in its own way. */
public enum Row {
  CAST(2.5, EXACT, Input.DOUBLES),
  TRANSPOSE(8, EXACT, Input.A),
  IMAGES(3, EXACT, Input.PIXELS),
  STRIDED(1, EXACT, Input.A),
  ADD(1.5, EXACT, Input.A, Input.B),
  CHAIN(6, EXACT, Input.A, Input.B, Input.C),
  /** OpenCL allows its exponential 3 ulps, and NumPy's takes nearly as many. */
  EXP(4, epsilons(6), Input.A),
  /**
   * Two latitudes and longitudes in radians. Nothing cancels after the first step, so the 4 ulps
   * allowed to each circular function add up to less than 16 on each side.
   */
  HAVERSINE(2.5, epsilons(32), Input.A, Input.B, Input.C, Input.D),
  /** A pairwise sum of 2²⁴ terms in blocks rounds about 32 times on the way from any one term. */
  SUM(1, epsilons(32), Input.A),
  /** NumPy adds the 4096 rows one after another, so its error grows as their number's root. */
  COLUMNS(1, epsilons(64), Input.A),
  /** As for {@link #SUM}. */
  DISTANCE(5, epsilons(32), Input.A, Input.B),
  /** An exponential over a sum of exponentials, which a peer may add as for {@link #COLUMNS}. */
  SOFTMAX(3, epsilons(6 + 6 + 64), Input.A),
  /** Writes the inside of its second input. */
  STENCIL(6, EXACT, Input.A, Input.B),
  CENTROID(12, nearTies(Input.FEATURES), Input.POINTS, Input.CENTROIDS),
  /** NumPy adds the 2²⁴ terms one after another, so its error grows as their number's root. */
  CUMSUM(4, epsilons(4096), Input.A),
  SORT(1, EXACT, Input.KEYS),
  /** The percentiles of two such samples differ by about 0.001 by chance. */
  NORMAL(3, percentilesWithin(0.01)),
  /** Either library may add a result's 1024 positive terms in sequence. */
  SGEMM(0.8, epsilons(64), Input.LEFT, Input.RIGHT),
  /** As for {@link #SGEMM}. */
  DGEMM(0.8, relative(64 * Math.ulp(1.0)), Input.LEFT_DOUBLES, Input.RIGHT_DOUBLES),
  /** The largest terms are about 512, and ten levels of butterflies round on the way to each. */
  FFT(2, within(512 * 10 * Math.ulp(1f)), Input.SIGNALS),
  /** Such a matrix has a condition number of about 10⁶, and the solution's elements are about 1. */
  SOLVE(0.5, within(1e-7), Input.SYSTEM, Input.RIGHT_HAND_SIDE),
  /** The matrix is well conditioned, and the factor's elements are under 50. */
  CHOLESKY(0.5, within(1e-11), Input.DEFINITE),
  /** Computes the vectors too, and compares the values, which are under 300. */
  SVD(Row.NO_TARGET, within(1e-10), Input.SQUARE),
  /** As {@link #SVD}, with values under 800. */
  EIGH(Row.NO_TARGET, within(1e-10), Input.SMALL_DEFINITE);

  static final double NO_TARGET = 0;
  static final int NORMALS = 1 << 24;
  static final double EARTH_DIAMETER_KM = 12_742;

  private final double target;
  private final Tolerance tolerance;
  private final List<Input> inputs;

  Row(double target, Tolerance tolerance, Input... inputs) {
    this.target = target;
    this.tolerance = tolerance;
    this.inputs = List.of(inputs);
  }

  /** Returns the rows named on a command line, or all if none is; exits if one is unknown. */
  static List<Row> fromCommandLine(List<String> labels) {
    List<String> known = Arrays.stream(values()).map(Row::label).toList();
    for (String label : labels) {
      if (!known.contains(label)) {
        System.err.println("benchmarks: no row is called " + label + "; the rows are " + known);
        System.exit(1);
      }
    }
    return Arrays.stream(values())
        .filter(row -> labels.isEmpty() || labels.contains(row.label()))
        .toList();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns how many times as fast as NumPy ndcl must be, at least. */
  double target() {
    return target;
  }

  /** Whether the row stands in the table of decompositions, beside Commons Math. */
  boolean isDecomposition() {
    return compareTo(SOLVE) >= 0;
  }

  Tolerance tolerance() {
    return tolerance;
  }

  List<Input> inputs() {
    return inputs;
  }
}
