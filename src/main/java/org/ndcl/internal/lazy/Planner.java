package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Memory;
import org.ndcl.internal.backend.ProgramBuilder;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Value;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Overlap;

/** Turns writes on one device into plans, and decides whether Java or a kernel runs them. */
public final class Planner {
  private Planner() {}

  public static void fill(Tensor target, Scalar value) {
    Scalar bits = value.asCarrier();
    ProgramBuilder builder = new ProgramBuilder(bits.type());
    run(target, builder, builder.parameter(bits), List.of());
  }

  /**
   * Copies, converts and broadcasts a tensor on the target's device. If the two overlap, the result
   * is that of copying the source first.
   */
  public static void assign(String function, Tensor target, Tensor source) {
    Layout read = Broadcasting.stretchOrDropLeading(function, source.layout(), target.shape());
    boolean sameStorage = source.storage() == target.storage();
    if (sameStorage && read.coincidesWith(target.layout())) {
      return;
    }
    // Two loans can be the same memory under different names.
    if (sameStorage
        ? Overlap.isPossible(read, target.layout())
        : source.storage().isLent() && target.storage().isLent()) {
      try (Tensor snapshot =
          copy(source, source.dtype(), source.layout().forCopy(Order.K), UsmType.DEVICE)) {
        assign(function, target, snapshot);
      }
      return;
    }
    boolean converts = source.dtype() != target.dtype();
    DType to = converts ? target.dtype() : Kind.carrier(target.dtype());
    ProgramBuilder builder = new ProgramBuilder(to);
    Value result = builder.cast(builder.load(converts ? source.dtype() : to), to);
    try (Tensor input = source.view(read)) {
      run(target, builder, result, List.of(input));
    }
  }

  /** A copy in new memory on the same device. */
  public static Tensor copy(Tensor source, DType dtype, Layout layout, UsmType usmType) {
    return Tensor.allocate(source.backend(), dtype, layout, usmType)
        .initialize(copy -> assign("copy", copy, source));
  }

  /** Waits until the tensor's elements are in its memory. */
  public static void await(Tensor tensor) {
    try (Memory memory = tensor.storage().pin()) {
      if (memory.block().isAddressable()) {
        memory.block().awaitBytes();
      } else {
        tensor.backend().synchronize();
      }
    }
  }

  private static void run(
      Tensor target, ProgramBuilder builder, Value result, List<Tensor> inputs) {
    if (target.size() == 0) {
      return;
    }
    Storage[] storages = new Storage[inputs.size() + 1];
    Layout[] layouts = new Layout[storages.length];
    Backend backend = target.backend();
    boolean inJava = backend.prefersJava(target.size());
    boolean lent = false;
    for (int i = 0; i < storages.length; i++) {
      Tensor operand = i == 0 ? target : inputs.get(i - 1);
      storages[i] = operand.storage();
      layouts[i] = operand.layout();
      inJava &= storages[i].isAddressable();
      lent |= storages[i].isLent();
    }
    for (int i = 0; i < storages.length && !inJava; i++) {
      storages[i].moveToDevice();
    }
    List<Memory> pinned = new ArrayList<>(storages.length);
    List<Block> blocks = new ArrayList<>(storages.length);
    storages[0].lockForWrite();
    try {
      for (Storage storage : storages) {
        Memory memory = storage.pin();
        pinned.add(memory);
        blocks.add(memory.block());
      }
      MapPlan plan =
          new MapPlan(builder.build(result), LoopNest.of(layouts), blocks, builder.parameters());
      (inJava ? JvmBackend.INSTANCE : backend).primitives().map(plan);
      backend.counters().countLaunch();
      if (lent) {
        backend.synchronize();
      }
    } finally {
      storages[0].unlock();
      pinned.forEach(Memory::close);
    }
  }
}
