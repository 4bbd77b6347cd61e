package org.ndcl.internal.opencl.runtime;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers across a call into a driver. CPU drivers install their own when
 * they load: after PoCL's, Java's {@code 7 / 0} returns 7, and after Intel's, a caught {@code
 * NullPointerException} kills the process.
 *
 * <p>With the driver's handlers gone, an integer division by zero inside a kernel kills the JVM, so
 * kernels must guard every division by data.
 */
public final class SignalGuard {
  private static final int LAST_STANDARD_SIGNAL = 31;

  /** More than any {@code struct sigaction} needs. Its contents are never looked at. */
  private static final int ACTION_BYTES = 256;

  /**
   * The lock for saving and restoring handlers. A string literal is the same object in all class
   * loaders. If two copies of this class overlapped, the later would save the driver's handlers as
   * the JVM's, and restore those.
   */
  private static final Object ONE_AT_A_TIME = "org.ndcl.internal.opencl.SignalGuard";

  /** {@code RTLD_LAZY | RTLD_NOLOAD}. */
  private static final int IF_LOADED = 1 | 4;

  /**
   * {@code llvm::sys::SetInterruptFunction}. Called with null, it only installs LLVM's handlers.
   */
  private static final String SET_INTERRUPT_FUNCTION = "_ZN4llvm3sys20SetInterruptFunctionEPFvvE";

  private SignalGuard() {}

  /** Runs a call that may load a driver, and then restores the JVM's handlers. */
  public static <T> T around(Supplier<T> call) {
    return ExitGuard.around(() -> keepingHandlers(call));
  }

  /**
   * Makes LLVM install its signal handlers inside the guard, which then replaces them. PoCL's
   * compiler would otherwise install them during its first build; it never does so again if they
   * are replaced before one runs. While they are installed, thread dumps are lost and two faults at
   * once kill the process.
   */
  public static void installLlvmHandlers() {
    if (!Platform.isLinux()) {
      return;
    }
    NativeLibrary process = NativeLibrary.getProcess();
    Pointer pocl =
        process.getFunction("dlopen").invokePointer(new Object[] {"libpocl.so.2", IF_LOADED});
    Pointer installer =
        pocl == null
            ? null
            : process
                .getFunction("dlsym")
                .invokePointer(new Object[] {pocl, SET_INTERRUPT_FUNCTION});
    if (installer != null) {
      Function.getFunction(installer).invokeVoid(new Object[] {null});
    }
  }

  /** As {@link #around}, for a caller that is already inside {@link ExitGuard#around}. */
  static <T> T keepingHandlers(Supplier<T> call) {
    if (Platform.isWindows()) {
      return call.get();
    }
    synchronized (ONE_AT_A_TIME) {
      return restoringAfter(call);
    }
  }

  private static <T> T restoringAfter(Supplier<T> call) {
    // Stops PoCL from installing its SIGFPE handler at all, since other threads would get wrong
    // answers from it during the call. A value that the user has set stays.
    NativeLibrary.getProcess()
        .getFunction("setenv")
        .invokeVoid(new Object[] {"POCL_SIGFPE_HANDLER", "0", 0});
    Function sigaction = NativeLibrary.getProcess().getFunction("sigaction");
    byte[][] saved = new byte[LAST_STANDARD_SIGNAL + 1][ACTION_BYTES];
    boolean[] known = new boolean[saved.length];
    for (int signal = 1; signal < saved.length; signal++) {
      known[signal] = sigaction.invokeInt(new Object[] {signal, null, saved[signal]}) == 0;
    }
    try {
      return call.get();
    } finally {
      for (int signal = 1; signal < saved.length; signal++) {
        if (known[signal]) {
          // This fails only for the two signals that cannot have a handler.
          sigaction.invokeVoid(new Object[] {signal, saved[signal], null});
        }
      }
    }
  }
}
