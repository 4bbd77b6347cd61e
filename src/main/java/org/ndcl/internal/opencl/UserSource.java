package org.ndcl.internal.opencl;

import java.util.Objects;
import java.util.regex.Pattern;
import org.ndcl.internal.backend.Backend;

/** A user's OpenCL C, and the name of the function or kernel in it that is to be called. */
public record UserSource(String text, String name) {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  public UserSource {
    Objects.requireNonNull(text, "CustomKernel: the source is null");
    Objects.requireNonNull(name, "CustomKernel: the name is null");
    if (!IDENTIFIER.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "CustomKernel: the name is no C identifier: \""
              + name
              + "\"; pass the source first, and then the name alone");
    }
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          name + ": the source has a NUL character, where a driver would stop reading; remove it");
    }
  }

  /** Returns the backend if it can run OpenCL C, and throws otherwise. */
  public OpenClBackend requireDevice(Backend backend) {
    if (backend.resolve() instanceof OpenClBackend device) {
      return device;
    }
    throw new IllegalArgumentException(
        name
            + ": the arrays are on "
            + backend.id()
            + ", which cannot run OpenCL C; move them with toDevice(\"cpu\") or toDevice(\"gpu\"),"
            + " which need an OpenCL driver");
  }

  /**
   * The text after a {@code #line} directive, so that errors give the user's line numbers. A blank
   * line follows, in case the text ends in a backslash.
   */
  String numbered() {
    return "#line 1 \"source\"\n" + text + "\n\n";
  }

  /** A prefix for ndcl's global names that appears nowhere in the user's source. */
  String unusedPrefix() {
    String prefix = "ndcl_";
    for (int n = 2; text.contains(prefix) || name.contains(prefix); n++) {
      prefix = "ndcl" + n + "_";
    }
    return prefix;
  }
}
