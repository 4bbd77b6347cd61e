package org.ndcl.internal.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.internal.ir.math.Definitions;

@Tag("host")
class ProgramBuilderTest {
  private final ProgramBuilder builder = new ProgramBuilder(FLOAT32);
  private final Term x = builder.load(FLOAT32).real();

  @Test
  void computesARepeatedValueOnce() {
    Program program = builder.build(List.of(x.times(2).plus(x.times(2))));

    assertThat(program.instructions()).hasSize(4);
    assertThat(program.instructions().get(3).arguments()).containsExactly(2, 2);
  }

  @Test
  void tellsTheTwoZerosApart() {
    assertThat(builder.build(List.of(x.plus(0.0), x.plus(-0.0))).results()).containsExactly(2, 4);
  }

  @Test
  void dropsWhatNoResultNeedsButKeepsItsOperands() {
    Term y = builder.load(FLOAT32).real();
    x.plus(y);
    Program program = builder.build(List.of(y));

    assertThat(program.instructions()).containsExactly(new Instruction.Load(FLOAT32, 2, 0));
    assertThat(program.results()).containsExactly(0);
    assertThat(program.operandTypes()).hasSize(3);
    assertThat(program.isPlainCopy()).isFalse();
  }

  @Test
  void leavesTheReductionOfFarAnglesToOneRareBranch() {
    Program program = builder.build(List.of(x.apply(Op.SIN).plus(x.apply(Op.COS))));
    Program lowered = Definitions.lower(program);
    int[] owners = RareBranches.owners(lowered);

    assertThat(program.instructions()).hasSize(4);
    // Only a far angle is converted from integers.
    assertThat(
            IntStream.range(0, owners.length)
                .filter(i -> lowered.instructions().get(i) instanceof Instruction.Convert)
                .filter(i -> lowered.instructions().get(i).type() == FLOAT32)
                .map(i -> owners[i])
                .distinct())
        .hasSize(1)
        .doesNotContain(RareBranches.NONE);
  }
}
