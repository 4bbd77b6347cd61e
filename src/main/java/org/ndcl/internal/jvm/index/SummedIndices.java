package org.ndcl.internal.jvm.index;

/** The sums of the offsets of several lists of one shape, as for {@code x[i, j]}. */
public final class SummedIndices extends Indices {
  private final Indices[] terms;

  public SummedIndices(Indices... terms) {
    super(terms[0].shape(), UNCHECKED, 1);
    this.terms = terms;
  }

  @Override
  void read(long first, int count, Batch batch) {
    terms[0].readOffsets(first, count, batch);
    for (int term = 1; term < terms.length; term++) {
      batch.swap();
      terms[term].readOffsets(first, count, batch);
      long[] sums = batch.indices;
      long[] earlier = batch.spare;
      for (int i = 0; i < count; i++) {
        sums[i] += earlier[i];
      }
    }
  }
}
