package org.ndcl.internal.spectral;

import static org.ndcl.internal.spectral.ColumnProducts.GROUP;

import java.util.List;
import org.ndcl.internal.util.Parallel;

/** The product {@code Q} of reflectors, each of which starts one row below the one before. */
public final class Reflectors {
  private final List<Reflector> factors;

  Reflectors(List<Reflector> factors) {
    this.factors = factors;
  }

  public int count() {
    return factors.size();
  }

  /** The rows that {@code Q} acts on, of a matrix {@code V} with each reflector's vector. */
  public Rows vectors() {
    Reflector first = factors.get(0);
    Column[] columns = factors.stream().map(Reflector::v).toArray(Column[]::new);
    int rows = first.v().length();
    return new Rows(new Matrix(rows, first.v().isComplex(), columns), first.from(), rows);
  }

  /**
   * The triangles of the compact WY forms {@code I - V T V*}, side by side, for strips of as many
   * reflectors as the argument has rows.
   *
   * @param dots {@code -V* V} for each strip, side by side
   */
  public Matrix triangles(Matrix dots) {
    int strip = dots.rows();
    Matrix triangles = new Matrix(strip, count(), dots.isComplex());
    for (int first = 0; first < count(); first += strip) {
      Matrix t = triangles.slice(first, Math.min(first + strip, count()));
      for (int j = 0; j < t.columns(); j++) {
        ColumnProducts.addCombination(t.column(j), t, 0, j, dots.column(first + j), 0, j);
        t.set(j, j, 1, 0);
        t.column(j).multiply(factors.get(first + j).tau());
      }
    }
    return triangles;
  }

  /** Overwrites a matrix with {@code Q} times it, and returns it. */
  Matrix times(Matrix a, Products products) {
    products.reflect(this, false, a);
    return a;
  }

  /** Takes each group of columns through all the reflectors, while it is in a core's cache. */
  void applyInTurn(Matrix a, boolean isAdjoint) {
    Parallel.forRanges(
        (a.columns() + GROUP - 1) / GROUP,
        (long) a.rows() * a.columns() * count(),
        (from, to) -> {
          Column scratch = new Column(a.columns(), a.isComplex());
          for (int first = (int) from * GROUP; first < to * GROUP; first += GROUP) {
            int end = Math.min(first + GROUP, a.columns());
            for (int k = 0; k < count(); k++) {
              Reflector reflector = factors.get(isAdjoint ? k : count() - 1 - k);
              reflector.applyFromLeft(a, first, end, isAdjoint, scratch);
            }
          }
        });
  }
}
