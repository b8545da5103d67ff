// Asynchronous copies to shared memory. Their data lands as late as the program allows, so that a
// missing wait gives a wrong answer here, as it may on a GPU.
//
// Each warp has a queue in program order, of its copies and of the marks that close them: a commit
// ends a group, and a tie hands the copies before it to the current phase of an mbarrier. A copy's
// source is read when it is issued, into pieces that wait beside the queue.
#include <stdlib.h>

#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"

// A longer queue writes all of shared memory several times over, so nobody can be relying on it.
enum { LONGEST_QUEUE = 1 << 18 };

typedef enum { ENTRY_COPY, ENTRY_COMMIT, ENTRY_TIE } AsyncEntryKind;

typedef struct {
  unsigned char data[BULK_COPY_UNIT];
  uint32_t offset; // in the shared array
} Piece;

// A copy has a piece for each lane that issued it, or is one lane's bulk copy of many pieces.
typedef struct {
  uint8_t kind, size; // of each piece
  bool is_bulk;
  uint32_t lanes, due; // the entry is spent when it has no lanes left
  uint32_t issuers, first_piece, piece_count;
  uint32_t phase;
  uint64_t address; // of the shared array, or of the mbarrier
  unsigned char *host;
} AsyncEntry;

typedef struct AsyncQueue {
  AsyncEntry *entries;
  uint32_t count, capacity;
  Piece *pieces; // those of spent entries stay until their room is needed
  uint32_t piece_count, piece_capacity;
} AsyncQueue;

void async_copies_forget(Block *block) {
  for (unsigned warp = 0; warp < MAX_WARPS; warp++)
    block->async_queues[warp].count = block->async_queues[warp].piece_count = 0;
  block->tied_warps = 0;
}

void async_copies_free(Block *block) {
  for (unsigned warp = 0; block->async_queues && warp < MAX_WARPS; warp++) {
    free(block->async_queues[warp].entries);
    free(block->async_queues[warp].pieces);
  }
  free(block->async_queues);
}

// The usual sizes are constants, so that they need no call.
LANE_INLINE void copy_bytes(void *to, const void *from, unsigned size) {
  if (size == 16)
    memcpy(to, from, 16);
  else if (size == 8)
    memcpy(to, from, 8);
  else if (size == 4)
    memcpy(to, from, 4);
  else
    memcpy(to, from, size);
}

static void land(Block *block, unsigned warp, const AsyncEntry *copy) {
  const Piece *piece = &block->async_queues[warp].pieces[copy->first_piece];
  const Observer *observer = block->kernel->observer;
  unsigned char *host = copy->host;
  if (copy->due == copy->issuers && copy->size == sizeof piece->data && !observer) {
    for (const Piece *end = piece + copy->piece_count; piece < end; piece++)
      memcpy(host + piece->offset, piece->data, sizeof piece->data);
    return;
  }
  FOR_EACH_LANE (lane, copy->issuers) {
    if (copy->due >> lane & 1) {
      copy_bytes(host + piece->offset, piece->data, copy->size);
      if (observer && observer->copy_landing)
        observer->copy_landing(&block->watched, warp * WARP_LANES + lane,
                               copy->address + piece->offset, copy->size);
    }
    piece++;
  }
}

// Carries out what is due, in order, and drops the entries that are spent.
static void settle(Block *block, unsigned warp) {
  AsyncQueue *queue = &block->async_queues[warp];
  const Observer *observer = block->kernel->observer;
  uint32_t kept = 0;
  block->tied_warps &= ~(1U << warp);
  for (const AsyncEntry *entry = queue->entries; entry < queue->entries + queue->count; entry++) {
    if (entry->due && entry->kind == ENTRY_COPY) land(block, warp, entry);
    if (entry->due && entry->kind == ENTRY_TIE && observer && observer->copy_phase_end)
      observer->copy_phase_end(&block->watched, warp, entry->lanes, entry->address);
    uint32_t left = entry->lanes & ~entry->due;
    if (!left) continue;
    block->tied_warps |= (uint32_t)(entry->kind == ENTRY_TIE) << warp;
    AsyncEntry *moved = &queue->entries[kept++];
    *moved = *entry;
    moved->lanes = left;
    moved->due = 0;
  }
  queue->count = kept;
}

static void drop_spent_pieces(AsyncQueue *queue) {
  queue->piece_count = 0;
  for (AsyncEntry *entry = queue->entries; entry < queue->entries + queue->count; entry++) {
    if (!entry->piece_count) continue;
    memmove(&queue->pieces[queue->piece_count], &queue->pieces[entry->first_piece],
            entry->piece_count * sizeof(Piece));
    entry->first_piece = queue->piece_count;
    queue->piece_count += entry->piece_count;
  }
}

static void shorten(Block *block, unsigned warp) {
  AsyncQueue *queue = &block->async_queues[warp];
  drop_spent_pieces(queue);
  if (queue->count < LONGEST_QUEUE && queue->piece_count < LONGEST_QUEUE) return;
  for (uint32_t i = 0; i < queue->count; i++) queue->entries[i].due = queue->entries[i].lanes;
  settle(block, warp);
  queue->piece_count = 0;
}

// Leaves an array at most half full with `needed` items. Returns null if there is no memory.
static void *with_room(void *items, uint32_t *capacity, uint32_t needed, size_t size) {
  if (items && 2 * needed <= *capacity) return items;
  items = realloc(items, 2 * size * needed);
  if (items) *capacity = 2 * needed;
  return items;
}

static bool make_room(Block *block, unsigned warp, uint32_t piece_count) {
  if (!block->async_queues) block->async_queues = calloc(MAX_WARPS, sizeof(AsyncQueue));
  if (!block->async_queues) return false;
  AsyncQueue *queue = &block->async_queues[warp];
  if (queue->entries) shorten(block, warp);
  AsyncEntry *entries =
      with_room(queue->entries, &queue->capacity, queue->count + WARP_LANES, sizeof *entries);
  if (!entries) return false;
  queue->entries = entries;
  Piece *pieces = with_room(queue->pieces, &queue->piece_capacity,
                            queue->piece_count + piece_count + 1, sizeof *pieces);
  if (pieces) queue->pieces = pieces;
  return pieces;
}

// Makes room for an entry from each lane, and for some pieces. Reports a fault and returns null if
// there is no memory.
static AsyncQueue *queue_with_room(Warp *w, const Step *step, uint32_t piece_count) {
  AsyncQueue *queue = w->block->async_queues ? &w->block->async_queues[w->index] : NULL;
  if (queue && queue->count + WARP_LANES <= queue->capacity &&
      queue->piece_count + piece_count <= queue->piece_capacity)
    return queue;
  if (make_room(w->block, w->index, piece_count)) return &w->block->async_queues[w->index];
  fault(w, step->op, first_lane(w->active), EXEC_OUT_OF_MEMORY,
        "no memory is left for an asynchronous copy");
  return NULL;
}

// The pieces have been filled in already, after the last that the queue has.
static void add_copy(AsyncQueue *queue, const IrOp *op, const Region *array, uint32_t lanes,
                     unsigned size, uint32_t piece_count) {
  queue->entries[queue->count++] = (AsyncEntry){.kind = ENTRY_COPY,
                                                .size = (uint8_t)size,
                                                .is_bulk = op->ordering.proxy == PROXY_ASYNC,
                                                .lanes = lanes,
                                                .issuers = lanes,
                                                .first_piece = queue->piece_count,
                                                .piece_count = piece_count,
                                                .address = array->base,
                                                .host = array->host};
  queue->piece_count += piece_count;
}

static unsigned char *shared_bytes(const Warp *w, uint64_t address, unsigned size) {
  const Region *region = region_for(w, address);
  uint64_t offset = region ? address - region->base : 0;
  bool fits = region && region->kind == REGION_SHARED && offset < region->size &&
              size <= region->size - offset;
  return fits ? region->host + offset : NULL;
}

// Queues as many of one lane's elements as are in bounds. Returns false after a fault.
static bool issue_lane(Warp *w, const Step *step, unsigned lane, uint64_t address, unsigned element,
                       unsigned count, const u32 *elements) {
  unsigned whole = element * count, size = whole;
  if (address & (whole - 1)) {
    fault_misaligned(w, step->op, lane, ACCESS_STORE, address, whole);
    return false;
  }
  while (size && !shared_bytes(w, address, size)) size -= element;
  if (size < whole &&
      !survives_bad_address(w, step->op, lane, ACCESS_STORE, address + size, element))
    return false;
  if (!size) return true;
  AsyncQueue *queue = queue_with_room(w, step, 1);
  if (!queue) return false;
  const Region *array = region_for(w, address);
  Piece *piece = &queue->pieces[queue->piece_count];
  copy_bytes(piece->data, elements, count * (unsigned)sizeof *elements);
  piece->offset = (uint32_t)(address - array->base);
  add_copy(queue, step->op, array, 1U << lane, size, 1);
  return true;
}

const Step *run_issue_copy(Warp *w, const Step *step) {
  const IrAccess *access = &step->op->access;
  FOR_EACH_LANE (lane, w->active) {
    u32 elements[IR_MAX_OUTPUTS] = {0};
    for (unsigned k = 0; k < access->count; k++)
      elements[k] = (u32)get_lane(w, step->row[IR_DATA + k], false, lane);
    if (!issue_lane(w, step, lane, access_address(w, step, lane), access->size, access->count,
                    elements))
      return NULL;
  }
  return step + 1;
}

// The operands of an IR_ASYNC_COPY.
typedef struct {
  const u32 *to, *lengths;
  const u64 *from;
  IrCopy form;
} Copy;

LANE_INLINE uint64_t source_of(const Copy *copy, unsigned lane) {
  return copy->from[lane] + copy->form.from_offset;
}

LANE_INLINE uint64_t destination_of(const Copy *copy, unsigned lane, uint32_t offset) {
  return SHARED_WINDOW + (u32)(copy->to[lane] + copy->form.to_offset + offset);
}

static uint32_t lanes_longer_than(const Copy *copy, uint32_t lanes, uint32_t length) {
  FOR_EACH_LANE (lane, lanes) lanes &= ~((uint32_t)(copy->lengths[lane] <= length) << lane);
  return lanes;
}

// Elements at an offset from both addresses. The lanes that do not read write zeros.
static bool copy_part(Warp *w, const Step *step, const Copy *copy, uint32_t lanes, bool reads,
                      uint32_t offset, unsigned bytes) {
  unsigned element = smaller(bytes, sizeof(u32)), count = bytes / element;
  u32 elements[WARP_LANES][IR_MAX_OUTPUTS] = {{0}};
  FOR_EACH_LANE (lane, reads ? lanes : 0)
    if (!warp_access(w, step, lane, ACCESS_LOAD, source_of(copy, lane) + offset, element, count,
                     elements[lane]))
      return false;
  FOR_EACH_LANE (lane, lanes)
    if (!issue_lane(w, step, lane, destination_of(copy, lane, offset), element, count,
                    elements[lane]))
      return false;
  return true;
}

// Makes the accesses that ir/decode_async.c spells out for a tool, so that faults are the same.
static bool copy_by_parts(Warp *w, const Step *step, const Copy *copy, uint32_t lanes) {
  unsigned size = copy->form.size, part = size ? 1 : BULK_COPY_UNIT;
  uint32_t whole = size ? lanes_longer_than(copy, lanes, size - 1) : 0, rest = lanes & ~whole;
  if (size && !copy_part(w, step, copy, rest, false, 0, size)) return false;
  for (uint32_t offset = 0; (rest = lanes_longer_than(copy, rest, offset)); offset += part)
    if (!copy_part(w, step, copy, rest, true, offset, part)) return false;
  return !whole || copy_part(w, step, copy, whole, true, 0, size);
}

// The bytes of an object that an access of some size may start at; none if there is no object.
typedef struct {
  uint64_t base, starts;
  const unsigned char *host;
} Reach;

LANE_INLINE Reach reach_in(const Region *region, uint32_t size) {
  if (!region || region->readable < size) return (Reach){0};
  return (Reach){region->base, region->readable - size + 1, region->host};
}

LANE_INLINE bool is_within(Reach reach, uint64_t address, unsigned alignment) {
  return address - reach.base < reach.starts && !(address & (alignment - 1));
}

static const Region *shared_array_at(const Warp *w, uint64_t address) {
  const Region *region = region_for(w, address);
  return region && region->kind == REGION_SHARED ? region : NULL;
}

// Queues the lanes that are in bounds of the same two objects as the first, and returns them.
LANE_INLINE uint32_t copy_together(Warp *w, const Step *step, AsyncQueue *queue, const Copy copy,
                                   uint32_t lanes, unsigned size) {
  unsigned reader = first_lane(lanes);
  while (reader < last_lane(lanes) && !(lanes >> reader & 1 && copy.lengths[reader])) reader++;
  const Region *array = shared_array_at(w, destination_of(&copy, first_lane(lanes), 0));
  Reach target = reach_in(array, size);
  Reach source = reach_in(region_for(w, source_of(&copy, reader)), size);
  if ((target.base | source.base) % size) return 0;
  uint64_t from_start = source.base - copy.form.from_offset;
  uint32_t to_start = (uint32_t)target.base - copy.form.to_offset, served = lanes;
  uint64_t ahead = distance_moved(w, step, copy.from[reader]);
  Piece *piece = &queue->pieces[queue->piece_count];
  FOR_EACH_LANE (lane, lanes) {
    uint64_t from = copy.from[lane] - from_start;
    uint32_t to = copy.to[lane] - to_start, length = copy.lengths[lane];
    bool can_write = to < target.starts && to % size == 0;
    bool can_read = from < source.starts && from % size == 0;
    if (__builtin_expect(can_write && can_read && length >= size, true)) {
      __builtin_prefetch((const void *)((uintptr_t)source.host + from + ahead));
      memcpy(piece->data, source.host + from, size);
    } else if (can_write && (can_read || !length)) {
      memset(piece->data, 0, size);
      for (unsigned i = 0; i < length; i++) piece->data[i] = source.host[from + i];
    } else {
      served &= ~(1U << lane);
      continue;
    }
    piece++->offset = to;
  }
  if (served) add_copy(queue, step->op, array, served, size, lane_count(served));
  return served;
}

// Queues the bulk copies that are in bounds, and takes their lanes out of `lanes`.
MAY_RACE static bool copy_in_bulk(Warp *w, const Step *step, const Copy *copy, uint32_t *lanes) {
  FOR_EACH_LANE (lane, lanes_longer_than(copy, *lanes, 0)) {
    uint64_t from = source_of(copy, lane), to = destination_of(copy, lane, 0);
    uint32_t length = copy->lengths[lane], count = length / BULK_COPY_UNIT;
    const Region *array = shared_array_at(w, to);
    Reach target = reach_in(array, length), source = reach_in(region_for(w, from), length);
    if (!is_within(target, to, BULK_COPY_UNIT) || !is_within(source, from, BULK_COPY_UNIT))
      continue;
    AsyncQueue *queue = queue_with_room(w, step, count);
    if (!queue) return false;
    Piece *piece = &queue->pieces[queue->piece_count];
    for (uint32_t done = 0; done < length; done += BULK_COPY_UNIT, piece++) {
      memcpy(piece->data, source.host + (from - source.base) + done, BULK_COPY_UNIT);
      piece->offset = (uint32_t)(to - target.base) + done;
    }
    add_copy(queue, step->op, array, 1U << lane, BULK_COPY_UNIT, count);
    *lanes &= ~(1U << lane);
  }
  return true;
}

MAY_RACE const Step *run_copy(Warp *w, const Step *step) {
  const IrOp *op = step->op;
  const Copy copy = {row_at(w, step->row[COPY_TO]), row_at(w, step->row[COPY_LENGTH]),
                     row_at(w, step->row[COPY_FROM]), op->copy};
  AsyncQueue *queue = queue_with_room(w, step, WARP_LANES);
  if (!queue) return NULL;
  uint32_t left = w->active;
  unsigned size = op->copy.size;
  if (!size && !copy_in_bulk(w, step, &copy, &left)) return NULL;
  for (uint32_t served = size; served && left; left &= ~served)
    served = size == 16  ? copy_together(w, step, queue, copy, left, 16)
             : size == 8 ? copy_together(w, step, queue, copy, left, 8)
                         : copy_together(w, step, queue, copy, left, 4);
  return !left || copy_by_parts(w, step, &copy, left) ? step + 1 : NULL;
}

const Step *run_commit_copies(Warp *w, const Step *step) {
  AsyncQueue *queue = queue_with_room(w, step, 0);
  if (!queue) return NULL;
  queue->entries[queue->count++] = (AsyncEntry){.kind = ENTRY_COMMIT, .lanes = w->active};
  return step + 1;
}

// Groups are counted from the newest, for all the active lanes at once while they have the same.
const Step *run_wait_for_copies(Warp *w, const Step *step) {
  if (!w->block->async_queues) return step + 1;
  AsyncQueue *queue = &w->block->async_queues[w->index];
  uint32_t due = 0, allowed = step->op->pending_groups, common = 0, own[WARP_LANES] = {0};
  bool alike = true;
  for (uint32_t i = queue->count; i-- > 0;) {
    AsyncEntry *entry = &queue->entries[i];
    uint32_t counted = entry->kind == ENTRY_COMMIT ? entry->lanes & w->active & ~due : 0;
    alike &= !counted || counted == w->active;
    if (alike && counted && common++ == allowed) due = counted;
    FOR_EACH_LANE (lane, alike ? 0 : counted)
      if (common + own[lane]++ == allowed) due |= 1U << lane;
    entry->due = entry->kind == ENTRY_TIE || entry->is_bulk ? 0 : entry->lanes & due;
  }
  settle(w->block, w->index);
  return step + 1;
}

// An address that is in no shared array faults at the barrier's own access.
static uint32_t phase_of(const Warp *w, uint64_t mbarrier) {
  u64 state[MAX_ARITY] = {0};
  const unsigned char *at = shared_bytes(w, mbarrier, sizeof *state);
  if (at) memcpy(state, at, sizeof *state);
  return (uint32_t)isa_evaluate(OP_mbarrier_phase, state);
}

// A lane's ordinary copies are due with any later tie, and a bulk copy only with its own.
static void complete_phases(const Warp *w, unsigned warp, uint64_t mbarrier, uint32_t phase) {
  AsyncQueue *queue = &w->block->async_queues[warp];
  uint32_t due[2] = {0}; // lanes, by is_bulk
  bool has_ended = false;
  for (uint32_t i = queue->count; i-- > 0;) {
    AsyncEntry *entry = &queue->entries[i];
    entry->due = entry->kind == ENTRY_COPY ? entry->lanes & due[entry->is_bulk] : 0;
    if (entry->kind != ENTRY_TIE) continue;
    if (entry->address == mbarrier && entry->phase != phase) entry->due = entry->lanes;
    has_ended |= entry->due != 0;
    if (entry->is_bulk) due[true] &= ~entry->lanes;
    due[entry->is_bulk] |= entry->due;
  }
  if (has_ended) settle(w->block, warp);
}

// Takes the lanes that name the same mbarrier as the first of them, and returns its address.
static uint64_t take_mbarrier(Warp *w, const Step *step, uint32_t *waiting, uint32_t *lanes) {
  uint64_t mbarrier = access_address(w, step, first_lane(*waiting));
  *lanes = 0;
  FOR_EACH_LANE (lane, *waiting)
    *lanes |= (uint32_t)(access_address(w, step, lane) == mbarrier) << lane;
  *waiting &= ~*lanes;
  return mbarrier;
}

const Step *run_poll_copies(Warp *w, const Step *step) {
  for (uint32_t waiting = w->block->tied_warps ? w->active : 0, lanes; waiting;) {
    uint64_t mbarrier = take_mbarrier(w, step, &waiting, &lanes);
    uint32_t phase = phase_of(w, mbarrier);
    FOR_EACH_LANE (warp, w->block->tied_warps) complete_phases(w, warp, mbarrier, phase);
  }
  return step + 1;
}

const Step *run_track_copies(Warp *w, const Step *step) {
  run_poll_copies(w, step);
  AsyncQueue *queue = queue_with_room(w, step, 0);
  if (!queue) return NULL;
  for (uint32_t waiting = w->active, lanes; waiting;) {
    uint64_t mbarrier = take_mbarrier(w, step, &waiting, &lanes);
    queue->entries[queue->count++] =
        (AsyncEntry){.kind = ENTRY_TIE,
                     .is_bulk = step->op->ordering.proxy == PROXY_ASYNC,
                     .lanes = lanes,
                     .address = mbarrier,
                     .phase = phase_of(w, mbarrier)};
  }
  w->block->tied_warps |= 1U << w->index;
  return step + 1;
}
