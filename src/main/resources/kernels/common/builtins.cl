// Declares the built-in functions that ndcl's kernels call, in place of Clang's opencl-c.h. PoCL
// parses that header's 900 KB anew for each kernel, which takes longer than compiling the kernel.
// A function is declared for all its types and widths, so that no call settles for a wrong overload.

#ifndef CLANG_FOR_CPU
#error The standard forms of the kernels call more functions than these.
#endif

#define PURE __attribute__((overloadable, const))

size_t PURE get_global_id(uint);
size_t PURE get_global_size(uint);
size_t PURE get_group_id(uint);
size_t PURE get_local_id(uint);
size_t PURE get_local_size(uint);
size_t PURE get_num_groups(uint);
size_t PURE get_global_offset(uint);
void __attribute__((overloadable, convergent)) barrier(cl_mem_fence_flags);

#define EACH_VECTOR(X, T, f) X(T##2, T, f) X(T##4, T, f) X(T##8, T, f) X(T##16, T, f)
#define EACH_WIDTH(X, T, f) X(T, T, f) EACH_VECTOR(X, T, f)
#define EACH_SIGNED(each, X, f) each(X, char, f) each(X, short, f) each(X, int, f) each(X, long, f)
#define EACH_INTEGER(each, X, f) \
  EACH_SIGNED(each, X, f) each(X, uchar, f) each(X, ushort, f) each(X, uint, f) each(X, ulong, f)
#ifdef cl_khr_fp64
#define EACH_REAL(each, X, f) each(X, float, f) each(X, double, f)
#else
#define EACH_REAL(each, X, f) each(X, float, f)
#endif

#define OF_ONE(V, T, f) V PURE f(V);
#define OF_TWO(V, T, f) V PURE f(V, V);
#define OF_THREE(V, T, f) V PURE f(V, V, V);
#define WITH_SCALAR(V, T, f) V PURE f(V, T);
#define OF_MASK(V, T, f) int PURE f(V);
#define LOADING_PAIR(V, T, f) T##2 __attribute__((overloadable)) f(size_t, global const T *);
#define STORING_PAIR(V, T, f) void __attribute__((overloadable)) f(T##2, size_t, global T *);
#define OF_EXPONENT(V, T, f) T PURE f(T, int);
#define TO_EXPONENT(V, T, f) int PURE f(T);
#define ATOMIC(space, f) uint __attribute__((overloadable)) f(volatile space uint *, uint);
#define SCALAR_ONLY(X, T, f) X(T, T, f)

// Builtins.java expands one of these for each function that a source names.
#define DECLARE_MASK_TEST(f) EACH_SIGNED(EACH_WIDTH, OF_MASK, f)
#define DECLARE_INTEGER_1(f) EACH_INTEGER(EACH_WIDTH, OF_ONE, f)
#define DECLARE_INTEGER_2(f) EACH_INTEGER(EACH_WIDTH, OF_TWO, f)
#define DECLARE_REAL_1(f) EACH_REAL(EACH_WIDTH, OF_ONE, f)
#define DECLARE_REAL_2(f) EACH_REAL(EACH_WIDTH, OF_TWO, f)
#define DECLARE_REAL_3(f) EACH_REAL(EACH_WIDTH, OF_THREE, f)
#define DECLARE_SCALING(f) EACH_REAL(SCALAR_ONLY, OF_EXPONENT, f)
#define DECLARE_EXPONENT(f) EACH_REAL(SCALAR_ONLY, TO_EXPONENT, f)
#define DECLARE_ATOMIC(f) ATOMIC(global, f) ATOMIC(local, f)
#define DECLARE_EXCHANGE(f) uint __attribute__((overloadable)) f(volatile local uint *, uint, uint);
#define DECLARE_PAIR_LOAD(f) EACH_REAL(SCALAR_ONLY, LOADING_PAIR, f)
#define DECLARE_PAIR_STORE(f) EACH_REAL(SCALAR_ONLY, STORING_PAIR, f)
#define DECLARE_EXTREME(f)                                                         \
  DECLARE_INTEGER_2(f) DECLARE_REAL_2(f)                                           \
  EACH_INTEGER(EACH_VECTOR, WITH_SCALAR, f) EACH_REAL(EACH_VECTOR, WITH_SCALAR, f)
