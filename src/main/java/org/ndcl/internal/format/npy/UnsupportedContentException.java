package org.ndcl.internal.format.npy;

import java.io.IOException;

/**
 * Thrown for content that may be valid but is no array that ndcl supports. The other entries of its
 * archive still load.
 */
public final class UnsupportedContentException extends IOException {
  private static final long serialVersionUID = 1;

  public UnsupportedContentException(String message) {
    super(message);
  }
}
