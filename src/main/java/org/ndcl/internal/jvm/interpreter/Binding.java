package org.ndcl.internal.jvm.interpreter;

/**
 * How a {@link RegisterProgram} reaches its operands. Each mask has a bit for each operand, the
 * output first.
 *
 * @param broadcast the operands whose elements can recur in the next tile
 * @param inPlace the operands whose arrays serve as registers, so that nothing is copied
 * @param overwritesInput whether the output may lie on an input, so that only the last step may
 *     write it
 * @param exactTypes whether results need registers of their own types, and not just their bits
 */
record Binding(long broadcast, long inPlace, boolean overwritesInput, boolean exactTypes) {
  boolean isBroadcast(int operand) {
    return operand < Long.SIZE && (broadcast >>> operand & 1) != 0;
  }

  boolean isInPlace(int operand) {
    return operand < Long.SIZE && (inPlace >>> operand & 1) != 0;
  }

  /** As {@code equals}, which would be linked at its first call and so delay a first result. */
  boolean isSameAs(Binding other) {
    return broadcast == other.broadcast
        && inPlace == other.inPlace
        && overwritesInput == other.overwritesInput
        && exactTypes == other.exactTypes;
  }
}
