package org.ndcl.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.interop.DLStructs.CPU;
import static org.ndcl.interop.DLStructs.OPENCL;
import static org.ndcl.interop.DLStructs.READ_ONLY;
import static org.ndcl.interop.DLStructs.addressOf;
import static org.ndcl.support.Samples.assertAfterCollection;

import com.sun.jna.CallbackReference;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.Copy;
import org.ndcl.core.DeviceType;
import org.ndcl.core.Shape;
import org.ndcl.core.SvmSupport;
import org.ndcl.interop.DLStructs.DLTensor;
import org.ndcl.interop.DLStructs.Deleter;
import org.ndcl.interop.DLStructs.Legacy;
import org.ndcl.interop.DLStructs.Versioned;

@Tag("transfers")
class DLPackImportTest {
  private static final int ELEMENTS = 100;

  private final Device device = Device.defaultDevice();
  private final Device host =
      device.type() == DeviceType.CPU && device.svm() == SvmSupport.FINE
          ? device
          : Device.of("jvm");
  private final Memory memory = new Memory(ELEMENTS * Integer.BYTES);
  private final List<Pointer> deleted = new CopyOnWriteArrayList<>();
  private final Deleter deleter = deleted::add;
  private final List<Versioned> produced = new ArrayList<>();
  private final List<cl_mem> buffers = new ArrayList<>();
  private final Scope scope = Nd.scope();

  DLPackImportTest() {
    memory.write(0, IntStream.range(0, ELEMENTS).toArray(), 0, ELEMENTS);
  }

  @AfterEach
  void everyDeleterHasRunOnce() {
    scope.close();
    buffers.forEach(CL::clReleaseMemObject);
    assertThat(deleted)
        .containsExactlyInAnyOrderElementsOf(produced.stream().map(Versioned::getPointer).toList());
  }

  @Test
  void hostMemoryIsSharedWithAnyStridesAndOffset() {
    NdArray x = DLPack.from(produce(DLPackImportTest::backwardsRows), Copy.NEVER);
    assertThat(x.device()).isEqualTo(host);
    assertThat(x.toIntArray()).containsExactly(9, 11, 5, 7, 1, 3);
    memory.setInt(4, -1);
    assertThat(x.getLong(2, 0)).isEqualTo(-1);
    x.get("0, :1").fill(-9);
    assertThat(memory.getIntArray(32, 3)).containsExactly(8, -9, 10);
  }

  @Test
  void withNoOptionHostMemoryGoesToTheDefaultDeviceAndIsCopiedOnlyIfItMustBe() {
    NdArray x = DLPack.from(produce(tensor -> {}));
    assertThat(x.device()).isEqualTo(device);
    assertThat(deleted).hasSize(device.equals(host) ? 0 : 1);
    memory.setInt(0, -1);
    assertThat(x.getLong(0)).isEqualTo(device.equals(host) ? -1 : 0);
    assertThat(x.get("1:").toIntArray()).containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void theStandardsNameSharesMemoryToo() {
    Nd.fromDlpack(produce(DLPackImportTest::backwardsRows), Copy.NEVER).get("0, :1").fill(-9);
    assertThat(memory.getIntArray(32, 3)).containsExactly(8, -9, 10);
  }

  @Test
  void missingStridesMeanCOrderAndUnusedOnesMeanNothing() {
    assertThat(share(produce(tensor -> tensor.shape(2, 3))).strides()).containsExactly(3, 1);
    NdArray row = share(strided(new long[] {1, 3}, Long.MIN_VALUE, 1));
    assertThat(row.toIntArray()).containsExactly(0, 1, 2);
    assertThat(row.isReadOnly()).isFalse();
  }

  @Test
  void scalarsNeedNoShapeAndEmptyTensorsNoData() {
    NdArray scalar =
        DLPack.from(
            produce(
                tensor -> {
                  tensor.ndim = 0;
                  tensor.shape = null;
                  tensor.byteOffset = 12;
                }));
    assertThat(scalar.getLong()).isEqualTo(3);
    NdArray empty =
        DLPack.from(
            produce(
                tensor -> {
                  tensor.shape(2, 0);
                  tensor.data = 0;
                }));
    assertThat(empty.shape()).isEqualTo(Shape.of(2, 0));
    assertThat(empty.device()).isEqualTo(scalar.device());
  }

  @Test
  void complexNumbersNeedOnlyTheAlignmentOfTheirParts() {
    memory.write(4, new float[] {1, 2}, 0, 2);
    Consumer<DLTensor> halfAligned =
        tensor -> {
          tensor.code = 5;
          tensor.bits = 64;
          tensor.byteOffset = 4;
        };
    NdArray x = share(produce(halfAligned));
    assertThat(x.device().type()).isEqualTo(DeviceType.JVM);
    assertThat(x.getComplex(0)).isEqualTo(new Complex(1, 2));
    NdArray copy = DLPack.from(produce(halfAligned));
    assertThat(copy.device()).isEqualTo(device);
    assertThat(copy.getComplex(0)).isEqualTo(new Complex(1, 2));
  }

  @Test
  void theFlagOrOverlappingElementsForbidWrites() {
    Versioned flagged = struct();
    flagged.flags = READ_ONLY;
    NdArray x = share(addressOf(flagged));
    assertThatIllegalStateException().isThrownBy(() -> x.fill(0));
    long[] shape = {2, 3};
    for (long[] strides : new long[][] {{0, 1}, {1, 1}, {2, 1}, {4, -2}}) {
      assertThat(share(strided(shape, strides)).isReadOnly()).isTrue();
    }
    for (long[] strides : new long[][] {{3, 1}, {1, 2}, {5, -2}}) {
      assertThat(share(strided(shape, strides)).isReadOnly()).isFalse();
    }
  }

  @Test
  void twoImportsOfOneMemoryBehaveAsTwoViews() {
    NdArray head = share(produce(tensor -> tensor.shape(ELEMENTS))).get(":-1");
    NdArray tail = share(produce(tensor -> tensor.shape(ELEMENTS))).get("1:");
    NdArray before = head.add(1);
    tail.assign(head);
    assertThat(tail.toIntArray()).containsExactly(IntStream.range(0, ELEMENTS - 1).toArray());
    assertThat(before.toIntArray()).containsExactly(IntStream.range(1, ELEMENTS).toArray());
  }

  @Test
  void theDeleterWaitsForTheLastViewAndExportButNotForResults() {
    NdArray x = share(produce(tensor -> {}));
    NdArray view = x.get("1:");
    NdArray result = view.add(1);
    Versioned passedOn = DLStructs.read(Versioned.class, DLPack.export(view));
    x.release();
    view.release();
    assertThat(deleted).isEmpty();
    passedOn.delete();
    assertThat(deleted).hasSize(1);
    memory.clear();
    assertThat(result.toIntArray()).containsExactly(2, 3, 4, 5, 6);
  }

  @Test
  void theCollectorCallsTheDeleterToo() throws InterruptedException {
    share(produce(tensor -> {}));
    assertAfterCollection(() -> !deleted.isEmpty());
  }

  @Test
  void aCopyLetsGoAtOnce() {
    NdArray copy = DLPack.from(produce(tensor -> {}), Copy.ALWAYS, device);
    assertThat(deleted).hasSize(1);
    memory.clear();
    assertThat(copy.device()).isEqualTo(device);
    assertThat(copy.toIntArray()).containsExactly(0, 1, 2, 3, 4, 5);
  }

  @Test
  void theLegacyStructIsImportedWithOrWithoutADeleter() {
    Legacy legacy = new Legacy();
    describeSixIntegers(legacy.tensor);
    NdArray x = DLPack.fromLegacy(addressOf(legacy), Copy.NEVER);
    x.fill(7);
    x.release();
    assertThat(memory.getIntArray(20, 2)).containsExactly(7, 6);
    legacy.deleter = CallbackReference.getFunctionPointer(deleter);
    DLPack.fromLegacy(addressOf(legacy), Copy.NEVER).release();
    assertThat(deleted).containsExactly(legacy.getPointer());
    deleted.clear();
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        fault("4 lanes", tensor -> tensor.lanes = 4),
        fault("type code 4 and 32 bits", tensor -> tensor.code = 4),
        fault("type code 0 and 4 bits", tensor -> tensor.bits = 4),
        fault("device type 2", tensor -> tensor.deviceType = 2),
        fault("not aligned to 4 bytes", tensor -> tensor.data += 2),
        fault("not aligned to 4 bytes", tensor -> tensor.byteOffset = 1),
        fault("data is NULL", tensor -> tensor.data = 0),
        fault("shape is NULL", tensor -> tensor.shape = null),
        fault("-1 dimensions", tensor -> tensor.ndim = -1),
        fault("65 dimensions", tensor -> tensor.ndim = 65),
        fault("[0, -3] has a negative", tensor -> tensor.shape(0, -3)),
        fault("overflows", tensor -> tensor.shape(1L << 31, 1L << 31)),
        fault("beyond any address", tensor -> tensor.shape(1L << 60)),
        fault("beyond any address", tensor -> tensor.strides(Long.MIN_VALUE)),
        fault("beyond any address", tensor -> tensor.byteOffset = -4),
        fault(
            "beyond any address",
            tensor -> {
              tensor.data = 8;
              tensor.strides(-1);
            }));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void aRefusedTensorIsDeleted(String message, Consumer<DLTensor> fault) {
    assertRefused(produce(fault), message);
    assertThat(deleted).hasSize(1);
  }

  @Test
  void anotherMajorVersionOrABadOptionIsDeletedToo() {
    Versioned future = struct();
    future.minor = 99;
    assertThat(share(addressOf(future)).size()).isEqualTo(6);
    future = struct();
    future.major = 2;
    assertRefused(addressOf(future), "major version 2");
    assertThatIllegalArgumentException().isThrownBy(() -> DLPack.from(addressOf(struct()), INT32));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DLPack.from(addressOf(struct()), Copy.NEVER, Copy.ALWAYS));
    assertRefused(0, "no DLPack struct can lie at 0x0");
    assertThat(deleted).hasSize(3);
  }

  @Test
  @Tag("opencl")
  void aBufferOfOurContextIsShared() {
    cl_mem buffer = buffer(device.context(), CL.CL_MEM_READ_WRITE);
    NdArray x = DLPack.from(over(buffer, DLPackImportTest::backwardsRows), Copy.NEVER);
    assertThat(x.device()).isEqualTo(device);
    assertThat(x.toIntArray()).containsExactly(9, 11, 5, 7, 1, 3);
    x.get("0, :1").fill(-9);
    x.release();
    int[] seen = new int[3];
    CL.clEnqueueReadBuffer(
        device.queue(), buffer, true, 32, 12, org.jocl.Pointer.to(seen), 0, null, null);
    assertThat(seen).containsExactly(8, -9, 10);

    assertThat(DLPack.from(over(buffer, tensor -> tensor.shape(0))).device()).isEqualTo(device);
    assertRefused(over(buffer, tensor -> tensor.shape(101)), "bytes 0 to 404 of a cl_mem of 400");
    assertRefused(over(buffer, tensor -> tensor.strides(-1)), "bytes -20 to 4");
    assertRefused(over(buffer, tensor -> tensor.byteOffset = 2), "not aligned");
  }

  @Test
  @Tag("opencl")
  void aBuffersOwnAccessFlagsHold() {
    cl_mem readOnly = buffer(device.context(), CL.CL_MEM_READ_ONLY);
    assertThat(DLPack.from(over(readOnly, tensor -> {})).isReadOnly()).isTrue();
    assertRefused(over(buffer(device.context(), CL.CL_MEM_WRITE_ONLY), tensor -> {}), "may read");
  }

  @Test
  @Tag("opencl")
  @SuppressWarnings("deprecation") // The newer way to create a queue is missing from OpenCL 1.2.
  void anotherContextNeedsADeviceOfItsOwn() {
    cl_device_id hardware = new cl_device_id();
    CL.clGetCommandQueueInfo(
        device.queue(),
        CL.CL_QUEUE_DEVICE,
        Sizeof.cl_device_id,
        org.jocl.Pointer.to(hardware),
        null);
    cl_context context =
        CL.clCreateContext(null, 1, new cl_device_id[] {hardware}, null, null, null);
    cl_mem buffer = buffer(context, CL.CL_MEM_READ_WRITE);
    assertRefused(over(buffer, tensor -> {}), "a context that ndcl does not know");

    cl_command_queue queue = CL.clCreateCommandQueue(context, hardware, 0, null);
    Device own = Device.of(queue);
    NdArray x = DLPack.from(over(buffer, tensor -> {}));
    assertThat(x.device()).isEqualTo(own);
    assertThat(x.toIntArray()).containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(DLPack.device(x))
        .isEqualTo(new DLPack.DLDevice(OPENCL, Device.all().indexOf(device)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DLPack.from(over(buffer, tensor -> {}), device, Copy.NEVER))
        .withMessageContaining("the device changes");
    CL.clReleaseCommandQueue(queue);
    CL.clReleaseContext(context);
  }

  private static Arguments fault(String message, Consumer<DLTensor> fault) {
    return arguments(message, fault);
  }

  private static void assertRefused(long address, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DLPack.from(address))
        .withMessageStartingWith("DLPack.from: ")
        .withMessageContaining(message);
  }

  private static NdArray share(long address) {
    return DLPack.from(address, Copy.NEVER);
  }

  /** What {@code [::-1, 1::2]} selects of three rows of four. */
  private static void backwardsRows(DLTensor tensor) {
    tensor.shape(3, 2);
    tensor.strides(-4, 2);
    tensor.byteOffset = 9 * Integer.BYTES;
  }

  private void describeSixIntegers(DLTensor tensor) {
    tensor.data = Pointer.nativeValue(memory);
    tensor.deviceType = CPU;
    tensor.bits = Integer.SIZE;
    tensor.lanes = 1;
    tensor.shape(6);
  }

  private Versioned struct() {
    Versioned struct = new Versioned();
    struct.major = 1;
    struct.deleter = CallbackReference.getFunctionPointer(deleter);
    describeSixIntegers(struct.tensor);
    produced.add(struct);
    return struct;
  }

  private long produce(Consumer<DLTensor> change) {
    Versioned struct = struct();
    change.accept(struct.tensor);
    return addressOf(struct);
  }

  /** Starts far enough into the memory for the strides that go backwards. */
  private long strided(long[] shape, long... strides) {
    return produce(
        tensor -> {
          tensor.shape(shape);
          tensor.strides(strides);
          tensor.byteOffset = strides[1] < 0 ? 40 : 0;
        });
  }

  private long over(cl_mem buffer, Consumer<DLTensor> change) {
    return produce(
        change.andThen(
            tensor -> {
              tensor.data = buffer.getNativePointer();
              tensor.deviceType = OPENCL;
              tensor.deviceId = Device.all().indexOf(device);
            }));
  }

  private cl_mem buffer(cl_context context, long access) {
    org.jocl.Pointer contents = org.jocl.Pointer.to(memory.getIntArray(0, ELEMENTS));
    cl_mem buffer =
        CL.clCreateBuffer(context, access | CL.CL_MEM_COPY_HOST_PTR, memory.size(), contents, null);
    buffers.add(buffer);
    return buffer;
  }
}
