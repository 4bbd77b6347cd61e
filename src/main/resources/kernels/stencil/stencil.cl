// What both schedules of StencilPlan.java share. With WEIGHTED, T is the type of the elements.
// Otherwise it is the unsigned integer of their size, and they are compared as keys of that type.

#define T ELEMENT

typedef struct {
  long results, output_stride, length, stride, taps, first, step;
} Axis;

typedef struct {
  long items, share, axes, offset, mode, fill, taps;
#ifdef WEIGHTED
  long first_weight, skips_zeros;
#else
  // The result is the tap of this rank among the keys. `flip` reverses their order.
  long rank, flip;
#endif
  Axis axis[AXES];
} Geometry;

#ifdef WEIGHTED
#define WEIGHTS , global const T *weights
#define WEIGHTS_NAME , weights
#else
#define WEIGHTS
#define WEIGHTS_NAME
#endif

enum { CONSTANT, EDGE, REFLECT, SYMMETRIC, WRAP };

// As StencilPlan.indexAt.
static inline long index_at(long position, long length, int mode) {
  if (position >= 0 && position < length) return position;
  if (mode == CONSTANT) return -1;
  if (mode == EDGE) return position < 0 ? 0 : length - 1;
  const long period = mode == WRAP ? length : mode == SYMMETRIC ? 2 * length : max(2 * length - 2, 1L);
  long index = position < 0 ? position + period : position;
  if (index < 0 || index >= period) index = (position % period + period) % period;
  return index < length ? index : period - index - (mode == SYMMETRIC);
}

#ifndef WEIGHTED
#define TOP_BIT ((T)1 << (8 * sizeof(T) - 1))

// Keys rise with the numbers. NaN has the least key, 0, in either order.
#ifdef INFINITY_BITS
#define ALL_IF_TOP(bits) (SPLAT(T, 0) - ((bits) >> (T)(8 * sizeof(T) - 1)))
static inline WIDE(T) key_of(WIDE(T) bits, T flip) {
  const WIDE(T) is_nan = ALL_IF_TOP((T)INFINITY_BITS - (bits & ~TOP_BIT));
  return (bits ^ (ALL_IF_TOP(bits) | TOP_BIT) ^ flip) & ~is_nan;
}

// The number that has the key, or NaN if the window's least key is NaN's.
static inline WIDE(T) bits_of(WIDE(T) key, WIDE(T) least, T flip) {
  const WIDE(T) bits = key ^ flip ^ (ALL_IF_TOP(~(key ^ flip)) | TOP_BIT);
  return PICK(T, least == SPLAT(T, 0), SPLAT(T, (INFINITY_BITS | INFINITY_BITS >> 1)), bits);
}
#else
#define key_of(bits, flip) ((bits) ^ TOP_BIT ^ (T)(flip))
#define bits_of(key, least, flip) key_of(key, flip)
#endif
#endif
