package org.ndcl.internal.lazy;

import java.util.concurrent.atomic.AtomicInteger;
import org.ndcl.core.DType;
import org.ndcl.internal.layout.Layout;

/**
 * What a pending storage will hold.
 *
 * @param layout how the elements will lie in the storage
 * @param uses how many calls have taken it as an argument
 */
record Expression(Call call, DType dtype, Layout layout, Weight weight, AtomicInteger uses) {
  /** Lets go of the inputs. */
  void discard() {
    for (Object argument : call.arguments()) {
      if (argument instanceof Read read) {
        read.close();
      }
    }
  }
}
