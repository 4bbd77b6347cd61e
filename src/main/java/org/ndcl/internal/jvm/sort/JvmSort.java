package org.ndcl.internal.jvm.sort;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.util.Parallel;

/**
 * Sorts rows in Java. A row that fits the cache is sorted on the heap. A longer one is first
 * distributed into buckets that do, so the heap never holds much of an array.
 */
public final class JvmSort {
  private static final int MAX_SHORT_ROW_LENGTH = 1 << 16;
  private static final int BUCKET_LENGTH = 1 << 14;
  private static final int MAX_BUCKETS = 1 << 10;
  private static final int MAX_CHUNKS = 64;
  private static final int BATCH = 512;

  /** Sorting an element costs about as much as this many elements of a cheap map. */
  private static final int WORK_PER_ELEMENT = 8;

  private final HostBytes input;
  private final HostBytes output;
  private final long first;
  private final long length;
  private final int size;
  private final boolean indexed;
  private final boolean floating;
  private final long flip;
  private final long largestKey;
  private final long infinity;

  private JvmSort(SortPlan plan) {
    this.input = plan.input().block().awaitBytes();
    this.output = plan.output().block().awaitBytes();
    this.first = plan.input().layout().offset();
    this.length = plan.length();
    this.size = plan.itemSize();
    this.indexed = plan.indexed();
    this.floating = plan.isFloating();
    this.flip = plan.flip();
    this.largestKey = plan.largestKey();
    this.infinity = plan.infinity();
  }

  public static void run(SortPlan plan) {
    JvmSort sort = new JvmSort(plan);
    long work = plan.rows() * plan.length() * WORK_PER_ELEMENT;
    if (plan.length() <= MAX_SHORT_ROW_LENGTH) {
      Parallel.forRanges(plan.rows(), work, sort::sortShortRows);
    } else if (WordSort.suits(plan)) {
      WordSort.run(plan);
    } else {
      sort.sortLongRows(plan.rows(), plan.input().type());
    }
  }

  private void sortShortRows(long from, long to) {
    int count = (int) length;
    KeySorter sorter = new KeySorter(count);
    long[] bits = new long[count];
    for (long row = from; row < to; row++) {
      long start = row * length;
      read(input, first + start, count, bits, sorter.keys());
      sorter.sort(count);
      for (int rank = 0; rank < count; rank++) {
        int index = sorter.indexAt(rank);
        write(start + rank, indexed ? index : bits[index]);
      }
    }
  }

  private void sortLongRows(long rows, DType type) {
    try (Memory labels = JvmBackend.scratch(DType.INT16, length);
        Memory bucketed = JvmBackend.scratch(type, indexed ? length : 1)) {
      for (long row = 0; row < rows; row++) {
        new LongRow(row * length, labels.block().awaitBytes(), bucketed.block().awaitBytes())
            .sort();
      }
    }
  }

  private void read(HostBytes source, long start, int count, long[] bits, long[] keys) {
    for (int i = 0; i < count; i++) {
      bits[i] = source.bitsAt((start + i) * size, size);
      keys[i] = keyOf(bits[i]);
    }
  }

  /** Writes an element's bits or its position, whichever the output takes. */
  private void write(long place, long result) {
    int resultSize = indexed ? Long.BYTES : size;
    output.putBits(place * resultSize, resultSize, result);
  }

  private long keyOf(long bits) {
    if (!floating) {
      return bits ^ flip;
    }
    long magnitude = bits & largestKey;
    long sign = bits >> (Long.SIZE - 1);
    return magnitude > infinity ? largestKey : ((magnitude ^ sign) - sign) ^ flip;
  }

  /** The sample sort of one long row. Threads distribute its chunks, and then sort its buckets. */
  private final class LongRow {
    private final long start;
    private final HostBytes labels;
    private final HostBytes bucketed;
    private final long bucketedStart;
    private final int buckets;
    private final int chunks;
    private final Splitters splitters;

    /**
     * For each chunk and bucket: first a count, then the next free position, and finally the end.
     */
    private final long[][] places;

    /** Elements are distributed into the output, or into scratch memory for an argsort. */
    LongRow(long start, HostBytes labels, HostBytes scratchElements) {
      this.start = start;
      this.labels = labels;
      this.bucketed = indexed ? scratchElements : output;
      this.bucketedStart = indexed ? 0 : start;
      this.buckets = (int) Math.min(Long.highestOneBit(length / BUCKET_LENGTH), MAX_BUCKETS);
      this.chunks = Math.min(buckets, MAX_CHUNKS);
      this.splitters = new Splitters(buckets, length, column -> keyOf(bitsAt(column)));
      this.places = new long[chunks][buckets];
    }

    void sort() {
      forEach(chunks, this::classify);
      long place = 0;
      for (int bucket = 0; bucket < buckets; bucket++) {
        for (long[] ofChunk : places) {
          long count = ofChunk[bucket];
          ofChunk[bucket] = place;
          place += count;
        }
      }
      forEach(chunks, this::distribute);
      Parallel.forRanges(buckets, length * WORK_PER_ELEMENT, this::sortBuckets);
    }

    private void forEach(int count, IntConsumer step) {
      Parallel.forRanges(
          count,
          length * WORK_PER_ELEMENT,
          (from, to) -> IntStream.range((int) from, (int) to).forEach(step));
    }

    private void classify(int chunk) {
      long[] bits = new long[BATCH];
      long[] keys = new long[BATCH];
      int[] found = new int[BATCH];
      long[] counts = places[chunk];
      long end = chunkStart(chunk + 1);
      for (long column = chunkStart(chunk); column < end; column += BATCH) {
        int count = (int) Math.min(BATCH, end - column);
        read(input, first + start + column, count, bits, keys);
        splitters.classify(keys, count, found);
        for (int i = 0; i < count; i++) {
          labels.putBits((column + i) * Short.BYTES, Short.BYTES, found[i]);
          counts[found[i]]++;
        }
      }
    }

    private void distribute(int chunk) {
      long[] next = places[chunk];
      long end = chunkStart(chunk + 1);
      for (long column = chunkStart(chunk); column < end; column++) {
        long place = next[(int) labels.bitsAt(column * Short.BYTES, Short.BYTES)]++;
        bucketed.putBits((bucketedStart + place) * size, size, bitsAt(column));
        if (indexed) {
          write(start + place, column);
        }
      }
    }

    private void sortBuckets(long from, long to) {
      int longest = IntStream.range((int) from, (int) to).map(this::unsorted).max().orElse(0);
      KeySorter sorter = new KeySorter(longest);
      long[] results = new long[longest];
      for (int bucket = (int) from; bucket < to; bucket++) {
        int count = unsorted(bucket);
        long place = bucketStart(bucket);
        read(bucketed, bucketedStart + place, count, results, sorter.keys());
        if (indexed) {
          for (int i = 0; i < count; i++) {
            results[i] = output.longAt(start + place + i);
          }
        }
        sorter.sort(count);
        for (int rank = 0; rank < count; rank++) {
          write(start + place + rank, results[sorter.indexAt(rank)]);
        }
      }
    }

    /** How many of a bucket's elements are still to be sorted. */
    private int unsorted(int bucket) {
      return splitters.holdsOneKey(bucket)
          ? 0
          : Math.toIntExact(bucketStart(bucket + 1) - bucketStart(bucket));
    }

    private long bucketStart(int bucket) {
      return bucket == 0 ? 0 : places[chunks - 1][bucket - 1];
    }

    private long chunkStart(int chunk) {
      return length * chunk / chunks;
    }

    private long bitsAt(long column) {
      return input.bitsAt((first + start + column) * size, size);
    }
  }
}
