package org.ndcl.internal.lazy;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Overlap;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.OpenClBackend;

/**
 * Memory that ndcl and another library both see: ndcl's, exported, or the other's, imported. It
 * does not move, and work on it has finished when the call that asked for it returns.
 */
public final class SharedMemory implements AutoCloseable {
  private final Tensor tensor;
  private final @Nullable Memory memory;

  private SharedMemory(Tensor tensor, @Nullable Memory memory) {
    this.tensor = tensor;
    this.memory = memory;
  }

  /** Exports a tensor's memory until {@link #close}, whatever becomes of the tensor. */
  public static SharedMemory export(Tensor source) {
    Tensor held = source.view(source.layout());
    try {
      return new SharedMemory(held, held.size() == 0 ? null : WriteBarrier.export(held));
    } catch (RuntimeException e) {
      held.close();
      throw e;
    }
  }

  /** Whether the host could touch the tensor's memory in place, were it exported. */
  public static boolean isAddressable(Tensor tensor) {
    if (tensor.size() == 0 || (!tensor.backend().hasHostMemory() && tensor.isOnHeap())) {
      return !(tensor.backend().resolve() instanceof OpenClBackend device)
          || device.isAddressable(tensor.usmType());
    }
    try (Memory current = tensor.pin()) {
      return current.block().isAddressable();
    }
  }

  /**
   * Imports a block of another library's memory as a tensor, which is not empty. {@code giveBack}
   * runs once the last view and the last queued use are gone, and must not refer to the result.
   */
  public static Tensor importBlock(
      Backend backend,
      Block block,
      DType dtype,
      Layout layout,
      boolean readOnly,
      Runnable giveBack) {
    long elements = layout.highest() + 1;
    Storage storage = new Storage(backend, UsmType.DEVICE, dtype, elements);
    storage.publish(backend.pool().adopt(block, storage.bytes(), giveBack));
    storage.countExternalUser(1);
    return new Tensor(storage, layout, dtype, readOnly || Overlap.selfOverlappingAxis(layout) >= 0);
  }

  /**
   * Marks and returns a newly imported tensor whose owner checks for leaks. Its memory is then
   * given back by the time that a scope which owns all its views has closed, even if the collector
   * finds them first.
   */
  public static Tensor leakChecked(Tensor imported) {
    imported.storage().markLeakChecked();
    return imported;
  }

  /** The export's own reference to the tensor. */
  public Tensor tensor() {
    return tensor;
  }

  /** The memory of a tensor that is not empty. */
  public Block block() {
    return Objects.requireNonNull(memory).block();
  }

  /** That memory, which stays valid until the caller closes it, even after the export. */
  public Memory pin() {
    if (memory == null || !memory.tryRetain()) {
      throw new AssertionError("the export has no memory");
    }
    return memory;
  }

  /**
   * Where the first element of an addressable tensor that is not empty lies. Waits for the work
   * that is queued on the memory.
   */
  public long address() {
    // An addressable block needs no closing.
    long first = tensor.layout().offset() * tensor.dtype().itemSize();
    return block().openForHost(new ByteRange(first, first));
  }

  /** To be called once. */
  @Override
  public void close() {
    try (tensor) {
      if (memory != null) {
        tensor.storage().countExternalUser(-1);
        memory.close();
      }
    }
  }
}
