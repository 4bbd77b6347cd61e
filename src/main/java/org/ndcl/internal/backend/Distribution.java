package org.ndcl.internal.backend;

import org.ndcl.core.DType;

/** How random words become elements, one for one. {@code docs/random.md} has the formulas. */
public sealed interface Distribution {
  /** The size of a word, 32 or 64, for elements of a type. */
  int wordBits(DType type);

  /** The {@code span} integers from {@code low} on. The span is unsigned, and not 0. */
  record Discrete(long low, long span) implements Distribution {
    @Override
    public int wordBits(DType type) {
      return isNarrow() ? Integer.SIZE : Long.SIZE;
    }

    /**
     * A word is rejected if the low half of its product with the span is less than this. As many
     * words are then left for each integer (Lemire, 2019).
     */
    public long threshold() {
      return isNarrow() ? (1L << Integer.SIZE) % span : Long.remainderUnsigned(-span, span);
    }

    private boolean isNarrow() {
      return span >>> Integer.SIZE == 0;
    }
  }

  /**
   * {@code min(shift + scale * x, ceiling)} for a standard {@code x}. The parameters and each step
   * are rounded to the elements' type, which is FLOAT32 or FLOAT64.
   */
  record Continuous(Law law, double shift, double scale, double ceiling) implements Distribution {
    public Continuous(Law law, double shift, double scale) {
      this(law, shift, scale, Double.POSITIVE_INFINITY);
    }

    @Override
    public int wordBits(DType type) {
      return Byte.SIZE * type.itemSize();
    }
  }

  /** The standard continuous distributions. */
  enum Law {
    UNIFORM,
    EXPONENTIAL,
    NORMAL
  }
}
