#include "backend-emu/jit/shapes.h"

static bool holds_truths(const ThreadTable *table) {
  return !table->wide && table_within(table, -1, 0);
}

VectorShape shape_exact(const ThreadTable *table) {
  return (VectorShape){.kind = SHAPE_AFFINE,
                       .table = table,
                       .zeros = MOST_ZEROS,
                       .is_exact = true,
                       .is_truth = holds_truths(table)};
}

VectorShape shape_uniform(ThreadTables *tables, bool wide, unsigned zeros) {
  return shape_with(tables, (VectorShape){0}, table_of_constant(tables, wide, 0), zeros);
}

VectorShape shape_with(ThreadTables *tables, VectorShape shape, const ThreadTable *table,
                       unsigned zeros) {
  zeros = smaller(zeros, MOST_ZEROS);
  return (VectorShape){.kind = SHAPE_AFFINE,
                       .table = table_reduce(tables, table, zeros),
                       .scaled = shape.scaled,
                       .zeros = (uint8_t)zeros,
                       .local = shape.local};
}

bool shape_equals(VectorShape a, VectorShape b) {
  return a.kind == b.kind && a.table == b.table && a.scaled == b.scaled && a.zeros == b.zeros &&
         a.is_exact == b.is_exact && a.is_truth == b.is_truth && a.local == b.local;
}

static bool have_one_pattern(VectorShape a, VectorShape b) {
  return a.kind == SHAPE_AFFINE && b.kind == SHAPE_AFFINE && a.table->pattern == b.table->pattern &&
         (!a.scaled || !b.scaled || a.scaled == b.scaled);
}

VectorShape shape_merge(ThreadTables *tables, VectorShape a, VectorShape b) {
  if (a.kind == SHAPE_UNSEEN || shape_equals(a, b)) return b;
  bool truths = a.is_truth && b.is_truth;
  if (truths && !(is_uniform(a) && is_uniform(b))) return MASK_SHAPE;
  if (!have_one_pattern(a, b)) return VARYING_SHAPE;
  const ThreadTable *difference = table_apply(tables, a.table->wide ? OP_sub_b64 : OP_sub_b32,
                                              (const ThreadTable *[MAX_ARITY]){a.table, b.table});
  VectorShape both = {.scaled = a.scaled ? a.scaled : b.scaled, .local = a.local || b.local};
  both = shape_with(tables, both, a.table, smaller(difference->zeros, smaller(a.zeros, b.zeros)));
  both.is_truth = truths;
  return both;
}
