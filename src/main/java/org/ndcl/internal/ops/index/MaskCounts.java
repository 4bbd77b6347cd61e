package org.ndcl.internal.ops.index;

import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.ops.reduce.Sums;

/**
 * A mask flattened in C order, with its true flags counted in runs of {@link LocatePlan#RUN}
 * elements.
 *
 * @param earlier the number of true flags before each run
 */
record MaskCounts(Tensor flags, Tensor earlier, long total) {
  static MaskCounts of(Tensor mask, Temporaries owner) {
    long size = mask.size();
    Tensor flags = owner.reshape(owner.dense(mask, DType.BOOL), size);
    long runs = size / LocatePlan.RUN;
    Tensor inRuns =
        owner.reshape(owner.slice(flags, 0, 0, runs * LocatePlan.RUN), runs, LocatePlan.RUN);
    Tensor counts = owner.own(Sums.sum(inRuns, Axes.of(1), DType.INT32));
    Tensor earlier = owner.own(Scans.cumulativeSum(counts, Axes.of(0), null, Initial.INCLUDED));
    long total = ElementReads.getLong(earlier, runs);
    if (inRuns.size() < size) {
      Tensor rest = owner.slice(flags, 0, inRuns.size(), size);
      total += ElementReads.getLong(owner.own(Sums.sum(rest, Axes.ALL, DType.INT32)));
    }
    return new MaskCounts(flags, earlier, total);
  }
}
