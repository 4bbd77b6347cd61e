package org.ndcl.interop;

import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.tracking.Tracking;

/**
 * Exchanges arrays with Apache Arrow's vectors, with no copy where the memory allows it. An array
 * of one axis is a vector of numbers or booleans. An array of more is a vector of the extension
 * type {@code arrow.fixed_shape_tensor}, whose rows lie along the first axis.
 *
 * <pre>{@code
 * try (BufferAllocator allocator = new RootAllocator();
 *     FieldVector images = Arrow.toVector(x, "images", allocator)) {
 *   NdArray y = Arrow.from(images);
 *   System.out.println(y.sum());
 *   y.release();
 * }
 * }</pre>
 *
 * <p>Shared memory lives until both the vector and the array are closed, in either order. Close the
 * allocator after both, or it reports a leak. An operation on shared memory is not deferred: it has
 * finished when its call returns.
 *
 * <p>This class alone needs {@code arrow-vector}, one of Arrow's memory modules, and the JVM flag
 * {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
public final class Arrow {
  private Arrow() {}

  /**
   * Makes a vector, without nulls, of an array's elements.
   *
   * <p>The vector shares the array's memory, and each sees the other's writes, if the host can
   * touch that memory and the array is writable, is not {@code BOOL}, and lies row after row
   * without gaps. The axes within a row may lie in any order, which becomes the type's {@code
   * permutation}. Any other array is copied, in C order.
   *
   * <p>PyArrow 24 misreads a permutation that is not its own inverse, so an array that needs one is
   * shared only under {@code Copy.NEVER}.
   *
   * @param x an array of at least one axis and fewer than 2<sup>31</sup> elements, not complex
   * @param name the name of the vector's field
   * @param allocator the allocator that accounts for the vector's memory, shared or not
   * @param options any of a {@code Copy} and a {@code Device}; any device but the array's own gives
   *     a copy, which like every vector lies on the host
   * @return the vector, which the caller closes
   * @throws IllegalArgumentException if the array is not as described, an option is repeated or
   *     does not apply, or {@code Copy.NEVER} cannot hold
   * @throws IllegalStateException if the array has been released
   */
  public static FieldVector toVector(
      NdArray x, String name, BufferAllocator allocator, ArrayOption... options) {
    Objects.requireNonNull(name, "Arrow.toVector: the name is null");
    Objects.requireNonNull(allocator, "Arrow.toVector: the allocator is null");
    Tracking.refuse(ArrayAccess.get().tensorOf(x));
    return ArrowExport.toVector(
        ArrayAccess.get().tensorOf(x), name, allocator, parse("Arrow.toVector", options));
  }

  /**
   * Makes an array of a vector's elements.
   *
   * <p>A vector of integers, floats or booleans gives one axis, and a fixed-size list of those
   * gives two. A tensor type, which is known by its field's metadata and need not be registered,
   * gives an axis of rows and then the tensors' axes in their logical order.
   *
   * <p>The array lies on the default device, or on {@code jvm} if that cannot hold it. On {@code
   * jvm}, and on a CPU that works on host memory in place, it shares the vector's memory and is
   * read-only, unless the elements are booleans or are not aligned. A GPU gets a copy. With {@code
   * Copy.NEVER} and no device, the array lies on {@code jvm} if the default device cannot share.
   * The vector's allocator accounts for shared memory until the last view of it has been released
   * or collected.
   *
   * @param vector the vector, which stays the caller's to close
   * @param options any of a {@code Copy} and a {@code Device}; a device that cannot work on the
   *     memory in place gets a copy; a copy is writable, and holds nothing of Arrow's
   * @return the array
   * @throws IllegalArgumentException if the vector holds a null, is of another type, or has
   *     metadata that is malformed or does not fit it; an option is repeated or does not apply; or
   *     {@code Copy.NEVER} cannot hold
   */
  public static NdArray from(ValueVector vector, ArrayOption... options) {
    Objects.requireNonNull(vector, "Arrow.from: the vector is null");
    return ArrayAccess.get()
        .wrap(ArrowImport.toTensor(vector, parse("Arrow.from", options)), NdArray.class);
  }

  private static Options parse(String function, ArrayOption[] options) {
    return ArrayAccess.get().options(function, options).allow(Options.Key.DEVICE, Options.Key.COPY);
  }
}
