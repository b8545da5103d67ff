// Affine values and masks, from scalars to the interpreter's rows and back.
#include "backend-emu/isa/helpers.h"
#include "backend-emu/jit/compiled.h"

static uint32_t thread_of(const Warp *w, unsigned lane) { return w->index * WARP_LANES + lane; }

static uint64_t lane_of_scalar(const Warp *w, const Scalars *s, IrValueId id, unsigned lane) {
  const Plan *plan = plan_of(w);
  VectorShape shape = plan->shapes[id];
  if (shape.is_exact) return (uint64_t)table_at(shape.table, thread_of(w, lane));
  uint64_t base = s[base_word(plan, id)];
  if (shape.kind == SHAPE_MASK) return write_pred(base >> lane & 1);
  return base + thread_offset(shape, thread_of(w, lane), shape.scaled ? s[factor_word(plan, id)] : 0);
}

void scalars_to_rows(Warp *w, const Scalars *s, const ValueIds *values, uint32_t lanes) {
  for (uint32_t i = 0; i < values->count; i++)
    FOR_EACH_LANE (lane, lanes)
      set_value(w, values->items[i], lane, lane_of_scalar(w, s, values->items[i], lane));
}

// If the lanes all have the same scaled entry, any factor fits them.
static uint64_t measure_factor(Warp *w, IrValueId id, uint32_t lanes) {
  VectorShape shape = plan_of(w)->shapes[id];
  unsigned first = first_lane(lanes);
  FOR_EACH_LANE (lane, lanes) {
    uint32_t from = thread_of(w, first), to = thread_of(w, lane);
    int64_t steps = (int64_t)((uint64_t)scaled_at(shape, to) - (uint64_t)scaled_at(shape, from));
    uint64_t gain = get_value(w, id, lane) - thread_offset(shape, to, 0) -
                    (get_value(w, id, first) - thread_offset(shape, from, 0));
    if (steps) return (uint64_t)divide_s64(shape.table->wide ? (s64)gain : (s32)gain, steps);
  }
  return 0;
}

// Returns whether the bits that the shape knows are right, in idle lanes too.
static bool take_affine(Warp *w, Scalars *s, IrValueId id, uint32_t lanes) {
  const Plan *plan = plan_of(w);
  VectorShape shape = plan->shapes[id];
  uint64_t factor = shape.scaled ? s[factor_word(plan, id)] = measure_factor(w, id, lanes) : 0;
  uint64_t base = s[base_word(plan, id)] =
      get_value(w, id, first_lane(lanes)) - thread_offset(shape, thread_of(w, first_lane(lanes)), factor);
  uint64_t wrong = base - (uint64_t)table_at(shape.table, thread_of(w, 0));
  if (shape.scaled) wrong |= factor << shape.scaled->zeros;
  return !(wrong & ((1U << shape.zeros) - 1));
}

bool scalar_from_row(Warp *w, Scalars *s, IrValueId id, uint32_t lanes) {
  const Plan *plan = plan_of(w);
  VectorShape shape = plan->shapes[id];
  if (shape.kind == SHAPE_MASK) {
    Scalars *mask = &s[base_word(plan, id)];
    *mask = 0;
    FOR_EACH_LANE (lane, lanes) *mask |= (uint64_t)read_pred((u32)get_value(w, id, lane)) << lane;
  } else if (!shape.is_exact && !take_affine(w, s, id, lanes)) {
    return false;
  }
  uint64_t wrong = 0;
  FOR_EACH_LANE (lane, lanes) wrong |= get_value(w, id, lane) ^ lane_of_scalar(w, s, id, lane);
  return !(is_wide(w->kernel, id) ? wrong : (u32)wrong);
}
