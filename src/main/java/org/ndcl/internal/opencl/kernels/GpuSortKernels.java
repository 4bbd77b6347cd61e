package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;

/** Launches {@code merge_gpu.cl} for rows that fit a work-group, and else {@code radix_gpu.cl}. */
final class GpuSortKernels {
  // The elements that one work-item holds in registers.
  private static final int MERGED_ITEMS = 7;
  private static final int RADIX_ITEMS = 15;

  private static final int DIGITS = 1 << Byte.SIZE;
  private static final long ENOUGH_GROUPS = 1024;

  /** Short work-groups still fill the device when a long launch is split into parts. */
  private static final long MAX_SEGMENT_TILES = 32;

  /** Each work-group can add up the counts of so many segments, with no spans. */
  private static final long FEW_SEGMENTS = 32;

  private final Launcher launcher;
  private final SortPlan plan;
  private final @Nullable Block sorted;
  private final ScratchBlocks scratch;
  private final int groupSize;
  private final long rows;
  private final long length;

  /** If the output takes positions, {@code alsoSorted} may take the elements. */
  GpuSortKernels(
      Launcher launcher, SortPlan plan, @Nullable Block alsoSorted, ScratchBlocks scratch) {
    this.launcher = launcher;
    this.plan = plan;
    this.sorted = plan.indexed() ? alsoSorted : plan.output().block();
    this.scratch = scratch;
    this.groupSize = launcher.groupSize();
    this.rows = plan.rows();
    this.length = plan.length();
  }

  void run() {
    if (length <= (long) groupSize * MERGED_ITEMS) {
      byMerging();
    } else {
      byRadix();
    }
  }

  private void byMerging() {
    long tileRows = groupSize / ceilDiv(length, MERGED_ITEMS);
    KernelSource source = source(MERGED_ITEMS, "sort/sort_keys", "sort/merge_gpu");
    KernelArguments geometry = geometry(true).and(rows, tileRows, sorted == null ? 0 : 1);
    Block output = plan.output().block();
    launcher.launch(
        new Launch(source, "sort_tiles", geometry, ceilDiv(rows, tileRows), groupSize),
        plan.input().block(),
        sorted == null ? output : sorted,
        output);
  }

  private void byRadix() {
    boolean isNarrow = length <= 1L << Integer.SIZE;
    KernelSource source =
        source(RADIX_ITEMS, "scan/group_sum", "sort/sort_keys", "sort/radix_gpu")
            .define("POSITION_TYPE", isNarrow ? "uint" : "long");
    long tile = (long) groupSize * RADIX_ITEMS;
    long segmentLength =
        tile
            * Math.min(
                ceilDiv(ceilDiv(length, tile), ceilDiv(ENOUGH_GROUPS, rows)), MAX_SEGMENT_TILES);
    long segments = ceilDiv(length, segmentLength);
    long span = segments > FEW_SEGMENTS ? (long) Math.sqrt((double) segments) : 1;
    long spans = ceilDiv(segments, span);
    int passes = (int) ceilDiv(plan.keyBits(), Byte.SIZE);

    // The passes alternate between two buffers, such that the last one writes the first.
    Block[] values = {
      sorted != null ? sorted : spare(passes > 2, plan.itemSize()),
      spare(passes > 1, plan.itemSize())
    };
    Block[] positions = {
      plan.output().block(),
      spare(plan.indexed() && passes > 1, isNarrow ? Integer.BYTES : Long.BYTES)
    };
    Block counts = scratch.allocate(rows * segments * DIGITS * Integer.BYTES);
    long spanCounters = passes * rows * spans * DIGITS;
    Block spanCounts = span > 1 ? scratch.allocate(spanCounters * Integer.BYTES) : counts;

    for (int pass = 0; pass < passes; pass++) {
      int shift = pass * Byte.SIZE;
      boolean isLast = pass == passes - 1;
      KernelArguments geometry =
          geometry(pass == 0)
              .and(segments, segmentLength, span, spans, span > 1 ? pass * rows * spans : 0)
              .and(shift, Math.min(plan.keyBits() - shift, Byte.SIZE))
              .and(isLast ? 1 : 0, isLast && sorted == null ? 0 : 1);
      if (pass == 0 && span > 1) {
        launcher.launch(
            new Launch(source, "clear_counts", geometry, spanCounters / groupSize, groupSize),
            spanCounts);
      }
      int to = (passes - 1 - pass) % 2;
      Block from = pass == 0 ? plan.input().block() : values[1 - to];
      launcher.launch(
          new Launch(source, "count_digits", geometry, rows * segments, groupSize),
          from,
          counts,
          spanCounts);
      launcher.launch(
          new Launch(source, "move_by_digits", geometry, rows * segments, groupSize),
          from,
          positions[1 - to],
          counts,
          spanCounts,
          values[to],
          positions[to]);
    }
  }

  /** Room for an item for each element. If no pass needs that, any buffer will do. */
  private Block spare(boolean isNeeded, int itemSize) {
    return isNeeded ? scratch.allocate(rows * length * itemSize) : plan.output().block();
  }

  private KernelSource source(int items, String... files) {
    return SortKernels.source(plan, files)
        .define("LANES", 1)
        .define("GROUP_SIZE", groupSize)
        .define("ITEMS", items);
  }

  /** The fields that both files' structs begin with. */
  private KernelArguments geometry(boolean readsInput) {
    return KernelArguments.of(
        length,
        readsInput ? plan.input().layout().offset() : 0,
        plan.flip(),
        plan.indexed() ? 1 : 0);
  }
}
