package org.ndcl.internal.lazy;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Marks a test, or a class of them, in which even the smallest results are pending, so that small
 * arrays reach fusion and the write barrier.
 */
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(DefersTinyWork.Setting.class)
public @interface DefersTinyWork {
  /** Changes the size up to which results are computed at once, for all threads. */
  final class Setting implements BeforeEachCallback, AfterEachCallback {
    public static final int DEFAULT_LIMIT = EagerCall.maxElements;

    /** For tests that JUnit Jupiter does not run, and for limits other than 0. */
    public static void withLimit(int elements, Runnable work) {
      int before = EagerCall.maxElements;
      EagerCall.maxElements = elements;
      try {
        work.run();
      } finally {
        EagerCall.maxElements = before;
      }
    }

    /** Defers reductions from this size on. A band of rows is an eighth of it. */
    public static void withReductionsFrom(long bytes, Runnable work) {
      long before = PendingReduction.minBytes;
      PendingReduction.minBytes = bytes;
      try {
        work.run();
      } finally {
        PendingReduction.minBytes = before;
      }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      EagerCall.maxElements = 0;
    }

    @Override
    public void afterEach(ExtensionContext context) {
      EagerCall.maxElements = DEFAULT_LIMIT;
    }
  }
}
