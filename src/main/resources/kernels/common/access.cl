// Loads and stores vectors, with macros for each access pattern of Access.java.
//
// A kernel provides, where it expands these: the pointers operand0, operand1 and so on; AT(k), the
// position of operand k's first lane; STEP(k), the distance between its lanes; and `lanes`, how
// many of them are in use. A row's last elements go through the same arithmetic as all others, in a
// partly filled vector, so that a result never depends on where an element lies.

// The host splits a GPU's long launch into parts, and gives the numbers of work-groups before and
// after each as the offsets of two spare dimensions. These macros hide that from the kernels, which
// all have one dimension.
#ifdef SPLIT_LAUNCHES
#define get_group_id(axis) (get_group_id(0) + get_global_offset(1))
#define get_num_groups(axis) (get_num_groups(0) + get_global_offset(1) + get_global_offset(2))
#define get_global_id(axis) (get_group_id(0) * get_local_size(0) + get_local_id(0))
#define get_global_size(axis) (get_num_groups(0) * get_local_size(0))
#endif

#define DECLARE_INPUT(k, T, parts) , global const T *operand##k
#define OPERAND_ARGUMENTS global OUTPUT_TYPE *operand0 INPUTS(DECLARE_INPUT)
#define NAME_INPUT(k, T, parts) , operand##k
#define OPERAND_NAMES operand0 INPUTS(NAME_INPUT)

#define POSITION(k) (AT(k) + CONVERT(long, LANE_NUMBERS) * STEP(k))

#define UNROLLED _Pragma("unroll")

// The host defines INTEL_CPU for Intel's CPU runtime. That would vectorise a loop despite `unroll 1`,
// and so reorder its additions.
#if defined(CLANG_FOR_CPU) || defined(INTEL_CPU)
#define NOT_UNROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define NOT_UNROLLED _Pragma("unroll 1")
#endif

// Non-temporal stores and prefetches. OpenCL's own prefetch does nothing on PoCL; PREFETCH_NEAR
// fills the L1 cache too. The driver's locking at the end of a kernel makes non-temporal stores
// visible to other cores.
#ifdef CLANG_FOR_CPU
#define STREAM(v, p) __builtin_nontemporal_store(v, p)
#define PREFETCH(p) __builtin_prefetch((const void *)(size_t)(p), 0, 2)
#define PREFETCH_NEAR(p) __builtin_prefetch((const void *)(size_t)(p), 0, 3)
#else
#define STREAM(v, p) *(p) = v
#define PREFETCH(p)
#define PREFETCH_NEAR(p)
#endif

#if LANES == 1

#define LOAD_SAME(T, k, part) operand##k[AT(k) + part]
#define LOAD_UNIT LOAD_SAME
#define LOAD_PAIRED LOAD_SAME
#define LOAD_STRIDED LOAD_SAME
#define GATHER(T, k, part, distance) operand##k[AT(k) + part + distance]
#define GATHER_ROWS GATHER

#define STORE_UNIT(T, v) operand0[AT(0)] = v
#define STORE_PAIRED STORE_UNIT
#define STORE_STRIDED STORE_UNIT
#define STORE_COMPLEX_PAIRED(T, real, imag) vstore2((T##2)(real, imag), 0, operand0 + AT(0))
#define STORE_COMPLEX_STRIDED STORE_COMPLEX_PAIRED

#else

// PoCL's vloadn and vstoren move 64 bits at a time, and the arithmetic on them is then split as well.
// A packed struct asks Clang directly for one access that need not be aligned.
#ifdef CLANG_FOR_CPU
#define DEFINE_UNALIGNED(V) typedef struct __attribute__((packed, may_alias)) { V vector; } Unaligned_##V;
#define DEFINE_VECTORS(T) DEFINE_UNALIGNED(T##4) DEFINE_UNALIGNED(T##8) DEFINE_UNALIGNED(T##16)
#define DEFINE_INTEGERS(T) DEFINE_VECTORS(T) DEFINE_VECTORS(u##T)
DEFINE_INTEGERS(char) DEFINE_INTEGERS(short) DEFINE_INTEGERS(int) DEFINE_INTEGERS(long)
DEFINE_VECTORS(float)
#ifdef cl_khr_fp64
DEFINE_VECTORS(double)
#endif
#define LOAD_N(T, n, space, p) (((space const JOIN(Unaligned_, JOIN(T, n)) *)(p))->vector)
#define STORE_N(T, n, space, v, p) (((space JOIN(Unaligned_, JOIN(T, n)) *)(p))->vector = (v))
#else
#define LOAD_N(T, n, space, p) JOIN(vload, n)(0, p)
#define STORE_N(T, n, space, v, p) JOIN(vstore, n)(v, 0, p)
#endif

#define VLOAD(T, p) LOAD_N(T, LANES, global, p)
#define VSTORE(T, v, p) STORE_N(T, LANES, global, v, p)
#define VLOAD_PRIVATE(T, p) LOAD_N(T, LANES, private, p)
#define VSTORE_PRIVATE(T, v, p) STORE_N(T, LANES, private, v, p)

// AVX-512's masked loads and stores move the first n bytes of a vector at once. The Clang of PoCL 3
// has no portable built-in for them.
#if defined(CLANG_FOR_CPU) && defined(__AVX512BW__)
typedef char Bytes64 __attribute__((vector_size(64)));
#define NO_BYTES __builtin_astype((long8)0, Bytes64)
#define EACH_LINE(T) UNROLLED for (int i = 0; i * 64 < sizeof(WIDE(T)); i++)
#define LINE_AT(p) (void *)((size_t)(p) + 64 * i)
#define BYTES_IN_USE(T) first_bits(lanes * (int)sizeof(T) - 64 * i)
static inline ulong first_bits(int count) {
  return count <= 0 ? 0 : ~0UL >> (count < 64 ? 64 - count : 0);
}
#define LOAD_MASKED(T)                                                                         \
  if (step == 1                              ) {                                               \
    union { WIDE(T) vector; Bytes64 lines[2]; } both;                                          \
    EACH_LINE(T) {                                                                             \
      both.lines[i] = __builtin_ia32_loaddquqi512_mask(LINE_AT(p), NO_BYTES, BYTES_IN_USE(T)); \
    }                                                                                          \
    return both.vector;                                                                        \
  }
#define STORE_MASKED(T)                                                                         \
  if (step == 1                              ) {                                                \
    union { WIDE(T) vector; Bytes64 lines[2]; } both;                                           \
    both.vector = v;                                                                            \
    EACH_LINE(T) __builtin_ia32_storedquqi512_mask(LINE_AT(p), both.lines[i], BYTES_IN_USE(T)); \
    return;                                                                                     \
  }
#else
#define LOAD_MASKED(T)
#define STORE_MASKED(T)
#endif

// A GPU keeps an array in registers only if each index into it is a constant.
#if LANES <= 8 && !defined(CLANG_FOR_CPU)
#define FOR_USED_LANES(i) UNROLLED for (int i = 0; i < LANES; i++) if (i < lanes)
#else
#define FOR_USED_LANES(i) NOT_UNROLLED for (int i = 0; i < lanes; i++)
#endif

#define DEFINE_ACCESS(T)                                                            \
  static inline WIDE(T) load_some_##T(global const T *p, long step, int lanes) {    \
    LOAD_MASKED(T)                                                                  \
    T values[LANES] = {0};                                                          \
    FOR_USED_LANES(i) values[i] = p[i * step];                                      \
    return VLOAD_PRIVATE(T, values);                                                \
  }                                                                                 \
  static inline WIDE(T) gather_##T(global const T *p, long step) {                  \
    T values[LANES];                                                                \
    UNROLLED for (int i = 0; i < LANES; i++) values[i] = p[i * step];               \
    return VLOAD_PRIVATE(T, values);                                                \
  }                                                                                 \
  static inline WIDE(T) load_every_other_##T(global const T *p) {                   \
    return (WIDE(T))(VLOAD(T, p).even, VLOAD(T, p + LANES - 1).odd);                \
  }                                                                                 \
  static inline void store_some_##T(WIDE(T) v, global T *p, long step, int lanes) { \
    STORE_MASKED(T)                                                                 \
    T values[LANES];                                                                \
    VSTORE_PRIVATE(T, v, values);                                                   \
    FOR_USED_LANES(i) p[i * step] = values[i];                                      \
  }                                                                                 \
  static inline void scatter_##T(WIDE(T) v, global T *p, long step) {               \
    T values[LANES];                                                                \
    VSTORE_PRIVATE(T, v, values);                                                   \
    UNROLLED for (int i = 0; i < LANES; i++) p[i * step] = values[i];               \
  }                                                                                 \
  static inline void store_pairs_##T(WIDE(T) real, WIDE(T) imag, global T *p) {     \
    WIDE(T) low = real, high = real;                                                \
    low.even = real.lo;                                                             \
    low.odd = imag.lo;                                                              \
    high.even = real.hi;                                                            \
    high.odd = imag.hi;                                                             \
    VSTORE(T, low, p);                                                              \
    VSTORE(T, high, p + LANES);                                                     \
  }

NAMED_TYPES(DEFINE_ACCESS)

#define FIRST(k) (operand##k + AT(k))
#define LOAD_OR_SOME(T, k, part, step, whole) \
  (lanes == LANES ? (whole) : load_some_##T(FIRST(k) + part, step, lanes))

#define LOAD_SAME(T, k, part) SPLAT(T, FIRST(k)[part])
#define LOAD_UNIT(T, k, part) LOAD_OR_SOME(T, k, 0, 1, VLOAD(T, FIRST(k)))
#define LOAD_ALIGNED(T, k, part) LOAD_OR_SOME(T, k, 0, 1, *(global const WIDE(T) *)FIRST(k))
#define LOAD_PAIRED(T, k, part) LOAD_OR_SOME(T, k, part, 2, load_every_other_##T(FIRST(k) + part))
#define LOAD_STRIDED(T, k, part) \
  LOAD_OR_SOME(T, k, part, STEP(k), gather_##T(FIRST(k) + part, STEP(k)))

// For a stride of 3 or 4: one load from the first lane to the last, and a shuffle.
#ifdef CLANG_FOR_CPU
#define PLACES_4(step, n) n * step, (n + 1) * step, (n + 2) * step, (n + 3) * step
#define PLACES_8(step, n) PLACES_4(step, n), PLACES_4(step, (n + 4))
#define PLACES_16(step, n) PLACES_8(step, n), PLACES_8(step, (n + 8))
#define LOAD_SPAN(T, p, step)                                                     \
  ({                                                                              \
    typedef T Span __attribute__((ext_vector_type((LANES - 1) * step + 1)));      \
    typedef struct __attribute__((packed, may_alias)) { Span vector; } Unaligned; \
    const Span span = ((global const Unaligned *)(p))->vector;                    \
    __builtin_shufflevector(span, span, JOIN(PLACES_, LANES)(step, 0));           \
  })
#define LOAD_CLOSE(T, k, part) \
  LOAD_OR_SOME(T, k, part, STEP(k), LOAD_SPAN(T, FIRST(k) + part, KNOWN_STEP(k, 0)))
#else
#define LOAD_CLOSE LOAD_STRIDED
#endif

// A gather reads every lane, in use or not. That is safe because the program has clamped each
// distance to the table.
#define GATHER_2(p, at) (p)[(at).s0], (p)[(at).s1]
#define GATHER_4(p, at) GATHER_2(p, (at).lo), GATHER_2(p, (at).hi)
#define GATHER_8(p, at) GATHER_4(p, (at).lo), GATHER_4(p, (at).hi)
#define GATHER_16(p, at) GATHER_8(p, (at).lo), GATHER_8(p, (at).hi)
#define GATHER(T, k, part, distance) ((WIDE(T))(JOIN(GATHER_, LANES)(FIRST(k) + part, distance)))

// For a program's only gather. When it takes whole rows its lanes are contiguous, and one vector
// load serves.
#define GATHER_ROWS(T, k, part, distance)                                                   \
  (ANY_LANE((distance) != (distance).s0 + CONVERT(long, LANE_NUMBERS)) ? GATHER(T, k, part, distance) \
                                                                       : VLOAD(T, FIRST(k) + (distance).s0))

#define STORE_OR_SOME(T, v, part, step, whole)       \
  if (lanes == LANES) {                              \
    whole;                                           \
  } else {                                           \
    store_some_##T(v, FIRST(0) + part, step, lanes); \
  }

#define STORE_UNIT(T, v) STORE_OR_SOME(T, v, 0, 1, VSTORE(T, v, FIRST(0)))
#define STORE_ALIGNED(T, v) STORE_OR_SOME(T, v, 0, 1, *(global WIDE(T) *)FIRST(0) = v)
#define STORE_STREAMED(T, v) STORE_OR_SOME(T, v, 0, 1, STREAM(v, (global WIDE(T) *)FIRST(0)))
#define STORE_PART(T, v, part) \
  STORE_OR_SOME(T, v, part, STEP(0), scatter_##T(v, FIRST(0) + part, STEP(0)))
#define STORE_STRIDED(T, v) STORE_PART(T, v, 0)
#define STORE_PAIRED STORE_STRIDED
#define STORE_CLOSE STORE_STRIDED
#define STORE_COMPLEX_CLOSE STORE_COMPLEX_STRIDED
#define STORE_COMPLEX_STRIDED(T, real, imag) STORE_PART(T, real, 0) STORE_PART(T, imag, 1)
#define STORE_COMPLEX_PAIRED(T, real, imag)       \
  if (lanes == LANES) {                           \
    store_pairs_##T(real, imag, FIRST(0));        \
  } else {                                        \
    store_some_##T(real, FIRST(0), 2, lanes);     \
    store_some_##T(imag, FIRST(0) + 1, 2, lanes); \
  }

#endif
