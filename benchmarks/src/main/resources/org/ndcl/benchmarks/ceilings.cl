// The kernels of Ceilings.java, which defines their macros.

#ifdef COPY

// Each work-item copies RUN vectors, past the cache where the compiler can.
kernel void copy(global const VECTOR *source, global VECTOR *target) {
  for (size_t i = get_global_id(0) * RUN, end = i + RUN; i < end; i++) {
#if defined(__clang__) && defined(__x86_64__)
    __builtin_nontemporal_store(source[i], target + i);
#else
    target[i] = source[i];
#endif
  }
}

#else

// Independent chains keep every arithmetic unit busy, and their values settle near 1.
kernel void multiply_add(global const float *source, global VECTOR *target) {
  VECTOR factor = (VECTOR)((REAL)source[0]);
  VECTOR chains[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; i++) {
    // Distinct lanes, or the compiler could do the work once for all of them.
    chains[i] = ((global const VECTOR *)source)[get_global_id(0) + i];
  }
  for (int step = 0; step < STEPS; step++) {
#pragma unroll
    for (int i = 0; i < CHAINS; i++) {
      chains[i] = fma(chains[i], factor, factor);
    }
  }
  VECTOR total = 0;
#pragma unroll
  for (int i = 0; i < CHAINS; i++) {
    total += chains[i];
  }
  target[get_global_id(0)] = total;
}

#endif
