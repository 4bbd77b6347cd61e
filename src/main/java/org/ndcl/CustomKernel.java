package org.ndcl;

import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.custom.CustomLaunch;
import org.ndcl.internal.ops.custom.CustomMap;

/**
 * Your own OpenCL C, run on arrays: a scalar function for each element, or a whole kernel.
 *
 * <pre>{@code
 * CustomKernel.Elementwise leaky = CustomKernel.elementwise(
 *     "float leaky(float x, float slope) { return x > 0 ? x : slope * x; }",
 *     "leaky", FLOAT32, FLOAT32, FLOAT32);
 * NdArray y = leaky.apply(x, 0.01);
 *
 * CustomKernel ramp = CustomKernel.of(
 *     "kernel void ramp(global float *y, float by) { y[get_global_id(0)] += by * get_global_id(0); }",
 *     "ramp");
 * ramp.launch(Shape.of(y.size()), y, 0.5);
 * }</pre>
 *
 * <p>The code runs on its arrays' device, which must be an OpenCL one. It is compiled when it first
 * runs there; an error in it is an {@link IllegalArgumentException} with the driver's log.
 * Instances are immutable, and threads may share them.
 *
 * <p>This is native code in the JVM's process. An access out of bounds can corrupt other arrays or
 * end the process, as an integer division by zero does on PoCL. Run only source that you trust.
 */
public final class CustomKernel {
  private final CustomLaunch kernel;

  private CustomKernel(CustomLaunch kernel) {
    this.kernel = kernel;
  }

  /**
   * {@return a kernel to launch on arrays}
   *
   * @param source OpenCL C that defines the kernel, and whatever else it needs
   * @param name the name of the kernel
   */
  public static CustomKernel of(String source, String name) {
    return new CustomKernel(new CustomLaunch(source, name));
  }

  /**
   * {@return an element-wise function} Its C types must be those of the dtypes: {@code bool},
   * {@code char} to {@code ulong}, {@code float} and {@code double}. {@code FLOAT16} is a {@code
   * float}, which is rounded when it is stored, and a complex number is a {@code float2} or {@code
   * double2}.
   *
   * @param source OpenCL C that defines an ordinary function of scalars, and whatever else it needs
   * @param name the name of the function
   * @param result the dtype of its result
   * @param parameters the dtypes of its 1 to 16 parameters
   */
  public static Elementwise elementwise(
      String source, String name, DType result, DType... parameters) {
    return new Elementwise(new CustomMap(source, name, result, parameters));
  }

  /**
   * {@return this kernel with a fixed size of work-group} Without one, the size is the kernel's
   * {@code reqd_work_group_size}, or else the driver's choice.
   *
   * @param localSize as many lengths as the global size will have, each of which divides its own
   */
  public CustomKernel withLocalSize(Shape localSize) {
    return new CustomKernel(kernel.withLocalSize(localSize));
  }

  /**
   * Runs the kernel, in order with all other work on its arrays.
   *
   * <p>A {@code global} or {@code constant} pointer takes an array of its element type, and points
   * to the first of its elements in C order, without gaps. A view that does not lie so from the
   * start of its memory is copied, and copied back unless the pointer is {@code const}. An empty
   * array is a null pointer. Any other parameter takes a scalar of its kind or an earlier one.
   *
   * @param globalSize 1 to 3 lengths, of which the first is that of {@code get_global_id(0)}; if
   *     one is 0, nothing runs
   * @param arguments an array or a scalar for each parameter, and at least one array
   * @throws IllegalArgumentException if the sizes or arguments do not suit the kernel
   * @throws IllegalStateException if an array is read-only and its pointer is not {@code const}
   */
  public void launch(Shape globalSize, Object... arguments) {
    kernel.launch(globalSize, arguments);
  }

  /** A scalar function in OpenCL C that applies to whole arrays. */
  public static final class Elementwise {
    private final CustomMap function;

    private Elementwise(CustomMap function) {
      this.function = function;
    }

    /**
     * {@return a new array of the function's results} The operands broadcast. Each is converted to
     * its parameter's dtype, which may be narrower, but not of an earlier one of the kinds boolean,
     * unsigned, signed, floating-point and complex. An integer scalar must fit.
     *
     * @param operands an array, a scalar or Java data for each parameter, and at least one array
     */
    public NdArray apply(Object... operands) {
      return new NdArray(function.apply(operands));
    }
  }
}
