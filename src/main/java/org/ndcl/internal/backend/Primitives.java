package org.ndcl.internal.backend;

/**
 * The basic operations that each device implements, from which every function is composed. A call
 * may return while its work is still queued.
 */
public interface Primitives {
  void map(MapPlan plan);

  void reduce(ReducePlan plan);

  /** The most elements that {@link #reduce} folds into one state. Only a GPU has its own limit. */
  default int longestChunk(ReduceOrder order) {
    return order.longestChunk();
  }

  /**
   * Runs maps and reductions band by band, on the host or on a GPU. A GPU runs nothing, and returns
   * false, if separate launches would serve it better.
   */
  default boolean tryBands(Bands bands) {
    bands.run((step, distances, thread) -> bands.steps().get(step).runOn(this, distances));
    return true;
  }

  void scan(ScanPlan plan);

  void segments(SegmentPlan plan);

  void scatter(ScatterPlan plan);

  void locate(LocatePlan plan);

  void sort(SortPlan plan);

  void random(RandomPlan plan);

  void matmul(MatmulPlan plan);

  void stencil(StencilPlan plan);

  void fft(FftPlan plan);

  void filter(FilterPlan plan);

  void panel(PanelPlan plan);
}
