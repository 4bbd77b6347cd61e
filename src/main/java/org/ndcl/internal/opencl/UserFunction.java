package org.ndcl.internal.opencl;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.kernels.CpuSchedule;
import org.ndcl.internal.opencl.runtime.DeviceBlock;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/** A user's scalar OpenCL C function, applied to each element by {@code custom_map.cl}. */
public final class UserFunction {
  /**
   * With at most this many parameters, a loop nest of {@link #RANK_GRANULE} axes always fits the
   * limit on a kernel's arguments.
   */
  public static final int MAX_PARAMETERS = 16;

  /** Ranks are rounded up to a multiple of this, so that they share kernels. */
  private static final int RANK_GRANULE = 4;

  /**
   * A share is the elements of one work-group. With several for each core, cores that finish early
   * take work from the others.
   */
  private static final int SHARES_PER_CORE = 16;

  /** Shares are multiples of this, so that no two cores write one cache line. */
  private static final int SHARE_GRANULE = 1024;

  private static final int GPU_ELEMENTS_PER_ITEM = 4;

  /** The cost of one call of the function, by which a GPU's long launches are split. */
  private static final double ASSUMED_OPERATIONS = 4096;

  /** All that a launch's source depends on. */
  private record Variant(List<Boolean> isScalar, int rank, boolean forCpu) {}

  private final UserSource source;
  private final DType result;
  private final List<DType> parameters;
  private final String prefix;
  private final Map<Variant, KernelSource> variants = new ConcurrentHashMap<>();

  public UserFunction(UserSource source, DType result, List<DType> parameters) {
    this.source = source;
    this.result = result;
    this.parameters = parameters;
    this.prefix = source.unusedPrefix();
  }

  /**
   * Whether the nest's strides, for the result and the array arguments, fit the limit on a kernel's
   * arguments.
   */
  public boolean fits(LoopNest nest) {
    int scalars = parameters.size() + 1 - nest.operands();
    Scalar zero = Scalar.ofLong(0);
    return Launch.fitsArguments(
        geometry(nest, 0, false, Collections.nCopies(scalars, zero)), nest.operands());
  }

  /**
   * Writes the function's results to new memory.
   *
   * @param arrays the result, and then the array arguments, all of one shape
   * @param arguments one for each parameter, of its dtype; any that is no {@link Scalar} stands for
   *     the next array
   */
  public void run(OpenClBackend device, LoopNest nest, List<Operand> arrays, List<?> arguments) {
    device
        .launcher()
        .runFitted(
            ASSUMED_OPERATIONS * (double) nest.size(),
            false,
            fitted -> launch(fitted, nest, arrays, arguments));
  }

  private void launch(Launcher launcher, LoopNest nest, List<Operand> arrays, List<?> arguments) {
    boolean forCpu = launcher.usesCpuSchedule();
    int groupSize = forCpu ? 1 : launcher.groupSize();
    long shares = (long) launcher.info().computeUnits() * SHARES_PER_CORE;
    long share =
        forCpu
            ? ceilDiv(ceilDiv(nest.size(), shares), SHARE_GRANULE) * SHARE_GRANULE
            : (long) groupSize * GPU_ELEMENTS_PER_ITEM;
    List<Boolean> isScalar = arguments.stream().map(Scalar.class::isInstance).toList();
    List<Scalar> scalars =
        arguments.stream().filter(Scalar.class::isInstance).map(Scalar.class::cast).toList();
    KernelSource program =
        variants.computeIfAbsent(new Variant(isScalar, paddedRank(nest), forCpu), this::write);
    long groups = ceilDiv(nest.size(), share);
    boolean streams =
        nest.size() * result.itemSize() >= CpuSchedule.STREAMED_BYTES
            && ((DeviceBlock) arrays.get(0).block()).isAligned();
    KernelArguments geometry = geometry(nest, share, streams, scalars);
    launcher.launch(
        new Launch(program, prefix + "map", geometry, groups, groupSize),
        arrays.stream().map(Operand::block).toArray(Block[]::new));
  }

  private static int paddedRank(LoopNest nest) {
    return (nest.rank() + RANK_GRANULE - 1) / RANK_GRANULE * RANK_GRANULE;
  }

  private static KernelArguments geometry(
      LoopNest nest, long share, boolean streams, List<Scalar> scalars) {
    LongStream.Builder fields = LongStream.builder();
    fields.add(nest.size()).add(share).add(streams ? 1 : 0).add(nest.rank());
    for (int array = 0; array < nest.operands(); array++) {
      fields.add(nest.offset(array));
    }
    for (int axis = nest.rank() - 1; axis >= nest.rank() - paddedRank(nest); axis--) {
      long extent = axis < 0 ? 1 : nest.extent(axis);
      fields.add(extent).add(KernelArguments.reciprocal(extent));
      for (int array = 0; array < nest.operands(); array++) {
        fields.add(axis < 0 ? 0 : nest.stride(array, axis));
      }
    }
    for (Scalar scalar : scalars) {
      Scalar seen = scalar.type() == DType.FLOAT16 ? scalar.as(DType.FLOAT32) : scalar;
      fields.add(seen.real()).add(seen.imag());
    }
    return KernelArguments.of(fields.add(0).build().toArray());
  }

  /**
   * Writes the program: the kernel, the user's source, and last a wrapper through which the kernel
   * calls the user's function.
   */
  private KernelSource write(Variant variant) {
    StringJoiner types = new StringJoiner(", ", "(", ")");
    StringJoiner declared = new StringJoiner(", ", valueType(result) + " ndcl_call(", ")");
    StringJoiner passed = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < parameters.size(); i++) {
      types.add(valueType(parameters.get(i)));
      declared.add(valueType(parameters.get(i)) + " ndcl_" + i);
      passed.add(prefix + i);
    }
    Map<String, Object> macros = macros(variant);
    macros.put("PROTOTYPE", declared);
    StringBuilder kernel = new StringBuilder();
    macros.forEach((macro, value) -> kernel.append("#define " + macro + " " + value + "\n"));
    kernel.append(KernelSource.read("map/custom_map"));
    macros.keySet().forEach(macro -> kernel.append("#undef " + macro.split("\\(", 2)[0] + "\n"));

    // Redeclaring the function turns a mismatch of types into a compile error. A call alone would
    // convert silently.
    String expected = valueType(result) + " " + source.name() + types;
    String call =
        String.join(
            "\n",
            "#line 1 \"the dtypes ask for " + expected + "\"",
            declared.toString().replace("ndcl_", prefix) + " {",
            "return " + source.name() + passed + "; }",
            expected + ";\n");
    return KernelSource.custom(
        source.name(), kernel.toString().replace("ndcl_", prefix) + source.numbered() + call);
  }

  private Map<String, Object> macros(Variant variant) {
    List<String> buffers = new ArrayList<>();
    buffers.add("global " + storedType(result) + " *restrict array0");
    StringJoiner call = new StringJoiner(", ", "ndcl_call(", ")");
    int fields = 0;
    for (int i = 0; i < parameters.size(); i++) {
      DType type = parameters.get(i);
      if (variant.isScalar().get(i)) {
        call.add(scalar(type, fields));
        fields += 2;
      } else {
        String array = "array" + buffers.size();
        String at = "AT(" + buffers.size() + ")";
        call.add(
            type == DType.FLOAT16
                ? "vload_half(" + at + ", " + array + ")"
                : array + "[" + at + "]");
        buffers.add("global const " + storedType(type) + " *restrict " + array);
      }
    }
    Map<String, Object> macros = new LinkedHashMap<>();
    macros.put("FOR_CPU", variant.forCpu() ? 1 : 0);
    // OpenCL C has no private arrays of half.
    macros.put("CAN_STREAM", result == DType.FLOAT16 ? 0 : 1);
    macros.put("RESULT", storedType(result));
    macros.put("RANK", variant.rank());
    macros.put("ARRAYS", buffers.size());
    macros.put("SCALAR_FIELDS", fields);
    macros.put("BUFFERS", String.join(", ", buffers));
    macros.put(
        "COMPUTE(target, place, AT)",
        result == DType.FLOAT16
            ? "vstore_half_rte(" + call + ", place, target)"
            : "target[place] = " + call);
    return macros;
  }

  private static String scalar(DType type, int field) {
    String bits = "geometry.scalar[" + field + "]";
    return switch (type) {
      case FLOAT16, FLOAT32 -> "as_float((uint)" + bits + ")";
      case FLOAT64 -> "as_double(" + bits + ")";
      case COMPLEX64, COMPLEX128 -> {
        DType part = Kind.part(type);
        yield "("
            + valueType(type)
            + ")("
            + scalar(part, field)
            + ", "
            + scalar(part, field + 1)
            + ")";
      }
      default -> "(" + valueType(type) + ")" + bits;
    };
  }

  /** The OpenCL C type in which the user's function takes or returns a dtype. */
  private static String valueType(DType type) {
    return switch (type) {
      case BOOL -> "bool";
      case FLOAT16 -> "float";
      default -> storedType(type);
    };
  }

  private static String storedType(DType type) {
    return switch (type) {
      case FLOAT16 -> "half";
      case COMPLEX64, COMPLEX128 -> TypeNames.of(type) + "2";
      default -> TypeNames.of(type);
    };
  }
}
