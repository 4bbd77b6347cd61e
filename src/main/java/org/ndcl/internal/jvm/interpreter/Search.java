package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;

/**
 * Finds the least or the greatest term of each chunk, and where it first occurs. NaN beats every
 * number. Few terms beat the best so far, so a scan has one well-predicted branch for each.
 *
 * <p>The JIT compiler vectorises no such loop. So in a long run without gaps, a vector loop marks
 * the terms that beat the best so far, {@code Arrays.mismatch} finds the marks, and only those
 * terms are scanned.
 */
abstract class Search extends Accumulator {
  /** A shorter run is quicker to scan than to mark. */
  static final int MIN_MARKED = 384;

  /** This part of a chunk's first block is scanned first, which leaves about as many marks. */
  static final int SAMPLED_PART = 16;

  /** A block with more marks than one for so many terms is quicker to scan whole. */
  static final int MIN_TERMS_PER_MARK = 24;

  /** For each chunk, the number of its best term. */
  final int[] places;

  Search(int chunks, Terms terms) {
    this.places =
        chunks <= Terms.MAX_UNPOOLED
            ? new int[chunks]
            : terms.scratch().take(DType.INT32, chunks).ints;
  }

  static Search of(DType type, boolean seeksLeast, boolean seeksPlace, int chunks, Terms terms) {
    return switch (Register.kindOf(type)) {
      case Register.BYTES -> ByteSearch.create(type, seeksLeast, chunks, terms);
      case Register.SHORTS -> ShortSearch.create(type, seeksLeast, chunks, terms);
      case Register.INTS -> IntSearch.create(type, seeksLeast, chunks, terms);
      case Register.LONGS -> LongSearch.create(type, seeksLeast, chunks, terms);
      case Register.FLOATS -> FloatSearch.create(type, seeksLeast, seeksPlace, chunks, terms);
      default -> DoubleSearch.create(type, seeksLeast, seeksPlace, chunks, terms);
    };
  }

  /** Whether one of the terms is as good as the best of its chunk. */
  abstract boolean isBest(Terms terms, int chunk, int element);
}
