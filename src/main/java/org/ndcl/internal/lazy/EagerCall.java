package org.ndcl.internal.lazy;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.HeapBlocks;
import org.ndcl.internal.jvm.interpreter.JvmMap;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;

/**
 * Runs a tiny element-wise call, or a small one that is unlikely to be fused, at once and in Java.
 * Recording such a call and planning it later would take longer than fusing it saves. It takes no
 * lock and leaves no pending read.
 */
final class EagerCall {
  /** Tests set this to 0, so that small arrays reach the pending route too. */
  static int maxElements = 256;

  private static final long[] NO_PARAMETERS = {};
  private static final @Nullable Memory[] NO_PINS = {};

  private EagerCall() {}

  static boolean suits(Backend backend, long elements) {
    return elements <= maxElements && backend.prefersJava(elements);
  }

  /**
   * The call's result in new memory, or null if it needs a pending reduction or {@link #tryRun}
   * refuses it.
   */
  static @Nullable Tensor tryApply(
      Call call, Backend backend, DType dtype, Layout layout, UsmType usmType) {
    if (needsGpu(call, backend)) {
      return null;
    }
    for (Argument argument : call.arguments()) {
      if (argument instanceof Tensor tensor && tensor.isPending()) {
        if (tensor.awaitsReduction()) {
          return null;
        }
        Planner.materialize(tensor.storage());
      }
    }
    Memory memory = HeapBlocks.allocate(dtype, (int) layout.size());
    if (!tryRun(call, backend, memory.block(), dtype, layout)) {
      memory.close();
      return null;
    }
    return new Tensor(
        Storage.onHeap(backend, usmType, dtype, layout.size(), memory), layout, dtype, false);
  }

  /**
   * Writes the call's result to a layout of addressable memory, to whose shape the arguments
   * broadcast. Returns false, with nothing written, if an array is pending or out of Java's reach,
   * or if there are very many.
   */
  static boolean tryRun(Call call, Backend backend, Block output, DType dtype, Layout layout) {
    Argument[] arguments = call.arguments();
    if (arguments.length > ProgramCache.MAX_SIGNATURE_LENGTH || needsGpu(call, backend)) {
      return false;
    }
    long signature = 0;
    int operands = arguments.length + 1;
    int words = 0;
    for (Argument argument : arguments) {
      if (argument instanceof Tensor tensor) {
        signature = ProgramCache.withLoad(signature, tensor.dtype());
      } else if (argument instanceof Argument.Parameter parameter) {
        signature = ProgramCache.withParameter(signature, parameter.value().type());
        words += Kind.parts(parameter.value().type());
        operands--;
      } else {
        signature = ProgramCache.withPosition(signature);
      }
    }
    HostBytes[] bytes = new HostBytes[operands];
    Layout[] layouts = new Layout[operands];
    @Nullable Memory[] pinned = NO_PINS;
    bytes[0] = output.awaitBytes();
    layouts[0] = layout;
    try {
      int operand = 1;
      for (Argument argument : arguments) {
        if (argument instanceof Tensor tensor) {
          Memory memory = tensor.storage().tryPin();
          if (memory != null && memory.isCounted()) {
            pinned = pinned == NO_PINS ? new Memory[operands] : pinned;
            pinned[operand] = memory;
          }
          if (memory == null || !memory.block().isAddressable()) {
            return false;
          }
          bytes[operand] = memory.block().awaitBytes();
          layouts[operand++] = tensor.layout();
        } else if (argument instanceof Argument.Positions positions) {
          bytes[operand] = bytes[0];
          layouts[operand++] = positions.layout();
        }
      }
      Program program = ProgramCache.ofCall(call.formula(), signature, dtype);
      long[] parameters = words == 0 ? NO_PARAMETERS : parametersOf(arguments, words);
      run(call.function(), JvmMap.of(program), bytes, layouts, parameters);
    } finally {
      unpin(pinned);
    }
    backend.counters().countLaunch();
    return true;
  }

  /** Whether an argument lies on a GPU or is pending there, so that the call is better fused. */
  private static boolean needsGpu(Call call, Backend backend) {
    if (backend.hasHostMemory()) {
      return false;
    }
    for (Argument argument : call.arguments()) {
      if (argument instanceof Tensor tensor) {
        Memory memory = tensor.storage().unpinnedMemory();
        if (memory == null || !memory.isOnHeap()) {
          return true;
        }
      }
    }
    return false;
  }

  private static void unpin(@Nullable Memory[] pinned) {
    for (Memory memory : pinned) {
      if (memory != null) {
        memory.close();
      }
    }
  }

  private static long[] parametersOf(Argument[] arguments, int words) {
    long[] parameters = new long[words];
    int word = 0;
    for (Argument argument : arguments) {
      if (argument instanceof Argument.Parameter parameter) {
        Scalar value = parameter.value();
        parameters[word++] = value.real();
        if (Kind.isComplex(value.type())) {
          parameters[word++] = value.imag();
        }
      }
    }
    return parameters;
  }

  private static void run(
      String function, JvmMap map, HostBytes[] memory, Layout[] layouts, long[] parameters) {
    if (map.tryRunFew(layouts, memory, parameters)) {
      return;
    }
    for (int i = 1; i < layouts.length; i++) {
      layouts[i] = Broadcasting.stretch(function, layouts[i], layouts[0].shape());
    }
    map.run(LoopNest.of(layouts), memory, parameters);
  }
}
