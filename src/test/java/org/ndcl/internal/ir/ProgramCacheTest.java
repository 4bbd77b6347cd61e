package org.ndcl.internal.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.math.Formulas;

@Tag("host")
class ProgramCacheTest {
  /** Other tests may fill the cache, which then starts again from another root. */
  private final ProgramCache root = ProgramCache.empty();

  @Test
  void lambdasThatCaptureEqualValuesShareAProgram() {
    assertThat(program(scaled(2))).isSameAs(program(scaled(2)));
    assertThat(program(Formulas.in(DType.FLOAT32, Formulas.unary(Op.SQRT))))
        .isSameAs(program(Formulas.in(DType.FLOAT32, Formulas.unary(Op.SQRT))))
        .isNotSameAs(program(Formulas.in(DType.FLOAT32, Formulas.unary(Op.ABS))))
        .isNotSameAs(program(Formulas.in(DType.FLOAT64, Formulas.unary(Op.SQRT))));
  }

  @Test
  void eachCapturedValueGetsItsOwnProgram() {
    Set<List<Instruction>> programs = new HashSet<>();
    for (int i = 0; i < 100; i++) {
      programs.add(program(scaled(i)).instructions());
    }
    programs.add(program(scaled(-0.0)).instructions());
    assertThat(programs).hasSize(101);
  }

  @Test
  void aLambdaThatCapturesMutableStateIsRunEachTime() {
    double[] factor = {2};
    Formula formula = x -> Value.of(x[0].real().times(factor[0]));
    Program before = program(formula);
    factor[0] = 3;
    assertThat(program(formula).instructions()).isNotEqualTo(before.instructions());
  }

  private static Formula scaled(double factor) {
    return x -> Value.of(x[0].real().times(factor));
  }

  private Program program(Formula formula) {
    return root.load(DType.FLOAT64)
        .apply(formula, 1, DType.FLOAT64)
        .finish(DType.FLOAT64, ProgramCache.ELEMENT);
  }
}
