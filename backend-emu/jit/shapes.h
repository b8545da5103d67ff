// A vector shape says how a value differs between the threads of a warp.
//
// An affine value is `unknown + table[thread] + factor * scaled[thread]`. The tables are known when
// the kernel is planned, so any index that is made from the thread's own by `/`, `%`, shifts or xor
// is affine. The other two are the same in all lanes, and are known only at run time. Compiled code
// keeps the value of lane 0, which is the base, and the factor.
#ifndef CUEMU_JIT_SHAPES_H
#define CUEMU_JIT_SHAPES_H

#include "backend-emu/jit/tables.h"

typedef enum {
  SHAPE_UNSEEN,
  SHAPE_AFFINE,
  // An affine value whose lanes have changed places, as after `thread ^ distance`. The factor is
  // that distance, and the base is the value of the lane with that number.
  SHAPE_FLIPPED,
  SHAPE_MASK, // a predicate that compiled code keeps as a bit for each lane
  SHAPE_VARYING,
} ShapeKind;

typedef struct {
  ShapeKind kind;
  const ThreadTable *table;
  const ThreadTable *scaled; // a pattern, or null
  uint8_t zeros;             // low bits in which the value and its table agree
  bool is_exact;             // it is its table, so compiled code keeps nothing
  bool is_truth;             // it is all ones or zero, and is exact, uniform or a mask
  bool local; // it may point into the stack, where one address is a different place for each lane
} VectorShape;

enum { MOST_ZEROS = 24 };

#define VARYING_SHAPE ((VectorShape){.kind = SHAPE_VARYING})
#define MASK_SHAPE ((VectorShape){.kind = SHAPE_MASK, .is_truth = true})

VectorShape shape_exact(const ThreadTable *table);
VectorShape shape_uniform(ThreadTables *tables, bool wide, unsigned zeros);
// The same shape with another table, of which only `zeros` low bits are known to be right.
VectorShape shape_with(ThreadTables *tables, VectorShape shape, const ThreadTable *table,
                       unsigned zeros);
// A shape that covers both.
VectorShape shape_merge(ThreadTables *tables, VectorShape a, VectorShape b);
bool shape_equals(VectorShape a, VectorShape b);

static inline bool is_uniform(VectorShape shape) {
  return shape.kind == SHAPE_AFFINE && !shape.scaled && table_is(shape.table->pattern, 0);
}

static inline bool has_factor(VectorShape shape) {
  return shape.scaled || shape.kind == SHAPE_FLIPPED;
}

static inline bool is_constant(VectorShape shape) {
  return shape.is_exact && shape.table->period == 1;
}

// Whether all warps have the same pattern.
static inline bool is_regular(VectorShape shape) {
  return table_is_regular(shape.table->pattern) &&
         (!shape.scaled || table_is_regular(shape.scaled));
}

// The low bits that are zero in every lane.
static inline unsigned shape_alignment(VectorShape shape) {
  return smaller(shape.zeros, shape.table->zeros);
}

// Whether the lanes differ only in the low bits that are known. Then none can wrap round.
static inline bool has_no_carry(VectorShape shape) {
  return !shape.scaled && table_within(shape.table, 0, (1 << shape.zeros) - 1);
}

static inline int64_t scaled_at(VectorShape shape, uint32_t thread) {
  return shape.scaled ? table_at(shape.scaled, thread) : 0;
}

// What a thread adds to the base.
static inline uint64_t thread_offset(VectorShape shape, uint32_t thread, uint64_t factor) {
  return (uint64_t)table_at(shape.table->pattern, thread) +
         factor * (uint64_t)scaled_at(shape, thread);
}

#endif
