package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.support.Samples.assertAfterCollection;
import static org.ndcl.support.Samples.counting;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.SvmArray;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;

@Tag("transfers")
class SvmArrayTest {
  private record Foreign(
      Device device,
      Pointer pointer,
      DType dtype,
      Shape shape,
      long[] strides,
      long offset,
      boolean isReadOnly)
      implements SvmArray {}

  private static final int ELEMENTS = 6;
  private static final long BYTES = ELEMENTS * Integer.BYTES;

  private final Device device = Device.defaultDevice();

  @Tag("svm")
  @ParameterizedTest
  @EnumSource
  void everyUsmTypeIsARealSvmBufferThatOutlivesItsArray(UsmType usmType) {
    NdArray x = counting(Shape.of(2, 3), usmType);
    NdArray view = x.get("::-1, 1:");
    SvmArray lent = view.asSvmArray();
    assertThat(lent.strides()).containsExactly(-3, 1);
    assertThat(lent.offset()).isEqualTo(4);
    assertThat(lent.shape()).isEqualTo(Shape.of(2, 2));
    assertThat(lent.device()).isEqualTo(device);

    onHost(lent.pointer(), elements -> elements.put(4, -elements.get(4)));
    assertThat(x.getLong(1, 1)).isEqualTo(-4);
    view.fill(7);
    x.release();
    view.release();
    Nd.zeros(ELEMENTS, INT32, usmType).asSvmArray();
    onHost(lent.pointer(), elements -> assertThat(elements.get(5)).isEqualTo(7));
    Reference.reachabilityFence(lent);
  }

  @Tag("svm")
  @Test
  void ourOwnLoanComesBackAsAView() {
    NdArray x = counting(Shape.of(3), UsmType.SHARED);
    NdArray back = Nd.asarray(x.asSvmArray(), Copy.NEVER);
    back.at(0).set(9);
    assertThat(x.getLong(0)).isEqualTo(9);
    assertThat(back.usmType()).isEqualTo(UsmType.SHARED);
    assertThat(Nd.asarray(counting(0, 2).asSvmArray()).shape()).isEqualTo(Shape.of(0, 2));
  }

  @Tag("svm")
  @Test
  void borrowedMemoryIsSharedAndKeepsItsLenderReachable() throws InterruptedException {
    Pointer svm = allocate();
    SvmArray exporter = reversed(svm, false);
    WeakReference<SvmArray> watched = new WeakReference<>(exporter);
    NdArray x = Nd.asarray(exporter, Copy.NEVER);
    NdArray copy = Nd.asarray(exporter, Copy.ALWAYS);
    exporter = null;
    assertThat(x.toIntArray()).containsExactly(5, 4, 3, 2, 1, 0);
    x.at(0).set(50);
    onHost(svm, elements -> assertThat(elements.get(5)).isEqualTo(50));
    assertThat(copy.getLong(0)).isEqualTo(5);

    System.gc();
    assertThat(watched.get()).isNotNull();
    x.release();
    assertAfterCollection(() -> watched.refersTo(null));
    CL.clSVMFree(device.context(), svm);
  }

  @Tag("svm")
  @Test
  void twoLoansOfOneBufferMayOverlapInAnAssignment() {
    NdArray x = counting(50_000);
    SvmArray lent = x.asSvmArray();
    long[] backwards = {-1};
    x.assign(
        Nd.asarray(new Foreign(device, lent.pointer(), INT32, x.shape(), backwards, 49_999, true)));
    assertThat(x.toIntArray()).isEqualTo(counting(50_000).flip().toIntArray());
    Reference.reachabilityFence(lent);
  }

  @Tag("svm")
  @Test
  void aLendersDescriptionIsCheckedAndItsFlagObeyed() {
    Pointer svm = allocate();
    NdArray readOnly = Nd.asarray(reversed(svm, true));
    assertThatIllegalStateException().isThrownBy(() -> readOnly.fill(0));
    readOnly.release();
    assertRefused(svm, new long[] {-1}, "below its pointer");
    assertRefused(svm, new long[] {Long.MAX_VALUE}, "beyond any address");
    assertRefused(svm, new long[] {1, 1}, "strides [1, 1]");
    assertRefused(Pointer.to(new int[ELEMENTS]), new long[] {1}, "clSVMAlloc");
    assertRefused(svm.withByteOffset(4), new long[] {1}, "offset()");
    CL.clSVMFree(device.context(), svm);
  }

  @Test
  void aDeviceWithoutSvmLendsNothing() {
    assertThatIllegalArgumentException()
        .isThrownBy(Nd.zeros(2, Device.of("jvm"))::asSvmArray)
        .withMessageContaining("jvm has no shared virtual memory");
  }

  private void assertRefused(Pointer pointer, long[] strides, String words) {
    SvmArray exporter = new Foreign(device, pointer, INT32, Shape.of(3), strides, 0, false);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.asarray(exporter))
        .withMessageContaining(words);
  }

  private SvmArray reversed(Pointer svm, boolean readOnly) {
    return new Foreign(device, svm, INT32, Shape.of(ELEMENTS), new long[] {-1}, 5, readOnly);
  }

  private Pointer allocate() {
    Pointer svm = CL.clSVMAlloc(device.context(), CL.CL_MEM_READ_WRITE, BYTES, 0);
    onHost(svm, elements -> elements.put(new int[] {0, 1, 2, 3, 4, 5}));
    return svm;
  }

  /** Touches the memory as another library would, through the driver's SVM calls. */
  private void onHost(Pointer svm, Consumer<IntBuffer> action) {
    long flags = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    assertThat(CL.clEnqueueSVMMap(device.queue(), true, flags, svm, BYTES, 0, null, null)).isZero();
    action.accept(svm.getByteBuffer(0, BYTES).order(ByteOrder.nativeOrder()).asIntBuffer());
    assertThat(CL.clEnqueueSVMUnmap(device.queue(), svm, 0, null, null)).isZero();
    device.synchronize();
  }
}
