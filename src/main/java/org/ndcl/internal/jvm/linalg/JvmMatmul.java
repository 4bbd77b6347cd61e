package org.ndcl.internal.jvm.linalg;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.util.Parallel;

/** Chooses the Java loops for a matrix product. All of them add in {@link MatmulPlan}'s order. */
public final class JvmMatmul {
  /**
   * Below this many multiplications in a product, setting up tiles takes longer than the product.
   */
  private static final int MIN_TILED_TERMS = 512;

  private static final int MIN_TILED_RESULTS = 4;

  /** On shorter rows, the JIT's vector loops hardly start. */
  private static final int MIN_VECTOR_ROW_LENGTH = 48;

  private JvmMatmul() {}

  public static void run(MatmulPlan plan) {
    // The cast saturates.
    long work = (long) ((double) plan.output().layout().size() * plan.depth().length());
    if (suitsDotProducts(plan)) {
      MatmulPlan tall = plan.rows().length() < plan.columns().length() ? plan.transposed() : plan;
      Parallel.forRanges(
          tall.matrices() * tall.rows().length(),
          work,
          tall.type() == DType.FLOAT32 ? new FloatDotProducts(tall) : new DoubleDotProducts(tall));
      return;
    }
    RowProducts<?> arithmetic =
        switch (Kind.part(plan.type())) {
          case FLOAT32 -> new FloatRowProducts();
          case FLOAT64 -> new DoubleRowProducts();
          case UINT32 -> new IntRowProducts();
          default -> new LongRowProducts();
        };
    new TiledProducts<>(isBetterTransposed(plan) ? plan.transposed() : plan, arithmetic).run(work);
  }

  private static boolean suitsDotProducts(MatmulPlan plan) {
    long results = plan.rows().length() * plan.columns().length();
    return (plan.type() == DType.FLOAT32 || plan.type() == DType.FLOAT64)
        && (plan.sumsInLanes()
            || results < MIN_TILED_RESULTS
            || (double) results * (double) plan.depth().length() < MIN_TILED_TERMS);
  }

  /**
   * Whether the transposed product has longer rows where they are needed. Transposing a complex one
   * would change the order of its terms.
   */
  private static boolean isBetterTransposed(MatmulPlan plan) {
    long columns = plan.columns().length();
    return columns < MIN_VECTOR_ROW_LENGTH
        && plan.rows().length() >= 2 * columns
        && !Kind.isComplex(plan.type());
  }
}
