package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;

/**
 * Computes a result and the pending reductions of rows that it needs in one pass over memory, as
 * for a softmax. It plans each step as usual, but into private memory that later steps read in
 * place of the pending storage. {@link Bands} then runs all the plans, and the results are
 * published.
 */
final class RowFusion implements AutoCloseable {
  /** A band is this part of {@link PendingReduction#minBytes}, so it fits an L2 cache. */
  private static final int BAND_PART = 8;

  /** The band of a GPU's work-group. Several of them share an L1 cache. */
  private static final int GPU_BAND_BYTES = 16 << 10;

  private final Backend backend;
  private final boolean isOnHost;
  private final Bands bands;
  private final PendingGraph graph;

  /** The private storage that a step fills, for each pending one. */
  private final Map<Storage, Storage> substitutes = new HashMap<>();

  private final Set<Storage> visited = new HashSet<>();
  private final List<KernelCall> kernels = new ArrayList<>();
  private final List<ReductionGroup.Pass> passes = new ArrayList<>();
  private final List<Tensor> mapped = new ArrayList<>();

  /** False once a step has turned out not to suit the bands. */
  private boolean isViable = true;

  private RowFusion(Backend backend, Bands bands, PendingGraph graph) {
    this.backend = backend;
    this.isOnHost = backend.usesCpuSchedule();
    this.bands = bands;
    this.graph = graph;
  }

  /**
   * Computes a pending map, or the reduction with this handle, for a caller that holds no storage's
   * lock. Returns false, and leaves it pending, if bands would not serve or would save no pass.
   */
  static boolean tryCompute(Storage root) {
    Expression map = root.expression();
    PendingReduction reduction = root.reduction();
    Argument[] arguments =
        map != null ? map.call().arguments() : reduction != null ? reduction.arguments() : null;
    Backend backend = root.backend();
    long bytes = PendingReduction.minBytes / BAND_PART;
    bytes = backend.usesCpuSchedule() ? bytes : Math.min(bytes, GPU_BAND_BYTES);
    // A CPU's band takes microseconds, so its launches must not be queued.
    while (arguments != null && (backend.stagesHeapMemory() || !backend.usesCpuSchedule())) {
      PendingGraph graph = PendingGraph.throughReductions(arguments);
      List<PendingReduction> earlier = graph.reductions();
      Bands bands = earlier.isEmpty() ? null : earlier.get(0).planner().bands(bytes);
      if (bands == null
          || (map != null
              && earlier.size() == 1
              && map.layout().size() < earlier.get(0).planner().input().size())) {
        return false;
      }
      Storage shared = graph.findNeededElsewhere();
      if (shared == null) {
        return new RowFusion(root.backend(), bands, graph).tryRun(root, arguments);
      }
      Planner.materialize(shared);
    }
    return false;
  }

  /** Plans a kernel call that stays open until the bands have run. */
  KernelCall kernelOver(Argument[] arguments) {
    return keep(KernelCall.over(arguments, substitutes));
  }

  void add(ReducePlan plan, Layout[] operands, boolean staysOnHost) {
    isViable &= staysOnHost == isOnHost && bands.tryAdd(plan, operands);
  }

  void substitute(Storage pending, Tensor filled) {
    substitutes.put(pending, filled.storage());
  }

  @Override
  public void close() {
    kernels.forEach(KernelCall::close);
    passes.forEach(ReductionGroup.Pass::close);
    mapped.forEach(Tensor::close);
  }

  private boolean tryRun(Storage root, Argument[] arguments) {
    root.lock().lock();
    try (this) {
      Expression map = root.expression();
      PendingReduction reduction = root.reduction();
      Tensor result = null;
      if (map != null) {
        addInputs(arguments);
        result = addMap(root, map, false);
      } else if (reduction != null) {
        addReduction(reduction);
      }
      if (!isViable
          || kernels.isEmpty()
          || !KernelCall.primitives(backend, bands.work(), isOnHost).tryBands(bands)) {
        return false;
      }
      backend.counters().countLaunch();
      kernels.forEach(kernel -> kernel.awaitIfShared(backend));
      passes.forEach(ReductionGroup.Pass::publish);
      if (result != null) {
        root.publish(result.storage().pin());
      }
      return true;
    } catch (DeviceMemoryException e) {
      // One at a time, the steps need less.
      return false;
    } finally {
      root.lock().unlock();
    }
  }

  /** Adds the steps for the reductions under some arguments, and for the maps worth storing. */
  private void addInputs(Argument[] arguments) {
    for (Argument argument : arguments) {
      Storage storage = PendingGraph.storageOf(argument);
      if (storage == null || substitutes.containsKey(storage) || !visited.add(storage)) {
        continue;
      }
      Expression map = storage.expression();
      PendingReduction reduction = storage.reduction();
      if (map != null) {
        addInputs(map.call().arguments());
        if (graph.wouldRepeat(map)) {
          addMap(storage, map, isOnHost);
        }
      } else if (reduction != null) {
        addReduction(reduction);
      }
    }
  }

  private void addReduction(PendingReduction reduction) {
    addInputs(reduction.arguments());
    ReductionGroup.Pass pass =
        isViable ? reduction.group().passFor(reduction, substitutes.keySet()) : null;
    if (pass != null) {
      passes.add(pass);
      pass.run(this);
    }
  }

  /** Returns the tensor that the step fills, or null if there is to be none. */
  private @Nullable Tensor addMap(Storage storage, Expression map, boolean isScratch) {
    KernelCall kernel =
        isViable ? KernelCall.tryOver(map.call().arguments(), substitutes, null) : null;
    if (kernel == null) {
      isViable = false;
      return null;
    }
    keep(kernel).apply(map.call(), map.dtype());
    long size = map.layout().size();
    Layout memory = Gaps.run(0, isScratch ? bands.scratchElements(size) : size);
    Tensor output = Tensor.allocate(backend, map.dtype(), memory, storage.usmType());
    mapped.add(output);
    substitute(storage, output);
    Layout[] operands = kernel.layouts(map.layout());
    MapPlan plan =
        new MapPlan(
            kernel.program(map.dtype(), ProgramCache.ELEMENT),
            LoopNest.of(operands),
            kernel.blocks(kernel.output(output.storage(), false), isOnHost));
    isViable &=
        (!isOnHost || kernel.staysOnHost(backend, size)) && bands.tryAdd(plan, operands, isScratch);
    return output;
  }

  private KernelCall keep(KernelCall kernel) {
    kernels.add(kernel);
    isViable &= kernel.operandsFit() && (!isOnHost || kernel.staysOnHost(backend, Long.MAX_VALUE));
    return kernel;
  }
}
