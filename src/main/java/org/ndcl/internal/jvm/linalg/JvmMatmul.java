package org.ndcl.internal.jvm.linalg;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.util.Parallel;

/** Chooses the Java loops for a matrix product. All of them add in {@link MatmulPlan}'s order. */
public final class JvmMatmul {
  /** On shorter rows, the JIT's vector loops hardly start. */
  private static final int MIN_VECTOR_ROW_LENGTH = 48;

  /** Below this many multiplications in a product, copying rows takes longer than it saves. */
  private static final int MIN_TILED_TERMS = 4096;

  /** An element must take part in this many multiplications to repay being transposed. */
  private static final int MIN_USES_TO_TRANSPOSE = 8;

  private JvmMatmul() {}

  public static void run(MatmulPlan plan) {
    long rows = plan.rows().length();
    long columns = plan.columns().length();
    double terms = (double) (rows * columns) * (double) plan.depth().length();
    // The cast saturates.
    long work = (long) (terms * (double) plan.matrices());
    DType part = Kind.part(plan.type());
    boolean isReal = part == plan.type();
    if (plan.sumsInLanes() || (isReal && plan.output().layout().size() == 1)) {
      MatmulPlan tall = rows < columns ? plan.transposed() : plan;
      Parallel.forRanges(plan.matrices() * rows * columns, work, dotProducts(tall));
    } else if (terms >= MIN_TILED_TERMS && hasVectorRows(plan)) {
      new TiledProducts<>(plan, rowProducts(part)).run(work);
    } else if (terms >= MIN_TILED_TERMS && isReal && hasVectorColumns(plan)) {
      // Transposing a complex product would change the order of its terms.
      new TiledProducts<>(plan.transposed(), rowProducts(part)).run(work);
    } else {
      narrowProducts(isReal && rows == 1 ? plan.transposed() : plan, part).runAll(work);
    }
  }

  private static boolean hasVectorRows(MatmulPlan plan) {
    return plan.columns().length() * Kind.parts(plan.type()) >= MIN_VECTOR_ROW_LENGTH
        && (Math.abs(plan.columns().right()) == 1 || plan.rows().length() >= MIN_USES_TO_TRANSPOSE);
  }

  private static boolean hasVectorColumns(MatmulPlan plan) {
    long columns = plan.columns().length();
    return plan.rows().length() >= MIN_VECTOR_ROW_LENGTH
        && (Math.abs(plan.rows().left()) == 1 || columns >= MIN_USES_TO_TRANSPOSE)
        && (columns == 1 || plan.depth().length() >= MIN_USES_TO_TRANSPOSE);
  }

  private static Parallel.Range dotProducts(MatmulPlan plan) {
    return switch (plan.type()) {
      case FLOAT64 -> new DoubleDotProducts(plan);
      case FLOAT32 -> new FloatDotProducts(plan);
      case INT32, UINT32 -> new IntDotProducts(plan);
      default -> new LongDotProducts(plan);
    };
  }

  private static NarrowProducts narrowProducts(MatmulPlan plan, DType part) {
    return switch (part) {
      case FLOAT64 -> new DoubleNarrowProducts(plan);
      case FLOAT32 -> new FloatNarrowProducts(plan);
      case INT32, UINT32 -> new IntNarrowProducts(plan);
      default -> new LongNarrowProducts(plan);
    };
  }

  private static RowProducts<?> rowProducts(DType part) {
    return switch (part) {
      case FLOAT64 -> new DoubleRowProducts();
      case FLOAT32 -> new FloatRowProducts();
      case INT32, UINT32 -> new IntRowProducts();
      default -> new LongRowProducts();
    };
  }
}
