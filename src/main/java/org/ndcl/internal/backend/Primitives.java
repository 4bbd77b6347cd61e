package org.ndcl.internal.backend;

/** The passes over memory from which every function is composed. A pass may only be queued. */
public interface Primitives {
  void map(MapPlan plan);

  void reduce(ReducePlan plan);

  /** The most elements that {@link #reduce} folds into one state. */
  int longestChunk(ReduceOrder order);

  void scan(ScanPlan plan);

  void scatter(ScatterPlan plan);

  void locate(LocatePlan plan);

  /** Made for the devices that scatter in order: its accesses suit a CPU. */
  void pack(PackPlan plan);

  void sort(SortPlan plan);

  void random(RandomPlan plan);

  void matmul(MatmulPlan plan);

  void fft(FftPlan plan);

  void panel(PanelPlan plan);

  /** Whether {@link #scatter} can keep the order of updates to one element wherever they lie. */
  boolean scattersInOrder();
}
