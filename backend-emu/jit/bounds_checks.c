// Finds the object that an access points into, and the indices for which it stays there.
#include "backend-emu/exec/handlers.h"
#include "backend-emu/exec/index_room.h"
#include "backend-emu/jit/compiled.h"

enum {
  FURTHEST_OFFSET = INT32_MAX / 2, // in bytes, so that a Mover's offsets have 32 bits
  SMALLEST_PAGE = 4096,
};

typedef struct {
  int64_t least, most;
} IndexRange;

// Where one lane's index points.
typedef struct {
  char *host;
  IndexRange indices;  // what may be added to the index, for the access to stay in its object
  IndexRange readable; // the same, for it to stay in memory that an idle lane may harmlessly read
} Place;

static int64_t least_of(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most_of(int64_t a, int64_t b) { return a > b ? a : b; }

// Bytes before the start of a region and after its end.
static IndexRange slack_of(const Region *region, int64_t size) {
  if (region->kind == REGION_SHARED) return (IndexRange){SHARED_SLACK, SHARED_SLACK};
  uintptr_t start = (uintptr_t)region->host;
  return (IndexRange){(int64_t)(start % SMALLEST_PAGE),
                      (int64_t)(-(start + (uintptr_t)size) % SMALLEST_PAGE)};
}

static int64_t whole_indices(int64_t bytes, int64_t scale) {
  return (bytes < 0 ? bytes - scale + 1 : bytes) / scale;
}

static bool find_place(Warp *w, const PlannedCheck *planned, uint64_t index, Place *place) {
  const IrOp *op = op_at(plan_of(w), planned->position);
  const IrAccess *access = &op->access;
  bool wide = is_wide(w->kernel, op->in[IR_INDEX]);
  if (!wide) index = access->signed_index ? (uint64_t)(s32)index : (u32)index;
  uint64_t address = get_value(w, op->in[IR_BASE], 0) + access->offset + index * access->scale;
  const Region *region = region_for(w, address);
  if (!region && !address_in_arena(address)) region = region_at(address);
  if (!region || (planned->is_shared && region->kind != REGION_SHARED)) return false;
  int64_t bytes = bytes_of(access), offset = (int64_t)(address - region->base);
  int64_t size = (int64_t)(planned->stores ? region->writable : region->readable);
  int64_t before = offset + planned->least, after = size - offset - planned->most - bytes;
  if (before < 0 || after < 0 || address % (uint64_t)bytes) return false;
  IndexRoom room = room_for_index(access, wide, index, (uint64_t)before, (uint64_t)after);
  IndexRange slack = slack_of(region, size);
  int64_t overreach = overreach_of(plan_of(w), planned);
  *place = (Place){(char *)region->host + offset,
                   {-(int64_t)room.below, (int64_t)room.above},
                   {-whole_indices(before + slack.least - overreach, access->scale),
                    whole_indices(after + slack.most - overreach, access->scale)}};
  return true;
}

// The lowest index is an aligned one, so that alignment can be tested from there.
static void allow(BoundsCheck *check, const IrAccess *access, uint64_t index, char *host,
                  IndexRange moves) {
  while (moves.least * access->scale % bytes_of(access)) moves.least++;
  check->lowest = index + (uint64_t)moves.least;
  check->count = (uint64_t)(moves.most - moves.least + 1);
  check->host = host + moves.least * access->scale;
}

// What the threads of all warps add to their base.
static IndexRange offsets_of_all(VectorShape shape, int64_t factor) {
  IndexRange range = {shape.table->pattern->least, shape.table->pattern->most};
  if (!shape.scaled) return range;
  int64_t one_end = factor * shape.scaled->least, other_end = factor * shape.scaled->most;
  return (IndexRange){range.least + least_of(one_end, other_end),
                      range.most + most_of(one_end, other_end)};
}

static int64_t offset_of_lane(const Warp *w, VectorShape shape, int64_t factor, unsigned lane) {
  return (int64_t)thread_offset(shape, w->index * WARP_LANES + lane, (uint64_t)factor);
}

// For a warp that overhangs its object: the offsets of its active lanes. It bars the lanes outside
// them.
static IndexRange bar_idle_lanes(const Warp *w, BoundsCheck *check, VectorShape shape, u32 active) {
  IndexRange used = {INT64_MAX, INT64_MIN};
  FOR_EACH_LANE (lane, active) {
    int64_t offset = offset_of_lane(w, shape, check->factor, lane);
    used = (IndexRange){least_of(used.least, offset), most_of(used.most, offset)};
  }
  FOR_EACH_LANE (lane, ~active) {
    int64_t offset = offset_of_lane(w, shape, check->factor, lane);
    check->barred_lanes |= (u32)(offset < used.least || offset > used.most) << lane;
  }
  check->barred_warps = ~(1U << w->index);
  return used;
}

static bool renew_affine(Warp *w, const PlannedCheck *planned, uint64_t base, u32 active,
                         BoundsCheck *check) {
  const IrOp *op = op_at(plan_of(w), planned->position);
  VectorShape shape = index_shape(plan_of(w), op);
  int64_t scale = op->access.scale, furthest = FURTHEST_OFFSET / scale, factor = check->factor;
  if (factor < -furthest || factor > furthest ||
      (shape.scaled && ((uint64_t)(factor * scale) << shape.scaled->zeros) % bytes_of(&op->access)))
    return false;
  IndexRange all = offsets_of_all(shape, factor), used = all;
  // A flipped index passes for all lanes or for none.
  if (shape.kind == SHAPE_FLIPPED) active = ALL_LANES;
  int64_t first = offset_of_lane(w, shape, factor, first_lane(active));
  Place place;
  if (all.least < -furthest || all.most > furthest ||
      !find_place(w, planned, base + (uint64_t)first, &place))
    return false;
  if (all.least - first < place.indices.least || all.most - first > place.indices.most)
    used = bar_idle_lanes(w, check, shape, active);
  IndexRange moves = {
      first + most_of(place.indices.least - used.least, place.readable.least - all.least),
      first + least_of(place.indices.most - used.most, place.readable.most - all.most)};
  if (moves.least > 0 || moves.most < 0) return false;
  allow(check, &op->access, base, place.host - first * scale, moves);
  return true;
}

static bool renew_varying(Warp *w, const PlannedCheck *planned, uint64_t index,
                          BoundsCheck *check) {
  const IrAccess *access = &op_at(plan_of(w), planned->position)->access;
  Place place;
  if (!find_place(w, planned, index, &place)) return false;
  IndexRange moves = place.indices;
  int64_t widest = 2LL * FURTHEST_OFFSET / access->scale;
  if (planned->kind == CHECK_VARYING && moves.most - moves.least > widest)
    moves = (IndexRange){most_of(moves.least, -widest / 2), least_of(moves.most, widest / 2)};
  allow(check, access, index, place.host, moves);
  check->scale = access->scale;
  check->bytes = bytes_of(access);
  return true;
}

bool renew_check(Warp *w, NativeBlock *b, u32 number, u64 index, s64 factor, u32 active) {
  const PlannedCheck *planned = &plan_of(w)->checks.items[number];
  BoundsCheck *cached = &b->checks[number], check = {.factor = factor, .last = cached->last};
  bool is_affine = planned->kind == CHECK_AFFINE;
  if (is_affine ? !renew_affine(w, planned, index, active, &check)
                : !renew_varying(w, planned, index, &check))
    return false;
  // Only the first lane of a varying index has been tried, so another may be what fails.
  if (!is_affine && check.lowest == cached->lowest && check.count == cached->count) return false;
  *cached = check;
  return true;
}
