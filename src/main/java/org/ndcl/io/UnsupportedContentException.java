package org.ndcl.io;

import java.io.IOException;

/** Content that may be sound but is no array of ours, and so does not spoil its archive. */
final class UnsupportedContentException extends IOException {
  private static final long serialVersionUID = 1;

  UnsupportedContentException(String message) {
    super(message);
  }
}
