package org.ndcl;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.index.ElementWrites;
import org.ndcl.internal.ops.index.Update;
import org.ndcl.internal.ops.index.WriteSelection;

/**
 * The elements that {@link NdArray#at} picked, ready to be written in place.
 *
 * <pre>{@code
 * x.at(x.less(0)).set(0);   // x[x < 0] = 0
 * x.at(bins).add(1);        // np.add.at(x, bins, 1)
 * }</pre>
 *
 * <p>A value broadcasts to the shape that {@link NdArray#get} gives for the same index. Updates of
 * one element take effect in the order of the indices. A GPU totals 32 or more of them in blocks,
 * so floating-point arithmetic then rounds differently, though the same in each run. The arithmetic
 * follows the rules of {@link NdArray#addInPlace}. A selection keeps the values that its index
 * arrays had when it was made, until the {@link Scope} that it was made in ends.
 */
public final class Selection {
  private final NdArray array;

  /** Where the element lies, if the index is an integer on every axis. */
  private final long position;

  /** Null for such an element. */
  private final @Nullable WriteSelection selected;

  Selection(NdArray array, Object[] indices) {
    this.array = array;
    Tensor x = array.tensor();
    this.position = Slicing.positionIfElement("at", x.layout(), indices);
    this.selected = position == Slicing.NO_POSITION ? WriteSelection.of(x, indices) : null;
  }

  /**
   * Overwrites the selected elements, as {@code x[index] = value} does. The rules are those of
   * {@link NdArray#assign}. An element that is selected several times gets the last of its values.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray set(Object value) {
    if (selected == null) {
      ElementWrites.set(array.tensor(), position, value);
    } else {
      selected.set(array.tensor(), value);
    }
    return array;
  }

  /**
   * Adds to each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray add(Object value) {
    return update(Update.ADD, value);
  }

  /**
   * Subtracts from each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray subtract(Object value) {
    return update(Update.SUBTRACT, value);
  }

  /**
   * Multiplies each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray multiply(Object value) {
    return update(Update.MULTIPLY, value);
  }

  /**
   * Divides each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray divide(Object value) {
    return update(Update.DIVIDE, value);
  }

  /**
   * Lowers to at most the value each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray minimum(Object value) {
    return update(Update.MINIMUM, value);
  }

  /**
   * Raises to at least the value each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray maximum(Object value) {
    return update(Update.MAXIMUM, value);
  }

  private NdArray update(Update update, Object value) {
    if (selected == null) {
      ElementWrites.update(array.tensor(), position, update, value);
    } else {
      selected.update(array.tensor(), update, value);
    }
    return array;
  }
}
