package org.ndcl.spark;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;

/**
 * An array on a Spark cluster, cut along its first axis into blocks. {@link NdSpark} makes one.
 *
 * <pre>{@code
 * BlockArray z = x.subtract(x.mean(0)).divide(x.std(0));
 * z.mapBlocks(block -> block.tanh().sum(1)).saveShards("hdfs:///data/scores");
 * }</pre>
 *
 * <p>It is immutable and lazy, as an RDD is. A method that returns a {@code BlockArray} checks its
 * arguments and computes nothing; its work is fused with the steps around it when a reduction, a
 * save or {@link #toNdArray()} runs a job. A failure in a task reaches the caller as Spark's {@code
 * SparkException}.
 *
 * <p>Reductions return local arrays, with the dtypes and the special cases of {@link NdArray}'s. To
 * keep one on the cluster that spares the first axis, call it inside {@link #mapBlocks(Function)}.
 */
public final class BlockArray {
  private final Node node;

  BlockArray(Node node) {
    this.node = node;
  }

  /** {@return the lengths of the axes} */
  public Shape shape() {
    return node.split().shape();
  }

  /**
   * {@return the length of an axis}
   *
   * @param axis the axis; a negative one counts from the end
   */
  public long shape(int axis) {
    return shape().get(axis);
  }

  /** {@return the number of axes, which is at least 1} */
  public int ndim() {
    return shape().ndim();
  }

  /** {@return the number of elements} */
  public long size() {
    return shape().size();
  }

  /** {@return the type of the elements} */
  public DType dtype() {
    return node.split().dtype();
  }

  /** {@return the number of rows in each block} */
  public long[] blockRows() {
    return node.split().blockRows();
  }

  /**
   * {@return the same elements in other blocks} They move in a shuffle.
   *
   * @param rows the number of rows in each block but the last
   */
  public BlockArray reblock(long rows) {
    return new BlockArray(Exchange.recut(node, Split.even("reblock", dtype(), shape(), rows)));
  }

  /**
   * {@return the results of a function for all blocks} It runs on the task's device, and the arrays
   * that it makes are released when the task ends. Spark may call it again for the same block, and
   * must then get the same result. The driver tries it on a few rows of zeros, to find the result's
   * dtype and shape.
   *
   * @param function takes a read-only block and returns as many rows; it may capture a {@link
   *     BroadcastArray}, but no {@link NdArray}
   */
  public BlockArray mapBlocks(Function<NdArray, NdArray> function) {
    return apply(unary("mapBlocks", function, 0), List.of(node));
  }

  /**
   * {@return the results of a function for all blocks, with no trial on the driver}
   *
   * @param function as for {@link #mapBlocks(Function)}
   * @param shape the shape of the whole result
   * @param dtype its dtype
   */
  public BlockArray mapBlocks(Function<NdArray, NdArray> function, Shape shape, DType dtype) {
    return apply(unary("mapBlocks", function, 0), List.of(node), shape, dtype);
  }

  /**
   * {@return the results of a function for the blocks of two arrays} If those are cut in different
   * places, the array with the narrower rows is shuffled to match the other.
   *
   * @param other an array with as many rows
   * @param function as for {@link #mapBlocks(Function)}, but it takes the same rows of both arrays
   */
  public BlockArray zipBlocks(BlockArray other, Function2<NdArray, NdArray, NdArray> function) {
    Objects.requireNonNull(function, "function");
    return zipBlocks(List.of(this, other), blocks -> function.call(blocks.get(0), blocks.get(1)));
  }

  /**
   * {@return the results of a function for the blocks of any number of arrays}
   *
   * @param arrays arrays with the same number of rows
   * @param function as for {@link #mapBlocks(Function)}, but it takes the same rows of every array
   */
  public static BlockArray zipBlocks(
      List<BlockArray> arrays, Function<List<NdArray>, NdArray> function) {
    return apply(new BlockFunction("zipBlocks", function, 0), aligned(arrays));
  }

  /**
   * {@return the results of a function for the blocks of arrays, with no trial on the driver}
   *
   * @param arrays arrays with the same number of rows
   * @param function as for {@link #zipBlocks(List, Function)}
   * @param shape the shape of the whole result
   * @param dtype its dtype
   */
  public static BlockArray zipBlocks(
      List<BlockArray> arrays,
      Function<List<NdArray>, NdArray> function,
      Shape shape,
      DType dtype) {
    return apply(new BlockFunction("zipBlocks", function, 0), aligned(arrays), shape, dtype);
  }

  /**
   * {@return the results of a stencil, which sees each block between its neighbouring rows} Only
   * those rows move. This array is computed once for them and once for the blocks, unless it is
   * cached.
   *
   * @param width how many rows to add before and after each block; it may exceed a block's length
   * @param mode what lies beyond the ends of the array, as in {@link Nd#pad}; the constant is 0
   * @param function as for {@link #mapBlocks(Function)}, but it returns {@code 2 * width} fewer
   *     rows than it takes
   */
  public BlockArray mapWithHalo(int width, PadMode mode, Function<NdArray, NdArray> function) {
    List<Node> surrounded = List.of(Halo.around(node, width, mode));
    BlockFunction stencil = unary("mapWithHalo", function, 2L * width);
    return new BlockArray(stencil.apply(surrounded, stencil.resultOf(List.of(node))));
  }

  /**
   * {@return the results of a stencil, with no trial on the driver}
   *
   * @param width how many rows to add before and after each block
   * @param mode what lies beyond the ends of the array
   * @param function as for {@link #mapWithHalo(int, PadMode, Function)}
   * @param shape the shape of the whole result
   * @param dtype its dtype
   */
  public BlockArray mapWithHalo(
      int width, PadMode mode, Function<NdArray, NdArray> function, Shape shape, DType dtype) {
    List<Node> surrounded = List.of(Halo.around(node, width, mode));
    Split result = node.split().holding("mapWithHalo", dtype, shape);
    return new BlockArray(unary("mapWithHalo", function, 2L * width).apply(surrounded, result));
  }

  /**
   * {@return the elements converted as by {@link NdArray#astype}}
   *
   * @param dtype the new type
   */
  public BlockArray astype(DType dtype) {
    return new BlockArray(Rowwise.map("astype", node, block -> block.astype(dtype)));
  }

  /**
   * {@return {@code this + other}, broadcast and promoted as in NumPy} The result must have this
   * array's number of axes and of rows.
   *
   * @param other a scalar, a local array or Java data, or a {@code BlockArray} with the same number
   *     of axes and of rows
   */
  public BlockArray add(Object other) {
    return new BlockArray(Arithmetic.elementwise("add", Nd::add, node, other));
  }

  /**
   * {@return {@code this - other}}
   *
   * @param other as for {@link #add}
   */
  public BlockArray subtract(Object other) {
    return new BlockArray(Arithmetic.elementwise("subtract", Nd::subtract, node, other));
  }

  /**
   * {@return {@code this * other}}
   *
   * @param other as for {@link #add}
   */
  public BlockArray multiply(Object other) {
    return new BlockArray(Arithmetic.elementwise("multiply", Nd::multiply, node, other));
  }

  /**
   * {@return {@code this / other}}
   *
   * @param other as for {@link #add}
   */
  public BlockArray divide(Object other) {
    return new BlockArray(Arithmetic.elementwise("divide", Nd::divide, node, other));
  }

  /**
   * {@return {@code this ** other}}
   *
   * @param other as for {@link #add}
   */
  public BlockArray pow(Object other) {
    return new BlockArray(Arithmetic.elementwise("pow", Nd::pow, node, other));
  }

  /**
   * {@return {@code this @ matrix}} This array needs at least two axes.
   *
   * @param matrix a local matrix or vector, which goes to every executor
   */
  public BlockArray matmul(NdArray matrix) {
    return new BlockArray(Arithmetic.matmul(node, matrix));
  }

  /** {@return the inner products of this matrix's columns, {@code x.conj().T @ x}} */
  public NdArray gram() {
    return Reductions.gram(node);
  }

  /**
   * {@return the sum}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray sum(int... axes) {
    return sum(orAll(axes));
  }

  /**
   * {@return the sum}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray sum(Axes axes) {
    return Reductions.repeated("sum", Nd::sum, node, axes);
  }

  /**
   * {@return the product}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray prod(int... axes) {
    return prod(orAll(axes));
  }

  /**
   * {@return the product}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray prod(Axes axes) {
    return Reductions.repeated("prod", Nd::prod, node, axes);
  }

  /**
   * {@return the mean}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray mean(int... axes) {
    return mean(orAll(axes));
  }

  /**
   * {@return the mean}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray mean(Axes axes) {
    return Reductions.mean(node, axes);
  }

  /**
   * {@return the variance}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray var(int... axes) {
    return var(orAll(axes));
  }

  /**
   * {@return the variance}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray var(Axes axes) {
    return var(axes, 0);
  }

  /**
   * {@return the variance}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the number of elements: NumPy's {@code ddof}
   */
  public NdArray var(Axes axes, double correction) {
    return Reductions.var(node, axes, correction);
  }

  /**
   * {@return the standard deviation}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray std(int... axes) {
    return std(orAll(axes));
  }

  /**
   * {@return the standard deviation}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray std(Axes axes) {
    return std(axes, 0);
  }

  /**
   * {@return the standard deviation}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the number of elements: NumPy's {@code ddof}
   */
  public NdArray std(Axes axes, double correction) {
    return Reductions.std(node, axes, correction);
  }

  /**
   * {@return the least element}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray min(int... axes) {
    return min(orAll(axes));
  }

  /**
   * {@return the least element}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray min(Axes axes) {
    return Reductions.repeated("min", Nd::min, node, axes);
  }

  /**
   * {@return the greatest element}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray max(int... axes) {
    return max(orAll(axes));
  }

  /**
   * {@return the greatest element}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray max(Axes axes) {
    return Reductions.repeated("max", Nd::max, node, axes);
  }

  /**
   * {@return the index of the first least element}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray argmin(int... axes) {
    return argmin(orAll(axes));
  }

  /**
   * {@return the index of the first least element}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray argmin(Axes axes) {
    return Reductions.position("argmin", Nd::argmin, Nd::min, node, axes);
  }

  /**
   * {@return the index of the first greatest element}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray argmax(int... axes) {
    return argmax(orAll(axes));
  }

  /**
   * {@return the index of the first greatest element}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray argmax(Axes axes) {
    return Reductions.position("argmax", Nd::argmax, Nd::max, node, axes);
  }

  /**
   * {@return whether no element is zero}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray all(int... axes) {
    return all(orAll(axes));
  }

  /**
   * {@return whether no element is zero}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray all(Axes axes) {
    return Reductions.repeated("all", Nd::all, node, axes);
  }

  /**
   * {@return whether some element is not zero}
   *
   * @param axes the axes to reduce; with none, all
   */
  public NdArray any(int... axes) {
    return any(orAll(axes));
  }

  /**
   * {@return whether some element is not zero}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray any(Axes axes) {
    return Reductions.repeated("any", Nd::any, node, axes);
  }

  /** {@return this array, whose blocks Spark now keeps in memory or on disk once it has them} */
  public BlockArray cache() {
    return persist(StorageLevel.MEMORY_AND_DISK());
  }

  /**
   * {@return this array, whose blocks Spark now keeps as raw bytes once it has them}
   *
   * @param level where to keep them
   */
  public BlockArray persist(StorageLevel level) {
    node.persist(level);
    return this;
  }

  /** {@return this array, whose blocks Spark no longer keeps} */
  public BlockArray unpersist() {
    node.unpersist();
    return this;
  }

  /**
   * {@return the whole array, on the driver's default device}
   *
   * @throws IllegalArgumentException if it is larger than {@code spark.driver.maxResultSize}
   */
  public NdArray toNdArray() {
    return LocalArrays.gather("toNdArray", node, "use saveShards");
  }

  /**
   * {@return a lazy DataFrame with this matrix's rows, or with this vector as its one column} A
   * dtype that Spark lacks becomes the next wider type, and {@code UINT64} a decimal.
   *
   * @param names one for each column; with none, they are {@code _c0}, {@code _c1} and so on
   * @throws IllegalArgumentException if the array is complex or has more than two axes
   */
  public Dataset<Row> toDataFrame(String... names) {
    return FrameExport.of(node, names);
  }

  /**
   * Writes one {@code .npy} file. Its bytes pass through the driver, so {@link #saveShards} is
   * faster. A save that fails leaves an existing file as it was.
   *
   * @param path a path or URI in a file system that the driver and the executors share
   * @throws IOException if the driver cannot write there, or the path is a folder
   */
  public void save(String path) throws IOException {
    NpySaver.saveFile(node, path);
  }

  /**
   * Writes a folder with a file for each block: {@code part-00000.npy} and so on. It replaces a
   * folder of such shards, and a save that fails leaves that as it was.
   *
   * @param path a path or URI in a file system that the driver and the executors share
   * @throws IOException if the driver cannot write there, or something other than shards is there
   */
  public void saveShards(String path) throws IOException {
    NpySaver.saveShards(node, path);
  }

  /** {@return the dtype, the shape and the number of blocks; it computes nothing} */
  @Override
  public String toString() {
    return "BlockArray(" + dtype() + ", " + shape() + ", blocks=" + node.split().blocks() + ")";
  }

  Node node() {
    return node;
  }

  private static Axes orAll(int[] axes) {
    return axes.length == 0 ? Axes.ALL : Axes.of(axes);
  }

  private static List<Node> aligned(List<BlockArray> arrays) {
    return Exchange.align("zipBlocks", arrays.stream().map(BlockArray::node).toList());
  }

  private static BlockFunction unary(
      String name, Function<NdArray, NdArray> function, long extraRows) {
    Objects.requireNonNull(function, "function");
    return new BlockFunction(name, blocks -> function.call(blocks.get(0)), extraRows);
  }

  private static BlockArray apply(BlockFunction function, List<Node> inputs) {
    return new BlockArray(function.apply(inputs, function.resultOf(inputs)));
  }

  private static BlockArray apply(
      BlockFunction function, List<Node> inputs, Shape shape, DType dtype) {
    Split result = inputs.get(0).split().holding(function.name(), dtype, shape);
    return new BlockArray(function.apply(inputs, result));
  }
}
