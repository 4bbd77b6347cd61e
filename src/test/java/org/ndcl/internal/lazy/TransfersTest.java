package org.ndcl.internal.lazy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.support.Samples.counting;
import static org.ndcl.support.Samples.tensorOf;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;

@Tag("host")
class TransfersTest {
  /** On {@code jvm} all work runs in Java, so the device does not limit the size. */
  @Test
  void largeAndTransposingCopiesAreLeftToAMap() {
    assertThat(isCopiedPlainly(counting(50, 50).transpose())).isTrue();
    assertThat(isCopiedPlainly(counting(300, 300).get("1:, 1:"))).isTrue();
    assertThat(isCopiedPlainly(counting(300, 300).transpose())).isFalse();
    assertThat(isCopiedPlainly(counting(300, 300).get(":, ::2"))).isFalse();
    assertThat(isCopiedPlainly(counting(400, 400))).isFalse();
  }

  private static boolean isCopiedPlainly(NdArray source) {
    NdArray target = Nd.zeros(source.shape(), source.dtype()).eval();
    Tensor from = tensorOf(source);
    Tensor to = tensorOf(target);
    boolean isCopied =
        Transfers.tryCopyInJava(
            to.dtype(), from.storage(), from.layout(), to.storage(), to.layout());
    assertThat(Nd.arrayEqual(source, target)).isEqualTo(isCopied);
    return isCopied;
  }
}
