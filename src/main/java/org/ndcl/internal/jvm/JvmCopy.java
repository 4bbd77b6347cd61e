package org.ndcl.internal.jvm;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.ArrayCopies;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;

/**
 * Copies the bits of one view to another that it does not overlap, run by run. It needs no program,
 * and moves each element once, so it starts and ends sooner than a map. A heap array's elements
 * move as whatever it holds.
 */
public final class JvmCopy {
  /** Runs that are shorter than this cost more to start than to copy. */
  private static final int SHORT_RUN = 8;

  private static final int MAX_RUN = 1 << 30;

  private final HostBytes from;
  private final HostBytes to;
  private final int itemSize;

  private JvmCopy(DType dtype, HostBytes from, HostBytes to) {
    this.from = from;
    this.to = to;
    this.itemSize = dtype.itemSize();
  }

  /** The layouts have one shape, and are not empty. */
  public static void copy(DType dtype, HostBytes from, Layout source, HostBytes to, Layout target) {
    if (target.ndim() == 1) {
      new JvmCopy(dtype, from, to)
          .run(source.offset(), source.stride(0), target.offset(), target.stride(0), target.size());
    } else {
      copy(dtype, from, to, LoopNest.of(target, source));
    }
  }

  /** Copies operand 1 of a nest to operand 0. */
  public static void copy(DType dtype, HostBytes from, HostBytes to, LoopNest nest) {
    int inner = nest.rank() - 1;
    for (int axis = inner - 1; axis >= 0 && nest.extent(inner) < SHORT_RUN; axis--) {
      inner = nest.extent(axis) > nest.extent(inner) ? axis : inner;
    }
    new JvmCopy(dtype, from, to).runsFrom(nest, 0, inner, nest.offset(1), nest.offset(0));
  }

  /** Sets operand 0 of a nest to the element whose parts have the given bits. */
  public static void fill(DType dtype, long[] parts, HeapArray to, LoopNest nest) {
    HeapArray element = to.newLike(Math.max(dtype.itemSize(), to.componentSize()));
    int size = Kind.part(dtype).itemSize();
    for (int part = 0; part < Kind.parts(dtype); part++) {
      element.putBits((long) part * size, size, parts[part]);
    }
    copy(dtype, element, to, nest.outputAndScalar());
  }

  /** Loops over the axes from {@code axis} on, with runs along {@code inner}. */
  private void runsFrom(LoopNest nest, int axis, int inner, long source, long target) {
    int outer = axis == inner ? axis + 1 : axis;
    if (outer == nest.rank()) {
      run(source, nest.stride(1, inner), target, nest.stride(0, inner), nest.extent(inner));
      return;
    }
    long sourceStride = nest.stride(1, outer);
    long targetStride = nest.stride(0, outer);
    if (nest.rank() == 2 && holdElementsAlike()) {
      ArrayCopies.copy(
          ((HeapArray) from).components(),
          (int) source,
          (int) sourceStride,
          (int) nest.stride(1, inner),
          ((HeapArray) to).components(),
          (int) target,
          (int) targetStride,
          (int) nest.stride(0, inner),
          (int) nest.extent(outer),
          (int) nest.extent(inner));
      return;
    }
    for (long i = 0; i < nest.extent(outer); i++) {
      runsFrom(nest, outer + 1, inner, source + i * sourceStride, target + i * targetStride);
    }
  }

  /** Whether both sides are arrays of one type, with one component for each element. */
  private boolean holdElementsAlike() {
    return to instanceof HeapArray targets
        && from instanceof HeapArray sources
        && targets.isLike(sources)
        && targets.componentSize() == itemSize;
  }

  /** Positions and strides count elements. */
  private void run(long source, long sourceStride, long target, long targetStride, long count) {
    if (holdElementsAlike()) {
      ArrayCopies.copy(
          ((HeapArray) from).components(),
          (int) source,
          0,
          (int) sourceStride,
          ((HeapArray) to).components(),
          (int) target,
          0,
          (int) targetStride,
          1,
          (int) count);
    } else if (sourceStride == 1 && targetStride == 1) {
      from.copyTo(source * itemSize, to, target * itemSize, count * itemSize);
    } else {
      int size =
          Math.min(itemSize, to instanceof HeapArray heap ? heap.componentSize() : Long.BYTES);
      for (long done = 0; done < count; done += MAX_RUN) {
        for (int part = 0; part < itemSize; part += size) {
          copyParts(
              size,
              (source + done * sourceStride) * itemSize + part,
              sourceStride * itemSize,
              (target + done * targetStride) * itemSize + part,
              targetStride * itemSize,
              (int) Math.min(count - done, MAX_RUN));
        }
      }
    }
  }

  /** Offsets and steps count bytes. */
  private void copyParts(
      int size, long source, long sourceStep, long target, long targetStep, int count) {
    if (to instanceof HeapArray targets && targets.componentSize() == size && targetStep == size) {
      from.readAny(source, sourceStep, targets.components(), (int) (target / size), count);
    } else if (from instanceof HeapArray sources
        && sources.componentSize() == size
        && sourceStep == size) {
      to.writeAny(target, targetStep, sources.components(), (int) (source / size), count);
    } else if (to instanceof HeapArray targets
        && from instanceof HeapArray sources
        && targets.isLike(sources)
        && targets.componentSize() == size) {
      ArrayCopies.copy(
          sources.components(),
          (int) (source / size),
          0,
          (int) (sourceStep / size),
          targets.components(),
          (int) (target / size),
          0,
          (int) (targetStep / size),
          1,
          count);
    } else {
      for (int i = 0; i < count; i++) {
        to.putBits(target + i * targetStep, size, from.bitsAt(source + i * sourceStep, size));
      }
    }
  }
}
