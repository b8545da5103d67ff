// Finds the object that an affine access points into, and the indices for which it stays there.
#include "backend-emu/exec/handlers.h"
#include "backend-emu/jit/compiled.h"

enum { LONGEST_STRIDE = 1 << 30 }; // so that no product below overflows

typedef struct {
  int64_t least, most;
} Range;

static bool holds(Range outer, Range inner) {
  return inner.least >= outer.least && inner.most <= outer.most;
}

static Range moved(Range range, int64_t distance) {
  return (Range){range.least + distance, range.most + distance};
}

// What the lanes of a warp add to lane 0's index.
static Range spread_of(const Plan *plan, int64_t along, int64_t across) {
  int64_t row = along * (plan->row_lanes - 1), rows = across * (WARP_LANES / plan->row_lanes - 1);
  return (Range){(row < 0 ? row : 0) + (rows < 0 ? rows : 0),
                 (row > 0 ? row : 0) + (rows > 0 ? rows : 0)};
}

static int64_t least_of(int64_t a, int64_t b) { return a < b ? a : b; }

typedef struct {
  const PlannedSite *planned;
  int64_t along, across, scale;
  Range spread;
  Range indices; // that do not wrap round; for 64 bits, any that could matter
  int64_t first; // lane 0's index, as the first active lane's implies it
  const Region *region;
  int64_t offset; // of lane 0's first access, in the object
  Range touched;  // by lane 0: the first byte and the last
} Reach;

// Idle lanes may point outside a shared array, as they do at the edges of most tiles.
static bool allow_stray_lanes(Warp *w, const Reach *reach, Range object, Site *site,
                              uint32_t active) {
  const Plan *plan = plan_of(w);
  Range all = {reach->touched.least + reach->spread.least * reach->scale,
               reach->touched.most + reach->spread.most * reach->scale};
  if (!holds((Range){object.least - SHARED_SLACK, object.most + SHARED_SLACK}, all)) return false;
  FOR_ALL_LANES (lane) {
    int64_t distance = (int64_t)lane_offset(plan, lane, reach->along, reach->across);
    bool inside = holds(object, moved(reach->touched, distance * reach->scale)) &&
                  holds(reach->indices, (Range){reach->first + distance, reach->first + distance});
    site->stray_lanes |= (uint32_t)!inside << lane;
  }
  return !(site->stray_lanes & active);
}

static bool find_object(Warp *w, const IrOp *op, uint64_t index, unsigned lane, Reach *reach) {
  int64_t distance = (int64_t)lane_offset(plan_of(w), lane, reach->along, reach->across);
  uint64_t own = index + (uint64_t)distance;
  if (!is_wide(w->kernel, op->in[IR_INDEX])) {
    bool is_signed = op->access.signed_index;
    own = is_signed ? (uint64_t)(s32)own : (u32)own;
    reach->indices = is_signed ? (Range){INT32_MIN, INT32_MAX} : (Range){0, UINT32_MAX};
    reach->first = (int64_t)own - distance;
  }
  uint64_t address = get_value(w, op->in[IR_BASE], 0) + op->access.offset + own * op->access.scale;
  if (!(reach->region = region_for(w, address))) return false;
  reach->offset = (int64_t)(address - reach->region->base) - distance * reach->scale;
  int64_t bytes = op->access.size * op->access.count;
  reach->touched =
      moved((Range){reach->planned->least, reach->planned->most + bytes - 1}, reach->offset);
  return !((address | (uint64_t)((reach->along | reach->across) * reach->scale)) &
           (uint64_t)(bytes - 1)) &&
         (!reach->planned->is_shared || address - SHARED_WINDOW < WINDOW_SIZE);
}

bool learn_site(Warp *w, u32 number, u64 index, s64 along, s64 across, u32 active) {
  const Plan *plan = plan_of(w);
  const PlannedSite *planned = &plan->sites.items[number];
  const IrOp *op = op_at(plan, planned->position);
  Range strides = {-LONGEST_STRIDE, LONGEST_STRIDE};
  if (!holds(strides, (Range){along, along}) || !holds(strides, (Range){across, across}))
    return false;
  Reach reach = {.planned = planned,
                 .along = along,
                 .across = across,
                 .scale = op->access.scale,
                 .spread = spread_of(plan, along, across),
                 .indices = {INT64_MIN / 2, INT64_MAX / 2}};
  if (!find_object(w, op, index, first_lane(active), &reach)) return false;

  const Region *region = reach.region;
  Range object = {0, (int64_t)(planned->stores ? region->writable : region->readable) - 1};
  int64_t room_below = reach.touched.least + reach.spread.least * reach.scale;
  int64_t room_above = object.most - reach.touched.most - reach.spread.most * reach.scale;
  int64_t below = 0, above = 0;
  Site site = {.along = along, .across = across};
  Range used = moved(reach.spread, reach.first);
  if (room_below >= 0 && room_above >= 0 && holds(reach.indices, used)) {
    below = least_of(room_below / reach.scale, used.least - reach.indices.least);
    above = least_of(room_above / reach.scale, reach.indices.most - used.most);
    int64_t bytes = op->access.size * op->access.count;
    if (reach.scale % bytes) below -= below % bytes; // the code tests alignment from the lowest on
  } else if (!planned->is_shared || region->kind != REGION_SHARED ||
             !allow_stray_lanes(w, &reach, object, &site, active)) {
    return false;
  }
  site.lowest = index - (uint64_t)below;
  site.count = (uint64_t)(below + above + 1);
  site.host = (char *)region->host + (reach.offset - below * reach.scale);
  w->block->native_block->sites[number] = site;
  return true;
}
