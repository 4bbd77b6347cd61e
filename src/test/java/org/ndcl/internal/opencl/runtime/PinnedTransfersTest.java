package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.support.Samples.tensorOf;

import java.io.IOException;
import java.nio.IntBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceException;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Devices;

@Tag("opencl")
@Tag("transfers")
class PinnedTransfersTest {
  /** Four whole pieces and a short one. */
  private static final int LENGTH = Block.CHUNK_BYTES + 1000;

  private final int[] values = IntStream.range(0, LENGTH).toArray();

  @BeforeEach
  void requirePinning() {
    assumeTrue(
        ((OpenClBackend) Devices.current()).commandQueue().context().pinnedTransfers() != null);
  }

  @AfterEach
  void endFaults() {
    Driver.interceptor = null;
  }

  @Test
  void everyByteArrivesAtAnyOffsetAndLength() {
    NdArray x = Nd.asarray(values);
    int piece = Block.CHUNK_BYTES / Integer.BYTES;
    for (int length : new int[] {20_000, piece, piece + 1, 2 * piece, 3 * piece, LENGTH - 7}) {
      int[] expected = IntStream.range(7, 7 + length).toArray();
      NdArray there = x.get("7:" + (7 + length)).toDevice("jvm");
      assertThat(there.toIntArray()).isEqualTo(expected);
      assertThat(there.toDevice(x.device()).toIntArray()).isEqualTo(expected);
    }
  }

  @Test
  void aPieceIsFilledWhileTheOneBeforeTravels() {
    NdArray x = Nd.empty(LENGTH, INT32);
    CountDownLatch bothAtWork = new CountDownLatch(2);
    AtomicInteger sent = new AtomicInteger();
    AtomicInteger filled = new AtomicInteger();
    Driver.interceptor =
        call -> {
          if (call.equals("clEnqueueWriteBuffer") && sent.getAndIncrement() == 1) {
            meet(bothAtWork);
          }
          return CL.CL_SUCCESS;
        };
    IntBuffer rest = IntBuffer.wrap(values);
    Transfers.upload(
        tensorOf(x),
        chunk -> {
          if (filled.getAndIncrement() == 2) {
            meet(bothAtWork);
          }
          assertThat(chunk.isDirect()).isTrue();
          while (chunk.hasRemaining()) {
            chunk.putInt(rest.get());
          }
        });
    assertThat(x.toIntArray()).isEqualTo(values);
  }

  @Test
  void aFailureOnEitherSideEndsTheTransferAndReachesTheCaller() {
    NdArray x = Nd.asarray(values);
    for (int failing = 0; failing < 5; failing++) {
      AtomicInteger reads = new AtomicInteger(failing);
      AtomicInteger writes = new AtomicInteger(failing);
      Driver.interceptor =
          call ->
              (call.equals("clEnqueueReadBuffer") && reads.getAndDecrement() == 0)
                      || (call.equals("clEnqueueWriteBuffer") && writes.getAndDecrement() == 0)
                  ? CL.CL_INVALID_OPERATION
                  : CL.CL_SUCCESS;
      assertThatExceptionOfType(DeviceException.class).isThrownBy(x::toIntArray);
      assertThatExceptionOfType(DeviceException.class).isThrownBy(() -> Nd.asarray(values));
      AtomicInteger pieces = new AtomicInteger(failing);
      assertThatExceptionOfType(IOException.class)
          .isThrownBy(
              () ->
                  Transfers.download(
                      tensorOf(x),
                      chunk -> {
                        if (pieces.getAndDecrement() == 0) {
                          throw new IOException("the disk is full");
                        }
                      }));
    }
    assertThat(x.toIntArray()).isEqualTo(values);
  }

  /** A second attempt would follow a full collection of garbage. */
  @ParameterizedTest
  @ValueSource(ints = {CL.CL_MAP_FAILURE, CL.CL_OUT_OF_HOST_MEMORY})
  void aTransferDoesWithoutPinningAfterOneRefusal(int status) {
    // This has no pinned memory yet.
    CommandQueue adopted = CommandQueue.adopt(Device.defaultDevice().queue());
    AtomicInteger refusals = new AtomicInteger();
    Driver.interceptor =
        call ->
            call.equals("clEnqueueMapBuffer") && refusals.incrementAndGet() > 0
                ? status
                : CL.CL_SUCCESS;
    Block block =
        new DeviceBlocks(adopted.context().info(), () -> adopted)
            .tryAllocate(1 << 20, UsmType.DEVICE);
    try {
      block.stream(0, 1 << 20, true, chunk -> chunk.asIntBuffer().put(values, 0, 1 << 18));
      assertThat(refusals).hasValue(1);
      IntBuffer read = IntBuffer.allocate(1 << 18);
      block.stream(0, 1 << 20, false, chunk -> read.put(chunk.asIntBuffer()));
      assertThat(read.flip()).isEqualTo(IntBuffer.wrap(values, 0, 1 << 18));
    } finally {
      block.free();
    }
  }

  private static void meet(CountDownLatch both) {
    both.countDown();
    try {
      assertThat(both.await(1, TimeUnit.MINUTES)).as("the other side runs meanwhile").isTrue();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
