// The rows of operations.def as data.
#ifndef CUEMU_ISA_OPERATIONS_H
#define CUEMU_ISA_OPERATIONS_H

#include "backend-emu/isa/lane.h"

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

// A lane holds 64 bits for the types from LANE_u64 on, and 32 for the rest. Above a narrower
// value the bits mean nothing. A predicate is all ones or zero.
typedef enum {
  LANE_pred,
  LANE_u8,
  LANE_s8,
  LANE_u16,
  LANE_s16,
  LANE_u32,
  LANE_s32,
  LANE_f32,
  LANE_u64,
  LANE_s64,
  LANE_f64,
} LaneType;

LANE_INLINE bool lane_is_wide(LaneType type) { return type >= LANE_u64; }

LANE_INLINE bool lane_is_float(LaneType type) { return type == LANE_f32 || type == LANE_f64; }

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

typedef enum {
#define OP1(cost, name, ...) OP_##name,
#define OP2 OP1
#define OP3 OP1
#define OP4 OP1
#include "backend-emu/isa/operations.def"
  OPERATION_COUNT,
  NO_OPERATION = OPERATION_COUNT
} OperationId;

typedef enum { COST_VECTOR, COST_SCALAR } OperationCost;

typedef struct {
  const char *name;
  OperationCost cost;
  unsigned arity;
  LaneType result, operands[MAX_ARITY];
  u64 (*evaluate)(const u64 operands[MAX_ARITY]); // one lane, from and to its stored bits
} Operation;

extern const Operation isa_operations[OPERATION_COUNT];

// One lane, with a NaN as a GPU gives it.
u64 isa_evaluate(OperationId operation, const u64 operands[MAX_ARITY]);

// NO_OPERATION if no row has this name.
OperationId isa_find_operation(const char *name);

#endif
