/* Arithmetic on the two halves or four bytes of a word: the __vadd2 family, dot products, and the
 * three-way minima and maxima of dynamic programming. */
#ifndef CUEMU_PACKED_INTRINSICS_H
#define CUEMU_PACKED_INTRINSICS_H

#include "../vector_types.h"
#include "instruction.h"
#include "min_max.h"

namespace cuemu_detail {

/* The parts of a word, widened so that nothing overflows. A comparison gives -1 where it holds.
 * Vectors keep the many functions below short, which shows in every program's build time. */
typedef int Parts __attribute__((ext_vector_type(4)));

CUEMU_HOST_DEVICE_INLINE Parts unpack_s2(unsigned x) { return Parts{(short)x, (int)x >> 16, 0, 0}; }
CUEMU_HOST_DEVICE_INLINE Parts unpack_u2(unsigned x) { return unpack_s2(x) & 0xffff; }
CUEMU_HOST_DEVICE_INLINE Parts unpack_s4(unsigned x) {
  return Parts{(signed char)x, (signed char)(x >> 8), (signed char)(x >> 16), (int)x >> 24};
}
CUEMU_HOST_DEVICE_INLINE Parts unpack_u4(unsigned x) { return unpack_s4(x) & 0xff; }

CUEMU_HOST_DEVICE_INLINE unsigned pack2(Parts p) { return (p.x & 0xffffu) | (unsigned)p.y << 16; }
CUEMU_HOST_DEVICE_INLINE unsigned pack4(Parts p) {
  return (p.x & 0xffu) | (p.y & 0xffu) << 8 | (p.z & 0xffu) << 16 | (unsigned)p.w << 24;
}
CUEMU_HOST_DEVICE_INLINE unsigned sum(Parts p) { return (unsigned)(p.x + p.y + p.z + p.w); }

CUEMU_HOST_DEVICE_INLINE Parts parts_min(Parts a, Parts b) {
  return __builtin_elementwise_min(a, b);
}
CUEMU_HOST_DEVICE_INLINE Parts parts_max(Parts a, Parts b) {
  return __builtin_elementwise_max(a, b);
}
CUEMU_HOST_DEVICE_INLINE Parts parts_abs(Parts a) { return __builtin_elementwise_abs(a); }
CUEMU_HOST_DEVICE_INLINE Parts saturate(Parts a, int top) {
  return parts_max(parts_min(a, top), ~top);
}

} // namespace cuemu_detail

/* `value` is an expression of the parts a and b. `sign` is s or u, and `count` is 2 or 4. */
#define CUEMU_PACKED1(name, count, value)                                                          \
  CUEMU_HOST_DEVICE_INLINE unsigned name(unsigned x) {                                             \
    using namespace cuemu_detail;                                                                  \
    Parts a = unpack_s##count(x);                                                                  \
    return pack##count(value);                                                                     \
  }
#define CUEMU_GATHERED(name, sign, count, gather, value)                                           \
  CUEMU_HOST_DEVICE_INLINE unsigned name(unsigned x, unsigned y) {                                 \
    using namespace cuemu_detail;                                                                  \
    Parts a = unpack_##sign##count(x), b = unpack_##sign##count(y);                                \
    return gather(value);                                                                          \
  }
#define CUEMU_PACKED2(name, sign, count, value)                                                    \
  CUEMU_GATHERED(name, sign, count, pack##count, value)

/* __vcmp gives a part of all ones where the comparison holds, and __vset gives 1. */
#define CUEMU_PACKED_COMPARE(suffix, sign, count, relation)                                        \
  CUEMU_PACKED2(__vcmp##suffix, sign, count, a relation b)                                         \
  CUEMU_PACKED2(__vset##suffix, sign, count, -(a relation b))

#define CUEMU_PACKED_BY_SIGN(sign, count)                                                          \
  CUEMU_PACKED2(__vabsdiff##sign##count, sign, count, parts_abs(a - b))                            \
  CUEMU_PACKED2(__vavg##sign##count, sign, count, (a + b - (a + b >= 0)) >> 1)                     \
  CUEMU_PACKED2(__vmin##sign##count, sign, count, parts_min(a, b))                                 \
  CUEMU_PACKED2(__vmax##sign##count, sign, count, parts_max(a, b))                                 \
  CUEMU_GATHERED(__vsad##sign##count, sign, count, sum, parts_abs(a - b))                          \
  CUEMU_PACKED_COMPARE(lt##sign##count, sign, count, <)                                            \
  CUEMU_PACKED_COMPARE(le##sign##count, sign, count, <=)                                           \
  CUEMU_PACKED_COMPARE(gt##sign##count, sign, count, >)                                            \
  CUEMU_PACKED_COMPARE(ge##sign##count, sign, count, >=)

/* In these names `ss` is signed saturation, and `us` unsigned. `top` is the largest signed part. */
#define CUEMU_PACKED_BY_COUNT(count, top)                                                          \
  CUEMU_PACKED1(__vabs##count, count, parts_abs(a))                                                \
  CUEMU_PACKED1(__vabsss##count, count, saturate(parts_abs(a), top))                               \
  CUEMU_PACKED1(__vneg##count, count, -a)                                                          \
  CUEMU_PACKED1(__vnegss##count, count, saturate(-a, top))                                         \
  CUEMU_PACKED2(__vadd##count, u, count, a + b)                                                    \
  CUEMU_PACKED2(__vaddss##count, s, count, saturate(a + b, top))                                   \
  CUEMU_PACKED2(__vaddus##count, u, count, parts_min(a + b, 2 * top + 1))                          \
  CUEMU_PACKED2(__vsub##count, u, count, a - b)                                                    \
  CUEMU_PACKED2(__vsubss##count, s, count, saturate(a - b, top))                                   \
  CUEMU_PACKED2(__vsubus##count, u, count, parts_max(a - b, 0))                                    \
  CUEMU_PACKED2(__vhaddu##count, u, count, (a + b) >> 1)                                           \
  CUEMU_PACKED_COMPARE(eq##count, u, count, ==)                                                    \
  CUEMU_PACKED_COMPARE(ne##count, u, count, !=)                                                    \
  CUEMU_PACKED_BY_SIGN(s, count)                                                                   \
  CUEMU_PACKED_BY_SIGN(u, count)

CUEMU_PACKED_BY_COUNT(2, 0x7fff)
CUEMU_PACKED_BY_COUNT(4, 0x7f)

#define CUEMU_OF_THREE(name, T, value)                                                             \
  CUEMU_HOST_DEVICE_INLINE T name(T a, T b, T c) { return value; }

/* `pick` is min or max; `keeps_first` is the comparison under which it picks its first operand. */
#define CUEMU_PICK_BY_SIGN(pick, keeps_first, sign, T)                                             \
  CUEMU_OF_THREE(__vi##pick##3_##sign##32, T, pick(pick(a, b), c))                                 \
  CUEMU_OF_THREE(__viadd##pick##_##sign##32, T, pick((T)((unsigned)a + (unsigned)b), c))           \
  CUEMU_OF_THREE(__vi##pick##3_##sign##16x2, unsigned,                                             \
                 __v##pick##sign##2(__v##pick##sign##2(a, b), c))                                  \
  CUEMU_OF_THREE(__viadd##pick##_##sign##16x2, unsigned, __v##pick##sign##2(__vadd2(a, b), c))     \
  CUEMU_HOST_DEVICE_INLINE T __vib##pick##_##sign##32(T a, T b, bool *first) {                     \
    *first = a keeps_first b;                                                                      \
    return pick(a, b);                                                                             \
  }                                                                                                \
  CUEMU_HOST_DEVICE_INLINE unsigned __vib##pick##_##sign##16x2(                                    \
      unsigned a, unsigned b, bool *first_high, bool *first_low) {                                 \
    cuemu_detail::Parts first =                                                                    \
        cuemu_detail::unpack_##sign##2(a)keeps_first cuemu_detail::unpack_##sign##2(b);            \
    *first_high = first.y;                                                                         \
    *first_low = first.x;                                                                          \
    return __v##pick##sign##2(a, b);                                                               \
  }

/* `relu` raises a negative result to zero. */
#define CUEMU_PICK(pick, keeps_first)                                                              \
  CUEMU_PICK_BY_SIGN(pick, keeps_first, s, int)                                                    \
  CUEMU_PICK_BY_SIGN(pick, keeps_first, u, unsigned)                                               \
  CUEMU_HOST_DEVICE_INLINE int __vi##pick##_s32_relu(int a, int b) { return max(pick(a, b), 0); }  \
  CUEMU_PACKED2(__vi##pick##_s16x2_relu, s, 2, parts_max(parts_##pick(a, b), 0))                   \
  CUEMU_OF_THREE(__vi##pick##3_s32_relu, int, max(__vi##pick##3_s32(a, b, c), 0))                  \
  CUEMU_OF_THREE(__viadd##pick##_s32_relu, int, max(__viadd##pick##_s32(a, b, c), 0))              \
  CUEMU_OF_THREE(__vi##pick##3_s16x2_relu, unsigned, __vmaxs2(__vi##pick##3_s16x2(a, b, c), 0))    \
  CUEMU_OF_THREE(__viadd##pick##_s16x2_relu, unsigned, __vmaxs2(__viadd##pick##_s16x2(a, b, c), 0))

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

#undef CUEMU_PACKED1
#undef CUEMU_GATHERED
#undef CUEMU_PACKED2
#undef CUEMU_PACKED_COMPARE
#undef CUEMU_PACKED_BY_SIGN
#undef CUEMU_PACKED_BY_COUNT
#undef CUEMU_OF_THREE
#undef CUEMU_PICK_BY_SIGN
#undef CUEMU_PICK
#undef CUEMU_DOT_PRODUCT

#endif
