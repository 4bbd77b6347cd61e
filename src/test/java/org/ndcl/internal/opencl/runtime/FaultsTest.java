package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.ndcl.core.DType.FLOAT32;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jocl.CL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Sparse;
import org.ndcl.core.DeviceException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Devices;
import org.ndcl.support.ForkedJvm;
import org.ndcl.support.Samples;

/**
 * Fails each driver call of each kind of operation in turn, in a JVM where nothing else allocates.
 */
@Tag("opencl")
@Tag("schedules")
class FaultsTest {
  @Test
  void aFailedCallThrowsChangesNoArrayAndLeaksNothing() {
    assertThat(ForkedJvm.run(EachCallFails.class, List.of(), "common"))
        .contains(
            "clCreateContext",
            "clCreateBuffer",
            "clBuildProgram",
            "clEnqueueNDRangeKernel",
            "clWaitForEvents")
        .contains("a lost kernel is reported");
  }

  @Tag("full")
  @Test
  void soDoesOneInAnyOtherPrimitive() {
    assertThat(ForkedJvm.run(EachCallFails.class, List.of(), "others"))
        .contains("clEnqueueNDRangeKernel");
  }

  static final class EachCallFails {
    /** These may fail while memory is freed, which is then put off and throws nothing. */
    private static final Pattern FORGIVABLE =
        Pattern.compile("clFlush|clRelease.*|clSVMFree|clFinish|clWaitForEvents|clGetEventInfo");

    /** These may fail for a cached binary, whose source is then built instead. */
    private static final Pattern FOR_BINARIES =
        Pattern.compile("clCreateProgramWithBinary|clBuildProgram|clGetProgramInfo");

    private static final float[] VALUES = {4, 1, 2, 0, 1, 5, 0, 3, 2, 0, 6, 1, 0, 3, 1, 7};
    private static final Shape SHAPE = Shape.of(4, 4);
    private static final FaultyDriver DRIVER = new FaultyDriver();
    private static final Set<String> THROWN = new TreeSet<>();

    private EachCallFails() {}

    public static void main(String[] args) throws InterruptedException {
      Driver.interceptor = DRIVER;
      OpenClBackend backend = (OpenClBackend) Devices.current();
      // So every block comes from the driver, and goes back to it.
      backend.pool().close();
      eachFault(fault -> attempt("the first array", fault, () -> Nd.asarray(VALUES).release()));
      if (args[0].equals("common")) {
        checkCommon();
      } else {
        checkOthers();
      }
      // Mapped memory and the tables of Fourier transforms stay until a collection.
      Samples.assertAfterCollection(
          () -> {
            backend.synchronize();
            return DRIVER.excess("clCreateBuffer", "clReleaseMemObject")
                        + DRIVER.excess("clCreateSubBuffer", "")
                    == 0
                && DRIVER.excess("clSVMAlloc", "clSVMFree") == 0;
          });

      assertThat(DRIVER.excess("clEnqueueNDRangeKernel", "clReleaseEvent")).isZero();
      assertThat(DRIVER.excess("clCreateContext", "clReleaseContext")).isOne();
      assertThat(
              DRIVER.excess("clCreateProgramWithSource", "clReleaseProgram")
                  + DRIVER.excess("clCreateProgramWithBinary", ""))
          .isEqualTo(Device.defaultDevice().stats().kernelsBuilt());
      System.out.println("thrown for " + THROWN);
      loseAKernel(backend);
    }

    private static void checkCommon() {
      check("a fused reduction", x -> x.multiply(2).sum(0));
      check("a move", x -> x.toDevice("jvm").toDevice(x.device()));
      check("an update", x -> x.multiplyInPlace(2));
      check(
          "a write of one row",
          x -> {
            x.at(1).set(x.get(0));
            return x;
          });
      check(
          "an overlapping write",
          x -> {
            x.at("1:").set(x.get(":-1"));
            return x;
          });
      checkMapping();
    }

    /** A write to mapped memory waits for its kernel, so it can fail after it has taken effect. */
    private static void checkMapping() {
      eachFault(
          fault -> {
            NdArray x = Nd.asarray(new float[] {1, 2}, UsmType.SHARED);
            List<Mapping> open = new ArrayList<>();
            boolean failed =
                attempt(
                    "a mapping",
                    fault,
                    () -> {
                      open.add(x.map());
                      open.get(0).buffer().putFloat(0, 5);
                      x.multiplyInPlace(2);
                      open.get(0).close();
                    });
            open.forEach(Mapping::close);
            assertThat(x.toFloatArray())
                .isIn(
                    open.isEmpty()
                        ? List.<Object>of(new float[] {1, 2})
                        : List.<Object>of(new float[] {5, 2}, new float[] {10, 4}));
            x.release();
            return failed;
          });
    }

    /** The nest's description outgrows a kernel's arguments, so the pass takes several launches. */
    private static void checkManyAxes() {
      Shape shape = Shape.of(2, 2, 2, 2, 2, 2, 2, 2);
      eachFault(
          fault -> {
            try (Scope scope = Nd.scope()) {
              NdArray x = Nd.zeros(shape, FLOAT32);
              NdArray sum =
                  IntStream.range(0, 8)
                      .mapToObj(i -> Nd.ones(shape, FLOAT32).transpose())
                      .reduce(NdArray::add)
                      .orElseThrow();
              boolean[] done = {false};
              boolean failed = attempt("many axes", fault, () -> done[0] = x.addInPlace(sum) == x);
              assertThat(x.toFloatArray()).containsOnly(done[0] ? 8 : 0);
              return failed;
            }
          });
    }

    private static void checkOthers() {
      int[] picks = {3, 0, 3};
      checkManyAxes();
      check("a transposition", x -> x.transpose().copy(Order.C));
      check("a variance", x -> x.var());
      check("an argmax", x -> x.argmax(1));
      check("a scan", x -> Nd.cumulativeSum(x.reshape(-1)));
      check("a gather", x -> x.get(picks));
      check("a mask", x -> x.get(x.greater(2)));
      check(
          "a masked write",
          x -> {
            x.at(x.greater(2)).set(0);
            return x;
          });
      check(
          "a scatter",
          x -> {
            x.at(picks).add(1);
            return x;
          });
      check("a sort", x -> Nd.sort(x));
      check("a set", x -> Nd.uniqueCounts(x).values());
      check("a join", x -> Nd.concat(List.of(x, x)));
      check("random numbers", x -> Generator.of(1).random(SHAPE, Nd.like(x)));
      check("a product", x -> x.matmul(x));
      check("a solution", x -> Linalg.solve(x, x.get(0)).round());
      check("a sparse product", x -> Sparse.eye(4, 4, 1, Nd.like(x)).matmul(x));
      check("a transform", x -> Fft.fft(x).real());
    }

    /** The same operation on {@code jvm} gives the expected values. */
    private static void check(String name, UnaryOperator<NdArray> operation) {
      NdArray model = Nd.asarray(VALUES, SHAPE, Device.of("jvm"));
      float[] expected = operation.apply(model).toFloatArray();
      float[] written = model.toFloatArray();
      eachFault(
          fault -> {
            long inUse = Device.defaultDevice().stats().bytesInUse();
            boolean failed;
            try (Scope scope = Nd.scope()) {
              NdArray x = Nd.asarray(VALUES, SHAPE);
              NdArray reader = x.get(1).multiply(2);
              AtomicReference<NdArray> result = new AtomicReference<>();
              failed =
                  attempt(
                      name,
                      fault,
                      () -> {
                        result.set(operation.apply(x));
                        assertThat(result.get().toFloatArray()).as(name).isEqualTo(expected);
                      });
              assertThat(x.toFloatArray())
                  .as(name)
                  .isEqualTo(result.get() == null ? VALUES : written);
              assertThat(reader.toFloatArray()).as(name).containsExactly(2, 10, 0, 6);
            }
            assertThat(
                    name.equals("a transform")
                        || Device.defaultDevice().stats().bytesInUse() == inUse)
                .as("%s frees all", name)
                .isTrue();
            return failed;
          });
    }

    private static void eachFault(Predicate<FaultyDriver.Fault> attempt) {
      DRIVER.startOperation();
      // In turns, since a call that has once passed, such as a build, may not come again.
      boolean more = true;
      while (more) {
        more = false;
        for (FaultyDriver.Fault fault : FaultyDriver.Fault.values()) {
          more |= attempt.test(fault);
        }
      }
    }

    /** Returns whether a call was left to fail. */
    private static boolean attempt(String name, FaultyDriver.Fault fault, Runnable operation) {
      DRIVER.startAttempt(fault);
      Throwable thrown = catchThrowable(operation::run);
      String failed = DRIVER.endAttempt();
      if (thrown != null
          || (failed != null
              && !FORGIVABLE.matcher(failed).matches()
              && !FOR_BINARIES.matcher(failed).matches())) {
        assertThat(thrown)
            .as("%s, when %s fails", name, failed)
            .isInstanceOf(DeviceException.class);
        assertThat(failed).as("%s threw %s", name, thrown).isNotNull();
        THROWN.add(failed);
      }
      return failed != null;
    }

    private static void loseAKernel(OpenClBackend backend) {
      NdArray before = Nd.asarray(VALUES);
      NdArray after = Nd.asarray(VALUES).multiplyInPlace(2);
      backend
          .commandQueue()
          .markLost(DRIVER.excess("clEnqueueNDRangeKernel", ""), CL.CL_OUT_OF_RESOURCES);
      for (ThrowingCallable use :
          List.<ThrowingCallable>of(after::toFloatArray, () -> before.multiplyInPlace(2))) {
        assertThatExceptionOfType(DeviceException.class)
            .isThrownBy(use)
            .withMessageContaining("CL_OUT_OF_RESOURCES");
      }
      assertThat(before.toFloatArray()).isEqualTo(VALUES);
      after.release();
      System.out.println("a lost kernel is reported");
    }
  }
}
