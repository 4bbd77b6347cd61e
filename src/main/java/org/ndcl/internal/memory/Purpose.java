package org.ndcl.internal.memory;

/** What a block is first needed for. On a GPU that rules out some of the pool's blocks. */
public enum Purpose {
  /** Any block will do. */
  WORK,
  /** The host writes a few bytes, and should not wait for kernels that still use the block. */
  UPLOAD,
  /** Another library gets the block. */
  EXPORT;

  boolean accepts(Block block) {
    return this == WORK || (this == UPLOAD ? !block.delaysTransfers() : block.isExportable());
  }
}
