package org.ndcl.internal.ops.elementwise;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Definitions;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.elementwise.ElementFunction.Binding;
import org.ndcl.support.Samples;

/**
 * Computes a function as a device without subnormals does: each operation takes a subnormal FLOAT32
 * argument for zero, and gives zero for such a result. Rusticl's llvmpipe does so only in {@code
 * fma}.
 */
public final class FlushedFunctions {
  /** These only move bits. */
  private static final Set<Op> UNFLUSHED =
      EnumSet.of(Op.SELECT, Op.SELECT_RARELY, Op.TO_BITS, Op.FROM_BITS);

  private FlushedFunctions() {}

  public static NdArray apply(String name, List<NdArray> arguments) {
    Object[] tensors = arguments.stream().map(Samples::tensorOf).toArray();
    try (Operands operands = Operands.of(name, tensors)) {
      Binding binding = FunctionSelector.named(name).bind(operands);
      Tensor result =
          Elementwise.apply(name, binding.result, OpCost.COSTLY, x -> flushed(binding, x), tensors);
      return ArrayAccess.get().wrap(result, NdArray.class);
    }
  }

  private static Value flushed(Binding binding, Value[] arguments) {
    ProgramBuilder builder = new ProgramBuilder(binding.result);
    List<Term> inputs = new ArrayList<>();
    Value[] states = new Value[arguments.length];
    for (int i = 0; i < states.length; i++) {
      List<Term> parts = new ArrayList<>();
      for (Term part : arguments[i].parts()) {
        parts.add(builder.state(part.type(), inputs.size()));
        inputs.add(part);
      }
      states[i] = Value.ofParts(parts);
    }
    Program program =
        Definitions.lower(builder.build(binding.formula.apply(states).to(binding.result).parts()));
    List<Term> terms = new ArrayList<>();
    program.instructions().forEach(each -> terms.add(replay(each, inputs, terms)));
    return Value.ofParts(program.results().stream().map(terms::get).toList());
  }

  private static Term replay(Instruction instruction, List<Term> inputs, List<Term> terms) {
    if (instruction instanceof Instruction.State state) {
      return inputs.get(state.index());
    } else if (instruction instanceof Instruction.Constant constant) {
      return inputs.get(0).constant(new Scalar(constant.type(), constant.bits(), 0));
    } else if (instruction instanceof Instruction.Convert convert) {
      return flush(terms.get(convert.source())).to(convert.type());
    }
    Op op = ((Instruction.Apply) instruction).op();
    boolean flushes = !UNFLUSHED.contains(op);
    List<Term> arguments =
        instruction.arguments().stream().map(terms::get).map(x -> flushes ? flush(x) : x).toList();
    Term result = arguments.get(0).apply(op, arguments.stream().skip(1).toArray(Term[]::new));
    return flushes ? flush(result) : result;
  }

  private static Term flush(Term x) {
    return x.type() == DType.FLOAT32
        ? PartMath.isBelow(PartMath.magnitude(x), Float.MIN_NORMAL).select(x.times(0), x)
        : x;
  }
}
