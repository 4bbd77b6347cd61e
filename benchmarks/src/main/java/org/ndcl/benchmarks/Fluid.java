package org.ndcl.benchmarks;

import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;

/** The fluid solver of {@code programs/grids.py}, line by line. */
final class Fluid {
  private static final int N = 512;
  private static final int STEPS = 4;
  private static final int SWEEPS = 50;
  private static final double H = 1.0 / (N - 1);
  private static final double VISCOSITY = 0.01;
  private static final double DT = 0.2 * H * H / VISCOSITY;

  private Fluid() {}

  static NdArray simulate() {
    NdArray u = Nd.zeros(N, N);
    NdArray v = Nd.zeros(N, N);
    NdArray p = Nd.zeros(N, N);
    for (int step = 0; step < STEPS; step++) {
      for (NdArray f : List.of(u, v)) {
        f.at("0, :").set(0);
        f.at("-1, :").set(0);
        f.at(":, 0").set(0);
        f.at(":, -1").set(0);
      }
      u.at("-1, :").set(1);
      NdArray du = tendency(u, u, v);
      NdArray dv = tendency(v, u, v);
      u.at("1:-1, 1:-1").add(du.multiply(DT));
      v.at("1:-1, 1:-1").add(dv.multiply(DT));
      NdArray source = ddx(u).add(ddy(v)).divide(DT);
      for (int sweep = 0; sweep < SWEEPS; sweep++) {
        p.at("1:-1, 1:-1").set(neighbours(p).subtract(source.multiply(H * H)).divide(4));
        p.at(":, 0").set(p.get(":, 1"));
        p.at(":, -1").set(p.get(":, -2"));
        p.at("0, :").set(p.get("1, :"));
        p.at("-1, :").set(0);
      }
      u.at("1:-1, 1:-1").subtract(ddx(p).multiply(DT));
      v.at("1:-1, 1:-1").subtract(ddy(p).multiply(DT));
    }
    return Nd.stack(u, v, p);
  }

  private static NdArray ddx(NdArray f) {
    return f.get("1:-1, 2:").subtract(f.get("1:-1, :-2")).divide(2 * H);
  }

  private static NdArray ddy(NdArray f) {
    return f.get("2:, 1:-1").subtract(f.get(":-2, 1:-1")).divide(2 * H);
  }

  private static NdArray neighbours(NdArray f) {
    return f.get("1:-1, 2:").add(f.get("1:-1, :-2")).add(f.get("2:, 1:-1")).add(f.get(":-2, 1:-1"));
  }

  private static NdArray tendency(NdArray f, NdArray u, NdArray v) {
    NdArray diffusion =
        neighbours(f).subtract(f.get("1:-1, 1:-1").multiply(4)).multiply(VISCOSITY).divide(H * H);
    return diffusion
        .subtract(u.get("1:-1, 1:-1").multiply(ddx(f)))
        .subtract(v.get("1:-1, 1:-1").multiply(ddy(f)));
  }
}
