package org.ndcl.internal.lazy;

import org.ndcl.internal.ir.Formula;

/**
 * An element-wise function and its arguments.
 *
 * @param formula refers to no tensor that stays open, whose memory a pending result would then hold
 */
@SuppressWarnings("ArrayRecordComponent") // Calls are never compared, and one is made per operator.
public record Call(String function, Formula formula, Argument... arguments) {}
