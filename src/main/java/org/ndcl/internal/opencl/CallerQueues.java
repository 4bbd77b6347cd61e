package org.ndcl.internal.opencl;

import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.cl_command_queue;
import org.ndcl.internal.memory.Cleanup;
import org.ndcl.internal.opencl.runtime.CommandQueue;
import org.ndcl.internal.opencl.runtime.DeviceInfo;
import org.ndcl.internal.util.Jna;

/**
 * The backends for command queues that the application passes to {@code Device.of}: one for each
 * queue, kept while it is in use.
 */
public final class CallerQueues {
  private static final Map<Long, WeakReference<OpenClBackend>> BACKENDS = new LinkedHashMap<>();

  /** The size at which the entries of dropped backends are next removed. */
  private static int sweepAt;

  private CallerQueues() {}

  public static synchronized OpenClBackend backendFor(cl_command_queue handle) {
    long address = handle.getNativePointer();
    if (address == 0) {
      throw new IllegalArgumentException("Device.of: the command queue was never created");
    }
    Jna.require("Device.of");
    for (OpenClBackend discovered : Discovery.devices()) {
      if (discovered.usesQueue(handle)) {
        return discovered;
      }
    }
    BACKENDS.values().removeIf(reference -> reference.refersTo(null));
    WeakReference<OpenClBackend> known = BACKENDS.get(address);
    OpenClBackend backend = known == null ? null : known.get();
    if (backend == null) {
      CommandQueue queue = CommandQueue.adopt(handle);
      DeviceInfo info = DeviceInfo.of(queue.context().device());
      String id = Discovery.idPrefix(info) + "@" + Long.toHexString(address);
      backend = new OpenClBackend(id, info, () -> queue);
      // Backends with queues of their own share the pool, and keep this one reachable.
      Cleanup.whenUnreachable(backend, backend.pool()::close);
      BACKENDS.put(address, new WeakReference<>(backend));
    }
    return backend;
  }

  /**
   * Notes a backend from {@link OpenClBackend#withOwnQueue}, so that its queue leads back to it.
   */
  static synchronized void add(OpenClBackend backend) {
    if (BACKENDS.size() >= sweepAt) {
      BACKENDS.values().removeIf(reference -> reference.refersTo(null));
      sweepAt = 2 * BACKENDS.size() + 1;
    }
    BACKENDS.put(backend.queue().getNativePointer(), new WeakReference<>(backend));
  }

  /** The backends that work in a context, the oldest first. */
  static synchronized List<OpenClBackend> inContext(long context) {
    return BACKENDS.values().stream()
        .map(WeakReference::get)
        .filter(backend -> backend != null && backend.context().getNativePointer() == context)
        .toList();
  }
}
