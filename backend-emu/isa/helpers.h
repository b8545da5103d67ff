// The steps that entries of operations.def are written in. Those that VECTOR entries use have no
// branches that a compiler cannot turn into selects, and no undefined behaviour on any input.
#ifndef CUEMU_ISA_HELPERS_H
#define CUEMU_ISA_HELPERS_H

#include "backend-emu/isa/half.h"
#include "backend-emu/isa/math.h"
#include "backend-emu/isa/simple.h"

LANE_INLINE u64 low_bits(u32 count) { return count < 64 ? (1ULL << count) - 1 : ~0ULL; }
#define LOW_ONES_64(count) (KEEP_IF((count) < 64, 1ULL << AS(u64, (count)&63)) - 1)
#define LOW24_u32(a) ((a)&0xffffff)
#define LOW24_s32(a) (AS(s32, AS(u32, a) << 8) >> 8)

// A sum of s32 has overflowed if the sign of `overflow` is set, and then has the wrong sign.
#define SATURATED(sum, overflow) PICK(AS(s32, overflow) < 0, ((sum) >> 31 ^ 1) + ~SIGN_f32, sum)

#define HIGH_PRODUCT_s16(a, b) (PRODUCT(s32, a, b) >> 16)
#define HIGH_PRODUCT_u16(a, b) (PRODUCT(u32, a, b) >> 16)
#define HIGH_PRODUCT_s32(a, b) HIGH_PRODUCT(s64, a, b)
#define HIGH_PRODUCT_u32(a, b) HIGH_PRODUCT(u64, a, b)

// Those of 64 bits come from the products of the halves.
#define LOW32(a) ((a)&0xffffffff)
#define HIGH_PRODUCT_u64(a, b)                                                                     \
  STEPS(LET(first, PRODUCT(u64, (a) >> 32, LOW32(b)) + (PRODUCT(u64, LOW32(a), LOW32(b)) >> 32));  \
        LET(second, PRODUCT(u64, LOW32(a), (b) >> 32) + LOW32(first));                             \
        PRODUCT(u64, (a) >> 32, (b) >> 32) + (first >> 32) + (second >> 32))
#define HIGH_PRODUCT_s64(a, b)                                                                     \
  (HIGH_PRODUCT_u64(a, b) - (-((a) >> 63) & (b)) - (-((b) >> 63) & (a)))

LANE_INLINE s32 saturate_s32(s64 a) {
  return (s32)(a < INT32_MIN ? INT32_MIN : a > INT32_MAX ? INT32_MAX : a);
}

// Vector units cannot divide integers, but the quotient of floats that have bits to spare truncates
// exactly. A result that might not fit an s32 is kept from the conversion.
#define QUOTIENT_16(a, b)                                                                          \
  PICK((b) == 0, -1, AS(s32, AS(f32, AS(s32, a)) / AS(f32, AS(s32, PICK((b) == 0, 1, b)))))
#define QUOTIENT_s32(a, b)                                                                         \
  PICK(AS(u32, b) + 1 < 2, AS(s32, -AS(u32, a)) | ~(b),                                            \
       AS(s32, AS(f64, a) / AS(f64, PICK(AS(u32, b) + 1 < 2, 1, b))))
#define DOUBLE_OF_u32(a) (AS(f64, AS(s32, (a) ^ SIGN_f32)) + 0x1p31)
#define QUOTIENT_u32(a, b)                                                                         \
  PICK((b) < 2, (a) | ((b)-1),                                                                     \
       AS(u32, AS(s32, DOUBLE_OF_u32(a) / DOUBLE_OF_u32(PICK((b) < 2, 2, b)))))
#define REMAINDER(quotient, a, b) PICK((b) == 0, ~0U, AS(u32, a) - AS(u32, quotient) * AS(u32, b))

LANE_INLINE s64 divide_s64(s64 a, s64 b) { return b == 0 ? -1 : b == -1 ? (s64) - (u64)a : a / b; }
LANE_INLINE u64 divide_u64(u64 a, u64 b) { return b ? a / b : ~0ULL; }

// The product of two bytes or halves, each of which starts at the given bit of its word.
#define PART_PRODUCT(A, a, a_start, B, b, b_start)                                                 \
  AS(u32, AS(s32, AS(A, (a) >> (a_start))) * AS(s32, AS(B, (b) >> (b_start))))

// Bit 4a + 2b + c of the table, for each bit position.
#define CHOOSE_BITS(selector, if_set, if_clear)                                                    \
  (((selector) & (if_set)) | (~(selector) & (if_clear)))
#define LOOK_UP_2(c, table) CHOOSE_BITS(c, -((table) >> 1 & 1), -((table)&1))
#define LOOK_UP_4(b, c, table) CHOOSE_BITS(b, LOOK_UP_2(c, (table) >> 2), LOOK_UP_2(c, table))
#define LOOK_UP_8(a, b, c, table)                                                                  \
  CHOOSE_BITS(a, LOOK_UP_4(b, c, (table) >> 4), LOOK_UP_4(b, c, table))

// The byte of the result that starts at bit `start`. A selector's top bit asks for the byte's sign.
#define PERMUTED_BYTE(a, b, selectors, start)                                                      \
  STEPS(LET(selector, (selectors) >> (start) / 2);                                                 \
        LET(byte, PICK((selector & 4) != 0, b, a) >> 8 * (selector & 3) & 0xff);                   \
        PICK((selector & 8) != 0, -(byte >> 7) & 0xff, byte) << (start))
#define PERMUTED(a, b, selectors)                                                                  \
  (PERMUTED_BYTE(a, b, selectors, 0) | PERMUTED_BYTE(a, b, selectors, 8) |                         \
   PERMUTED_BYTE(a, b, selectors, 16) | PERMUTED_BYTE(a, b, selectors, 24))

#define ONES_32(a) COUNT_ONES(a)
#define ONES_64(a) (COUNT_ONES(AS(u32, a)) + COUNT_ONES(AS(u32, (a) >> 32)))
#define ZEROS_32(a) LEADING_ZEROS(a)
#define ZEROS_64(a)                                                                                \
  WITH(above, LEADING_ZEROS(AS(u32, (a) >> 32)),                                                   \
       above + KEEP_IF(above == 32, LEADING_ZEROS(AS(u32, a))))
#define SHIFT_TO_TOP(N, a) WITH(zeros, ZEROS_##N(a), PICK(zeros == N, ~0U, zeros))
#define MAGNITUDE_BITS(N, a) AS(u##N, (a) ^ (a) >> (N - 1))

#define SWAPPED(a, bits, lower) (((a) & (lower)) << (bits) | ((a) >> (bits) & (lower)))
#define REVERSED_32(a)                                                                             \
  STEPS(LET(pairs, SWAPPED(a, 1, 0x55555555)); LET(nibbles, SWAPPED(pairs, 2, 0x33333333));        \
        LET(bytes, SWAPPED(nibbles, 4, 0x0f0f0f0f)); LET(shorts, SWAPPED(bytes, 8, 0x00ff00ff));   \
        shorts << 16 | shorts >> 16)
#define REVERSED_64(a)                                                                             \
  (AS(u64, REVERSED_32(AS(u32, a))) << 32 | AS(u64, REVERSED_32(AS(u32, (a) >> 32))))

// Compilers convert unsigned numbers by a subtraction, which turns 0 into -0 when rounding down.
// This puts each half in the fraction of a power of two, so that only the last sum rounds.
#define DOUBLE_OF_u64(a)                                                                           \
  MAGNITUDE(f64, (OF_BITS(f64, (a) >> 32 | 0x4530000000000000) - (0x1p84 + 0x1p52)) +              \
                     OF_BITS(f64, LOW32(a) | 0x4330000000000000))

#define STICKY(a, is_long) PICK(is_long, ((a) | (((a)&0x7ff) + 0x7ff)) & ~0x7ffULL, a)

// The bits of the float for a 32-bit integer, rounded away from zero if the predicate for its sign
// says so, and otherwise towards zero.
#define DIRECTED_FLOAT(a, if_positive, if_negative)                                                \
  STEPS(LET(upper, AS(f32, AS(s32, (a) >> 16)) * 65536); LET(lower, AS(f32, AS(s32, (a)&0xffff))); \
        LET(nearest, BITS_OF(f32, upper + lower)); LET(error, lower - ((upper + lower) - upper));  \
        LET(outwards, OF_BITS(f32, BITS_OF(f32, error) ^ (nearest & SIGN_f32)));                   \
        PICK(PICK(upper < 0, if_negative, if_positive) != 0,                                       \
             PICK(outwards > 0, nearest + 1, nearest), PICK(outwards < 0, nearest - 1, nearest)))

// a + b, rounded towards zero with no change of the CPU's mode. What the nearest sum has beyond the
// larger term is exact, or infinite if the sum overflowed.
#define SUM_TOWARDS_ZERO(T, a, b)                                                                  \
  STEPS(LET(sum, (a) + (b));                                                                       \
        LET(error, PICK(MAGNITUDE(T, a) > MAGNITUDE(T, b), (b) - (sum - (a)), (a) - (sum - (b)))); \
        LET(outwards, OF_BITS(T, BITS_OF(T, error) ^ (BITS_OF(T, sum) & SIGN_##T)));               \
        PICK(outwards < 0, OF_BITS(T, BITS_OF(T, sum) - 1), sum))

LANE_INLINE s64 extract_signed(s64 a, u32 start, u32 length) {
  if (length == 0) return 0;
  u32 unused = 64 - smaller(length, 64);
  return (s64)((u64)(a >> smaller(start, 63)) << unused) >> unused;
}

// The sum of the distances between fields of `bits` bits, each shifted back if `in_place` is 1.
LANE_INLINE u32 distances(u32 a, u32 b, u32 bits, bool is_signed, u32 in_place) {
  u32 sum = 0, bias = (u32)is_signed << (bits - 1);
  for (u32 start = 0; start < 32; start += bits) {
    u32 x = (a >> start & LOW_ONES(bits)) ^ bias, y = (b >> start & LOW_ONES(bits)) ^ bias;
    sum += (x < y ? y - x : x - y) << start * in_place;
  }
  return sum;
}

// Counts upwards from base for a positive n and downwards for a negative one; 0 tests base itself.
LANE_INLINE u32 find_nth_set(u32 mask, u32 base, s32 n) {
  if (n == INT32_MIN) return 0; // as on a GPU
  if (n == 0) return base < 32 && mask >> base & 1 ? base : ~0U;
  for (s32 step = n > 0 ? 1 : -1; base < 32; base += (u32)step)
    if (mask >> base & 1 && (n -= step) == 0) return base;
  return ~0U;
}

// From the top, an mbarrier holds its phase, the bytes still awaited, the arrivals still pending,
// and those of a whole phase. The bytes wrap below zero when a copy ends before it is expected.
enum { MBARRIER_COUNT_BITS = 20, MBARRIER_COUNT_MASK = (1 << MBARRIER_COUNT_BITS) - 1 };
enum { MBARRIER_BYTES_MASK = (1 << (63 - 2 * MBARRIER_COUNT_BITS)) - 1 };

LANE_INLINE u32 mbarrier_pending(u64 state) {
  return state >> MBARRIER_COUNT_BITS & MBARRIER_COUNT_MASK;
}

LANE_INLINE u64 mbarrier_state(u64 phase, u32 bytes, u32 pending, u32 expected) {
  return phase << 63 | (u64)bytes << 2 * MBARRIER_COUNT_BITS |
         (u64)(pending & MBARRIER_COUNT_MASK) << MBARRIER_COUNT_BITS |
         (expected & MBARRIER_COUNT_MASK);
}

LANE_INLINE u64 mbarrier_after(u64 state, u32 arrivals, u32 dropped, u32 more_bytes) {
  u32 bytes = ((u32)(state >> 2 * MBARRIER_COUNT_BITS) + more_bytes) & MBARRIER_BYTES_MASK;
  u32 pending = mbarrier_pending(state) - arrivals, expected = (u32)state - dropped;
  u32 awaited = pending | bytes;
  return mbarrier_state((state >> 63) ^ !awaited, bytes, awaited ? pending : expected, expected);
}

#endif
