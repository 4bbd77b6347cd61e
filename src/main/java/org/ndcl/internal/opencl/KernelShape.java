package org.ndcl.internal.opencl;

import org.ndcl.internal.backend.MapPlan;

/** Fits plans to one kind of hardware. */
interface KernelShape {
  Launch map(MapPlan plan);
}
