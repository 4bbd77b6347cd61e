package org.ndcl.benchmarks;

import static org.ndcl.core.DType.UINT8;

import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Index;

/** The programs of {@code programs/grids.py}, line by line. */
final class Grids {
  private Grids() {}

  static NdArray jacobi(NdArray first) {
    NdArray a = first.copy();
    NdArray b = first.copy();
    for (int step = 0; step < 300; step++) {
      average(a, b);
      average(b, a);
    }
    return a;
  }

  private static void average(NdArray old, NdArray next) {
    next.at("1:-1, 1:-1")
        .set(
            old.get("1:-1, 1:-1")
                .add(old.get("1:-1, :-2"))
                .add(old.get("1:-1, 2:"))
                .add(old.get("2:, 1:-1"))
                .add(old.get(":-2, 1:-1"))
                .multiply(0.2));
  }

  static NdArray redBlack(NdArray source) {
    long n = source.shape(0);
    double h = 1.0 / (n - 1);
    double omega = 1.95;
    NdArray u = Nd.zeros(n, n);
    double change = 1;
    while (change > 1e-7) {
      NdArray before = u.copy();
      for (int[] corner : new int[][] {{1, 1}, {2, 2}, {1, 2}, {2, 1}}) {
        int i = corner[0];
        int j = corner[1];
        Index rows = Index.range(i, n - 1).step(2);
        Index columns = Index.range(j, n - 1).step(2);
        NdArray vertical =
            u.get(Index.range(i - 1, n - 2).step(2), columns)
                .add(u.get(Index.range(i + 1, n).step(2), columns));
        NdArray horizontal =
            u.get(rows, Index.range(j - 1, n - 2).step(2))
                .add(u.get(rows, Index.range(j + 1, n).step(2)));
        NdArray target =
            vertical.add(horizontal).add(source.get(rows, columns).multiply(h * h)).divide(4);
        u.at(rows, columns).add(target.subtract(u.get(rows, columns)).multiply(omega));
      }
      change = u.subtract(before).abs().max().getDouble();
    }
    return u;
  }

  private static NdArray implicitSweep(NdArray u, double r) {
    long n = u.shape(1);
    NdArray p = Nd.zerosLike(u);
    NdArray q = Nd.zerosLike(u);
    NdArray v = Nd.zerosLike(u);
    for (long j = 1; j < n - 1; j++) {
      NdArray right =
          u.get(":-2", j)
              .multiply(r)
              .add(u.get("1:-1", j).multiply(1 - 2 * r))
              .add(u.get("2:", j).multiply(r));
      NdArray pivot = Nd.subtract(1 + 2 * r, p.get("1:-1", j - 1).multiply(r));
      p.at("1:-1", j).set(Nd.divide(r, pivot));
      q.at("1:-1", j).set(right.add(q.get("1:-1", j - 1).multiply(r)).divide(pivot));
    }
    for (long j = n - 2; j > 0; j--) {
      v.at("1:-1", j).set(p.get("1:-1", j).multiply(v.get("1:-1", j + 1)).add(q.get("1:-1", j)));
    }
    return v;
  }

  static NdArray adi(NdArray u) {
    for (int step = 0; step < 25; step++) {
      u = implicitSweep(u, 0.8);
      u = implicitSweep(u.transpose(), 0.8).transpose();
    }
    return u.copy();
  }

  static NdArray life(NdArray cells) {
    for (int generation = 0; generation < 500; generation++) {
      NdArray column = cells.add(Nd.roll(cells, 1, 0)).add(Nd.roll(cells, -1, 0));
      NdArray neighbours =
          column.add(Nd.roll(column, 1, 1)).add(Nd.roll(column, -1, 1)).subtract(cells);
      cells =
          neighbours
              .equal(3)
              .bitwiseOr(cells.equal(1).bitwiseAnd(neighbours.equal(2)))
              .astype(UINT8);
    }
    return cells;
  }
}
