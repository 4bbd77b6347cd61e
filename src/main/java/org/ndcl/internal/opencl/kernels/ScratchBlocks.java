package org.ndcl.internal.opencl.kernels;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.runtime.Launcher;

/** The scratch memory of one primitive, to be closed once its last launch is queued. */
final class ScratchBlocks implements AutoCloseable {
  private final Launcher launcher;
  private final List<Memory> held = new ArrayList<>();

  ScratchBlocks(Launcher launcher) {
    this.launcher = launcher;
  }

  Block allocate(long bytes) {
    Memory memory = launcher.scratch(bytes);
    held.add(memory);
    return memory.block();
  }

  @Override
  public void close() {
    for (Memory memory : held) {
      memory.close();
    }
  }
}
