package org.ndcl.internal.format;

import java.io.EOFException;

/**
 * Thrown for an input with no byte at all. It ends a loop over the arrays of a stream, so a
 * truncated array never throws it.
 */
public final class EmptyInputException extends EOFException {
  private static final long serialVersionUID = 1;

  public EmptyInputException() {
    super("the file is empty; copy or save it again");
  }
}
