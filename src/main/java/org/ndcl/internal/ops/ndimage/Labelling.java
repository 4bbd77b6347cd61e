package org.ndcl.internal.ops.ndimage;

import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.jvm.index.ConnectedRuns;
import org.ndcl.internal.jvm.index.MaskBits;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.HeapLimit;

/** Numbers the connected regions of a mask, on the host. */
public final class Labelling {
  private static final String NAME = "label";
  private static final String ADVICE = "label the array in parts";

  /** INT32 labels, and the greatest of them. */
  public record Labelled(Tensor labels, int count) {}

  private Labelling() {}

  public static Labelled label(Tensor x) {
    try (Temporaries temporaries = new Temporaries()) {
      if (x.size() == 0) {
        return new Labelled(Temporaries.keep(temporaries.allocate(x, DType.INT32, x.shape())), 0);
      }
      requireJavaArray(x, x.size() / Long.SIZE, ConnectedRuns.BYTES_PER_WORD);
      Tensor mask = temporaries.dense(x, DType.BOOL);
      if (!HostCall.canReach(mask)) {
        mask = temporaries.on(mask, JvmBackend.INSTANCE);
      }
      Tensor labels = temporaries.allocate(mask, DType.INT32, x.shape());
      int count;
      try (HostCall call = new HostCall(mask)) {
        MaskBits bits = new MaskBits(call.open(mask), mask.layout().offset(), 1, mask.size());
        ConnectedRuns runs = new ConnectedRuns(bits, mask.shape());
        requireJavaArray(x, runs.count(), Integer.BYTES);
        count = runs.label(call.open(labels));
      } catch (OutOfMemoryError e) {
        throw new DeviceMemoryException(
            NAME
                + ": the Java heap cannot hold the runs of shape "
                + x.shape()
                + "; raise -Xmx, or "
                + ADVICE,
            e);
      }
      return new Labelled(Temporaries.keep(temporaries.on(labels, x.backend())), count);
    }
  }

  private static void requireJavaArray(Tensor x, long length, int bytesEach) {
    if (length >= ElementReads.MAX_JAVA_ARRAY_LENGTH) {
      throw new IllegalArgumentException(
          NAME + ": shape " + x.shape() + " may need more labels than INT32 has; " + ADVICE);
    }
    HeapLimit.requireRoom(NAME, (double) bytesEach * length, ADVICE);
  }
}
