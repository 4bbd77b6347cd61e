package org.ndcl.internal.opencl.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;

/**
 * The parameters and work-group limits of a user's kernel, as the driver reports them.
 *
 * @param requiredGroup the three lengths of {@code reqd_work_group_size}, if the kernel has one
 */
public record Signature(
    List<Signature.Parameter> parameters, long largestGroup, @Nullable Shape requiredGroup) {
  private static final Pattern TYPE = Pattern.compile("([a-z]+)(2|3|4|8|16)?(\\*)?");
  private static final Map<String, DType> ELEMENTS =
      Map.ofEntries(
          Map.entry("char", DType.INT8),
          Map.entry("uchar", DType.UINT8),
          Map.entry("short", DType.INT16),
          Map.entry("ushort", DType.UINT16),
          Map.entry("int", DType.INT32),
          Map.entry("uint", DType.UINT32),
          Map.entry("long", DType.INT64),
          Map.entry("ulong", DType.UINT64),
          Map.entry("half", DType.FLOAT16),
          Map.entry("float", DType.FLOAT32),
          Map.entry("double", DType.FLOAT64));

  /**
   * One parameter of a type that ndcl can pass.
   *
   * @param declaration its type and name, for messages
   * @param element the type of one lane of its value, or of what it points to
   */
  public record Parameter(
      String declaration, DType element, int lanes, boolean isPointer, boolean isWritten) {
    /** Whether a pointer may point to elements of the dtype. */
    public boolean pointsTo(DType dtype) {
      return element == (dtype == DType.BOOL ? DType.UINT8 : Kind.part(dtype));
    }

    /** The dtype of a parameter that is passed by value. */
    public DType valueType() {
      if (lanes == 1) {
        return element;
      }
      return element == DType.FLOAT32 ? DType.COMPLEX64 : DType.COMPLEX128;
    }
  }

  /** Queries a kernel, whose program must have been built with {@code -cl-kernel-arg-info}. */
  static Signature of(String name, cl_kernel kernel, cl_device_id device) {
    int[] count = new int[1];
    Driver.call(
        "clGetKernelInfo",
        () ->
            CL.clGetKernelInfo(
                kernel, CL.CL_KERNEL_NUM_ARGS, Sizeof.cl_uint, Pointer.to(count), null));
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < count[0]; i++) {
      parameters.add(parameter(name, kernel, i));
    }
    // PoCL aborts the process on launching a kernel that declares too much local memory.
    long local = sizes(kernel, device, CL.CL_KERNEL_LOCAL_MEM_SIZE, 1)[0];
    long room = DeviceInfo.of(device).localMemory();
    if (local > room) {
      throw new IllegalArgumentException(
          name
              + ": it declares "
              + local
              + " bytes of local memory, and the device has "
              + room
              + "; use smaller arrays");
    }
    long[] largest = sizes(kernel, device, CL.CL_KERNEL_WORK_GROUP_SIZE, 1);
    long[] required = sizes(kernel, device, CL.CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 3);
    return new Signature(
        List.copyOf(parameters), largest[0], required[0] == 0 ? null : Shape.of(required));
  }

  private static Parameter parameter(String name, cl_kernel kernel, int index) {
    String type = text(kernel, index, CL.CL_KERNEL_ARG_TYPE_NAME);
    String declaration = type + " " + text(kernel, index, CL.CL_KERNEL_ARG_NAME);
    long space = number(kernel, index, CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER, Sizeof.cl_uint);
    if (space == CL.CL_KERNEL_ARG_ADDRESS_LOCAL) {
      throw new IllegalArgumentException(
          name + ": " + declaration + " is local memory; declare that array inside the kernel");
    }
    Matcher parts = TYPE.matcher(type.replace("unsigned ", "u").replace(" ", ""));
    DType element = parts.matches() ? ELEMENTS.get(parts.group(1)) : null;
    if (element == null) {
      throw new IllegalArgumentException(
          name
              + ": the type of "
              + declaration
              + " matches no dtype; use a built-in number type, and #define in place of typedef");
    }
    int lanes = parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2));
    boolean isPointer = parts.group(3) != null;
    boolean isComplex = lanes == 2 && (element == DType.FLOAT32 || element == DType.FLOAT64);
    if (!isPointer && lanes > 1 && !isComplex) {
      throw new IllegalArgumentException(
          name + ": " + declaration + " is a vector; give each lane a parameter of its own");
    }
    long qualifiers = number(kernel, index, CL.CL_KERNEL_ARG_TYPE_QUALIFIER, Sizeof.cl_ulong);
    boolean isWritten =
        isPointer
            && space != CL.CL_KERNEL_ARG_ADDRESS_CONSTANT
            && (qualifiers & CL.CL_KERNEL_ARG_TYPE_CONST) == 0;
    return new Parameter(declaration, element, lanes, isPointer, isWritten);
  }

  private static String text(cl_kernel kernel, int index, int property) {
    return Driver.text(
        "clGetKernelArgInfo",
        (size, value, needed) ->
            CL.clGetKernelArgInfo(kernel, index, property, size, value, needed));
  }

  /** Supported hosts are little-endian, so a shorter number fills the low end of a long. */
  private static long number(cl_kernel kernel, int index, int property, int size) {
    long[] value = new long[1];
    Driver.call(
        "clGetKernelArgInfo",
        () -> CL.clGetKernelArgInfo(kernel, index, property, size, Pointer.to(value), null));
    return value[0];
  }

  private static long[] sizes(cl_kernel kernel, cl_device_id device, int property, int count) {
    long[] value = new long[count];
    long bytes = (long) Sizeof.size_t * count;
    Driver.call(
        "clGetKernelWorkGroupInfo",
        () ->
            CL.clGetKernelWorkGroupInfo(kernel, device, property, bytes, Pointer.to(value), null));
    return value;
  }
}
