import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.SparseArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.io.MatrixMarket;
import org.ndcl.io.Plot;

/**
 * Ranks the nodes of a graph by PageRank. The first argument names a Matrix Market file, in which
 * an entry in row i and column j is an edge from node i to node j. The ranks are drawn to the PNG
 * file that the second names, or else to {@code pagerank.png}.
 */
public final class PageRank {
  private static final double DAMPING = 0.85;
  private static final double TOLERANCE = 1e-10;

  private PageRank() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 1 || args.length > 2) {
      System.err.println("usage: PageRank graph.mtx [picture.png]");
      System.exit(2);
    }
    SparseArray graph = MatrixMarket.load(Path.of(args[0]));
    if (graph.shape(0) != graph.shape(1)) {
      System.err.println("a graph's matrix is square, and this one has shape " + graph.shape());
      System.exit(2);
    }
    NdArray ranks = rank(graph);
    System.out.printf(Locale.ROOT, "%,d nodes and %,d edges%n", graph.shape(0), graph.nnz());
    for (long node : Nd.topK(ranks, Math.min(10, ranks.size())).indices().toLongArray()) {
      // The file counts its nodes from 1.
      System.out.printf(Locale.ROOT, "node %d: %.6f%n", node + 1, ranks.getDouble(node));
    }

    Path picture = Path.of(args.length > 1 ? args[1] : "pagerank.png");
    draw(picture, ranks);
    System.out.println("All ranks: " + picture);
  }

  /** Draws the ranks in falling order, on axes on which a power law is a straight line. */
  private static void draw(Path picture, NdArray ranks) throws IOException {
    Plot.scatter(Nd.arange(1, ranks.size() + 1), Nd.sort(ranks, 0, SortDirection.DESCENDING))
        .logX()
        .logY()
        .labels("place", "PageRank")
        .title("The nodes, best first")
        .save(picture);
  }

  /** Returns the share of its time that a random walk spends at each node. */
  static NdArray rank(SparseArray graph) {
    long nodes = graph.shape(0);
    try (Scope scope = Nd.scope()) {
      SparseArray edges = graph.astype(DType.BOOL).astype(DType.FLOAT64);
      NdArray degrees = Nd.maximum(edges.sum(1), 1);
      SparseArray passesOn = edges.transpose().multiply(Nd.divide(DAMPING, degrees));
      NdArray ranks = Nd.full(Shape.of(nodes), 1.0 / nodes);
      double change;
      do {
        // What no edge carries, the walk spreads evenly: its jumps, and all from a dead end.
        NdArray carried = passesOn.matmul(ranks);
        NdArray next = carried.add(Nd.subtract(1, carried.sum()).divide(nodes));
        change = next.subtract(ranks).abs().sum().getDouble();
        ranks = next;
        scope.releaseAllBut(passesOn, ranks);
      } while (change > TOLERANCE);
      return scope.keep(ranks);
    }
  }
}
