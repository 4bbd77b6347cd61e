package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.layout.Layout;

/**
 * The graph of pending expressions under a call's arguments, in which several paths may reach one
 * result. It is walked with no lock, so an answer may be out of date, which costs only speed.
 */
final class PendingGraph {
  /** A cheap expression that this many other calls use is probably a constant of some loop. */
  private static final int OTHER_USES_WORTH_STORING = 3;

  private static final int SHARED = Integer.MIN_VALUE;

  /**
   * A view that the call reads.
   *
   * @param frame differs under each transposition or broadcast, where equal views read other
   *     elements
   */
  private record View(
      Storage storage, Layout layout, DType dtype, int frame, @Nullable View earlier) {}

  /** A pending result, how often the graph uses it, and through which views. */
  private static final class Node {
    final Storage storage;
    final Expression expression;
    int uses;
    boolean isStoredAfterReduction;
    boolean isBroadcast;
    @Nullable View views;

    Node(Storage storage, Expression expression) {
      this.storage = storage;
      this.expression = expression;
    }
  }

  private final FusionCost cost = new FusionCost();

  /** The outermost first. */
  private Node[] nodes = new Node[16];

  private int nodeCount;
  private int frames;
  private @Nullable View inputs;

  /** The pending reductions, each after those that it needs. Null unless the walk enters them. */
  private final @Nullable List<PendingReduction> reductions;

  private PendingGraph(@Nullable List<PendingReduction> reductions) {
    this.reductions = reductions;
  }

  /** The graph of one kernel, to which a pending reduction is an input. */
  static PendingGraph under(Argument[] arguments) {
    return walk(new PendingGraph(null), arguments);
  }

  /** The graph of all the work that the arguments wait for. */
  static PendingGraph throughReductions(Argument[] arguments) {
    return walk(new PendingGraph(new ArrayList<>()), arguments);
  }

  private static PendingGraph walk(PendingGraph graph, Argument[] arguments) {
    graph.visit(arguments, 0, true);
    return graph;
  }

  static FusionCost costOf(Argument[] arguments) {
    return under(arguments).cost;
  }

  /** Whether a call and each reduction under it fit one kernel, with no expression stored first. */
  static boolean fitsAsItIs(Argument[] arguments) {
    for (PendingReduction earlier : throughReductions(arguments).reductions()) {
      if (!costOf(earlier.arguments()).fitsOneKernel()) {
        return false;
      }
    }
    return costOf(arguments).fitsOneKernel();
  }

  /** The storage that an argument reads; null for a parameter or for positions. */
  static @Nullable Storage storageOf(Argument argument) {
    if (argument instanceof PendingRead read) {
      return read.place().storage();
    }
    return argument instanceof Tensor tensor ? tensor.storage() : null;
  }

  /**
   * Whether no pending result here has a second use or needs a reduction, and the reads fit a
   * kernel even if no two are of the same view.
   */
  static boolean isSimple(Argument[] arguments) {
    int reads = countReads(arguments);
    return reads >= 0 && reads <= FusionCost.ARRAYS_THAT_ALWAYS_FIT;
  }

  /** The fusion cost of the call, with each result and each read counted once, as in its kernel. */
  FusionCost cost() {
    return cost;
  }

  /** As {@link #cost}, with a new {@link FusionCost#group} for the call and its results. */
  FusionCost costWithGroup() {
    FusionCost group = cost.copy();
    // Under a transposition or a broadcast, a result is another part of the kernel than itself.
    for (int i = 0; i < nodeCount; i++) {
      Node node = nodes[i];
      if (contains(
          node.views, node.storage, node.expression.layout(), node.expression.dtype(), 0)) {
        node.expression.fusionCost().group = group;
      }
    }
    cost.group = group;
    return cost;
  }

  /**
   * The outermost result that calls elsewhere need too, and that is better stored than recomputed;
   * or null.
   */
  @Nullable Storage findNeededElsewhere() {
    for (int i = 0; i < nodeCount; i++) {
      Expression pending = nodes[i].expression;
      int elsewhere = nodes[i].isStoredAfterReduction ? 0 : pending.uses() - nodes[i].uses;
      boolean isWorthStoring = pending.fusionCost().isCostly() || pending.isReused();
      if (isWorthStoring
          ? elsewhere > 0
          : elsewhere >= OTHER_USES_WORTH_STORING && !pending.isLargerThanItsInputs()) {
        return nodes[i].storage;
      }
    }
    return null;
  }

  /** The outermost result that {@link FusionPolicy#isStoredAfterReduction}, or null. */
  @Nullable Storage findAfterReduction() {
    for (int i = 0; i < nodeCount; i++) {
      if (nodes[i].isStoredAfterReduction) {
        return nodes[i].storage;
      }
    }
    return null;
  }

  /** An input that a pending reduction will fill, or null. */
  @Nullable Storage findReduction() {
    for (View input = inputs; input != null; input = input.earlier) {
      if (input.storage.reduction() != null) {
        return input.storage;
      }
    }
    return null;
  }

  List<PendingReduction> reductions() {
    return reductions == null ? List.of() : reductions;
  }

  /** Whether fusing a result wherever the graph uses it would repeat work that is worth saving. */
  boolean wouldRepeat(Expression pending) {
    for (int i = 0; i < nodeCount; i++) {
      if (nodes[i].expression == pending) {
        return nodes[i].isStoredAfterReduction
            || (nodes[i].uses > 1
                && !nodes[i].isBroadcast
                && FusionPolicy.isStoredBetweenSteps(nodes[i].storage, pending));
      }
    }
    return false;
  }

  /** Notes that a pending reduction will compute each of the results of its own size. */
  void markReduced() {
    for (int i = 0; i < nodeCount; i++) {
      if (!nodes[i].isBroadcast) {
        nodes[i].expression.markReduced();
      }
    }
  }

  /**
   * Whether a result is made from one that was reduced, as in the next turn of a loop. The first
   * call that takes in the reduction too is no such turn: it may be the shift of a softmax.
   */
  boolean startsNextTurn() {
    for (int i = 0; i < nodeCount; i++) {
      Expression user = nodes[i].expression;
      for (Argument argument : user.call().arguments()) {
        Storage storage = storageOf(argument);
        Expression used = storage == null ? null : storage.expression();
        if (used != null
            && used.isReused()
            && (used.followsReduction() || !user.followsReduction())) {
          return true;
        }
      }
    }
    return false;
  }

  /** The views in memory that have so many bytes, or keep so many in use. */
  Set<PendingRead.Place> inputsOfAtLeast(long bytes) {
    Set<PendingRead.Place> large = new HashSet<>();
    for (View input = inputs; input != null; input = input.earlier) {
      if (input.storage.bytes() >= bytes && !input.storage.isPending()) {
        large.add(new PendingRead.Place(input.storage, input.layout));
      }
    }
    return large;
  }

  /** {@code countsUses} is false for a call that the walk has met before, in another frame. */
  private void visit(Argument[] arguments, int frame, boolean countsUses) {
    for (Argument argument : arguments) {
      if (argument instanceof PendingRead read) {
        PendingRead.Place place = read.place();
        visit(place.storage(), place.layout(), read.dtype(), frame, countsUses);
      } else if (argument instanceof Tensor tensor) {
        visit(tensor.storage(), tensor.layout(), tensor.dtype(), frame, countsUses);
      } else {
        cost.addParameterOrPositions(argument);
      }
    }
  }

  private void visit(Storage storage, Layout layout, DType dtype, int frame, boolean countsUse) {
    Expression pending = storage.expression();
    if (pending == null) {
      if (!contains(inputs, storage, layout, dtype, frame)) {
        inputs = new View(storage, layout, dtype, frame, inputs);
        cost.addRead(storage, layout);
      }
      PendingReduction reduction = storage.reduction();
      if (reduction != null && reductions != null && !reductions.contains(reduction)) {
        visit(reduction.arguments(), ++frames, true);
        reductions.add(reduction);
      }
      return;
    }
    Node node = nodeOf(storage, pending);
    node.uses += countsUse ? 1 : 0;
    if (!contains(node.views, storage, layout, dtype, frame)) {
      boolean isFirst = node.views == null;
      node.views = new View(storage, layout, dtype, frame, node.views);
      node.isBroadcast |= layout.repeatsElements();
      node.isStoredAfterReduction |= FusionPolicy.isStoredAfterReduction(storage, pending, layout);
      cost.addNode();
      cost.add(pending.cost());
      boolean isWhole = layout.coincidesWith(pending.layout());
      visit(pending.call().arguments(), isWhole ? frame : ++frames, isFirst);
    }
  }

  /**
   * Finds a node without hashing, by the place that its expression remembers. If another thread's
   * walk has changed that, the node is counted twice, and the cost is still an upper bound.
   */
  private Node nodeOf(Storage storage, Expression pending) {
    int place = pending.placeInGraph;
    if (place < nodeCount && nodes[place].expression == pending) {
      return nodes[place];
    }
    if (nodeCount == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * nodeCount);
    }
    pending.placeInGraph = nodeCount;
    nodes[nodeCount] = new Node(storage, pending);
    return nodes[nodeCount++];
  }

  private static boolean contains(
      @Nullable View views, Storage storage, Layout layout, DType dtype, int frame) {
    for (View view = views; view != null; view = view.earlier) {
      if (view.storage == storage
          && view.dtype == dtype
          && view.frame == frame
          && view.layout.coincidesWith(layout)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The number of arrays that are read, or {@link #SHARED} if a pending result may have a second
   * use, or need a reduction.
   */
  private static int countReads(Argument[] arguments) {
    int reads = 0;
    for (Argument argument : arguments) {
      Storage storage = storageOf(argument);
      Expression pending = storage == null ? null : storage.expression();
      if (pending == null) {
        if (storage != null && storage.reduction() != null) {
          return SHARED;
        }
        reads += argument instanceof Argument.Parameter ? 0 : 1;
      } else {
        int inner =
            pending.uses() > 1 || pending.followsReduction() || pending.fusionCost().group != null
                ? SHARED
                : countReads(pending.call().arguments());
        if (inner < 0) {
          return SHARED;
        }
        reads += inner;
      }
    }
    return reads;
  }
}
