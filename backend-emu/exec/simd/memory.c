// Accesses whose lanes all stay within one object. Neighbouring or equal addresses, in the
// whole warp or in each group of its lanes, need one bounds check and move as vectors. Nothing
// moves until every check has passed, so any other case can start afresh in access.c.
//
// An access usually has the same object and pattern as last time. So each warp has an InlineCache
// for it, which is tried first, with no search for the object and no test for other patterns.
#include "backend-emu/exec/index_room.h"
#include "backend-emu/exec/reductions.h"
#include "backend-emu/exec/simd/simd.h"

// A group is at least one vector: two halves stored separately would stall a later load of the
// whole.
enum { GROUP_LANES = NARROW_LANES < 8 ? 8 : NARROW_LANES, GROUPS = WARP_LANES / GROUP_LANES };
enum { SCATTERED_USES = 256 };
enum { PREFETCH_AHEAD = 8 /* accesses */, CACHE_LINE = 64 };

// Constant in each handler, so that the compiler specialises all that follows.
typedef struct {
  bool stores, wide_index;
  unsigned size, count;
} AccessForm;

typedef struct {
  Warp *w;
  const Step *step;
  const void *indices;
  InlineCache *cache;
} WarpAccess;

LANE_INLINE WarpAccess access_of(Warp *w, const Step *step) {
  return (WarpAccess){w, step, row_at(w, step->row[IR_INDEX]),
                      (InlineCache *)((char *)w + step->cache)};
}

LANE_INLINE u64 index_of(const void *indices, AccessForm form, unsigned lane) {
  return form.wide_index ? ((const u64 *)indices)[lane] : (u64)(s64)((const s32 *)indices)[lane];
}

LANE_INLINE u64 scaled_index(const WarpAccess *access, AccessForm form, unsigned lane) {
  u64 index = index_of(access->indices, form, lane);
  if (!form.wide_index) index &= (u64)(s64)access->step->index_sign | UINT32_MAX;
  return index * access->step->scale;
}

LANE_INLINE u64 offset_of(const WarpAccess *access, AccessForm form, unsigned lane) {
  return access->cache->origin + scaled_index(access, form, lane);
}

// An object has fewer than 2^63 bytes, so the sum cannot wrap unless the offset has its top bit.
LANE_INLINE bool fits(const WarpAccess *access, AccessForm form, u64 offset, unsigned lanes) {
  u64 bytes = (u64)form.size * form.count;
  return !(offset & (1ULL << 63 | (bytes - 1))) && offset + lanes * bytes <= access->cache->limit;
}

// The lanes whose index is `start` plus the lane's number times the stride, a power of two or 0.
// By group, each group starts from its own first index.
LANE_INLINE u32 lanes_in_line(const void *indices, AccessForm form, bool by_group, u64 start,
                              bool strided, unsigned shift) {
  LaneFlags flags = {0};
  unsigned vector_lanes = form.wide_index ? WIDE_LANES : NARROW_LANES;
#pragma GCC unroll 16
  for (unsigned lane = 0; lane < WARP_LANES; lane += vector_lanes) {
    unsigned number = by_group ? lane % GROUP_LANES : lane;
    if (by_group) start = index_of(indices, form, lane - number);
    if (form.wide_index) {
      WideVector wanted = (WideVector){0} + start;
      if (strided) wanted += *(const WideVector *)&wide_numbers[number] << shift;
      flags |= wide_equal(*(const WideVector *)((const u64 *)indices + lane), wanted, lane);
    } else {
      NarrowVector wanted = (NarrowVector){0} + (u32)start;
      if (strided) wanted += *(const NarrowVector *)&narrow_numbers[number] << shift;
      flags |= narrow_equal(*(const NarrowVector *)((const u32 *)indices + lane), wanted, lane);
    }
  }
  return lanes_of(flags);
}

LANE_INLINE u64 read_element(const unsigned char *at, unsigned size) {
  return size == 1   ? *at
         : size == 2 ? *(const u16 *)at
         : size == 4 ? *(const u32 *)at
                     : *(const u64 *)at;
}

LANE_INLINE void write_element(unsigned char *at, unsigned size, u64 bits) {
  if (size == 1) *at = (u8)bits;
  if (size == 2) *(u16 *)at = (u16)bits;
  if (size == 4) *(u32 *)at = (u32)bits;
  if (size == 8) *(u64 *)at = bits;
}

typedef struct {
  unsigned char *row[IR_MAX_OUTPUTS];
} Rows;

LANE_INLINE Rows data_rows(Warp *w, const Step *step, AccessForm form) {
  Rows rows = {{0}};
  for (unsigned k = 0; k < form.count; k++) rows.row[k] = row_at(w, step->row[IR_DATA + k]);
  return rows;
}

LANE_INLINE void move_lane(Rows rows, AccessForm form, unsigned lane, unsigned char *at) {
  unsigned width = form.size == 8 ? 8 : 4;
#pragma GCC unroll 4
  for (unsigned k = 0; k < form.count; k++) {
    unsigned char *in_row = rows.row[k] + (size_t)lane * width,
                  *in_memory = at + (size_t)k * form.size;
    if (form.stores)
      write_element(in_memory, form.size, read_element(in_row, width));
    else
      write_element(in_row, width, read_element(in_memory, form.size));
  }
}

// A load fills idle lanes too, which is harmless.
LANE_INLINE void move_line(Rows rows, AccessForm form, unsigned first, unsigned lanes, u32 active,
                           unsigned char *at) {
  size_t bytes = (size_t)form.size * form.count;
  u32 whole = (lanes == WARP_LANES ? ALL_LANES : (1U << lanes) - 1) << first;
  if (form.stores && (active & whole) != whole) {
#ifdef __AVX512F__
    if (bytes == sizeof(u32) && form.count == 1) {
      for (unsigned lane = first; lane < first + lanes; lane += NARROW_LANES)
        _mm512_mask_storeu_epi32(at + (lane - first) * bytes, (__mmask16)(active >> lane),
                                 *(const __m512i *)(rows.row[0] + lane * bytes));
      return;
    }
#endif
    FOR_EACH_LANE (lane, active & whole) move_lane(rows, form, lane, at + (lane - first) * bytes);
  } else if (form.count == 1 && form.size >= sizeof(u32)) {
    typedef u32 UnalignedWords __attribute__((vector_size(VECTOR_BYTES), aligned(4)));
#pragma GCC unroll 16
    for (size_t i = 0; i < lanes * bytes; i += VECTOR_BYTES) {
      UnalignedWords *in_row = (UnalignedWords *)(rows.row[0] + first * bytes + i);
      UnalignedWords *in_memory = (UnalignedWords *)(at + i);
      *(form.stores ? in_memory : in_row) = *(form.stores ? in_row : in_memory);
    }
  } else {
    LANES_ARE_INDEPENDENT for (unsigned i = 0; i < lanes; i++)
        move_lane(rows, form, first + i, at + i * bytes);
  }
}

LANE_INLINE void broadcast(Rows rows, AccessForm form, unsigned first, unsigned lanes,
                           const unsigned char *at) {
  unsigned width = form.size == 8 ? 8 : 4;
#pragma GCC unroll 4
  for (unsigned k = 0; k < form.count; k++) {
    u64 bits = read_element(at + (size_t)k * form.size, form.size);
    NarrowVector filled =
        width == 8 ? (NarrowVector)((WideVector){0} + bits) : (NarrowVector){0} + (u32)bits;
#pragma GCC unroll 16
    for (unsigned i = first * width; i < (first + lanes) * width; i += VECTOR_BYTES)
      *(NarrowVector *)(rows.row[k] + i) = filled;
  }
}

// The hardware's own prefetcher stops at each page, and a warp takes long to get there.
LANE_INLINE void prefetch_after(const unsigned char *at, size_t bytes) {
  for (size_t i = 0; i < bytes; i += CACHE_LINE)
    __builtin_prefetch((const void *)((uintptr_t)at + PREFETCH_AHEAD * bytes + i));
}

LANE_INLINE bool try_one_address(const WarpAccess *access, AccessForm form, u32 active) {
  unsigned last = last_lane(active);
  u64 offset = offset_of(access, form, last);
  u64 index = index_of(access->indices, form, last);
  if (active & ~lanes_in_line(access->indices, form, false, index, false, 0) ||
      !fits(access, form, offset, 1))
    return false;
  Rows rows = data_rows(access->w, access->step, form);
  if (form.stores)
    move_lane(rows, form, last, access->cache->host + offset);
  else
    broadcast(rows, form, 0, WARP_LANES, access->cache->host + offset);
  return true;
}

// Idle lanes have usually computed an address like the others, so lane 0 serves as the start even
// if it is idle.
LANE_INLINE bool try_line(const WarpAccess *access, AccessForm form, u32 active) {
  u64 offset = offset_of(access, form, 0), start = index_of(access->indices, form, 0);
  if (active & ~lanes_in_line(access->indices, form, false, start, true, access->step->shift) ||
      !fits(access, form, offset, WARP_LANES))
    return false;
  unsigned char *at = access->cache->host + offset;
  prefetch_after(at, (size_t)WARP_LANES * form.size * form.count);
  move_line(data_rows(access->w, access->step, form), form, 0, WARP_LANES, active, at);
  return true;
}

LANE_INLINE bool try_groups(const WarpAccess *access, AccessForm form, u32 active, bool strided) {
  if (active & ~lanes_in_line(access->indices, form, true, 0, strided, access->step->shift))
    return false;
  u64 offsets[GROUPS];
#pragma GCC unroll 4
  for (unsigned group = 0; group < GROUPS; group++) {
    offsets[group] = offset_of(access, form, group * GROUP_LANES);
    if (!fits(access, form, offsets[group], strided ? GROUP_LANES : 1)) return false;
  }
  Rows rows = data_rows(access->w, access->step, form);
  unsigned char *host = access->cache->host;
#pragma GCC unroll 4
  for (unsigned group = 0; group < GROUPS; group++) {
    unsigned char *at = host + offsets[group];
    if (strided) {
      prefetch_after(at, (size_t)GROUP_LANES * form.size * form.count);
      move_line(rows, form, group * GROUP_LANES, GROUP_LANES, active, at);
    } else {
      broadcast(rows, form, group * GROUP_LANES, GROUP_LANES, at);
    }
  }
  return true;
}

// Idle lanes borrow an active lane's address, so that a load needs no branches.
LANE_INLINE bool find_offsets(const WarpAccess *access, AccessForm form, u32 active,
                              u64 *restrict offsets) {
  u64 stand_in = offset_of(access, form, first_lane(active)), trouble = 0;
  u64 bytes = (u64)form.size * form.count, highest = access->cache->limit - bytes;
  FOR_ALL_LANES (lane) {
    u64 chosen = -(u64)((active & wide_bits[lane]) != 0);
    u64 offset = offsets[lane] = (offset_of(access, form, lane) & chosen) | (stand_in & ~chosen);
    trouble |= (offset | (highest - offset)) >> 63 | (offset & (bytes - 1));
  }
  return !trouble;
}

// Fills the cache for a gather or scatter. It allows the indices around the first active lane's
// whose offsets fit in 32 bits.
LANE_INLINE bool expect_scattered(const WarpAccess *access, AccessForm form, u32 active) {
  InlineCache *cache = access->cache;
  u64 scale = access->step->scale, bytes = (u64)form.size * form.count;
  u64 offset = offset_of(access, form, first_lane(active)),
      index = index_of(access->indices, form, first_lane(active));
  cache->pattern = PATTERN_NONE;
  if (!fits(access, form, offset, 1)) return false;
  u64 after = cache->limit - bytes - offset;
  IndexRoom room = room_for_index(&access->step->op->access, form.wide_index, index,
                                  offset < INT32_MAX ? offset : INT32_MAX,
                                  after < INT32_MAX ? after : INT32_MAX);
  *cache = (InlineCache){.host = cache->host + offset - room.below * scale,
                         .pattern = PATTERN_SCATTERED,
                         .lowest = index - room.below,
                         .reach = (u32)(room.below + room.above),
                         .uses_left = SCATTERED_USES};
  return true;
}

// Idle lanes get the lowest address, so that a load needs no branches.
LANE_INLINE bool find_near_offsets(const WarpAccess *access, AccessForm form, u32 active,
                                   u32 *restrict offsets) {
  InlineCache *cache = access->cache;
  u32 scale = access->step->scale, reach = cache->reach, trouble = 0,
      misaligned = form.size * form.count - 1;
  u64 lowest = cache->lowest;
  FOR_ALL_LANES (lane) {
    u64 wide = form.wide_index ? ((const u64 *)access->indices)[lane] - lowest : 0;
    u32 distance = form.wide_index ? (u32)wide : ((const u32 *)access->indices)[lane] - (u32)lowest;
    u32 chosen = -(u32)((active & narrow_bits[lane]) == narrow_bits[lane]);
    u32 offset = offsets[lane] = distance * scale & chosen;
    trouble |= (((u32)(wide >> 32) | (distance - smaller(distance, reach))) & chosen) |
               (offset & misaligned);
  }
  KEEP_IN_MEMORY(offsets);
  return !trouble && --cache->uses_left;
}

LANE_INLINE bool try_scattered(const WarpAccess *access, AccessForm form, u32 active) {
  _Alignas(ROW_ALIGNMENT) u32 offsets[WARP_LANES];
  if (!find_near_offsets(access, form, active, offsets)) return false;
  Rows rows = data_rows(access->w, access->step, form);
  unsigned char *host = access->cache->host;
  if (form.stores && active != ALL_LANES) {
    FOR_EACH_LANE (lane, active) move_lane(rows, form, lane, host + offsets[lane]);
  } else if (!form.stores && form.size <= sizeof(u32)) {
    // Whole vectors, since a load that follows could not take its lanes from separate stores.
#define WORD(i) (u32) read_element(host + offsets[lane + (i)] + k * form.size, form.size)
    for (unsigned k = 0; k < form.count; k++)
#pragma GCC unroll 4
      for (unsigned lane = 0; lane < WARP_LANES; lane += NARROW_LANES)
        *(NarrowVector *)(rows.row[k] + lane * sizeof(u32)) =
            (NarrowVector){EACH_NARROW_LANE(WORD)};
#undef WORD
  } else {
#pragma GCC unroll 8
    FOR_ALL_LANES (lane) move_lane(rows, form, lane, host + offsets[lane]);
  }
  return true;
}

// One element of a local variable, at the same offset for every lane.
LANE_INLINE void move_local(Warp *w, unsigned char *stack, u64 offset, uint32_t row, bool stores,
                            unsigned size) {
  u32 *words = __builtin_assume_aligned(stack_byte(stack, offset & ~3ULL, 0), ROW_ALIGNMENT);
  unsigned shift = size < 4 ? 8 * (offset & 3) : 0;
  u32 field = size < 4 ? ((1U << 8 * size) - 1) << shift : ~0U, active = w->active;
  LANES_ARE_INDEPENDENT FOR_ALL_LANES (lane) {
    u32 *low = &words[lane], *high = &words[WARP_LANES + lane];
    if (stores) {
      u64 bits = get_lane(w, row, size == 8, lane);
      u32 chosen = -(u32)((active & narrow_bits[lane]) != 0) & field;
      *low = ((u32)bits << shift & chosen) | (*low & ~chosen);
      if (size == 8) *high = ((u32)(bits >> 32) & chosen) | (*high & ~chosen);
    } else {
      set_lane(w, row, size == 8, lane,
               size == 8 ? *low | (u64)*high << 32 : (*low & field) >> shift);
    }
  }
}

static void move_locals(Warp *w, const Step *step, unsigned char *stack, u64 offset) {
  const IrAccess *access = &step->op->access;
  for (unsigned k = 0; k < access->count; k++, offset += access->size) {
#define MOVE(stores, size)                                                                         \
  case (stores)*16 + (size):                                                                       \
    move_local(w, stack, offset, step->row[IR_DATA + k], stores, size);                            \
    break;
    switch ((step->op->kind == IR_STORE) * 16 + access->size) {
      MOVE(0, 1)
      MOVE(0, 2) MOVE(0, 4) MOVE(0, 8) MOVE(1, 1) MOVE(1, 2) MOVE(1, 4) MOVE(1, 8) default : break;
    }
#undef MOVE
  }
}

LANE_INLINE u64 address_of_index_zero(const WarpAccess *access) {
  return get_lane(access->w, access->step->row[IR_BASE], true, 0) + access->step->offset;
}

// A local array. An element of up to a word lies in one piece, wherever each lane's index points.
LANE_INLINE bool try_stack(const WarpAccess *access, AccessForm form, u32 active) {
  Warp *w = access->w;
  u64 origin = address_of_index_zero(access) - LOCAL_WINDOW - STACK_BASE, offsets[WARP_LANES];
  *access->cache = (InlineCache){.origin = origin, .limit = stack_in_use(w)};
  u64 index = index_of(access->indices, form, first_lane(active));
  u64 offset = offset_of(access, form, first_lane(active));
  if (!fits(access, form, offset, 1)) return false;
  if (!(active & ~lanes_in_line(access->indices, form, false, index, false, 0))) {
    move_locals(w, access->step, w->stack, offset);
    return true;
  }
  if (form.size * form.count > sizeof(u32) || !find_offsets(access, form, active, offsets))
    return false;
  Rows rows = data_rows(w, access->step, form);
  unsigned char *stack = w->stack;
  FOR_EACH_LANE (lane, active) move_lane(rows, form, lane, stack_byte(stack, offsets[lane], lane));
  return true;
}

// A 32-bit index wraps round after its highest value, so a line of elements must end there.
LANE_INLINE void stop_at_highest_index(const WarpAccess *access, AccessForm form) {
  InlineCache *cache = access->cache;
  u64 highest = access->step->index_sign ? INT32_MAX : UINT32_MAX;
  s64 end = (s64)(cache->origin + highest * access->step->scale) + form.size * form.count;
  if (end < (s64)cache->limit) cache->limit = end < 0 ? 0 : (u64)end;
}

LANE_INLINE u64 first_active_address(const WarpAccess *access, AccessForm form) {
  return address_of_index_zero(access) + scaled_index(access, form, first_lane(access->w->active));
}

// Points the cache at an object, if there is one. It refuses a misaligned object, as registered
// host memory can be, since an aligned offset in it would not be an aligned address.
LANE_INLINE bool locate(const WarpAccess *access, AccessForm form, const Region *region) {
  u64 origin = address_of_index_zero(access);
  if (!region || region->base % ((u64)form.size * form.count)) return false;
  *access->cache = (InlineCache){.origin = origin - region->base,
                                 .limit = form.stores ? region->writable : region->readable,
                                 .host = region->host};
  if (!form.wide_index) stop_at_highest_index(access, form);
  return true;
}

// Guesses the pattern from the indices of a few lanes. The guess is tested before it is used.
LANE_INLINE AccessPattern guess_pattern(const WarpAccess *access, AccessForm form, u32 active) {
  unsigned first = first_lane(active), last = last_lane(active);
  u64 span = index_of(access->indices, form, last) - index_of(access->indices, form, first);
  u64 second = index_of(access->indices, form, 1) - index_of(access->indices, form, 0);
  if (span == 0) return PATTERN_ONE_ADDRESS;
  if (second == 0) return PATTERN_GROUP_ADDRESSES;
  if (!access->step->has_lines || second != 1ULL << access->step->shift) return PATTERN_NONE;
  return span == (last - first) * second ? PATTERN_LINE : PATTERN_GROUP_LINES;
}

LANE_INLINE bool try_cache(const WarpAccess *access, AccessForm form) {
  u32 active = access->w->active;
  AccessPattern pattern = access->cache->pattern;
  if (pattern == PATTERN_LINE) return try_line(access, form, active);
  if (pattern == PATTERN_GROUP_LINES) return try_groups(access, form, active, true);
  if (pattern == PATTERN_ONE_ADDRESS) return try_one_address(access, form, active);
  return pattern == PATTERN_GROUP_ADDRESSES && !form.stores &&
         try_groups(access, form, active, false);
}

// Refills the cache after a miss. If that gives something new to try, the same step runs again.
LANE_INLINE const Step *learn(Warp *w, const Step *step, AccessForm form) {
  WarpAccess access = access_of(w, step);
  InlineCache *cache = access.cache, failed = *cache;
  if (!locate(&access, form, region_for(w, first_active_address(&access, form))))
    return try_stack(&access, form, w->active) ? step + 1 : run_access_by_lane(w, step);
  cache->pattern = guess_pattern(&access, form, w->active);
  if (cache->pattern != PATTERN_NONE &&
      (cache->pattern != failed.pattern || cache->host != failed.host))
    return step;
  if (!expect_scattered(&access, form, w->active)) return run_access_by_lane(w, step);
  _Alignas(ROW_ALIGNMENT) u32 offsets[WARP_LANES];
  return find_near_offsets(&access, form, w->active, offsets) ? step : run_access_by_lane(w, step);
}

// An atomic's addresses are always taken as scattered.
LANE_INLINE bool learn_atomic(const WarpAccess *access, AccessForm form) {
  Warp *w = access->w;
  const Region *region = peek_at_region(w, first_active_address(access, form));
  if (!locate(access, form, region) || !expect_scattered(access, form, w->active)) return false;
  access->cache->audience = (uint8_t)audience_of(region, w->block->launch);
  if (w->block->reductions)
    access->cache->log_number = (uint8_t)reductions_find_log(w, access->step->op, region);
  return true;
}

LANE_INLINE const Step *update_atomically(Warp *w, const Step *step, AccessForm form) {
  WarpAccess access = access_of(w, step);
  const InlineCache *cache = access.cache;
  _Alignas(ROW_ALIGNMENT) u32 offsets[WARP_LANES];
  for (bool has_learnt = false;
       cache->pattern != PATTERN_SCATTERED || !find_near_offsets(&access, form, w->active, offsets);
       has_learnt = true)
    if (has_learnt || !learn_atomic(&access, form)) return run_atomic_by_lane(w, step);
  // A histogram's counting is so quick that a call would show.
  if (form.size == sizeof(u32) && cache->audience == AUDIENCE_BLOCK && w->active == ALL_LANES &&
      step->op->operation == OP_add_b32 && !step->op->access.polls) {
    const u32 *amounts = row_at(w, step->row[IR_DATA]);
    unsigned char *host = cache->host;
#pragma GCC unroll 8
    FOR_ALL_LANES (lane) *(u32 *)(host + offsets[lane]) += amounts[lane];
    return step + 1;
  }
  AtomicLanes atomic = atomic_lanes_of(w, step, w->active, cache->host, offsets);
  if (!cache->log_number || !reductions_defer(w->block, cache->log_number, &atomic))
    atomics_apply(&atomic, (AtomicAudience)cache->audience);
  return step + 1;
}

// Misses and scattered accesses have functions of their own, so that the usual case needs no stack
// frame.
#define ACCESS_HANDLER(name, form)                                                                 \
  MAY_RACE __attribute__((noinline)) static const Step *name##_##form(Warp *w, const Step *step)
#define DEFINE_FORM(name, ...)                                                                     \
  ACCESS_HANDLER(learn, name) { return learn(w, step, (AccessForm){__VA_ARGS__}); }                \
  ACCESS_HANDLER(scatter, name) {                                                                  \
    {                                                                                              \
      WarpAccess access = access_of(w, step);                                                      \
      if (!try_scattered(&access, (AccessForm){__VA_ARGS__}, w->active))                           \
        return learn_##name(w, step);                                                              \
    }                                                                                              \
    GO_ON(w, step);                                                                                \
  }                                                                                                \
  ACCESS_HANDLER(access, name) {                                                                   \
    {                                                                                              \
      WarpAccess access = access_of(w, step);                                                      \
      if (access.cache->pattern == PATTERN_SCATTERED) return scatter_##name(w, step);              \
      if (!try_cache(&access, (AccessForm){__VA_ARGS__})) return learn_##name(w, step);            \
    }                                                                                              \
    GO_ON(w, step);                                                                                \
  }
#define DEFINE_ACCESS(stores, wide_index, size, count)                                             \
  DEFINE_FORM(stores##wide_index##size##count, stores, wide_index, size, count)
#define LIST_ACCESS(stores, wide_index, size, count)                                               \
  [stores][wide_index][SIZE_CLASS(size)][SIZE_CLASS(count)] =                                      \
      access_##stores##wide_index##size##count,

#define DEFINE_FRAME_ACCESS(stores, size)                                                          \
  static const Step *frame_##stores##size(Warp *w, const Step *step) {                             \
    move_local(w, w->frame_memory, step->offset, step->row[IR_DATA], stores, size);                \
    GO_ON(w, step);                                                                                \
  }
#define LIST_FRAME_ACCESS(stores, size) [stores][SIZE_CLASS(size)] = frame_##stores##size,

#define DEFINE_ATOMIC(wide_index, size)                                                            \
  static const Step *atomic_##wide_index##size(Warp *w, const Step *step) {                        \
    return update_atomically(w, step, (AccessForm){true, wide_index, size, 1});                    \
  }
#define LIST_ATOMIC(wide_index, size) [wide_index][SIZE_CLASS(size)] = atomic_##wide_index##size,

#define EACH_SIZE(X, ...) X(__VA_ARGS__, 1) X(__VA_ARGS__, 2) X(__VA_ARGS__, 4) X(__VA_ARGS__, 8)
#define EACH_COUNT(X, ...) X(__VA_ARGS__, 1) X(__VA_ARGS__, 2) X(__VA_ARGS__, 4)
#define EACH_FORM(X)                                                                               \
  EACH_SIZE(EACH_COUNT, X, 0, 0)                                                                   \
  EACH_SIZE(EACH_COUNT, X, 0, 1) EACH_SIZE(EACH_COUNT, X, 1, 0) EACH_SIZE(EACH_COUNT, X, 1, 1)
#define EACH_FRAME_FORM(X) EACH_SIZE(X, 0) EACH_SIZE(X, 1)
#define EACH_ATOMIC_FORM(X) X(0, 2) X(0, 4) X(0, 8) X(1, 2) X(1, 4) X(1, 8)

EACH_FORM(DEFINE_ACCESS)
EACH_ATOMIC_FORM(DEFINE_ATOMIC)
EACH_FRAME_FORM(DEFINE_FRAME_ACCESS)

static const Step *frame_vector(Warp *w, const Step *step) {
  move_locals(w, step, w->frame_memory, step->offset);
  return step + 1;
}

const AccessHandlers SIMD_NAME(access_handlers) = {
    .generic = {EACH_FORM(LIST_ACCESS)},
    .frame = {EACH_FRAME_FORM(LIST_FRAME_ACCESS)},
    .frame_vector = frame_vector,
    .atomic = {EACH_ATOMIC_FORM(LIST_ATOMIC)},
};
