package org.ndcl.internal.jvm.sort;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.jvm.sort.Words.Run;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.util.Parallel;

/**
 * A radix sort for long rows of four-byte elements. It counts the keys by their leading bits, joins
 * neighbouring bins into buckets that fit the cache, and moves each element to its bucket. So the
 * row crosses memory once, and {@link Words} finishes each bucket. With keys so short and no
 * indices to move, this beats the sample sort of {@link JvmSort}.
 */
final class WordSort {
  private static final int MAX_BIN_BITS = 16;

  /** There is a bin for about 2 to this power of the elements. */
  private static final int SPARE_BITS = 7;

  private static final int BUCKET_LENGTH = 1 << 15;

  /** A longer bucket, which is a single bin, is distributed again by its further bits. */
  private static final int MAX_BUCKET_LENGTH = 1 << 17;

  private static final int BATCH = 1024;

  /** Threads take chunks of a row. Their counts must fit an int. */
  private static final int MAX_CHUNK_LENGTH = 1 << 30;

  private static final int CHUNKS_PER_THREAD = 2;
  private static final int WORK_PER_ELEMENT = 2;

  private record Bucket(Run run, int firstBin, int lastBin) {}

  private final SortPlan plan;
  private final Run source;
  private final Run target;
  private final int binBits;
  private final int shift;
  private final int chunks;
  private final int[][] counts;
  private final List<Bucket> buckets = new ArrayList<>();
  private final char[] bucketOfBin;

  /** The keys differ only in so many of their lowest bits. */
  private WordSort(SortPlan plan, Run source, Run target, int bits) {
    long length = source.length();
    long forThreads = (long) Runtime.getRuntime().availableProcessors() * CHUNKS_PER_THREAD;
    this.plan = plan;
    this.source = source;
    this.target = target;
    this.binBits = Math.min(Math.min(bits, MAX_BIN_BITS), KeySorter.bitLength(length) - SPARE_BITS);
    this.shift = bits - binBits;
    this.chunks = (int) (Math.min(forThreads, length / BUCKET_LENGTH) + length / MAX_CHUNK_LENGTH);
    this.counts = new int[chunks][1 << binBits];
    this.bucketOfBin = new char[1 << binBits];
  }

  static boolean suits(SortPlan plan) {
    return plan.itemSize() == Integer.BYTES && !plan.indexed();
  }

  static void run(SortPlan plan) {
    long length = plan.length();
    HostBytes input = plan.input().block().awaitBytes();
    HostBytes output = plan.output().block().awaitBytes();
    for (long row = 0; row < plan.rows(); row++) {
      Run source = new Run(input, plan.input().layout().offset() + row * length, length);
      new WordSort(plan, source, new Run(output, row * length, length), Integer.SIZE).sort();
    }
  }

  private void sort() {
    forEachBatch((words, bins, count, chunk) -> Words.count(bins, count, counts[chunk]));
    long[][] places = formBuckets();
    forEachBatch((words, bins, count, chunk) -> distribute(words, bins, count, places[chunk]));
    Parallel.forRanges(buckets.size(), source.length() * WORK_PER_ELEMENT, this::sortShortBuckets);
    for (Bucket bucket : buckets) {
      if (bucket.run.length() > MAX_BUCKET_LENGTH && shift > 0) {
        sortAgain(bucket.run);
      }
    }
  }

  /** Returns, for each chunk and bucket, the byte at which the first element goes. */
  private long[][] formBuckets() {
    List<long[]> shares = new ArrayList<>();
    long start = 0;
    for (int bin = 0; start < source.length(); ) {
      while (total(bin) == 0) {
        bin++;
      }
      long[] share = new long[chunks];
      int first = bin;
      int last = bin;
      long length = 0;
      for (long total; bin < bucketOfBin.length; bin++, length += total) {
        total = total(bin);
        if (bin > first && length + total > BUCKET_LENGTH) {
          break;
        }
        bucketOfBin[bin] = (char) buckets.size();
        last = total > 0 ? bin : last;
        for (int chunk = 0; chunk < chunks; chunk++) {
          share[chunk] += counts[chunk][bin];
        }
      }
      buckets.add(new Bucket(target.part(start, length), first, last));
      shares.add(share);
      start += length;
    }
    long[][] places = new long[chunks][buckets.size()];
    long place = target.first();
    for (int bucket = 0; bucket < buckets.size(); bucket++) {
      for (int chunk = 0; chunk < chunks; chunk++) {
        places[chunk][bucket] = place * Integer.BYTES;
        place += shares.get(bucket)[chunk];
      }
    }
    return places;
  }

  private long total(int bin) {
    long total = 0;
    for (int[] ofChunk : counts) {
      total += ofChunk[bin];
    }
    return total;
  }

  private void distribute(int[] words, int[] bins, int count, long[] next) {
    HostBytes bytes = target.bytes();
    for (int i = 0; i < count; i++) {
      int bucket = bucketOfBin[bins[i]];
      long place = next[bucket];
      next[bucket] = place + Integer.BYTES;
      bytes.putInt(place, words[i]);
    }
  }

  private void sortShortBuckets(long from, long to) {
    List<Bucket> own = new ArrayList<>();
    int longest = 0;
    for (int number = (int) from; number < to; number++) {
      Bucket bucket = buckets.get(number);
      if (bucket.run.length() <= MAX_BUCKET_LENGTH) {
        own.add(bucket);
        longest = Math.max(longest, (int) bucket.run.length());
      }
    }
    Words words = new Words(plan, longest);
    for (Bucket bucket : own) {
      int bits = shift + KeySorter.bitLength(bucket.lastBin - bucket.firstBin);
      words.sort(bucket.run, bucket.firstBin << shift, bits);
    }
  }

  private void sortAgain(Run run) {
    long bytes = run.length() * Integer.BYTES;
    try (Memory memory = JvmBackend.scratch(DType.INT32, run.length())) {
      Run copy = new Run(memory.block().awaitBytes(), 0, run.length());
      run.bytes().copyTo(run.first() * Integer.BYTES, copy.bytes(), 0, bytes);
      new WordSort(plan, copy, run, shift).sort();
    }
  }

  private interface Step {
    void take(int[] words, int[] bins, int count, int chunk);
  }

  private void forEachBatch(Step step) {
    long length = source.length();
    Parallel.forRanges(
        chunks,
        length * WORK_PER_ELEMENT,
        (from, to) -> {
          Words batch = new Words(plan, BATCH);
          for (int chunk = (int) from; chunk < to; chunk++) {
            long end = length * (chunk + 1) / chunks;
            for (long next = length * chunk / chunks; next < end; next += BATCH) {
              int count = (int) Math.min(BATCH, end - next);
              int[] words = batch.read(source.part(next, count));
              step.take(words, batch.digits(count, 0, shift, binBits), count, chunk);
            }
          }
        });
  }
}
