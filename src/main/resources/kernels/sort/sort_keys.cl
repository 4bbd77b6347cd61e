// Maps an element's bits to its sort key, as SortPlan.java describes. BITS is the signed integer of
// an element's size, and KEY is int or long. Every sort kernel passes `flip` from its geometry.

typedef BITS Bits;
typedef KEY Key;

static inline Key key_of(Bits bits, Key flip) {
#if FLOATING
  const Key magnitude = bits & (Key)MAX_KEY;
  const Key key = (bits < 0 ? -magnitude : magnitude) ^ flip;
  return magnitude > (Key)INFINITE_MAGNITUDE ? (Key)MAX_KEY : key;
#else
  return bits ^ flip;
#endif
}
