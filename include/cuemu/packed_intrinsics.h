/* Arithmetic on the two halves or four bytes of a word: the __vadd2 family, dot products, and the
 * three-way minima and maxima of dynamic programming. */
#ifndef CUEMU_PACKED_INTRINSICS_H
#define CUEMU_PACKED_INTRINSICS_H

#include "../vector_types.h"
#include "instruction.h"
#include "min_max.h"

/* A function of the words x, y and z that computes `value` from each of their parts a, b and c, and
 * gathers the results with `gather`. The parts are widened to int, so nothing overflows. */
#define CUEMU_PARTWISE(name, parameters, Part, gather, value, y, z)                                \
  CUEMU_HOST_DEVICE_INLINE unsigned name parameters {                                              \
    const int bits = 8 * sizeof(Part), all = (1 << bits) - 1;                                      \
    unsigned word = 0;                                                                             \
    for (int shift = 0; shift < 32; shift += bits) {                                               \
      int a = (Part)(x >> shift), b __attribute__((unused)) = (Part)(y >> shift),                  \
          c __attribute__((unused)) = (Part)(z >> shift);                                          \
      word += gather((unsigned)((value)&all));                                                     \
    }                                                                                              \
    return word;                                                                                   \
  }
#define CUEMU_IN_PLACE(part) part << shift
#define CUEMU_SUMMED(part) part

#define CUEMU_PACKED1(name, Part, value)                                                           \
  CUEMU_PARTWISE(name, (unsigned x), Part, CUEMU_IN_PLACE, value, 0, 0)
#define CUEMU_PACKED2(name, Part, value)                                                           \
  CUEMU_PARTWISE(name, (unsigned x, unsigned y), Part, CUEMU_IN_PLACE, value, y, 0)
#define CUEMU_PACKED3(name, Part, value)                                                           \
  CUEMU_PARTWISE(name, (unsigned x, unsigned y, unsigned z), Part, CUEMU_IN_PLACE, value, y, z)

/* __vcmp gives a part of all ones where the comparison holds, and __vset gives 1. */
#define CUEMU_PACKED_COMPARE(suffix, Part, relation)                                               \
  CUEMU_PACKED2(__vcmp##suffix, Part, -(a relation b))                                             \
  CUEMU_PACKED2(__vset##suffix, Part, a relation b)

/* Those that come signed and unsigned; `suffix` is s2, u2, s4 or u4. */
#define CUEMU_PACKED_BY_SIGN(suffix, Part)                                                         \
  CUEMU_PACKED2(__vabsdiff##suffix, Part, max(a - b, b - a))                                       \
  CUEMU_PACKED2(__vavg##suffix, Part, (a + b + (a + b >= 0)) >> 1)                                 \
  CUEMU_PACKED2(__vmin##suffix, Part, min(a, b))                                                   \
  CUEMU_PACKED2(__vmax##suffix, Part, max(a, b))                                                   \
  CUEMU_PARTWISE(__vsad##suffix, (unsigned x, unsigned y), Part, CUEMU_SUMMED, max(a - b, b - a),  \
                 y, 0)                                                                             \
  CUEMU_PACKED_COMPARE(lt##suffix, Part, <)                                                        \
  CUEMU_PACKED_COMPARE(le##suffix, Part, <=)                                                       \
  CUEMU_PACKED_COMPARE(gt##suffix, Part, >)                                                        \
  CUEMU_PACKED_COMPARE(ge##suffix, Part, >=)

/* In these names `ss` is signed saturation, and `us` unsigned. */
#define CUEMU_PACKED_BY_COUNT(count, Signed, Unsigned, top)                                        \
  CUEMU_PACKED1(__vabs##count, Signed, max(a, -a))                                                 \
  CUEMU_PACKED1(__vabsss##count, Signed, min(max(a, -a), top))                                     \
  CUEMU_PACKED1(__vneg##count, Signed, -a)                                                         \
  CUEMU_PACKED1(__vnegss##count, Signed, min(-a, top))                                             \
  CUEMU_PACKED2(__vadd##count, Unsigned, a + b)                                                    \
  CUEMU_PACKED2(__vaddss##count, Signed, max(min(a + b, top), ~top))                               \
  CUEMU_PACKED2(__vaddus##count, Unsigned, min(a + b, all))                                        \
  CUEMU_PACKED2(__vsub##count, Unsigned, a - b)                                                    \
  CUEMU_PACKED2(__vsubss##count, Signed, max(min(a - b, top), ~top))                               \
  CUEMU_PACKED2(__vsubus##count, Unsigned, max(a - b, 0))                                          \
  CUEMU_PACKED2(__vhaddu##count, Unsigned, (a + b) >> 1)                                           \
  CUEMU_PACKED_COMPARE(eq##count, Unsigned, ==)                                                    \
  CUEMU_PACKED_COMPARE(ne##count, Unsigned, !=)                                                    \
  CUEMU_PACKED_BY_SIGN(s##count, Signed)                                                           \
  CUEMU_PACKED_BY_SIGN(u##count, Unsigned)

CUEMU_PACKED_BY_COUNT(2, short, unsigned short, 0x7fff)
CUEMU_PACKED_BY_COUNT(4, signed char, unsigned char, 0x7f)

/* `pick` is min or max; `keeps_first` is the comparison under which it picks its first operand. */
#define CUEMU_PICK_BY_SIGN(pick, keeps_first, sign, Word, Half)                                    \
  CUEMU_HOST_DEVICE_INLINE Word __vi##pick##3_##sign##32(Word a, Word b, Word c) {                 \
    return pick(pick(a, b), c);                                                                    \
  }                                                                                                \
  CUEMU_HOST_DEVICE_INLINE Word __viadd##pick##_##sign##32(Word a, Word b, Word c) {               \
    return pick((Word)((unsigned)a + (unsigned)b), c);                                             \
  }                                                                                                \
  CUEMU_HOST_DEVICE_INLINE Word __vib##pick##_##sign##32(Word a, Word b, bool *first) {            \
    *first = a keeps_first b;                                                                      \
    return pick(a, b);                                                                             \
  }                                                                                                \
  CUEMU_PACKED3(__vi##pick##3_##sign##16x2, Half, pick(pick(a, b), c))                             \
  CUEMU_PACKED3(__viadd##pick##_##sign##16x2, Half, pick((Half)(a + b), c))                        \
  CUEMU_HOST_DEVICE_INLINE unsigned __vib##pick##_##sign##16x2(                                    \
      unsigned a, unsigned b, bool *first_high, bool *first_low) {                                 \
    *first_high = (Half)(a >> 16) keeps_first(Half)(b >> 16);                                      \
    *first_low = (Half)a keeps_first(Half) b;                                                      \
    return __v##pick##sign##2(a, b);                                                               \
  }

/* `relu` raises a negative result to zero. */
#define CUEMU_PICK(pick, keeps_first)                                                              \
  CUEMU_PICK_BY_SIGN(pick, keeps_first, s, int, short)                                             \
  CUEMU_PICK_BY_SIGN(pick, keeps_first, u, unsigned, unsigned short)                               \
  CUEMU_HOST_DEVICE_INLINE int __vi##pick##_s32_relu(int a, int b) { return max(pick(a, b), 0); }  \
  CUEMU_HOST_DEVICE_INLINE int __vi##pick##3_s32_relu(int a, int b, int c) {                       \
    return max(__vi##pick##3_s32(a, b, c), 0);                                                     \
  }                                                                                                \
  CUEMU_HOST_DEVICE_INLINE int __viadd##pick##_s32_relu(int a, int b, int c) {                     \
    return max(__viadd##pick##_s32(a, b, c), 0);                                                   \
  }                                                                                                \
  CUEMU_PACKED2(__vi##pick##_s16x2_relu, short, max(pick(a, b), 0))                                \
  CUEMU_PACKED3(__vi##pick##3_s16x2_relu, short, max(pick(pick(a, b), c), 0))                      \
  CUEMU_PACKED3(__viadd##pick##_s16x2_relu, short, max(pick((short)(a + b), c), 0))

CUEMU_PICK(min, <=)
CUEMU_PICK(max, >=)

#define CUEMU_DOT_PRODUCT(name, opcode, T, A, B)                                                   \
  CUEMU_INSTRUCTION3(name, opcode "." #T "." #T, T, T, T, T)                                       \
  CUEMU_DEVICE_INLINE CUEMU_TYPE_##T name(A a, B b, CUEMU_TYPE_##T sum) {                          \
    return name(__builtin_bit_cast(CUEMU_TYPE_##T, a), __builtin_bit_cast(CUEMU_TYPE_##T, b),      \
                sum);                                                                              \
  }

CUEMU_DOT_PRODUCT(__dp4a, "dp4a", s32, char4, char4)
CUEMU_DOT_PRODUCT(__dp4a, "dp4a", u32, uchar4, uchar4)
CUEMU_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", s32, short2, char4)
CUEMU_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", u32, ushort2, uchar4)
CUEMU_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", s32, short2, char4)
CUEMU_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", u32, ushort2, uchar4)

#undef CUEMU_PARTWISE
#undef CUEMU_IN_PLACE
#undef CUEMU_SUMMED
#undef CUEMU_PACKED1
#undef CUEMU_PACKED2
#undef CUEMU_PACKED3
#undef CUEMU_PACKED_COMPARE
#undef CUEMU_PACKED_BY_SIGN
#undef CUEMU_PACKED_BY_COUNT
#undef CUEMU_PICK_BY_SIGN
#undef CUEMU_PICK
#undef CUEMU_DOT_PRODUCT

#endif
