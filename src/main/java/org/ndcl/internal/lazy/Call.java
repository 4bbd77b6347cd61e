package org.ndcl.internal.lazy;

import java.util.List;
import org.ndcl.internal.ir.Formula;

/**
 * An element-wise function and its arguments, all broadcast to one shape.
 *
 * @param formula refers to no tensor that stays open, whose memory a pending result would then hold
 * @param arguments each a {@link Tensor}, a {@code Scalar}, or a {@code Layout} that stands for the
 *     positions of its elements. Once the call is deferred, a {@link PendingRead} replaces each
 *     tensor.
 */
public record Call(String function, Formula formula, List<Object> arguments) {}
