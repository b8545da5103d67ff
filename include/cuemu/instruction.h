/* Macros that define a device function as one PTX instruction with no side effect. Each type is
 * given by its name in PTX, and the two tables say what that is in C++ and in an asm constraint. */
#ifndef CUEMU_INSTRUCTION_H
#define CUEMU_INSTRUCTION_H

#include "qualifiers.h"

#define CUEMU_TYPE_s32 int
#define CUEMU_TYPE_u32 unsigned
#define CUEMU_TYPE_s64 long long
#define CUEMU_TYPE_u64 unsigned long long
#define CUEMU_TYPE_f32 float
#define CUEMU_TYPE_f64 double

#define CUEMU_REGISTER_s32 "r"
#define CUEMU_REGISTER_u32 "r"
#define CUEMU_REGISTER_s64 "l"
#define CUEMU_REGISTER_u64 "l"
#define CUEMU_REGISTER_f32 "f"
#define CUEMU_REGISTER_f64 "d"

#define CUEMU_INSTRUCTION_BODY(text, D, ...)                                                       \
  {                                                                                                \
    CUEMU_TYPE_##D d;                                                                              \
    __asm__(text : "=" CUEMU_REGISTER_##D(d) : __VA_ARGS__);                                       \
    return d;                                                                                      \
  }

#define CUEMU_INSTRUCTION1(name, opcode, D, A)                                                     \
  CUEMU_DEVICE_INLINE CUEMU_TYPE_##D name(CUEMU_TYPE_##A a)                                        \
      CUEMU_INSTRUCTION_BODY(opcode " %0, %1;", D, CUEMU_REGISTER_##A(a))

#define CUEMU_INSTRUCTION2(name, opcode, D, A, B)                                                  \
  CUEMU_DEVICE_INLINE CUEMU_TYPE_##D name(CUEMU_TYPE_##A a, CUEMU_TYPE_##B b)                      \
      CUEMU_INSTRUCTION_BODY(opcode " %0, %1, %2;", D, CUEMU_REGISTER_##A(a),                      \
                             CUEMU_REGISTER_##B(b))

#define CUEMU_INSTRUCTION3(name, opcode, D, A, B, C)                                               \
  CUEMU_DEVICE_INLINE CUEMU_TYPE_##D name(CUEMU_TYPE_##A a, CUEMU_TYPE_##B b, CUEMU_TYPE_##C c)    \
      CUEMU_INSTRUCTION_BODY(opcode " %0, %1, %2, %3;", D, CUEMU_REGISTER_##A(a),                  \
                             CUEMU_REGISTER_##B(b), CUEMU_REGISTER_##C(c))

/* Applies one of the above for each rounding mode: NAME_rn is `opcode.rn` + `rest`, and so on. */
#define CUEMU_EACH_ROUNDING(DEFINE, name, opcode, rest, ...)                                       \
  DEFINE(name##_rn, opcode ".rn" rest, __VA_ARGS__)                                                \
  DEFINE(name##_rz, opcode ".rz" rest, __VA_ARGS__)                                                \
  DEFINE(name##_ru, opcode ".rp" rest, __VA_ARGS__)                                                \
  DEFINE(name##_rd, opcode ".rm" rest, __VA_ARGS__)

/* --ftz=true flushes single-precision denormals. */
#ifdef __CUEMU_FLUSH_DENORMALS__
#define CUEMU_FTZ ".ftz"
#else
#define CUEMU_FTZ ""
#endif

#endif
