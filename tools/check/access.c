// Every access of every kernel passes through here, so this only sorts the usual from the suspect.
// Lanes with neighbouring addresses go through together, as a run.
#include "tools/check/access.h"

#include "tools/check/barriers.h"
#include "tools/check/code.h"
#include "tools/check/order.h"
#include "tools/check/unset.h"

// What is certainly ordered before the access: all before `floor`, and within the block's present
// turn what precedes its barrier or is the thread's own.
typedef struct {
  Stamp floor, turn, barrier;
} Certain;

// Its top bit is the answer. Stamps have none, so subtractions compare without a branch.
LANE_INLINE Stamp certainty(Certain certain, Stamp other, Stamp mine) {
  Stamp own = ((other ^ mine) & THREAD_MASK) - 1;
  return (other - certain.floor) | (~(other - certain.turn) & ((other - certain.barrier) | own));
}

LANE_INLINE bool is_certain(Certain certain, Stamp other, Stamp mine) {
  return certainty(certain, other, mine) >> 63;
}

// The cells of some neighbouring lanes, within one page.
typedef struct {
  Page *page;
  unsigned first_lane, first_cell, cells, cells_per_lane_bits;
  Stamp first_stamp;
  Certain certain;
} Run;

LANE_INLINE Stamp stamp_at(const Run *run, unsigned i) {
  return run->first_stamp + (i >> run->cells_per_lane_bits);
}

LANE_INLINE unsigned lane_at(const Run *run, unsigned i) {
  return run->first_lane + (i >> run->cells_per_lane_bits);
}

LANE_INLINE bool layer_is_certain(const Run *run, Layer layer) {
  if (!run->page->layers[layer]) return true;
  const Stamp *cells = run->page->layers[layer] + run->first_cell;
  Stamp newest = 0, all = UINT64_MAX;
  for (unsigned i = 0; i < run->cells; i++) newest |= run->certain.floor - 1 - cells[i];
  if (!(newest >> 63)) return true;
  for (unsigned i = 0; i < run->cells; i++)
    all &= certainty(run->certain, cells[i], stamp_at(run, i));
  return all >> 63;
}

LANE_INLINE Stamp *cells_of(Access *access, const Run *run, Layer layer) {
  Stamp *cells = run->page->layers[layer];
  return (cells ? cells : page_add_layer(access->shadow, run->page, layer)) + run->first_cell;
}

static void consider_cell(Access *access, const Run *run, Layer layer, unsigned i) {
  Stamp other = run->page->layers[layer] ? run->page->layers[layer][run->first_cell + i] : 0;
  if (!is_certain(run->certain, other, stamp_at(run, i)))
    race_consider(access, lane_at(run, i), other);
}

LANE_INLINE void consider_layer(Access *access, const Run *run, Layer layer) {
  if (layer_is_certain(run, layer)) return;
  for (unsigned i = 0; i < run->cells; i++) consider_cell(access, run, layer, i);
}

static bool is_from_ordered_task(Access *access, Stamp other) {
  Actor actor;
  return is_ordered(access->block, 0, other, false, &actor);
}

// Reads and updates keep the oldest that is not ordered before them, and the newest.
LANE_INLINE void join_pair(Access *access, const Run *run, Layer oldest_layer) {
  Stamp *oldest = cells_of(access, run, oldest_layer), *newest = NULL;
  Stamp began = access->block->launch->began;
  for (unsigned i = 0; i < run->cells; i++) {
    Stamp mine = stamp_at(run, i);
    if (is_certain(run->certain, oldest[i], mine) ||
        (oldest[i] < began && is_from_ordered_task(access, oldest[i]))) {
      oldest[i] = mine;
      continue;
    }
    if (!newest) newest = cells_of(access, run, oldest_layer + 1);
    newest[i] = mine;
  }
}

LANE_INLINE void check_write(Access *access, const Run *run) {
  bool certain = true;
  for (Layer layer = 0; layer < LAYER_COUNT; layer++)
    certain = certain && layer_is_certain(run, layer);
  Stamp *cells = cells_of(access, run, LAST_WRITE);
  unsigned bits = cell_bits(run->page);
  for (unsigned i = 0; !certain && i < run->cells; i++) {
    uint64_t address = access->event->addresses[run->first_lane] + ((uint64_t)i << bits);
    if (!is_certain(run->certain, cells[i], stamp_at(run, i)) &&
        race_consider_writes(access, lane_at(run, i), cells[i], address, 1U << bits))
      continue;
    for (Layer layer = OLDEST_READ; layer < LAYER_COUNT; layer++)
      consider_cell(access, run, layer, i);
  }
  for (unsigned i = 0; i < run->cells; i++) cells[i] = stamp_at(run, i);
}

static void check_order(Access *access, SiteKind kind, unsigned lane, unsigned lanes,
                        uint64_t offset) {
  const Block *block = access->block;
  unsigned size = access->event->size;
  Page *page = &access->shadow->pages[offset / PAGE_BYTES];
  if (size < 1U << cell_bits(page)) page_split(page, size);
  unsigned per_lane = first_lane(size) - cell_bits(page);
  Run run = {page,
             lane,
             (unsigned)(offset % PAGE_BYTES) >> cell_bits(page),
             lanes << per_lane,
             per_lane,
             checker.now | (Stamp)access->site << THREAD_BITS |
                 thread_of(&access->event->warp, lane),
             access->in_shared ? (Certain){block->barrier, 0, 0}
                               : (Certain){block->launch->floor, block->turn, block->barrier}};
  if (kind == PLAIN_WRITE || kind == VOLATILE_WRITE) {
    check_write(access, &run);
    return;
  }
  consider_layer(access, &run, LAST_WRITE);
  if (kind == UPDATE || kind == PLAIN_READ) {
    consider_layer(access, &run, kind == UPDATE ? OLDEST_READ : OLDEST_UPDATE);
    consider_layer(access, &run, kind == UPDATE ? NEWEST_READ : NEWEST_UPDATE);
  }
  join_pair(access, &run, kind == UPDATE ? OLDEST_UPDATE : OLDEST_READ);
}

static void check_setting(Access *access, uint32_t lanes, uint64_t offset, unsigned size) {
  Page *page = &access->shadow->pages[offset / PAGE_BYTES];
  AccessKind kind = access->event->kind;
  if (page->set_bytes < PAGE_BYTES && kind != ACCESS_STORE &&
      !page_is_set(page, offset % PAGE_BYTES, size))
    unset_read(access, lanes);
  if (kind == ACCESS_LOAD) return;
  if (page->set_bytes < PAGE_BYTES) page_mark(page, offset % PAGE_BYTES, size, true);
}

// A flag orders what follows it, so its lanes go one by one.
static void check_flag(Access *access, SiteKind kind, unsigned lane, uint64_t offset) {
  unsigned thread = thread_of(&access->event->warp, lane);
  uint64_t address = access->event->addresses[lane];
  if (access->event->kind != ACCESS_STORE) signal_acquire(access->block, thread, address);
  check_order(access, kind, lane, 1, offset);
  if (kind == UPDATE && has_fenced(access->block, thread))
    signal_release(access->block, thread, address);
}

static unsigned run_length(uint32_t continuing, unsigned lane) {
  return 1 + (unsigned)__builtin_ctzll(~((uint64_t)continuing >> (lane + 1)));
}

static bool holds(const Region *region, const AccessEvent *event, uint64_t address) {
  uint64_t offset = address - region->base;
  uint64_t limit = event->kind == ACCESS_LOAD ? region->readable : region->writable;
  return offset < limit && offset + event->size <= limit && !(address & (event->size - 1));
}

// Returns the lanes that are not in the object.
static uint32_t check_object(Access *access, uint32_t lanes) {
  const AccessEvent *event = access->event;
  const Region *region = access->region;
  SiteKind kind = site_of(access->site)->kind;
  bool is_flag = kind != PLAIN_READ && kind != PLAIN_WRITE && kind != VOLATILE_WRITE &&
                 (signals_exist() || access->block->fenced_at[WITHIN_BLOCK]);
  bool tracks_setting = shadow_tracks_setting(access->shadow);
  uint32_t adjacent = is_flag ? 0 : event->adjacent & lanes, elsewhere = 0;
  uint32_t repeated =
      is_flag || kind == PLAIN_WRITE || kind == VOLATILE_WRITE ? 0 : event->repeated & lanes;
  for (uint32_t waiting = lanes, taken; waiting; waiting &= ~taken) {
    unsigned lane = first_lane(waiting), count = run_length(adjacent, lane);
    uint64_t address = event->addresses[lane], offset = address - access->origin;
    taken = 1U << lane;
    if (!holds(region, event, address) || offset % PAGE_BYTES + event->size > PAGE_BYTES) {
      elsewhere |= taken;
      continue;
    }
    uint64_t room =
        earlier(PAGE_BYTES - offset % PAGE_BYTES, region->base + region->size - address);
    count = smaller(count, (unsigned)room >> first_lane(event->size));
    unsigned sharers = count == 1 ? run_length(repeated, lane) : 1, bytes = count * event->size;
    taken = ALL_LANES >> (WARP_LANES - count * sharers) << lane;

    if (tracks_setting) check_setting(access, taken, offset, bytes);
    if (access->shadow->transfers) transfers_check_access(access, taken, offset, bytes);
    if (is_flag)
      check_flag(access, kind, lane, offset);
    else
      check_order(access, kind, lane, count, offset);
    // The first and the last stand for all that share an address.
    if (sharers > 1) check_order(access, kind, lane + sharers - 1, 1, offset);
  }
  if (event->kind == ACCESS_STORE && access->block->warps[event->warp.warp].taints)
    unset_write(access, lanes & ~elsewhere);
  return elsewhere;
}

static uint32_t check_local_lanes(Block *block, const AccessEvent *event, uint32_t lanes) {
  uint32_t local = 0;
  FOR_ALL_LANES (lane) local |= (uint32_t)address_is_local(event->addresses[lane]) << lane;
  local &= lanes;
  uint32_t refused = locals_check(block, event, local);
  event->reply->refused |= refused;
  if (block->warps[event->warp.warp].taints) unset_access_stack(block, event, local & ~refused);
  return lanes & ~local;
}

static SiteId prepare_site(Block *block, const AccessEvent *event) {
  const WarpEvent *warp = &event->warp;
  Facts *facts = facts_of(block->launch, warp);
  if (facts->releases) order_fence(block, warp->warp, warp->lanes, WITHIN_DEVICE);
  barriers_note_access(block, warp);
  bool after_fence =
      facts->kind == VOLATILE_WRITE && has_fenced(block, thread_of(warp, first_lane(warp->lanes)));
  return access_site(facts, warp, after_fence);
}

// Lanes that are in no object are about to fault, and are reported then.
void check_access(Block *block, const AccessEvent *event) {
  Access access = {.block = block, .event = event, .region = event->object};
  for (uint32_t lanes = event->warp.lanes; lanes;) {
    uint64_t address = event->addresses[first_lane(lanes)];
    if (address_is_local(address)) {
      lanes = check_local_lanes(block, event, lanes);
      continue;
    }
    if (!access.region || !holds(access.region, event, address))
      access.region = inspector->object_near(event->warp.block, address);
    uint32_t first = lanes & -lanes;
    const Region *region = access.region;
    if (region && region->kind == REGION_PARAMETERS) return;
    if (region && holds(region, event, address)) {
      if (!access.site) access.site = prepare_site(block, event);
      access.in_shared = region->kind == REGION_SHARED;
      access.shadow = access.in_shared ? block->shared : shadow_of(region);
      access.origin = region->base - (access.in_shared ? shared_offset(region->base) : 0);
      lanes = check_object(&access, lanes);
    }
    lanes &= ~first;
  }
}
