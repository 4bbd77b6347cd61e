package org.ndcl.internal.grad;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Recorder;
import org.ndcl.internal.tracking.Tracking;

/**
 * Records what the planner runs: maps, writes, and reductions that are sums. Every function that is
 * composed of these has a derivative with no rule of its own.
 */
enum PlannerRules implements Recorder {
  INSTANCE;

  /** What an element adds to one value of a reduction's state. */
  private record Summand(ProgramCache.Results entry, int value) implements Formula {
    @Override
    public Value apply(Value... arguments) {
      return Value.of(entry.of(new Table[0], arguments).get(value));
    }
  }

  @Override
  public Tensor map(Call call, DType result, Supplier<Tensor> work) {
    if (!Kind.isFloating(result)) {
      return Tracking.untracked(work);
    }
    @Nullable Tensor[] inputs = ElementRule.inputsOf(call.arguments());
    List<Tape> tapes = Tape.tracking(inputs);
    return Tracking.untracked(work)
        .initialize(y -> Rules.recordOn(tapes, new ElementRule(call, result), inputs, List.of(y)));
  }

  @Override
  public void write(Tensor target, Call call, Runnable work) {
    Rule rule = new ElementRule(call, target.dtype());
    Rules.recordWrite(target, work, rule, ElementRule.inputsOf(call.arguments()));
  }

  @Override
  public void noteOpaqueWork() {
    CustomForward.becomeOpaque();
  }

  @Override
  public void noteWrite(Tensor x) {
    CustomForward.noteWrite(x);
  }

  /** A sum is a map whose result is the total, broadcast back to the shape of the terms. */
  @Override
  public Tensor[] reduce(
      Argument[] arguments,
      long axisSet,
      ProgramCache.Results entry,
      Reducer reducer,
      Supplier<Tensor[]> work) {
    int[] floating =
        IntStream.range(0, reducer.size())
            .filter(i -> Kind.isFloating(reducer.identity().get(i).type()))
            .toArray();
    for (int value : floating) {
      if (!reducer.isValueByValue() || reducer.operation(value) != Op.ADD) {
        throw Tracking.noDerivative();
      }
    }
    @Nullable Tensor[] inputs = ElementRule.inputsOf(arguments);
    List<Tape> tapes = floating.length == 0 ? List.of() : Tape.tracking(inputs);
    Shape shape = ((Tensor) arguments[0]).shape();
    try (Algebra owner = new Algebra()) {
      List<Tensor> totals = owner.own(List.of(Tracking.untracked(work)));
      for (int value : floating) {
        Tensor total = totals.get(value);
        Layout kept =
            total.ndim() == shape.ndim()
                ? total.layout()
                : Rearranging.insert(total.layout(), axisSet);
        Tensor repeated = owner.own(total.view(Broadcasting.stretch("sum", kept, shape)));
        Call call = new Call("sum", new Summand(entry, value), arguments);
        Rules.recordOn(tapes, new ElementRule(call, total.dtype()), inputs, List.of(repeated));
      }
      return Temporaries.keep(totals).toArray(new Tensor[0]);
    }
  }
}
