package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.Chunking;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.ReducePlan;

/** Fits plans to one kind of hardware. */
interface KernelShape {
  Launch map(MapPlan plan);

  Launch reduce(ReducePlan plan);

  int longestChunk(Chunking chunking);
}
