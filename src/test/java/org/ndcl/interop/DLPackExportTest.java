package org.ndcl.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.interop.DLStructs.CPU;
import static org.ndcl.interop.DLStructs.IS_COPIED;
import static org.ndcl.interop.DLStructs.OPENCL;
import static org.ndcl.interop.DLStructs.READ_ONLY;
import static org.ndcl.support.Samples.counting;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.Shape;
import org.ndcl.core.SvmSupport;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.interop.DLPack.DLDevice;
import org.ndcl.interop.DLStructs.DLTensor;
import org.ndcl.interop.DLStructs.Legacy;
import org.ndcl.interop.DLStructs.Versioned;
import org.ndcl.support.Samples;

@Tag("transfers")
class DLPackExportTest {
  private final Device device = Device.defaultDevice();
  private final boolean isHostVisible =
      device.type() == DeviceType.JVM
          || (device.type() == DeviceType.CPU && device.svm() == SvmSupport.FINE);
  private final Scope scope = Nd.scope();
  private final List<Versioned> open = new ArrayList<>();

  @AfterEach
  void deleteExports() {
    open.forEach(Versioned::delete);
    scope.close();
  }

  @Test
  void aViewIsDescribedWhereItLies() {
    NdArray x = counting(3, 4);
    NdArray view = x.get("::-1, 1::2");
    DLDevice expected =
        isHostVisible ? new DLDevice(CPU, 0) : new DLDevice(OPENCL, Device.all().indexOf(device));
    assertThat(DLPack.device(view)).isEqualTo(expected);

    Versioned struct = export(view, Copy.NEVER);
    DLTensor tensor = struct.tensor;
    assertThat(struct.major).isEqualTo(1);
    assertThat(struct.flags).isZero();
    assertThat(new DLDevice(tensor.deviceType, tensor.deviceId)).isEqualTo(expected);
    assertThat(tensor.shape.getLongArray(0, tensor.ndim)).containsExactly(3, 2);
    assertThat(tensor.strides.getLongArray(0, tensor.ndim)).containsExactly(-4, 2);
    assertThat(element(tensor, 0)).isEqualTo(9);
    assertThat(element(tensor, -6)).isEqualTo(3);
    x.fill(7);
    assertThat(element(tensor, -6)).isEqualTo(7);
    setElement(tensor, 2, -1);
    assertThat(x.getLong(2, 3)).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({
    "BOOL, 6, 8",
    "INT8, 0, 8",
    "INT16, 0, 16",
    "INT32, 0, 32",
    "INT64, 0, 64",
    "UINT8, 1, 8",
    "UINT16, 1, 16",
    "UINT32, 1, 32",
    "UINT64, 1, 64",
    "FLOAT16, 2, 16",
    "FLOAT32, 2, 32",
    "FLOAT64, 2, 64",
    "COMPLEX64, 5, 64",
    "COMPLEX128, 5, 128"
  })
  void everyDTypeHasItsCode(DType dtype, int code, int bits) {
    DLTensor tensor = export(Nd.empty(2, dtype)).tensor;
    assertThat(new int[] {tensor.code, Byte.toUnsignedInt(tensor.bits), tensor.lanes})
        .containsExactly(code, bits, 1);
  }

  @Test
  void emptyArraysHaveNoDataAndScalarsNoAxes() {
    DLTensor empty = export(counting(0, 2)).tensor;
    DLTensor scalar = export(Nd.asarray(5)).tensor;
    assertThat(empty.data).isZero();
    assertThat(empty.shape.getLongArray(0, empty.ndim)).containsExactly(0, 2);
    assertThat(empty.deviceType).isEqualTo(scalar.deviceType);
    assertThat(scalar.ndim).isZero();
    assertThat(element(scalar, 0)).isEqualTo(5);
  }

  @Test
  @DefersTinyWork
  void pendingResultsAreComputedAndNeverSeeTheConsumersWrites() {
    NdArray x = counting(6);
    NdArray before = x.add(1);
    DLTensor tensor = export(x).tensor;
    NdArray during = x.add(1);
    setElement(tensor, 5, 50);
    assertThat(element(export(before).tensor, 5)).isEqualTo(6);
    assertThat(during.getLong(5)).isEqualTo(6);
    assertThat(x.add(1).getLong(5)).isEqualTo(51);
  }

  @Test
  void flagsTellOfCopiesAndOfReadOnlyArrays() {
    NdArray x = counting(6);
    NdArray readOnly = x.broadcastTo(Shape.of(1, 6));
    assertThat(export(readOnly).flags).isEqualTo(READ_ONLY);
    Versioned copy = export(readOnly, Copy.ALWAYS);
    assertThat(copy.flags).isEqualTo(IS_COPIED);
    setElement(copy.tensor, 1, 10);
    assertThat(x.getLong(1)).isEqualTo(1);

    Versioned onHost = export(x, Device.of("jvm"));
    assertThat(onHost.tensor.deviceType).isEqualTo(CPU);
    assertThat(onHost.flags).isEqualTo(device.type() == DeviceType.JVM ? 0 : IS_COPIED);
    assertThat(element(onHost.tensor, 4)).isEqualTo(4);
  }

  @Test
  void theLegacyStructSharesOnlyWritableArrays() {
    NdArray x = counting(6);
    NdArray readOnly = x.broadcastTo(Shape.of(1, 6));
    Legacy shared = DLStructs.read(Legacy.class, DLPack.exportLegacy(x));
    Legacy copy = DLStructs.read(Legacy.class, DLPack.exportLegacy(readOnly));
    setElement(shared.tensor, 1, 10);
    assertThat(x.getLong(1)).isEqualTo(10);
    assertThat(element(copy.tensor, 1)).isEqualTo(1);
    shared.delete();
    copy.delete();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DLPack.exportLegacy(readOnly, Copy.NEVER))
        .withMessageStartingWith("DLPack.exportLegacy: Copy.NEVER")
        .withMessageContaining("read-only");
  }

  @Test
  void memoryOutlivesItsArrayUntilAThreadUnknownToJavaDeletesIt() {
    assumeTrue(Platform.isLinux(), "the test starts a POSIX thread");
    long address;
    try (Scope inner = Nd.scope()) {
      address = DLPack.export(counting(Samples.POOLED));
    }
    System.gc();
    Nd.zeros(Samples.POOLED, INT32).eval();
    Versioned struct = DLStructs.read(Versioned.class, address);
    assertThat(element(struct.tensor, 99)).isEqualTo(99);

    long inUse = device.stats().bytesInUse();
    long[] thread = new long[1];
    Function create = NativeLibrary.getProcess().getFunction("pthread_create");
    Function join = NativeLibrary.getProcess().getFunction("pthread_join");
    assertThat(create.invokeInt(new Object[] {thread, null, struct.deleter, address})).isZero();
    assertThat(join.invokeInt(new Object[] {thread[0], null})).isZero();
    assertThat(device.stats().bytesInUse()).isLessThanOrEqualTo(inUse - 4L * Samples.POOLED);
  }

  @Test
  @DefersTinyWork
  void ourOwnExportComesBackAsAViewAndItsLoanEnds() {
    NdArray x = counting(6);
    NdArray tail = DLPack.from(DLPack.export(x.get("1:")), Copy.NEVER);
    NdArray head = DLPack.fromLegacy(DLPack.exportLegacy(x.get(":-1")));
    long launched = device.stats().kernelsLaunched();
    NdArray pending = tail.add(1);
    assertThat(device.stats().kernelsLaunched()).isEqualTo(launched);
    tail.assign(head);
    assertThat(x.toIntArray()).containsExactly(0, 0, 1, 2, 3, 4);
    assertThat(pending.toIntArray()).containsExactly(2, 3, 4, 5, 6);
    assertThat(DLPack.from(DLPack.export(x.broadcastTo(Shape.of(2, 6)))).isReadOnly()).isTrue();
  }

  @Test
  @Tag("large")
  void anArrayTooLargeForSvmIsStillHostMemory() {
    assumeTrue(isHostVisible, "the default device does not share the host's memory");
    long last = 1L << 31;
    NdArray x = Nd.empty(last + 1, INT8);
    DLTensor tensor = export(x).tensor;
    assertThat(tensor.deviceType).isEqualTo(CPU);
    new Pointer(tensor.data).setByte(last, (byte) 42);
    assertThat(x.getLong(last)).isEqualTo(42);
  }

  @Test
  void mistakesAreRefused() {
    NdArray x = counting(2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DLPack.export(x, INT8))
        .withMessageStartingWith("DLPack.export: a DType option");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DLPack.from(DLPack.exportLegacy(x)))
        .withMessageContaining("exportLegacy with fromLegacy");
    x.release();
    assertThatIllegalStateException().isThrownBy(() -> DLPack.export(x));
    assertThatIllegalStateException().isThrownBy(() -> DLPack.device(x));
  }

  private Versioned export(NdArray x, ArrayOption... options) {
    Versioned struct = DLStructs.read(Versioned.class, DLPack.export(x, options));
    open.add(struct);
    return struct;
  }

  /** The INT32 at a distance from the first, read as a consumer in C would. */
  private int element(DLTensor tensor, long distance) {
    int[] value = new int[1];
    long offset = tensor.byteOffset + distance * Integer.BYTES;
    if (tensor.deviceType == CPU) {
      return new Pointer(tensor.data + offset).getInt(0);
    }
    transfer("clEnqueueReadBuffer", tensor.data, offset, value);
    return value[0];
  }

  private void setElement(DLTensor tensor, long distance, int value) {
    long offset = tensor.byteOffset + distance * Integer.BYTES;
    if (tensor.deviceType == CPU) {
      new Pointer(tensor.data + offset).setInt(0, value);
    } else {
      transfer("clEnqueueWriteBuffer", tensor.data, offset, new int[] {value});
    }
  }

  private void transfer(String function, long buffer, long offset, int[] value) {
    Object[] arguments = {
      device.queue().getNativePointer(), buffer, 1, offset, 4L, value, 0, null, null
    };
    assertThat(Function.getFunction("OpenCL", function).invokeInt(arguments)).isZero();
  }
}
