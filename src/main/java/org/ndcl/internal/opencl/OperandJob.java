package org.ndcl.internal.opencl;

import java.util.function.BiConsumer;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.opencl.direct.Footprint;
import org.ndcl.internal.opencl.direct.Footprint.Use;

/**
 * A primitive that works on whole operands.
 *
 * @param <P> its plan
 */
final class OperandJob<P> extends Job {
  private static final int MAX_OPERANDS = 8;

  private final P plan;
  private final BiConsumer<Primitives, P> primitive;
  private final Operand[] operands = new Operand[MAX_OPERANDS];
  private final Use[] uses = new Use[MAX_OPERANDS];
  private int count;
  private long kind;
  private long size = 1;

  /** {@code variant} tells apart the plans that have the same operands and other kernels. */
  OperandJob(P plan, BiConsumer<Primitives, P> primitive, long variant) {
    this.plan = plan;
    this.primitive = primitive;
    this.kind = mix(plan.getClass().hashCode(), variant);
  }

  OperandJob<P> reads(Operand operand) {
    return with(operand, Use.READS);
  }

  /** The plan writes each of the operand's elements, and reads none before that. */
  OperandJob<P> fills(Operand operand) {
    return with(operand, Use.FILLS);
  }

  OperandJob<P> updates(Operand operand) {
    return with(operand, Use.UPDATES);
  }

  OperandJob<P> with(Operand operand, Use use) {
    operands[count] = operand;
    uses[count++] = use;
    Layout layout = operand.layout();
    int last = layout.ndim() - 1;
    long row =
        last < 0 ? 0 : sizeClass(layout.shape().get(last)) << 2 | strideClass(layout.stride(last));
    long place = operand.block() instanceof HeapArray ? 1 : 0;
    kind = mix(kind, operand.type().hashCode() + (place << 32));
    kind = mix(kind, row << 8 | sizeClass(layout.size()));
    size += layout.size();
    return this;
  }

  @Override
  void runOn(Primitives primitives) {
    primitive.accept(primitives, plan);
  }

  @Override
  long kind() {
    return kind;
  }

  @Override
  long size() {
    return size;
  }

  @Override
  void describe(Footprint touched) {
    for (int i = 0; i < count; i++) {
      Operand operand = operands[i];
      long bytes = operand.layout().size() * operand.type().itemSize();
      if (bytes == 0) {
        touched.addUnused(operand.block());
      } else {
        ByteRange span = operand.span();
        Use use = uses[i] == Use.FILLS && bytes < span.end() - span.start() ? Use.UPDATES : uses[i];
        touched.add(operand.block(), span.start(), span.end(), bytes, use);
      }
    }
  }
}
