package org.ndcl.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.ndcl.core.DType.FLOAT32;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;
import org.ndcl.support.DriverCalls;
import org.ndcl.support.DriverCalls.Call;
import org.ndcl.support.DriverCalls.Kind;
import org.ndcl.support.MockGpu;

/** Products, factorisations and sums launch enough work-groups to fill a described H100. */
@Tag("host")
@Tag("full")
class DenseLaunchesTest {
  private static final int COMPUTE_UNITS = 132;
  private static final int GROUP = 256;

  @Test
  void noLargeInputLeavesTheDeviceIdle() {
    MockGpu.of("h100").with("MOCK_DRY", 1).run(DenseLaunchesTest.class);
  }

  public static void main(String[] args) {
    NdArray tall = matrix(1 << 17, 32);
    List<Call> qr = launches(() -> Linalg.qr(tall));
    assertThat(groups(qr, "panel_")).isEmpty();
    assertThat(groups(qr, "slab_qr")).hasSize(2 * 32 + 2).allMatch(n -> n >= COMPUTE_UNITS);
    assertThat(groups(launches(() -> Linalg.qr(matrix(4096, 600, 8))), "panel_"))
        .containsExactly(4096L);

    // A dry run reads each status as a failure, after all the launches.
    NdArray square = matrix(4096, 4096);
    List<Call> lu = launches(() -> catchThrowable(() -> Linalg.solve(square, matrix(4096))));
    assertThat(groups(lu, "panel_lu")).isEmpty();
    assertThat(groups(lu, "slab_lu")).containsOnly(4096L / GROUP);
    List<Call> cholesky = launches(() -> catchThrowable(() -> Linalg.cholesky(square)));
    assertThat(groups(cholesky, "slab_cholesky")).hasSize(4096 / 32).containsOnly(4096L / GROUP);

    NdArray three = tall.get(":, :3");
    assertThat(groups(launches(() -> tall.transpose().matmul(tall)), "matmul_tiled"))
        .containsExactly(512L);
    assertThat(groups(launches(() -> three.transpose().matmul(three)), "matmul_thin"))
        .containsExactly(512L * 9 * 32 / GROUP);
    assertThat(groups(launches(() -> tall.get(":8").matmul(tall.transpose())), "matmul_tiled"))
        .containsExactly((1L << 17) / 64);

    // A work-item loads eight vectors of four, or eight numbers where they are not aligned.
    NdArray flat = matrix((1 << 24) + 1);
    assertThat(groups(launches(() -> flat.get(":-1").sum().eval()), "reduce_gpu"))
        .startsWith((1L << 24) / 32 / GROUP);
    assertThat(groups(launches(() -> flat.get("1:").sum().eval()), "reduce_gpu"))
        .startsWith((1L << 24) / 8 / GROUP);
  }

  private static NdArray matrix(long... lengths) {
    return Nd.empty(Shape.of(lengths), FLOAT32);
  }

  private static List<Call> launches(Runnable work) {
    return DriverCalls.during(work).of(Kind.LAUNCH);
  }

  private static List<Long> groups(List<Call> launches, String kernel) {
    return launches.stream()
        .filter(launch -> launch.detail().contains(" " + kernel))
        .map(launch -> launch.size() / Long.parseLong(launch.detail().split(" ", 2)[0]))
        .toList();
  }
}
