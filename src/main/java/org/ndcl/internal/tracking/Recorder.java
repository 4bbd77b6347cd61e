package org.ndcl.internal.tracking;

import java.util.function.Supplier;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.Tensor;

/**
 * Takes over the planner's calls that involve a tracked array. Each method runs the work that it is
 * given untracked, and records it.
 */
public interface Recorder {
  /** An element-wise call, or a copy to another device, whose result is a new array. */
  Tensor map(Call call, DType result, Supplier<Tensor> work);

  /** An element-wise call whose result overwrites the target. */
  void write(Tensor target, Call call, Runnable work);

  /** A reduction, as {@code ReductionPlanner} describes it. */
  Tensor[] reduce(
      Argument[] arguments,
      long axisSet,
      ProgramCache.Results entry,
      Reducer reducer,
      Supplier<Tensor[]> work);

  /** Work that cannot be recorded is about to read a tracked array. */
  void noteOpaqueWork();

  /** An array is new or is about to be written, whether or not anything is tracked. */
  void noteWrite(Tensor x);
}
