package org.ndcl.internal.ir.math;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.OpForm;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.Term;

/**
 * The one definition of each {@linkplain OpForm.Defined operation that no backend computes by
 * itself}. A program keeps such an operation as one instruction until a backend lowers it, so that
 * costs and explanations see it whole.
 */
public final class Definitions {
  private Definitions() {}

  /** A defined operation as a program of simpler ones, whose states are the arguments. */
  public static Program of(Op op, DType type) {
    ProgramBuilder builder = new ProgramBuilder(type);
    List<Term> arguments = new ArrayList<>();
    for (int i = 0; i < ((OpForm.Defined) op.form(type).java()).arguments(); i++) {
      arguments.add(builder.state(type, i));
    }
    return builder.build(List.of(expand(op, arguments)));
  }

  /** The program with defined operations replaced by their definitions, until none is left. */
  public static Program lower(Program program) {
    for (Instruction instruction : program.instructions()) {
      if (instruction instanceof Instruction.Apply apply && apply.op().isDefined(apply.type())) {
        return lower(ProgramBuilder.rewrite(program, Definitions::expand));
      }
    }
    return program;
  }

  private static Term expand(Op op, List<Term> arguments) {
    Term x = arguments.get(0);
    Term y = arguments.get(arguments.size() - 1);
    if (!op.isDefined(y.type())) {
      return x.apply(op, arguments.subList(1, arguments.size()).toArray(new Term[0]));
    }
    return switch (op) {
      case REMAINDER -> RealRemainder.remainder(x, y);
      case POW -> RealPowers.pow(x, y);
      case CBRT -> RealPowers.cbrt(x);
      case HYPOT -> RealPowers.hypot(x, y);
      case EXP -> RealExponentials.exp(x);
      case EXP2 -> RealExponentials.exp2(x);
      case EXPM1 -> RealExponentials.expm1(x);
      case SINH -> RealExponentials.sinh(x);
      case COSH -> RealExponentials.cosh(x);
      case TANH -> RealExponentials.tanh(x);
      case ERF -> RealExponentials.erf(x);
      case LOG -> RealLogarithms.log(x);
      case LOG2 -> RealLogarithms.log2(x);
      case LOG10 -> RealLogarithms.log10(x);
      case LOG1P -> RealLogarithms.log1p(x);
      case ASINH -> RealLogarithms.asinh(x);
      case ACOSH -> RealLogarithms.acosh(x);
      case ATANH -> RealLogarithms.atanh(x);
      case LOGIT -> RealLogarithms.logit(x);
      case ERFC -> GaussianTails.erfc(x);
      case ERFINV -> GaussianTails.erfinv(x);
      case NDTR -> GaussianTails.ndtr(x);
      case NDTRI -> GaussianTails.ndtri(x);
      case GAMMA -> GammaFunctions.gamma(x);
      case GAMMALN -> GammaFunctions.gammaln(x);
      case DIGAMMA -> GammaFunctions.digamma(x);
      case I0 -> BesselFunctions.i0(x);
      case SIN -> RealCircular.sin(x);
      case COS -> RealCircular.cos(x);
      case TAN -> RealCircular.tan(x);
      case FAR_SINE -> RealCircular.farSine(x, y);
      case ASIN -> RealCircular.asin(x);
      case ACOS -> RealCircular.acos(x);
      case ATAN -> RealCircular.atan(x);
      case ATAN2 -> RealCircular.atan2(x, y);
      default -> throw new AssertionError(op + " has no definition");
    };
  }
}
