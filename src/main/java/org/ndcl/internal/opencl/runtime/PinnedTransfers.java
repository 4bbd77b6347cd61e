package org.ndcl.internal.opencl.runtime;

import static org.ndcl.internal.ir.Integers.ceilDiv;
import static org.ndcl.internal.memory.Block.CHUNK_BYTES;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.Semaphore;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.core.UsmType;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.ByteChunkHandler;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.util.Threads;

/**
 * Streams bytes to or from a GPU through two buffers of pinned host memory, which the GPU reads and
 * writes itself. The caller fills or consumes one while the other travels.
 *
 * <p>A second thread makes the driver's calls, which block, since JOCL would park a thread for each
 * one that does not. Pinning is slow, so the buffers have a pool.
 */
final class PinnedTransfers implements MemoryPool.Source {
  /** A driver copies less than this as quickly from any memory. */
  static final long MIN_BYTES = 64 << 10;

  private static final long CAPACITY = 1L << 30;

  private final Context context;
  private final MemoryPool pool = new MemoryPool("the host", this);

  PinnedTransfers(Context context) {
    this.context = context;
  }

  /**
   * As {@link Block#stream}, for a buffer on which no work is queued. Returns false, having done
   * nothing, if no memory can be pinned.
   */
  <E extends Exception> boolean tryStream(
      cl_mem buffer, ByteRange range, boolean writes, ByteChunkHandler<E> chunks) throws E {
    long pieces = ceilDiv(range.end() - range.start(), CHUNK_BYTES);
    try (Memory even = tryPin();
        Memory odd = even != null && pieces > 2 ? tryPin() : null) {
      if (even == null) {
        return false;
      }
      try (Transfer transfer =
          new Transfer(buffer, range, writes, pieces, even, odd == null ? even : odd)) {
        // The first call shows whether a lazy driver has the memory, for which this thread makes
        // room.
        transfer.runInTurn(0, chunks);
        if (odd == null || !transfer.tryOverlapRest(chunks)) {
          for (long piece = 1; piece < pieces; piece++) {
            transfer.runInTurn(piece, chunks);
          }
        }
      }
      return true;
    }
  }

  private @Nullable Memory tryPin() {
    try {
      return pool.allocate(CHUNK_BYTES, UsmType.HOST);
    } catch (DeviceException e) {
      return null;
    }
  }

  @Override
  public long capacity() {
    return CAPACITY;
  }

  @Override
  public long largestBlock() {
    return CHUNK_BYTES;
  }

  /**
   * OpenCL has no call that pins memory, but drivers pin that of a buffer with this flag. A refusal
   * throws, since null would have the pool collect garbage, which frees no pinned memory.
   */
  @Override
  public Block tryAllocate(long bytes, UsmType usmType) {
    cl_mem buffer = context.createBuffer(CL.CL_MEM_ALLOC_HOST_PTR, bytes, null);
    long flags = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    try {
      cl_command_queue queue = context.transferQueue();
      return new Pinned(
          buffer,
          Driver.create(
              "clEnqueueMapBuffer",
              status ->
                  CL.clEnqueueMapBuffer(
                      queue, buffer, true, flags, 0, bytes, 0, null, null, status)));
    } catch (RuntimeException e) {
      context.dispose("clReleaseMemObject", () -> CL.clReleaseMemObject(buffer));
      throw e;
    }
  }

  /** A buffer that stays mapped. No command uses it; transfers use the mapping's address. */
  private final class Pinned implements Block {
    private final cl_mem buffer;
    private final ByteBuffer mapped;

    Pinned(cl_mem buffer, ByteBuffer mapped) {
      this.buffer = buffer;
      this.mapped = mapped;
    }

    @Override
    public boolean isAddressable() {
      return true;
    }

    @Override
    public HostBytes awaitBytes() {
      return BufferWindows.over(mapped);
    }

    @Override
    public long openForHost(ByteRange range) {
      throw new IllegalStateException("a staging buffer holds no array");
    }

    @Override
    public void closeForHost(ByteRange range) {}

    @Override
    public void free(Runnable afterwards) {
      cl_command_queue queue = context.transferQueue();
      context.dispose(
          () ->
              Driver.call(
                  "clEnqueueUnmapMemObject",
                  () -> CL.clEnqueueUnmapMemObject(queue, buffer, mapped, 0, null, null)),
          () -> {
            context.dispose("clFinish", () -> CL.clFinish(queue));
            context.dispose("clReleaseMemObject", () -> CL.clReleaseMemObject(buffer));
            afterwards.run();
          });
    }
  }

  /** One stream. Its pieces use the two buffers in turn. */
  private final class Transfer implements AutoCloseable {
    private final cl_mem buffer;
    private final ByteRange range;
    private final boolean writes;
    private final long pieces;
    private final ByteBuffer[] staging;

    // The buffers that each side may work on next.
    private final Semaphore forCaller = new Semaphore(0);
    private final Semaphore forDriver = new Semaphore(0);

    private final Semaphore ended = new Semaphore(0);
    private volatile boolean isAbandoned;
    private volatile @Nullable Throwable failure;

    Transfer(cl_mem buffer, ByteRange range, boolean writes, long pieces, Memory even, Memory odd) {
      this.buffer = buffer;
      this.range = range;
      this.writes = writes;
      this.pieces = pieces;
      this.staging =
          new ByteBuffer[] {((Pinned) even.block()).mapped, ((Pinned) odd.block()).mapped};
    }

    <E extends Exception> void runInTurn(long piece, ByteChunkHandler<E> chunks) throws E {
      if (writes) {
        chunks.accept(bytesOf(piece));
      }
      context.withRoom(() -> send(piece));
      if (!writes) {
        chunks.accept(bytesOf(piece));
      }
    }

    /** Runs all pieces but the first, or returns false if there is no room for a thread. */
    <E extends Exception> boolean tryOverlapRest(ByteChunkHandler<E> chunks) throws E {
      if (!Threads.tryStartDaemon("ndcl-transfer", this::sendRest, 0)) {
        return false;
      }
      (writes ? forCaller : forDriver).release(staging.length);
      long piece = 1;
      try {
        for (; piece < pieces; piece++) {
          forCaller.acquireUninterruptibly();
          if (failure != null) {
            break;
          }
          chunks.accept(bytesOf(piece));
          forDriver.release();
        }
      } finally {
        isAbandoned = piece < pieces;
        forDriver.release();
        ended.acquireUninterruptibly();
      }
      if (failure instanceof Error error) {
        throw error;
      }
      if (failure instanceof RuntimeException exception) {
        throw exception;
      }
      return true;
    }

    private void sendRest() {
      try {
        for (long piece = 1; piece < pieces; piece++) {
          forDriver.acquireUninterruptibly();
          if (isAbandoned) {
            return;
          }
          send(piece);
          forCaller.release();
        }
      } catch (RuntimeException | Error e) {
        failure = e;
        forCaller.release();
      } finally {
        ended.release();
      }
    }

    private void send(long piece) {
      BufferTransfers.call(
          context, buffer, range.start() + piece * CHUNK_BYTES, bytesOf(piece), writes);
    }

    private ByteBuffer bytesOf(long piece) {
      long left = range.end() - range.start() - piece * CHUNK_BYTES;
      return staging[(int) (piece % 2)]
          .slice(0, (int) Math.min(left, CHUNK_BYTES))
          .order(ByteOrder.nativeOrder());
    }

    @Override
    public void close() {
      if (writes) {
        BufferTransfers.finish(context);
      }
    }
  }
}
