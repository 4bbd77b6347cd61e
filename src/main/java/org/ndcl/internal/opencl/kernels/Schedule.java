package org.ndcl.internal.opencl.kernels;

import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.opencl.runtime.Launch;

/** Chooses the kernel and the work sizes of maps and reductions, for one kind of hardware. */
interface Schedule {
  Launch map(MapPlan plan);

  Launch reduce(ReducePlan plan);

  int longestChunk(ReduceOrder order);
}
