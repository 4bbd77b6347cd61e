package org.ndcl.io;

import org.ndcl.core.ArrayOption;
import org.ndcl.internal.ops.FaceAccess;
import org.ndcl.internal.ops.Options;

/** The options that apply to an array read from a file. */
final class LoadOptions {
  private LoadOptions() {}

  static Options of(String function, ArrayOption[] options) {
    return FaceAccess.get()
        .options(function, options)
        .allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.ORDER, Options.Key.USM_TYPE);
  }
}
