package org.ndcl.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.ndcl.Device;
import org.ndcl.core.DeviceType;

/**
 * The most that the default device can do, with none of ndcl's kernels: "copy" copies 256 MiB, and
 * "float" and "double" do 2³² operations. Each is done in the fastest of several ways.
 */
final class Ceilings implements Library {
  private static final long COPY_BYTES = 256 << 20;
  private static final long OPERATIONS = 1L << 32;
  private static final int CHAINS = 12;
  private static final long GROUP_SIZE = 64;

  private final Device device = Device.defaultDevice();
  private final Map<String, Runnable> fastest = new HashMap<>();
  private final cl_mem source;
  private final cl_mem target;
  private Runnable work = () -> {};

  private Ceilings() {
    CL.setExceptionsEnabled(true);
    source = filledBuffer();
    target = filledBuffer();
  }

  public static void main(String[] args) throws IOException {
    Worker.serve(new Ceilings());
  }

  @Override
  public String version() {
    return device.name();
  }

  @Override
  public void load(String name, List<Path> inputs) throws IOException {
    if (!fastest.containsKey(name)) {
      List<Runnable> ways = name.equals("copy") ? copies() : multiplyAdds(name);
      TreeMap<Long, Runnable> byTime = new TreeMap<>();
      ways.forEach(way -> byTime.put(bestNanos(way), way));
      fastest.put(name, byTime.firstEntry().getValue());
    }
    work = fastest.get(name);
  }

  @Override
  public void run() {
    work.run();
    CL.clFinish(device.queue());
  }

  @Override
  public boolean save(Path file) {
    throw new UnsupportedOperationException("a ceiling has no result");
  }

  @Override
  public void drop() {
    work = () -> {};
  }

  private List<Runnable> copies() throws IOException {
    List<Runnable> ways = new ArrayList<>();
    ways.add(
        () ->
            CL.clEnqueueCopyBuffer(
                device.queue(), source, target, 0, 0, COPY_BYTES, 0, null, null));
    ways.add(launch("copy", "-DCOPY -DVECTOR=float4 -DRUN=1", COPY_BYTES / 16, GROUP_SIZE));
    ways.add(
        launch("copy", "-DCOPY -DVECTOR=float16 -DRUN=1024", COPY_BYTES / 64 / 1024, GROUP_SIZE));
    return ways;
  }

  private List<Runnable> multiplyAdds(String type) throws IOException {
    List<Runnable> ways = new ArrayList<>();
    for (int lanes : device.type() == DeviceType.CPU ? new int[] {4, 8, 16} : new int[] {1, 4}) {
      String vector = lanes == 1 ? type : type + lanes;
      int steps = 512;
      String options =
          "-DREAL=%s -DVECTOR=%s -DCHAINS=%d -DSTEPS=%d".formatted(type, vector, CHAINS, steps);
      long groups = Math.round((double) OPERATIONS / (2L * CHAINS * lanes * steps * GROUP_SIZE));
      ways.add(launch("multiply_add", options, groups * GROUP_SIZE, GROUP_SIZE));
      if (device.type() == DeviceType.CPU) {
        // A driver that interleaves a group's work-items keeps their chains in memory.
        ways.add(launch("multiply_add", options, groups * GROUP_SIZE, 1));
      }
    }
    return ways;
  }

  private Runnable launch(String name, String options, long items, long groupSize)
      throws IOException {
    String[] text = new String[1];
    try (InputStream file = Ceilings.class.getResourceAsStream("ceilings.cl")) {
      text[0] = new String(file.readAllBytes(), StandardCharsets.UTF_8);
    }
    cl_program program = CL.clCreateProgramWithSource(device.context(), 1, text, null, null);
    CL.clBuildProgram(program, 0, null, "-w " + options, null, null);
    cl_kernel kernel = CL.clCreateKernel(program, name, null);
    CL.clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(source));
    CL.clSetKernelArg(kernel, 1, Sizeof.cl_mem, Pointer.to(target));
    long[] global = {items};
    long[] local = {groupSize};
    return () ->
        CL.clEnqueueNDRangeKernel(device.queue(), kernel, 1, null, global, local, 0, null, null);
  }

  private long bestNanos(Runnable way) {
    return LongStream.range(0, 3).map(attempt -> nanosOf(way)).min().orElseThrow();
  }

  private long nanosOf(Runnable way) {
    long start = System.nanoTime();
    way.run();
    CL.clFinish(device.queue());
    return System.nanoTime() - start;
  }

  /** Untouched memory would be one page of zeros, which is read from the cache. */
  private cl_mem filledBuffer() {
    cl_mem buffer =
        CL.clCreateBuffer(device.context(), CL.CL_MEM_READ_WRITE, COPY_BYTES, null, null);
    Pointer half = Pointer.to(new float[] {0.5f});
    CL.clEnqueueFillBuffer(
        device.queue(), buffer, half, Sizeof.cl_float, 0, COPY_BYTES, 0, null, null);
    CL.clFinish(device.queue());
    return buffer;
  }
}
