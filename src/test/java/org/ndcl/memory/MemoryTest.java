package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.ndcl.support.Samples.POOLED;
import static org.ndcl.support.Samples.assertAfterCollection;
import static org.ndcl.support.Samples.counting;

import java.lang.ref.WeakReference;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Selection;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.ForkedJvm;

/**
 * The collector may free other tests' arrays at any moment, so sizes are checked in a fresh JVM.
 */
class MemoryTest {
  @Test
  void releaseScopesAndCollectionGiveMemoryBack() {
    // However slowly it runs, the pool must not go idle.
    List<String> flags = List.of("-Dndcl.idleMillis=3600000");
    assertThat(ForkedJvm.run(Accounting.class, flags)).contains("all accounted for");
  }

  @Tag("large")
  @Test
  @Tag("full-opencl")
  void garbageIsCollectedThoughTheHeapNeverFills() {
    assertThat(ForkedJvm.run(Churn.class, List.of("-Xmx2g", "-Xmn1g"))).contains("bounded");
  }

  @Test
  void aReleasedArrayThrowsOnEveryUse() {
    NdArray x = counting(4);
    Selection selected = x.at(0);
    x.release();
    x.release();
    List<ThrowingCallable> uses =
        List.of(
            x::shape,
            x::toIntArray,
            x::copy,
            x::eval,
            x::map,
            () -> x.get("1:"),
            () -> x.getLong(0),
            () -> x.fill(0),
            () -> selected.set(0),
            () -> Nd.asarray(x),
            () -> Nd.asarray(List.of(x)),
            () -> counting(4).assign(x));
    uses.forEach(
        use ->
            assertThatIllegalStateException()
                .isThrownBy(use)
                .withMessageContainingAll("released by release()", "after its last use")
                .withMessageNotContaining("Scope"));
    assertThat(x).hasToString("<released INT32 (4,)>");
  }

  @Test
  void theErrorNamesWhicheverReleasedTheArrayFirst() {
    NdArray byScope;
    NdArray byScopeThenRelease;
    NdArray byReleaseThenScope;
    try (Scope scope = Nd.scope()) {
      byScope = counting(4);
      byScopeThenRelease = byScope.flip();
      byReleaseThenScope = byScope.flip();
      byReleaseThenScope.release();
    }
    byScopeThenRelease.release();
    for (NdArray x : List.of(byScope, byScopeThenRelease)) {
      assertThatIllegalStateException()
          .isThrownBy(x::sum)
          .withMessageContainingAll("released when its Scope closed", "Scope.keep")
          .withMessageNotContaining("release()");
    }
    assertThatIllegalStateException()
        .isThrownBy(byReleaseThenScope::sum)
        .withMessageContaining("released by release()");
  }

  @Test
  void viewsAndResultsOutliveARelease() {
    NdArray x = counting(POOLED);
    NdArray tail = x.get("-2:");
    NdArray y = counting(POOLED);
    NdArray converted = y.astype(DType.FLOAT32);
    x.release();
    y.release();
    Nd.zeros(POOLED, DType.INT32).eval();
    assertThat(tail.toIntArray()).containsExactly(POOLED - 2, POOLED - 1);
    assertThat(converted.getDouble(-1)).isEqualTo(POOLED - 1);
  }

  @Test
  void keepPassesAnArrayToTheEnclosingScope() {
    NdArray outside = counting(2);
    NdArray keptOnce;
    NdArray keptTwice;
    NdArray keptByOuter;
    try (Scope outer = Nd.scope()) {
      NdArray dropped;
      try (Scope inner = Nd.scope()) {
        dropped = outside.flip();
        keptOnce = inner.keep(inner.keep(outside.copy()));
        keptTwice = inner.keep(outside.copy());
        keptByOuter = outer.keep(outside.copy());
        inner.keep(Nd.asarray(outside));
      }
      assertThatIllegalStateException().isThrownBy(dropped::size);
      assertThat(keptOnce.getLong(1)).isEqualTo(1);
      outer.keep(keptTwice);
    }
    assertThatIllegalStateException().isThrownBy(keptOnce::size);
    for (NdArray alive : List.of(outside, keptTwice, keptByOuter)) {
      assertThat(alive.toIntArray()).containsExactly(0, 1);
    }
  }

  @Test
  void aScopeReleasesEachViewOfAnArrayOnce() {
    NdArray outside = counting(3);
    NdArray kept;
    NdArray dropped;
    try (Scope scope = Nd.scope()) {
      outside.flip().release();
      kept = scope.keep(outside.get("1:"));
      dropped = outside.get(":1");
      outside.flip().release();
    }
    assertThatIllegalStateException().isThrownBy(dropped::size);
    dropped.release();
    outside.release();
    assertThat(kept.toIntArray()).containsExactly(1, 2);
  }

  @Test
  void releaseAllButKeepsOnlyTheGivenArraysAndOnlyUntilTheNextCall() {
    NdArray outside = counting(3);
    NdArray u;
    try (Scope scope = Nd.scope()) {
      NdArray base = outside.copy();
      NdArray tail = base.get("1:");
      u = base.add(1);
      scope.releaseAllBut(tail, u, u, outside);
      assertThatIllegalStateException()
          .isThrownBy(base::size)
          .withMessageContaining("releaseAllBut");
      assertThat(tail.toIntArray()).containsExactly(1, 2);
      NdArray laterView = u.flip();
      try (Scope inner = Nd.scope()) {
        NdArray ofInner = counting(2);
        scope.releaseAllBut(u);
        assertThat(ofInner.size()).isEqualTo(2);
      }
      assertThatIllegalStateException().isThrownBy(tail::size);
      assertThatIllegalStateException().isThrownBy(laterView::size);
      assertThat(u.toIntArray()).containsExactly(1, 2, 3);
    }
    assertThatIllegalStateException().isThrownBy(u::size);
    assertThat(outside.toIntArray()).containsExactly(0, 1, 2);
  }

  @Test
  void aMistakenReleaseAllButReleasesNothing() {
    Scope scope = Nd.scope();
    try (scope) {
      NdArray x = counting(2);
      NdArray released = counting(2);
      released.release();
      assertThatIllegalStateException().isThrownBy(() -> scope.releaseAllBut(released));
      assertThatNullPointerException().isThrownBy(() -> scope.releaseAllBut(new NdArray[1]));
      ConcurrentWork.elsewhere(
              () -> assertThatIllegalStateException().isThrownBy(scope::releaseAllBut))
          .join();
      assertThat(x.getLong(1)).isOne();
    }
    assertThatIllegalStateException()
        .isThrownBy(scope::releaseAllBut)
        .withMessageContaining("closed");
  }

  @Test
  void aScopeBelongsToItsThread() {
    NdArray fromOtherThread;
    Scope scope = Nd.scope();
    try (scope) {
      fromOtherThread = ConcurrentWork.elsewhere(() -> counting(2)).join();
      ConcurrentWork.elsewhere(() -> assertThatIllegalStateException().isThrownBy(scope::close))
          .join();
    }
    scope.close();
    assertThat(fromOtherThread.getLong(1)).isEqualTo(1);
    assertThatIllegalStateException().isThrownBy(() -> scope.keep(fromOtherThread));
  }

  @Test
  void closingAScopeClosesThoseLeftOpenInsideIt() {
    NdArray inner;
    try (Scope outer = Nd.scope()) {
      Nd.scope();
      inner = counting(2);
    }
    assertThatIllegalStateException().isThrownBy(inner::size);
  }

  static final class Accounting {
    private static final long BYTES = (long) POOLED * Double.BYTES;
    private static final Device DEVICE = Device.defaultDevice();

    private Accounting() {}

    public static void main(String[] args) throws InterruptedException {
      NdArray x = Nd.empty(POOLED);
      NdArray view = x.flip();
      x.release();
      expect(BYTES, 0);
      view.release();
      expect(0, BYTES);

      try (Scope scope = Nd.scope()) {
        NdArray owned = Nd.empty(POOLED - 100);
        expect(BYTES, 0);
        WeakReference<NdArray> forgotten = new WeakReference<>(owned.flip());
        assertAfterCollection(() -> forgotten.refersTo(null));
        assertThat(owned.size()).isEqualTo(POOLED - 100);
      }
      expect(0, BYTES);

      try (Scope scope = Nd.scope()) {
        Nd.empty(POOLED);
        assertAfterCollection(() -> DEVICE.stats().bytesInUse() == 0);
      }
      assertThat(DEVICE.stats().peakBytes()).isEqualTo(BYTES);

      try (Scope scope = Nd.scope()) {
        NdArray u = Nd.zeros(POOLED);
        for (int step = 0; step < 5; step++) {
          u = u.add(1).multiply(2);
          scope.releaseAllBut(u);
          expect(BYTES, BYTES);
        }
        assertThat(u.getDouble(-1)).isEqualTo(62);
      }
      expect(0, 2 * BYTES);
      System.out.println("all accounted for");
    }

    private static void expect(long inUse, long pooled) {
      assertThat(DEVICE.stats().bytesInUse()).isEqualTo(inUse);
      assertThat(DEVICE.stats().bytesPooled()).isEqualTo(pooled);
    }
  }

  static final class Churn {
    private Churn() {}

    public static void main(String[] args) {
      for (int i = 0; i < 1000; i++) {
        NdArray x = Nd.empty(64 << 20, DType.UINT8, UsmType.SHARED);
        if (i >= 500) {
          x.map().close();
        }
      }
      assertThat(Device.defaultDevice().stats().peakBytes()).isLessThan(1L << 30);
      System.out.println("bounded");
    }
  }
}
