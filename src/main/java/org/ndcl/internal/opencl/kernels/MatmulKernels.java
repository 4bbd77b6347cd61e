package org.ndcl.internal.opencl.kernels;

import static org.ndcl.internal.backend.MatmulPlan.BLOCK_DEPTH;
import static org.ndcl.internal.ir.Integers.ceilDiv;

import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Axis;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.opencl.runtime.KernelArguments;
import org.ndcl.internal.opencl.runtime.Launch;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.opencl.source.TypeNames;

/** Launches {@code matmul_cpu.cl}, {@code matvec_cpu.cl} and {@code matmul_gpu.cl}. */
final class MatmulKernels {
  /** The batch axes that a kernel handles. The host loops over any further ones. */
  private static final int BATCH_AXES = 4;

  private static final int AXIS_FIELDS = 4;

  /** In the kernels' struct, the origins follow the rows, the columns, the depth and the batch. */
  private static final int ORIGINS_FIELD = (3 + BATCH_AXES) * AXIS_FIELDS;

  private static final int SHARER_BITS_FIELD = ORIGINS_FIELD + 8;

  private static final int VECTOR_BYTES = 32;
  private static final int MICRO_PANEL_ROWS = 6;
  private static final int PACKED_ROWS = 8 * MICRO_PANEL_ROWS;

  /** The bytes in a row of a packed block, which then takes 256 KiB of a core's L2 cache. */
  private static final int BLOCK_ROW_BYTES = 1024;

  /** The most rows in a tile of a matrix-vector product, whose sums lie on the stack. */
  private static final int MAX_MATVEC_ROWS = 2048;

  private static final int GROUPS_PER_CORE = 4;

  /** The multiplications from which a core's share is worth splitting, to balance the load. */
  private static final long MIN_TERMS_PER_GROUP = 1 << 21;

  /** Fewer rows would not repay packing the right factor for them. */
  private static final int MIN_TILE_ROWS = 4 * MICRO_PANEL_ROWS;

  /** Shorter rows would not repay fetching the left factor for them. */
  private static final int MIN_TILE_ROW_BYTES = 256;

  /** A GPU's tiles need a square of work-items with this side, or a longer one. */
  private static final int MIN_GROUP_SIDE = 8;

  /** A GPU's smallest tile would be nearly all padding for a smaller result. */
  private static final int MIN_TILED_ELEMENTS = 64;

  /** A longer line of terms is read badly by one work-item, and is worth a tile or sharing. */
  private static final int MAX_TERMS_PER_ITEM = 8;

  private static final int MAX_SHARERS = 32;

  private final Launcher launcher;
  private final MatmulPlan plan;
  private final long matrices;

  private MatmulKernels(Launcher launcher, MatmulPlan plan) {
    this.launcher = launcher;
    this.plan = plan;
    long count = 1;
    for (int i = 0; i < Math.min(plan.batch().size(), BATCH_AXES); i++) {
      count *= plan.batch().get(i).length();
    }
    this.matrices = count;
  }

  static void run(Launcher launcher, MatmulPlan plan) {
    boolean transposes = plan.rows().length() == 1 && isMatvec(plan.transposed());
    new MatmulKernels(launcher, transposes ? plan.transposed() : plan).run();
  }

  private void run() {
    if (!launcher.usesCpuSchedule()) {
      runOnGpu();
    } else if (isMatvec(plan)) {
      runMatvecOnCpu();
    } else {
      runOnCpu();
    }
  }

  /** Whether {@code matvec_cpu.cl} can do the work. */
  private static boolean isMatvec(MatmulPlan plan) {
    return plan.columns().length() == 1
        && !Kind.isComplex(plan.type())
        && (plan.rows().left() == 1 || plan.isContiguousDot());
  }

  private void runMatvecOnCpu() {
    long rows = plan.rows().length();
    int itemSize = plan.type().itemSize();
    int cores = launcher.threads();
    long rowTiles = share(ceilDiv(rows, MAX_MATVEC_ROWS), 1, (int) ceilDiv(cores, matrices));
    long tileRows = share(rows, rowTiles, 2 * VECTOR_BYTES / itemSize);
    long groups = Math.min((long) cores * GROUPS_PER_CORE, matrices * ceilDiv(rows, tileRows));
    KernelSource source =
        source("linalg/matvec_cpu")
            .define("LANES", MatmulPlan.DOT_BYTES / itemSize)
            .define("MAX_ROWS", MAX_MATVEC_ROWS);
    launch(source, "matvec_cpu", geometry(tileRows, 1, 0), groups, 1, null);
  }

  private void runOnCpu() {
    int itemSize = plan.type().itemSize();
    int partSize = Kind.part(plan.type()).itemSize();
    long columns = plan.columns().length();
    long rows = plan.rows().length();
    int cores = launcher.threads();
    double terms = (double) (matrices * rows * columns) * (double) plan.depth().length();
    int groupsPerCore = (int) Math.min(terms / cores / MIN_TERMS_PER_GROUP, GROUPS_PER_CORE);
    long wanted = cores == 1 ? 1 : (long) cores * Math.max(groupsPerCore, 1);
    int vectorBytes =
        launcher.info().vectorBytes() > VECTOR_BYTES ? 2 * VECTOR_BYTES : VECTOR_BYTES;
    long columnTiles = ceilDiv(columns, BLOCK_ROW_BYTES / itemSize);
    // Each tile reads its own share of both factors, which is least in all if the tiles are square.
    while (2 * matrices * columnTiles <= wanted
        && 4 * matrices * columnTiles * columnTiles * rows <= wanted * columns
        && columns * itemSize >= 2 * columnTiles * MIN_TILE_ROW_BYTES) {
      columnTiles *= 2;
    }
    long tileColumns = share(columns, columnTiles, 2 * vectorBytes / itemSize);
    long strips = matrices * ceilDiv(columns, tileColumns);
    // Each tile packs its own block of the right factor, so tiles are as tall as the cores allow.
    boolean dividesEvenly = strips % cores == 0;
    long rowTiles = dividesEvenly && strips > cores ? 1 : ceilDiv(wanted, strips);
    if (strips < wanted && !dividesEvenly) {
      rowTiles = share(rowTiles, 1, cores);
    }
    long tileRows = share(rows, Math.min(rowTiles, ceilDiv(rows, MIN_TILE_ROWS)), MICRO_PANEL_ROWS);
    long tiles = strips * ceilDiv(rows, tileRows);
    long groups = tiles < 2 * wanted ? tiles : wanted;
    KernelSource source =
        source("linalg/matmul_cpu")
            .define("LANES", vectorBytes / partSize)
            .define("MICRO_PANEL_ROWS", MICRO_PANEL_ROWS)
            .define("PACKED_ROWS", PACKED_ROWS);
    long depth = Math.min(plan.depth().length() * Kind.parts(plan.type()), BLOCK_DEPTH);
    long scratchBytes = depth * (tileColumns * itemSize + (long) PACKED_ROWS * partSize);
    try (Memory scratch = launcher.scratch(groups * scratchBytes)) {
      long parts = scratchBytes / partSize;
      launch(
          source, "matmul_cpu", geometry(tileRows, tileColumns, parts), groups, 1, scratch.block());
    }
  }

  private void runOnGpu() {
    int side = 1 << (Integer.numberOfTrailingZeros(launcher.groupSize()) / 2);
    KernelSource source = source("linalg/matmul_gpu").define("LANES", 1).define("SIDE", side);
    long rows = plan.rows().length();
    long columns = plan.columns().length();
    boolean isNarrow = Math.min(rows, columns) <= side;
    if (side < MIN_GROUP_SIDE
        || rows * columns < MIN_TILED_ELEMENTS
        || (isNarrow && plan.depth().length() <= MAX_TERMS_PER_ITEM)) {
      runThinOnGpu(source, side * side);
    } else {
      runTiledOnGpu(source, side, isNarrow);
    }
  }

  private void runThinOnGpu(KernelSource source, int groupSize) {
    long wanted = ceilDiv(plan.depth().length(), MAX_TERMS_PER_ITEM);
    long sharers = Long.highestOneBit(Math.min(wanted, Math.min(MAX_SHARERS, groupSize)));
    long items = matrices * plan.rows().length() * plan.columns().length() * sharers;
    long[] geometry = geometry(1, 1, 0);
    geometry[SHARER_BITS_FIELD] = Long.numberOfTrailingZeros(sharers);
    launch(source, "matmul_thin", geometry, ceilDiv(items, groupSize), groupSize, null);
  }

  /** The shapes keep both buffers of both factors within 32 KiB of local memory. */
  private void runTiledOnGpu(KernelSource source, int side, boolean isNarrow) {
    long rows = plan.rows().length();
    long columns = plan.columns().length();
    int itemSize = plan.type().itemSize();
    // Blocks of 8 × 8 read local memory half as often, if the registers hold them and the larger
    // tiles still occupy the whole device.
    boolean isLarge =
        itemSize == Float.BYTES
            && matrices * (rows / (8L * side)) * (columns / (8L * side))
                >= launcher.info().computeUnits();
    int block = isLarge ? 8 : 4;
    // Intel's registers do not hold 4 × 4 of the widest elements.
    int shortBlock = itemSize > Double.BYTES ? 2 : block;
    int rowBlock = rows <= side ? 1 : shortBlock;
    int columnBlock = columns <= side ? 1 : isNarrow ? shortBlock : block;
    // A narrow product is bound by memory, so it takes longer runs of each line.
    source
        .define("TILE_DEPTH", isNarrow ? 16 : 8)
        .define("ROW_BLOCK", rowBlock)
        .define("COLUMN_BLOCK", columnBlock);
    long tiles =
        ceilDiv(rows, (long) rowBlock * side) * ceilDiv(columns, (long) columnBlock * side);
    launch(source, "matmul_tiled", geometry(1, 1, 0), matrices * tiles, side * side, null);
  }

  private KernelSource source(String file) {
    DType type = plan.type();
    return new KernelSource("common/transpose", "linalg/matmul", file)
        .define("PART", TypeNames.of(Kind.isInteger(type) ? Kind.bitsType(type) : type))
        .define("PARTS", Kind.parts(type))
        .define("FLOATING", Kind.isInteger(type) ? 0 : 1)
        .define("BLOCK_DEPTH", BLOCK_DEPTH)
        .define("BATCH_AXES", BATCH_AXES);
  }

  /** The fields of the kernels' struct, for the first matrix. */
  private long[] geometry(long tileRows, long tileColumns, long scratchParts) {
    long[] fields = new long[SHARER_BITS_FIELD + 1];
    put(fields, 0, plan.rows());
    put(fields, 1, plan.columns());
    put(fields, 2, plan.depth());
    for (int i = 0; i < BATCH_AXES; i++) {
      put(fields, 3 + i, i < plan.batch().size() ? plan.batch().get(i) : Axis.SINGLE);
    }
    System.arraycopy(plan.origins(0), 0, fields, ORIGINS_FIELD, 3);
    fields[ORIGINS_FIELD + 3] = matrices;
    fields[ORIGINS_FIELD + 4] = plan.update().sign(0);
    fields[ORIGINS_FIELD + 5] = tileRows;
    fields[ORIGINS_FIELD + 6] = tileColumns;
    fields[ORIGINS_FIELD + 7] = scratchParts;
    return fields;
  }

  private static void put(long[] fields, int place, Axis axis) {
    fields[AXIS_FIELDS * place] = axis.length();
    fields[AXIS_FIELDS * place + 1] = axis.output();
    fields[AXIS_FIELDS * place + 2] = axis.left();
    fields[AXIS_FIELDS * place + 3] = axis.right();
  }

  /** Launches once for each index of the batch axes that the kernel does not handle. */
  private void launch(
      KernelSource source,
      String kernel,
      long[] geometry,
      long groups,
      int groupSize,
      @Nullable Block scratch) {
    Block output = plan.output().block();
    List<Block> blocks =
        scratch == null
            ? List.of(output, plan.left().block(), plan.right().block())
            : List.of(output, plan.left().block(), plan.right().block(), scratch);
    if (matrices == plan.matrices()) {
      Launch launch = new Launch(source, kernel, KernelArguments.of(geometry), groups, groupSize);
      launcher.launch(launch, blocks, plan.output().span());
      return;
    }
    launcher.launchAll(
        () ->
            LongStream.range(0, plan.matrices() / matrices)
                .mapToObj(index -> movedTo(geometry, index * matrices))
                .map(moved -> new Launch(source, kernel, moved, groups, groupSize)),
        blocks,
        plan.output().span());
  }

  private KernelArguments movedTo(long[] geometry, long matrix) {
    long[] moved = geometry.clone();
    System.arraycopy(plan.origins(matrix), 0, moved, ORIGINS_FIELD, 3);
    return KernelArguments.of(moved);
  }

  /** The size of each of {@code shares} pieces that cover a length, rounded up to the granule. */
  private static long share(long length, long shares, int granule) {
    return ceilDiv(ceilDiv(length, shares), granule) * granule;
  }
}
