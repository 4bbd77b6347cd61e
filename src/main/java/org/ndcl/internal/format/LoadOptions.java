package org.ndcl.internal.format;

import org.ndcl.core.ArrayOption;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;

/** The options that apply to an array read from a file. */
public final class LoadOptions {
  private LoadOptions() {}

  public static Options of(String function, ArrayOption[] options) {
    return ArrayAccess.get()
        .options(function, options)
        .allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.ORDER, Options.Key.USM_TYPE);
  }
}
