package org.ndcl.spark;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** A caller's function of blocks, which is held to the shape and dtype that the driver expects. */
final class BlockFunction implements Serializable {
  private static final long serialVersionUID = 1;
  private static final long TRIAL_ROWS = 3;

  private final String name;
  private final Function<List<NdArray>, NdArray> body;

  /** How many more rows the function is given than it returns. */
  private final long extraRows;

  BlockFunction(String name, Function<List<NdArray>, NdArray> body, long extraRows) {
    this.name = name;
    this.body = Objects.requireNonNull(body, "function");
    this.extraRows = extraRows;
    requireSerializable(name, body);
  }

  String name() {
    return name;
  }

  static void requireSerializable(String name, Serializable function) {
    try (ObjectOutputStream stream = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      stream.writeObject(function);
    } catch (IOException failure) {
      throw new IllegalArgumentException(
          name
              + ": the function captures something that cannot be sent to the executors ("
              + failure.getMessage()
              + "); pass an NdArray through NdSpark.broadcast, and make other objects inside it",
          failure);
    }
  }

  /** Finds the shape and dtype of the whole result, by calling the function on the driver. */
  Split resultOf(List<Node> inputs) {
    try (Scope scope = Nd.scope()) {
      NdArray trial = trial(inputs);
      Split first = inputs.get(0).split();
      return first.holding(name, trial.dtype(), trial.shape().with(0, first.rows()));
    }
  }

  /** The inputs have as many blocks as the result. */
  Node apply(List<Node> inputs, Split result) {
    return Node.derived(
        inputs,
        result,
        (block, arrays, delivered) ->
            result.rows() == 0
                ? Nd.empty(result.shape(), result.dtype())
                : require(
                    name, "block " + block, call(arrays), result.dtype(), result.shape(block)));
  }

  /** Checks what a caller's function returned, and brings it to the task's device. */
  static NdArray require(
      String name, String part, @Nullable NdArray result, DType dtype, Shape shape) {
    if (result == null || result.dtype() != dtype || !result.shape().equals(shape)) {
      throw new IllegalArgumentException(
          ("%s: for %s the function returned %s in place of %s %s; it must keep the number of rows,"
                  + " and always give one dtype and one shape of row")
              .formatted(name, part, describe(result), dtype, shape));
    }
    return Nd.asarray(result, Device.defaultDevice());
  }

  /** Checks what a caller's function returned in its trial on the driver. */
  static NdArray requireRows(String name, @Nullable NdArray result, long rows) {
    if (result == null || result.ndim() == 0 || result.shape(0) != rows) {
      throw new IllegalArgumentException(
          "%s: in a trial on the driver the function returned %s, where %d rows were due"
              .formatted(name, describe(result), rows));
    }
    return result;
  }

  private static String describe(@Nullable NdArray result) {
    return result == null ? "null" : result.dtype() + " " + result.shape();
  }

  /** Some functions need rows, as reshape(n, -1) does, and some refuse zeros, as inv does. */
  private NdArray trial(List<Node> inputs) {
    NdArray result;
    try {
      result = callOnZeros(inputs, TRIAL_ROWS);
    } catch (Exception failure) {
      try {
        return requireRows(name, callOnZeros(inputs, 0), 0);
      } catch (Exception again) {
        failure.addSuppressed(again);
        throw new IllegalArgumentException(
            ("%s: the function failed on %d rows of zeros, in the trial that finds its result's"
                    + " shape and dtype (pass those to skip it): %s")
                .formatted(name, TRIAL_ROWS + extraRows, failure),
            failure);
      }
    }
    return requireRows(name, result, TRIAL_ROWS);
  }

  private @Nullable NdArray callOnZeros(List<Node> inputs, long rows) throws Exception {
    return call(inputs.stream().map(x -> x.split().zeros(rows + extraRows)).toList());
  }

  /**
   * A broadcast view is read-only and still fuses. A write would show in the block's other uses.
   */
  private @Nullable NdArray call(List<NdArray> blocks) throws Exception {
    return body.call(blocks.stream().map(block -> block.broadcastTo(block.shape())).toList());
  }
}
