package org.ndcl.internal.format.npy;

import java.io.IOException;

/** Content that may be sound but is no array of ours, and so does not spoil its archive. */
public final class UnsupportedContentException extends IOException {
  private static final long serialVersionUID = 1;

  public UnsupportedContentException(String message) {
    super(message);
  }
}
