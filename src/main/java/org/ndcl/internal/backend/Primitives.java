package org.ndcl.internal.backend;

/** The passes over memory from which every function is composed. A pass may only be queued. */
public interface Primitives {
  void map(MapPlan plan);

  void reduce(ReducePlan plan);

  /** The most elements that {@link #reduce} folds into one state. */
  int longestChunk(Chunking chunking);
}
