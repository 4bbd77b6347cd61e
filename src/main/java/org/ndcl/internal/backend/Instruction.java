package org.ndcl.internal.backend;

import org.ndcl.core.DType;

/**
 * One step of a program, which yields a value of a real type. Unless the operation says otherwise,
 * {@code first} and {@code second} are the numbers of earlier instructions.
 */
public record Instruction(Op op, DType type, int first, int second) {}
