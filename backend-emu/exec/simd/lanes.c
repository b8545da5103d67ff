// Handlers that deal in lanes rather than values: blends, indices and branches.
#include "backend-emu/exec/simd/simd.h"

#define DEFINE_BLEND(name, Lane, bits)                                                             \
  static const Step *name(Warp *w, const Step *step) {                                             \
    Lane *to = row_at(w, step->row[0]), active = w->active;                                        \
    const Lane *from = row_at(w, step->row[1]);                                                    \
    LANES_ARE_INDEPENDENT FOR_ALL_LANES (lane) {                                                   \
      Lane chosen = -(Lane)((active & (bits)[lane]) != 0);                                         \
      to[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);                                     \
    }                                                                                              \
    GO_ON(w, step);                                                                                \
  }
DEFINE_BLEND(blend_narrow, u32, narrow_bits)
DEFINE_BLEND(blend_wide, u64, wide_bits)

// The step's offset is the axis.
static const Step *thread_index(Warp *w, const Step *step) {
  u32 *to = row_at(w, step->row[0]);
  const u32 *from = w->thread_index + step->offset * MAX_THREADS;
  for (unsigned lane = 0; lane < WARP_LANES; lane += NARROW_LANES)
    *(NarrowVector *)&to[lane] = *(const NarrowVector *)&from[lane];
  GO_ON(w, step);
}

static const Step *lane_number(Warp *w, const Step *step) {
  __builtin_memcpy(row_at(w, step->row[0]), narrow_numbers, sizeof narrow_numbers);
  GO_ON(w, step);
}

static const Step *block_index(Warp *w, const Step *step) {
  u32 *to = row_at(w, step->row[0]), index = w->block->index[step->offset];
  FOR_ALL_LANES (lane) to[lane] = index;
  GO_ON(w, step);
}

static const Step *frame_address(Warp *w, const Step *step) {
  u64 *to = row_at(w, step->row[0]), address = STACK_BASE + w->frame->base;
  FOR_ALL_LANES (lane) to[lane] = address;
  GO_ON(w, step);
}

LANE_INLINE u32 taken_lanes(Warp *w, const Step *step) {
  return (true_lanes(row_at(w, step->row[0])) ^ step->flip) & w->active;
}

static const Step *jump(Warp *w, const Step *step) {
  (void)w;
  return step->target;
}

static const Step *repeat(Warp *w, const Step *step) {
  return --w->fuel > 0 ? step->target : warp_end_turn(w, step);
}

static const Step *branch(Warp *w, const Step *step) {
  u32 taken = taken_lanes(w, step);
  if (!taken) GO_ON(w, step);
  return taken == w->active ? step->target : warp_split(w, step, taken);
}

static const Step *loop(Warp *w, const Step *step) {
  u32 taken = taken_lanes(w, step);
  if (taken == w->active) return repeat(w, step);
  return taken ? warp_split(w, step, taken) : step + 1;
}

static const Step *exit_if(Warp *w, const Step *step) {
  u32 taken = taken_lanes(w, step);
  if (!taken) GO_ON(w, step);
  return warp_exit(w, step, taken);
}

static const Step *label(Warp *w, const Step *step) {
  if (step->position < w->rejoin) GO_ON(w, step);
  return warp_give_way(w, step->position);
}

static const Step *sync_warp(Warp *w, const Step *step) {
  return w->active == ALL_LANES ? step + 1 : run_collective(w, step);
}

LANE_INLINE const Step *shuffle(Warp *w, const Step *step, CollectiveKind kind) {
  if (w->active != ALL_LANES) return run_collective(w, step);
  const u32 *operands[COLLECTIVE_OPERANDS];
  for (unsigned k = 0; k < COLLECTIVE_OPERANDS; k++) operands[k] = row_at(w, step->row[k]);
  _Alignas(ROW_ALIGNMENT) u32 sources[WARP_LANES], predicates[WARP_LANES];
  find_shuffle_sources(kind, operands, sources, predicates);
  KEEP_IN_MEMORY(sources);
  u32 *result = row_at(w, step->row[COLLECTIVE_OPERANDS]);
#define FETCH(i) operands[COLLECTIVE_A][sources[lane + (i)]]
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < WARP_LANES; lane += NARROW_LANES)
    *(NarrowVector *)&result[lane] = (NarrowVector){EACH_NARROW_LANE(FETCH)};
#undef FETCH
  return step + 1;
}

#define EACH_SHUFFLE(X) X(UP) X(DOWN) X(XOR) X(INDEX)
#define DEFINE_SHUFFLE(kind)                                                                       \
  static const Step *shuffle_##kind(Warp *w, const Step *step) {                                   \
    return shuffle(w, step, COLLECTIVE_SHUFFLE_##kind);                                            \
  }
#define LIST_SHUFFLE(kind) [COLLECTIVE_SHUFFLE_##kind] = shuffle_##kind,
EACH_SHUFFLE(DEFINE_SHUFFLE)

const LaneHandlers SIMD_NAME(lane_handlers) = {
    .blend = {blend_narrow, blend_wide},
    .thread_index = thread_index,
    .lane_number = lane_number,
    .block_index = block_index,
    .frame_address = frame_address,
    .branch = branch,
    .loop = loop,
    .exit = exit_if,
    .jump = jump,
    .repeat = repeat,
    .label = label,
    .sync_warp = sync_warp,
    .shuffle = {EACH_SHUFFLE(LIST_SHUFFLE)},
};

const SimdHandlers SIMD_NAME(simd_handlers) = {
    SIMD_NAME(compute_handlers), &SIMD_NAME(access_handlers), &SIMD_NAME(lane_handlers),
    &SIMD_NAME(watch_handlers),  SIMD_NAME(run_matrix),       SIMD_NAME(choose_tile_mover),
    SIMD_NAME(sample_inside),    &SIMD_NAME(movers)};
