package org.ndcl.internal.opencl.runtime;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.jocl.CL;

/** Fails one driver call in each attempt at an operation, a different one each time. */
final class FaultyDriver implements ToIntFunction<String> {
  /**
   * Whether only that call fails, or every call from then until the attempt ends. Only the latter
   * is lack of memory, which ndcl would overcome if it were passing.
   */
  enum Fault {
    SINGLE(CL.CL_INVALID_OPERATION),
    LASTING(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE);

    final int status;

    Fault(int status) {
      this.status = status;
    }
  }

  private final Thread thread = Thread.currentThread();
  private final Map<String, Integer> passed = new ConcurrentHashMap<>();
  private final Set<List<Object>> tried = new HashSet<>();
  private final Map<List<Object>, Integer> occurrences = new HashMap<>();
  private Fault fault;
  private String failed;

  void startOperation() {
    tried.clear();
  }

  void startAttempt(Fault kind) {
    occurrences.clear();
    fault = kind;
    failed = null;
  }

  /** Returns the name of the first call that failed, or null if every call has had its turn. */
  String endAttempt() {
    fault = null;
    return failed;
  }

  /** How many more times one call has reached the driver than the other. */
  int excess(String create, String release) {
    return passed.getOrDefault(create, 0) - passed.getOrDefault(release, 0);
  }

  @Override
  public int applyAsInt(String call) {
    if (Thread.currentThread() == thread && fault != null && fails(call)) {
      return fault.status;
    }
    passed.merge(call, 1, Integer::sum);
    return CL.CL_SUCCESS;
  }

  private boolean fails(String call) {
    if (failed != null) {
      return fault == Fault.LASTING;
    }
    // Caches shorten later attempts, so a call is known by where it comes from and not by its
    // number.
    List<Object> site = List.of(fault, call, Arrays.hashCode(thread.getStackTrace()));
    if (tried.add(List.of(site, occurrences.merge(site, 1, Integer::sum)))) {
      failed = call;
    }
    return failed != null;
  }
}
