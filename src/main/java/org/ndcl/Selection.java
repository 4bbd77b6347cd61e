package org.ndcl;

import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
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
 * one element take effect in the order of the indices, on every device. The arithmetic follows the
 * rules of {@link NdArray#addInPlace}. A selection keeps the values that its index arrays had when
 * it was made, until the {@link Scope} that it was made in ends.
 */
public final class Selection {
  private final NdArray array;
  private final WriteSelection selected;

  Selection(NdArray array, Object[] indices) {
    this.array = array;
    this.selected = WriteSelection.of(array.tensor(), indices);
  }

  /**
   * Overwrites the selected elements, as {@code x[index] = value} does. The rules are those of
   * {@link NdArray#assign}. An element that is selected several times gets the last of its values.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray set(Object value) {
    selected.set(array.tensor(), value);
    return array;
  }

  /**
   * Adds to each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray add(Object value) {
    selected.update(array.tensor(), Arithmetic.ADD, value);
    return array;
  }

  /**
   * Subtracts from each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray subtract(Object value) {
    selected.update(array.tensor(), Arithmetic.SUBTRACT, value);
    return array;
  }

  /**
   * Multiplies each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray multiply(Object value) {
    selected.update(array.tensor(), Arithmetic.MULTIPLY, value);
    return array;
  }

  /**
   * Divides each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray divide(Object value) {
    selected.update(array.tensor(), Arithmetic.DIVIDE, value);
    return array;
  }

  /**
   * Lowers to at most the value each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray minimum(Object value) {
    selected.update(array.tensor(), WhereAndClip.MINIMUM, value);
    return array;
  }

  /**
   * Raises to at least the value each selected element, once for each time that it is selected.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return the whole array
   */
  public NdArray maximum(Object value) {
    selected.update(array.tensor(), WhereAndClip.MAXIMUM, value);
    return array;
  }
}
