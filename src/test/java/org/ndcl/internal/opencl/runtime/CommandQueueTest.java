package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.cl_event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.core.UsmType;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Devices;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.Samples;

/** What waits for a busy queue, and what does not. */
@Tag("opencl")
class CommandQueueTest {
  private final Device device = Device.defaultDevice();

  @AfterEach
  void endInterception() {
    Driver.interceptor = null;
  }

  @Test
  void otherArraysAndQueuesGoOnWhileAThreadWaitsForAKernel() {
    Device own = device.withOwnQueue();
    NdArray finished = counted(device, 1000);
    NdArray held = counted(device, 1000);
    CompletableFuture<int[]> waiter;
    try (Blockade blockade = new Blockade(device)) {
      waiter = blockade.holdAThread(held);
      assertThat(finished.toIntArray()).containsOnly(1);
      assertThat(finished.toDevice(own).addInPlace(1).toIntArray()).containsOnly(2);
      Nd.asarray(new int[7777], own).release();
      own.synchronize();
      assertThat(waiter).isNotDone();
    }
    assertThat(waiter.join()).containsOnly(2);
  }

  @Test
  void aNewArrayGetsNoBlockThatAnotherThreadsKernelStillUses() {
    Device own = device.withOwnQueue();
    NdArray temporary = counted(device, 1000);
    try (Blockade blockade = new Blockade(device)) {
      temporary.addInPlace(1).release();
      assertThat(ConcurrentWork.elsewhere(() -> counted(own, 1000).toIntArray()))
          .succeedsWithin(Duration.ofMinutes(1))
          .isEqualTo(IntStream.generate(() -> 1).limit(1000).toArray());
    }
  }

  @Test
  void workOnAMovedArrayWaitsForTheKernelThatWritesIt() {
    NdArray x = counted(device, 1000);
    NdArray moved = x.toDevice(device.withOwnQueue());
    CompletableFuture<Void> isWaiting = new CompletableFuture<>();
    CompletableFuture<int[]> result;
    try (Blockade blockade = new Blockade(device)) {
      x.addInPlace(1);
      Driver.interceptor = call -> noteWait(call, isWaiting);
      result = ConcurrentWork.elsewhere(() -> moved.multiplyInPlace(5).toIntArray());
      isWaiting.join();
    }
    assertThat(result.join()).containsOnly(10);
  }

  @Test
  void withoutDirectCallsMidSizeWorkTakesJavaLoopsPastAnotherThreadsKernel() {
    assumeTrue(device.type() == DeviceType.CPU && device.svm() == SvmSupport.FINE);
    Device queueing = DirectRoute.newDevice("never");
    NdArray held = counted(queueing, 200_000);
    NdArray other = counted(queueing, 200_000);
    queueing.awaitKernels();
    CompletableFuture<int[]> waiter;
    try (Blockade blockade = new Blockade(queueing)) {
      waiter = blockade.holdAThread(held);
      assertThat(other.addInPlace(1).getLong(-1)).isEqualTo(2);
    }
    assertThat(waiter.join()[0]).isEqualTo(2);
  }

  @Test
  void droppedQueuesAreReleased() throws InterruptedException {
    NdArray x = counted(device, 1000);
    AtomicInteger released = new AtomicInteger();
    Driver.interceptor =
        call -> {
          released.addAndGet(call.equals("clReleaseCommandQueue") ? 1 : 0);
          return CL.CL_SUCCESS;
        };
    for (int i = 0; i < 50; i++) {
      x.toDevice(device.withOwnQueue()).addInPlace(1).release();
    }
    assertThat(x.addInPlace(1).toIntArray()).containsOnly(52);
    Samples.assertAfterCollection(() -> released.get() >= 50);
  }

  @Test
  void aJavaArrayOfSeveralPiecesTravelsWhole() {
    byte[] sent = new byte[(5 << 20) + 3];
    new Random(1).nextBytes(sent);
    byte[] received = sent.clone();
    Arrays.fill(received, 1, sent.length, (byte) 0);
    OpenClBackend backend = OpenClBackend.require("test", Devices.current());
    Context context = backend.commandQueue().context();
    try (Memory memory = backend.pool().allocate(sent.length + 8, UsmType.DEVICE)) {
      DeviceBlock block = (DeviceBlock) memory.block();
      block.awaitQueuedWork();
      BufferTransfers.write(context, block.buffer(), 8, ByteBuffer.wrap(sent));
      BufferTransfers.read(context, block.buffer(), 9, ByteBuffer.wrap(received).position(1));
    }
    assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
  }

  /** Ones, from the kernel that {@code addInPlace} needs. */
  private static NdArray counted(Device on, int length) {
    return Nd.asarray(new int[length], on).addInPlace(1).eval();
  }

  private static int noteWait(String call, CompletableFuture<Void> isWaiting) {
    if (call.equals("clWaitForEvents")) {
      isWaiting.complete(null);
    }
    return CL.CL_SUCCESS;
  }

  /** Holds up a device's queue, as a long kernel would, until it is closed. */
  private static final class Blockade implements AutoCloseable {
    private final cl_event event;

    Blockade(Device device) {
      assumeFalse(device.name().contains("Oclgrind"), "Oclgrind serves one thread at a time");
      event = CL.clCreateUserEvent(device.context(), null);
      CL.clEnqueueBarrierWithWaitList(device.queue(), 1, new cl_event[] {event}, null);
    }

    /** Returns once another thread waits for a kernel that adds 1 to the array. */
    CompletableFuture<int[]> holdAThread(NdArray x) {
      CompletableFuture<Void> isWaiting = new CompletableFuture<>();
      Driver.interceptor = call -> noteWait(call, isWaiting);
      CompletableFuture<int[]> result =
          ConcurrentWork.elsewhere(() -> x.addInPlace(1).toIntArray());
      CompletableFuture.anyOf(isWaiting, result).join();
      return result;
    }

    @Override
    public void close() {
      CL.clSetUserEventStatus(event, CL.CL_COMPLETE);
      CL.clReleaseEvent(event);
    }
  }
}
