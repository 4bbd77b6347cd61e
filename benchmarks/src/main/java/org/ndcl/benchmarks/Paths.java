package org.ndcl.benchmarks;

import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.INT64;

import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;

/** The programs of {@code programs/paths.py}, line by line. */
final class Paths {
  private Paths() {}

  static NdArray rowLoop(NdArray energy) {
    NdArray cost = energy.copy();
    for (int i = 1; i < cost.shape(0); i++) {
      NdArray above = cost.get(i - 1);
      cost.at(i, "1:-1").add(above.get(":-2").minimum(above.get("1:-1")).minimum(above.get("2:")));
      cost.at(i, 0).add(above.get(":2").min());
      cost.at(i, -1).add(above.get("-2:").min());
    }
    return cost;
  }

  static NdArray editDistance(NdArray a, NdArray b) {
    NdArray table = Nd.zeros(a.size() + 1, b.size() + 1, INT64);
    table.at(":, 0").set(Nd.arange(a.size() + 1));
    table.at("0, :").set(Nd.arange(b.size() + 1));
    for (int i = 1; i <= a.size(); i++) {
      for (int j = 1; j <= b.size(); j++) {
        long replaced =
            table.getLong(i - 1, j - 1) + (a.getLong(i - 1) == b.getLong(j - 1) ? 0 : 1);
        long best =
            Math.min(replaced, Math.min(table.getLong(i - 1, j) + 1, table.getLong(i, j - 1) + 1));
        table.setLong(i, j, best);
      }
    }
    return table;
  }

  static NdArray floydWarshall(NdArray weights) {
    NdArray distance = weights.copy();
    for (int k = 0; k < distance.shape(0); k++) {
      distance = distance.minimum(distance.get(":", k, "None").add(distance.get(k, ":")));
    }
    return distance;
  }

  static NdArray dijkstra(NdArray weights) {
    long n = weights.shape(0);
    NdArray distances = Nd.full(Shape.of(8, n), Double.POSITIVE_INFINITY);
    for (int source = 0; source < 8; source++) {
      NdArray distance = distances.get(source);
      distance.setDouble(source, 0);
      NdArray visited = Nd.zeros(n, BOOL);
      for (int step = 0; step < n; step++) {
        long node = Nd.where(visited, Double.POSITIVE_INFINITY, distance).argmin().getLong();
        visited.at(node).set(true);
        NdArray through = distance.get(node).add(weights.get(node));
        NdArray shorter = through.less(distance);
        distance.at(shorter).set(through.get(shorter));
      }
    }
    return distances;
  }
}
