// Macros that let one source serve scalars and vectors. The host defines LANES: 1, 4, 8 or 16.

// A fused multiply-add would make results depend on the device and on what was fused.
#pragma OPENCL FP_CONTRACT OFF

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Clang's extensions serve where a CPU driver's own built-ins are slow. All other drivers, simulators
// among them, get standard OpenCL C.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define CLANG_FOR_CPU
#endif

// Declares a kernel in which each work-item runs a long loop on one core. Without the hint, Intel's
// runtime also compiles it for 16 work-items at once, and 16 copies of each private array overflow
// a Java thread's stack.
#define CPU_KERNEL kernel __attribute__((vec_type_hint(float16))) void

// The first statement of each kernel that a CPU runs. PoCL compiles at a kernel's first launch, so the
// host makes that one in the background, with no buffers and this mark in the struct's first field.
#define RETURN_IF_IDLE if (*(const long *)&geometry == LONG_MIN) return;

// Keeps a function from being inlined. PoCL compiles a kernel three times, into three entry points,
// but compiles such a function once. The function must not ask for the work-item's id.
#ifdef CLANG_FOR_CPU
#define OUT_OF_LINE static __attribute__((noinline))
#else
#define OUT_OF_LINE static
#endif

// Declares a function that takes local memory. If PoCL 3.1 does not inline one, the function gets
// other memory than the kernel passed, or the compiler crashes.
#define INLINED static inline __attribute__((always_inline))

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#if LANES == 1
#define WIDE(T) T
#else
#define WIDE(T) JOIN(T, LANES)
#endif

#define SPLAT(T, scalar) ((WIDE(T))((T)(scalar)))

// The host defines RUSTICL for Mesa's driver, whose compiler (25.0) has two faults:
// - It takes x * 0.0f for 0, x + 0.0f for x and 0.0f - x for -x, which loses NaNs and signs of zero.
//   FLOAT_ZERO is therefore a zero that it cannot see.
// - Where two branches give a constant and a byte that is widened to 32 bits, as in `c ? byte : 0`,
//   it makes invalid code, which can kill the process. PICK has no branch there, and CONVERT hides
//   the widening.
#ifdef RUSTICL
#define HIDDEN_ZERO ((int)get_work_dim() & 4)
#else
#define HIDDEN_ZERO 0
#endif

#if LANES == 1 && defined(RUSTICL)
#define CONVERT(T, v) ((T)(sizeof(v) == 1 ? (v) + HIDDEN_ZERO : (v)))
#elif LANES == 1
#define CONVERT(T, v) ((T)(v))
#elif defined(CLANG_FOR_CPU)
// PoCL's own conversions take a vector apart, and its optimiser often fails to put it together again.
#define CONVERT(T, v) __builtin_convertvector(v, WIDE(T))
#else
#define CONVERT(T, v) JOIN(convert_, WIDE(T))(v)
#endif

#define BITS_AS(T, v) JOIN(as_, WIDE(T))(v)

// The signed and the unsigned integer of each type's size.
#define SIGNED(T) JOIN(SIGNED_, T)
#define SIGNED_char char
#define SIGNED_uchar char
#define SIGNED_short short
#define SIGNED_ushort short
#define SIGNED_int int
#define SIGNED_uint int
#define SIGNED_float int
#define SIGNED_long long
#define SIGNED_ulong long
#define SIGNED_double long
#define UNSIGNED(T) JOIN(u, SIGNED(T))

// A true comparison is 1 for scalars and -1 for vectors, in an integer of its operands' size.
#if LANES == 1
#define TRUTH(comparison) ((uchar)(comparison))
#ifdef RUSTICL
#define PICK(T, comparison, yes, no) select((T)(no), (T)(yes), (SIGNED(T))(comparison))
#else
#define PICK(T, comparison, yes, no) ((comparison) ? (T)(yes) : (T)(no))
#endif
#else
#define TRUTH(comparison) (CONVERT(uchar, comparison) & (uchar)1)
#define PICK(T, comparison, yes, no) (CONVERT(SIGNED(T), comparison) ? (yes) : (no))
#endif

#define FROM_BITS(T, bits) SPLAT(T, JOIN(as_, T)((UNSIGNED(T))(bits)))
#define PARAMETER(T, index) FROM_BITS(T, geometry.parameter[index])
#define FLOAT_ZERO(T) FROM_BITS(T, HIDDEN_ZERO)

#if LANES == 1
#define LANE_NUMBERS 0
#elif LANES == 4
#define LANE_NUMBERS ((int4)(0, 1, 2, 3))
#elif LANES == 8
#define LANE_NUMBERS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#else
#define LANE_NUMBERS ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#endif
