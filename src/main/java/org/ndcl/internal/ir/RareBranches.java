package org.ndcl.internal.ir;

import java.util.Arrays;
import java.util.List;

/**
 * Finds the instructions that only the rare value of one {@link Op#SELECT_RARELY} needs. A backend
 * runs them just before that select, and only if its condition holds in some lane.
 */
public final class RareBranches {
  /** The owner of an instruction that always runs. */
  public static final int NONE = -1;

  private static final int UNSEEN = -2;
  private static final int RARE_ARGUMENT = 1;

  private RareBranches() {}

  /**
   * For each instruction, the number of the select whose branch it is in, or {@link #NONE}.
   * Branches do not nest: a rare select within one counts as a plain select. What the branches of
   * one condition share, as the sine and the cosine of one angle do, belongs to the first of them.
   */
  public static int[] owners(Program program) {
    List<Instruction> instructions = program.instructions();
    int[] owners = new int[instructions.size()];
    Arrays.fill(owners, UNSEEN);
    for (int result : program.results()) {
      owners[result] = NONE;
    }
    for (int i = owners.length - 1; i >= 0; i--) {
      Instruction instruction = instructions.get(i);
      if (owners[i] == UNSEEN || instruction instanceof Instruction.State) {
        owners[i] = NONE;
      }
      boolean opensBranch =
          owners[i] == NONE
              && instruction instanceof Instruction.Apply apply
              && apply.op() == Op.SELECT_RARELY;
      List<Integer> arguments = instruction.arguments();
      for (int place = 0; place < arguments.size(); place++) {
        int user = opensBranch && place == RARE_ARGUMENT ? i : owners[i];
        int argument = arguments.get(place);
        owners[argument] =
            owners[argument] == UNSEEN ? user : sharedOwner(instructions, owners[argument], user);
      }
    }
    return owners;
  }

  private static int sharedOwner(List<Instruction> instructions, int one, int other) {
    if (one == NONE || other == NONE) {
      return NONE;
    }
    int condition = instructions.get(one).arguments().get(0);
    return condition == instructions.get(other).arguments().get(0) ? Math.min(one, other) : NONE;
  }
}
