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
public final class JvmSort implements Parallel.Range {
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
      Parallel.forRanges(plan.rows(), work, sort);
    } else if (WordSort.suits(plan)) {
      WordSort.run(plan);
    } else {
      sort.sortLongRows(plan.rows(), plan.input().type());
    }
  }

  /** Sorts a range of short rows. Very short ones move to and from memory several at a time. */
  @Override
  public void run(long from, long to) {
    int rowLength = (int) length;
    int most = to - from == 1 ? rowLength : Math.max(BATCH / rowLength, 1) * rowLength;
    try (KeySorter sorter = KeySorter.open(most)) {
      for (long start = from * length; start < to * length; start += most) {
        int count = (int) Math.min(most, to * length - start);
        read(input, first + start, count, sorter);
        if (indexed) {
          number(sorter.payloads, count, rowLength);
        }
        sorter.sortRows(count, rowLength);
        write(start, count, sorter);
      }
    }
  }

  /** Gives each element its position in its row. */
  private static void number(long[] positions, int count, int rowLength) {
    for (int i = 0, position = 0; i < count; i++) {
      positions[i] = position;
      position = position + 1 < rowLength ? position + 1 : 0;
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

  /** Gives a sorter the keys of some elements, and their bits as payloads. */
  private void read(HostBytes source, long start, int count, KeySorter sorter) {
    long[] bits = sorter.payloads;
    if (size == Long.BYTES) {
      source.read(start * size, size, bits, 0, count);
    } else if (size == Integer.BYTES) {
      int[] words = sorter.words;
      for (int done = 0; done < count; done += words.length) {
        int taken = Math.min(words.length, count - done);
        source.read((start + done) * size, size, words, 0, taken);
        for (int i = 0; i < taken; i++) {
          bits[done + i] = words[i];
        }
      }
    } else {
      for (int i = 0; i < count; i++) {
        bits[i] = source.bitsAt((start + i) * size, size);
      }
    }
    makeKeys(bits, sorter.keys, count);
  }

  private void makeKeys(long[] bits, long[] keys, int count) {
    for (int i = 0; i < count; i++) {
      keys[i] = keyOf(bits[i]);
    }
  }

  /** Writes the sorted payloads, which are elements' bits or positions, as the output takes. */
  private void write(long start, int count, KeySorter sorter) {
    long[] results = sorter.sortedPayloads(count);
    if (indexed || size == Long.BYTES) {
      output.write(start * Long.BYTES, Long.BYTES, results, 0, count);
    } else if (size == Integer.BYTES) {
      int[] words = sorter.words;
      for (int done = 0; done < count; done += words.length) {
        int taken = Math.min(words.length, count - done);
        for (int i = 0; i < taken; i++) {
          words[i] = (int) results[done + i];
        }
        output.write((start + done) * size, size, words, 0, taken);
      }
    } else {
      for (int i = 0; i < count; i++) {
        output.putBits((start + i) * size, size, results[i]);
      }
    }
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
      int[] found = new int[BATCH];
      long[] counts = places[chunk];
      long end = chunkStart(chunk + 1);
      try (KeySorter sorter = KeySorter.open(BATCH)) {
        for (long column = chunkStart(chunk); column < end; column += BATCH) {
          int count = (int) Math.min(BATCH, end - column);
          read(input, first + start + column, count, sorter);
          splitters.classify(sorter.keys, count, found);
          for (int i = 0; i < count; i++) {
            labels.putBits((column + i) * Short.BYTES, Short.BYTES, found[i]);
            counts[found[i]]++;
          }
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
          output.putLong((start + place) * Long.BYTES, column);
        }
      }
    }

    private void sortBuckets(long from, long to) {
      int longest = IntStream.range((int) from, (int) to).map(this::unsorted).max().orElse(0);
      try (KeySorter sorter = KeySorter.open(longest)) {
        for (int bucket = (int) from; bucket < to; bucket++) {
          int count = unsorted(bucket);
          if (count == 0) {
            continue;
          }
          long place = bucketStart(bucket);
          read(bucketed, bucketedStart + place, count, sorter);
          if (indexed) {
            output.read((start + place) * Long.BYTES, Long.BYTES, sorter.payloads, 0, count);
          }
          sorter.sortRows(count, count);
          write(start + place, count, sorter);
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
