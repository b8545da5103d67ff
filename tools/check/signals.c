// Order that threads make for themselves: one writes, fences and then changes a flag; another reads
// the flag, and may then use what was written. Locks and tickets are flags too.
//
// Nothing is copied from thread to thread, which would take quadratic time in a large grid. Each
// flag and each block keeps its history, and only an access that looks like a race searches those.
#include "tools/check/order.h"

// A search that goes on for longer gives the program the benefit of the doubt.
enum { LONGEST_SEARCH = 1 << 14 };

// A flag was changed. That hands on the accesses of the thread, its warp and its block which were
// made before these times.
typedef struct Release {
  Stamp stamp;
  Stamp own[SCOPE_COUNT], warp[SCOPE_COUNT], block[SCOPE_COUNT];
  const struct History *by;
  struct Release *earlier_by_block, *earlier_relay;
} Release;

typedef struct {
  Table latest_by_block;
  Release *latest_relay; // among the releases by blocks that have read other flags
  Stamp changed_at;
  uint64_t search;
  Stamp searched_to;
} Signal;

typedef struct Acquire {
  Stamp stamp;
  Signal *signal;
  struct Acquire *earlier;
} Acquire;

typedef struct History {
  Acquire *latest;
  bool has_read_several;
} History;

static struct { Table signals, histories; } epoch;

static struct {
  uint64_t number;
  unsigned steps;
  const Actor *actor;
  const History *actors_block;
} search;

bool signals_exist(void) { return epoch.signals.count; }
void signals_end_epoch(void) { epoch = (__typeof__(epoch)){0}; }

static History *history_of(Block *block) {
  if (block->history) return block->history;
  block->history = ZONE_NEW(&checker.epoch, History, 1);
  const Task *task = block->launch->task;
  table_set(&epoch.histories, &checker.epoch, &task->serial, sizeof task->serial, block->number,
            block->history);
  return block->history;
}

// Each block has its own shared memory, at the same addresses.
static Signal *signal_at(Block *block, uint64_t address, bool create) {
  bool shared = address_is_shared(address);
  if (shared && !block->history && !create) return NULL;
  History *owner = shared ? history_of(block) : NULL;
  Signal *signal = table_find(&epoch.signals, &owner, sizeof(History *), address);
  if (signal || !create) return signal;
  History **key = ZONE_NEW(&checker.epoch, History *, 1);
  *key = owner;
  signal = ZONE_NEW(&checker.epoch, Signal, 1);
  table_set(&epoch.signals, &checker.epoch, key, sizeof(History *), address, signal);
  return signal;
}

void signal_acquire(Block *block, unsigned thread, uint64_t address) {
  enum { RECENT = 2 * WARP_LANES };
  Signal *signal = signal_at(block, address, false);
  if (!signal) return;
  History *history = history_of(block);
  const Acquire *known = history->latest;
  for (unsigned i = 0; known && known->stamp > signal->changed_at && i < RECENT; i++) {
    if (known->signal == signal && ordered_in_block(block, thread, known->stamp)) return;
    known = known->earlier;
  }
  history->has_read_several |= history->latest && history->latest->signal != signal;
  Acquire *acquire = ZONE_NEW(&checker.epoch, Acquire, 1);
  *acquire = (Acquire){tick() | thread, signal, history->latest};
  history->latest = acquire;
}

void signal_release(Block *block, unsigned thread, uint64_t address) {
  unsigned warp = thread / WARP_LANES;
  const Warp *w = &block->warps[warp];
  Signal *signal = signal_at(block, address, true);
  const History *history = history_of(block);
  Release *release = ZONE_NEW(&checker.epoch, Release, 1);
  release->stamp = signal->changed_at = tick() | thread;
  release->by = history;
  for (Scope scope = WITHIN_BLOCK; scope < SCOPE_COUNT; scope++) {
    if (w->has_fences)
      release->own[scope] = block->details[warp].fences[scope][thread % WARP_LANES];
    Stamp synced_at = w->synced_at;
    if (w->has_clocks)
      synced_at =
          later(synced_at, block->details[warp].clocks[thread % WARP_LANES][thread % WARP_LANES]);
    release->warp[scope] = earlier(synced_at, w->fenced_at[scope]);
    release->block[scope] = earlier(block->barrier, block->fenced_at[scope]);
  }
  release->earlier_by_block = table_find(&signal->latest_by_block, NULL, 0, (uintptr_t)history);
  table_set(&signal->latest_by_block, &checker.epoch, NULL, 0, (uintptr_t)history, release);
  if (!history->has_read_several && (!history->latest || history->latest->signal == signal)) return;
  release->earlier_relay = signal->latest_relay;
  signal->latest_relay = release;
}

// The flag's own accesses come after the fence, and are handed on all the same.
static bool hands_on(const Release *release, Stamp stamp, Scope scope) {
  unsigned thread = stamp_thread(release->stamp), other = stamp_thread(stamp);
  SiteKind kind = site_of(stamp_site(stamp))->kind;
  bool is_plain = kind == PLAIN_READ || kind == PLAIN_WRITE;
  if (other == thread &&
      (is_plain ? stamp < release->own[scope]
                : stamp < release->stamp + TICK && (release->own[scope] || release->block[scope])))
    return true;
  return stamp < release->block[scope] ||
         (other / WARP_LANES == thread / WARP_LANES && stamp < release->warp[scope]);
}

static bool is_exhausted(void) { return ++search.steps > LONGEST_SEARCH; }

static bool leads_to_actor(const Acquire *acquire, Scope scope);

static bool relays_from_actor(const Release *relay, Scope scope) {
  for (const Acquire *acquire = relay->by->latest; acquire && acquire->stamp > search.actor->stamp;
       acquire = acquire->earlier)
    if (is_exhausted() || (acquire->stamp < relay->stamp && leads_to_actor(acquire, scope)))
      return true;
  return false;
}

// Nothing that happened before the actor's access can lead to it.
static bool leads_to_actor(const Acquire *acquire, Scope scope) {
  enum { STEPS_FOR_A_LEVEL = 8 }; // which keeps the recursion shallow
  Signal *signal = acquire->signal;
  Stamp since = search.actor->stamp & -TICK;
  if (signal->search == search.number && signal->searched_to >= acquire->stamp) return false;
  signal->search = search.number;
  signal->searched_to = acquire->stamp;
  search.steps += STEPS_FOR_A_LEVEL;
  const Release *release =
      table_find(&signal->latest_by_block, NULL, 0, (uintptr_t)search.actors_block);
  for (; release && release->stamp > since; release = release->earlier_by_block)
    if (is_exhausted() ||
        (release->stamp < acquire->stamp && hands_on(release, search.actor->stamp, scope)))
      return true;
  for (release = signal->latest_relay; release && release->stamp > since;
       release = release->earlier_relay)
    if (is_exhausted() || (release->stamp < acquire->stamp && relays_from_actor(release, scope)))
      return true;
  return false;
}

bool signals_order(const Block *block, unsigned thread, const Actor *actor) {
  if (!actor->block_is_known) return block->history->latest;
  search.actors_block =
      table_find(&epoch.histories, &actor->task->serial, sizeof actor->task->serial, actor->block);
  if (!search.actors_block) return false;
  search.number++;
  search.steps = 0;
  search.actor = actor;
  Scope scope = search.actors_block == block->history ? WITHIN_BLOCK : WITHIN_DEVICE;
  for (const Acquire *acquire = block->history->latest; acquire && acquire->stamp > actor->stamp;
       acquire = acquire->earlier)
    if (is_exhausted() ||
        (ordered_in_block(block, thread, acquire->stamp) && leads_to_actor(acquire, scope)))
      return true;
  return false;
}
