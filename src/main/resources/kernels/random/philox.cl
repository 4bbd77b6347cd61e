// Philox4x32-10, as in Philox.java. The host defines WORD_BITS, 32 or 64, so that LANES words are
// two or four blocks.
//
// Each ulong holds half a block. A round multiplies the low word of every half at once, and the words
// are in their final order throughout, so nothing is transposed on the way to memory.

#if WORD_BITS == 32
#define WORD uint
#else
#define WORD ulong
#endif

#if LANES * WORD_BITS == 256
typedef ulong4 Blocks;
#define EACH_BLOCK(low, high) ((Blocks)(low, high, low, high))
#define BLOCK_NUMBERS ((Blocks)(0, 0, 1, 0))
#define REVERSE_WORDS(blocks) as_ulong4(as_uint8(blocks).s32107654)
#else
typedef ulong8 Blocks;
#define EACH_BLOCK(low, high) ((Blocks)(low, high, low, high, low, high, low, high))
#define BLOCK_NUMBERS ((Blocks)(0, 0, 1, 0, 2, 0, 3, 0))
#define REVERSE_WORDS(blocks) as_ulong8(as_uint16(blocks).s32107654ba98fedc)
#endif

#define LOW_WORD 0xffffffffUL

typedef struct {
  ulong key, counter_low, counter_high;
} Philox;

// The words from number `first` on, which starts a block.
static inline WIDE(WORD) random_words(Philox source, ulong first, ulong attempt) {
  const ulong low = source.counter_low + first / (128 / WORD_BITS);
  Blocks state = EACH_BLOCK(low, source.counter_high + attempt) + BLOCK_NUMBERS;
  Blocks key = EACH_BLOCK(source.key, source.key >> 32);
  UNROLLED for (int turn = 0; turn < 10; turn++) {
    const Blocks products = (state & LOW_WORD) * EACH_BLOCK(0xd2511f53UL, 0xcd9e8d57UL);
    state = REVERSE_WORDS(products) ^ ((state >> 32) ^ (key & LOW_WORD));
    key += EACH_BLOCK(0x9e3779b9UL, 0xbb67ae85UL);
  }
  return BITS_AS(WORD, state);
}
