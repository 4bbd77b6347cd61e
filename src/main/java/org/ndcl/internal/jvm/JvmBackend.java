package org.ndcl.internal.jvm;

import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Counters;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.memory.MemoryPool;

/** The backend of the {@code jvm} device. It has no queue: each primitive runs synchronously. */
public final class JvmBackend implements Backend {
  public static final JvmBackend INSTANCE = new JvmBackend();

  private final MemoryPool pool = new MemoryPool("jvm", new OffHeapBlocks());
  private final Counters counters = new Counters();
  private final Primitives primitives = new JvmPrimitives();

  private JvmBackend() {}

  @Override
  public String id() {
    return "jvm";
  }

  @Override
  public String name() {
    return System.getProperty("java.vm.name") + " " + Runtime.version().feature();
  }

  @Override
  public DeviceType type() {
    return DeviceType.JVM;
  }

  @Override
  public SvmSupport svm() {
    return SvmSupport.NONE;
  }

  @Override
  public boolean supports(DType type) {
    return true;
  }

  @Override
  public MemoryPool pool() {
    return pool;
  }

  @Override
  public Counters counters() {
    return counters;
  }

  @Override
  public Primitives primitives() {
    return primitives;
  }

  @Override
  public boolean prefersJava(long elements) {
    return true;
  }

  @Override
  public void synchronize() {}
}
