// The form of an entry in operations.def, which states what an operation does to one lane.
//
//   OP1(COST, name, RESULT, A, expression of a)
//   OP2(COST, name, RESULT, A, B, expression of a and b)        and so on to OP4, with c and d
//
// COST is VECTOR for a branch-free expression that compilers vectorise. It is evaluated for all 32
// lanes, idle ones too, so it must be safe on any bits. SIMPLE is the same, but in the words of
// simple.h, so that generated code can hold it inline. A SCALAR one runs for active lanes only.
//
// SIMPLE_WIDE is for an entry of narrow types that has a 64-bit step. VECTOR_MATH and SCALAR_MATH
// are for entries that call on math.h, which is too long to compile again for each kernel. The
// latter may have a faster way for a whole warp, as math.def explains.
#ifndef CUEMU_ISA_LANE_H
#define CUEMU_ISA_LANE_H

#include <stdbool.h>
#include <stdint.h>

#define LANE_INLINE static inline __attribute__((always_inline, unused))

typedef bool pred;
typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16;
typedef int16_t s16;
typedef uint32_t u32;
typedef int32_t s32;
typedef uint64_t u64;
typedef int64_t s64;
typedef float f32;
typedef double f64;

#define DEFINE_REINTERPRET(name, To, From)                                                         \
  LANE_INLINE To name(From value) {                                                                \
    To result;                                                                                     \
    __builtin_memcpy(&result, &value, sizeof result);                                              \
    return result;                                                                                 \
  }
DEFINE_REINTERPRET(bits_of_f32, u32, f32)
DEFINE_REINTERPRET(bits_of_f64, u64, f64)
DEFINE_REINTERPRET(f32_of_bits, f32, u32)
DEFINE_REINTERPRET(f64_of_bits, f64, u64)
#undef DEFINE_REINTERPRET

// For each type: how a lane stores it, and how to read and write that.
#define DEFINE_STORAGE(T, Bits, read, write)                                                       \
  typedef Bits T##_lane;                                                                           \
  LANE_INLINE T read_##T(Bits bits) { return read; }                                               \
  LANE_INLINE Bits write_##T(T value) { return write; }
DEFINE_STORAGE(pred, u32, (s32)bits < 0, value ? ~0U : 0)
DEFINE_STORAGE(u8, u32, (u8)bits, value)
DEFINE_STORAGE(s8, u32, (s8)bits, (u32)(s32)value)
DEFINE_STORAGE(u16, u32, (u16)bits, value)
DEFINE_STORAGE(s16, u32, (s16)bits, (u32)(s32)value)
DEFINE_STORAGE(u32, u32, bits, value)
DEFINE_STORAGE(s32, u32, (s32)bits, (u32)value)
DEFINE_STORAGE(f32, u32, f32_of_bits(bits), bits_of_f32(value))
DEFINE_STORAGE(u64, u64, bits, value)
DEFINE_STORAGE(s64, u64, (s64)bits, (u64)value)
DEFINE_STORAGE(f64, u64, f64_of_bits(bits), bits_of_f64(value))
#undef DEFINE_STORAGE

enum { WARP_LANES = 32, MAX_ARITY = 4 };
#define ALL_LANES 0xffffffffU

#define FOR_ALL_LANES(lane) for (unsigned lane = 0; (lane) < WARP_LANES; (lane)++)
#define FOR_EACH_LANE(lane, mask)                                                                  \
  for (u32 lane, lane##_rest = (mask); lane##_rest && ((lane) = first_lane(lane##_rest), true);    \
       lane##_rest &= lane##_rest - 1)

LANE_INLINE u32 smaller(u32 a, u32 b) { return a < b ? a : b; }
LANE_INLINE unsigned first_lane(u32 mask) { return (unsigned)__builtin_ctz(mask); }
LANE_INLINE unsigned last_lane(u32 mask) { return 31 - (unsigned)__builtin_clz(mask); }
LANE_INLINE unsigned lane_count(u32 mask) { return (unsigned)__builtin_popcount(mask); }

#endif
