// The vocabulary of operation rows, which state what an operation does to one lane.
//
//   OP1(COST, name, RESULT, A, expression of a)
//   OP2(COST, name, RESULT, A, B, expression of a and b)        and so on to OP4, with c and d
//
// COST is VECTOR for a branch-free expression that compilers vectorise. It is evaluated for all 32
// lanes, idle ones too, so it must be safe on any bits. A SCALAR one runs for active lanes only.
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

#endif
