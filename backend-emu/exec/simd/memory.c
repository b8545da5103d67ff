// Loads and stores whose lanes all stay within one object. Neighbouring or equal addresses, in the
// whole warp or in each row of a 2D block, need one bounds check and move as vectors. Nothing moves
// until every check has passed, so any other case can start afresh in access.c.
#include "backend-emu/exec/simd/simd.h"

// Two halves stored separately would stall the load of a whole vector that follows.
enum { GROUP_LANES = NARROW_LANES < 8 ? 8 : NARROW_LANES, GROUPS = WARP_LANES / GROUP_LANES };
enum { PREFETCH_DISTANCE = 1024, CACHE_LINE = 64 };

// Constant in each handler, so that the compiler specialises all that follows.
typedef struct {
  bool stores, wide_index;
  unsigned size, count;
} Form;

typedef struct {
  Warp *w;
  const Step *step;
  const void *indices;
  u64 origin; // the offset in the object of index 0
  u64 limit;  // its size
  u64 base;
  unsigned char *host;
} Access;

LANE_INLINE u64 index_of(const void *indices, Form form, unsigned lane) {
  return form.wide_index ? ((const u64 *)indices)[lane] : (u64)(s64)((const s32 *)indices)[lane];
}

LANE_INLINE u64 offset_of(const Access *access, Form form, unsigned lane) {
  u64 index = index_of(access->indices, form, lane);
  if (!form.wide_index) index &= access->step->index_mask;
  return access->origin + index * access->step->scale;
}

LANE_INLINE bool fits(const Access *access, Form form, u64 offset, unsigned lanes) {
  u64 bytes = (u64)form.size * form.count;
  return offset < access->limit && offset + lanes * bytes <= access->limit &&
         (access->base + offset) % bytes == 0;
}

// The lanes whose index is `start` plus the lane's number times the stride, a power of two or 0.
// By group, each group starts from its own first index.
LANE_INLINE u32 lanes_in_line(const void *indices, Form form, bool by_group, u64 start,
                              bool strided, unsigned shift) {
  u32 lanes = 0;
  unsigned vector_lanes = form.wide_index ? WIDE_LANES : NARROW_LANES;
#pragma GCC unroll 16
  for (unsigned lane = 0; lane < WARP_LANES; lane += vector_lanes) {
    unsigned number = by_group ? lane % GROUP_LANES : lane;
    if (by_group) start = index_of(indices, form, lane - number);
    if (form.wide_index) {
      WideVector wanted = (WideVector){0} + start;
      if (strided) wanted += *(const WideVector *)&wide_numbers[number] << shift;
      lanes |= wide_equal(*(const WideVector *)((const u64 *)indices + lane), wanted) << lane;
    } else {
      NarrowVector wanted = (NarrowVector){0} + (u32)start;
      if (strided) wanted += *(const NarrowVector *)&narrow_numbers[number] << shift;
      lanes |= narrow_equal(*(const NarrowVector *)((const u32 *)indices + lane), wanted) << lane;
    }
  }
  return lanes;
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

LANE_INLINE Rows data_rows(Warp *w, const Step *step, Form form) {
  Rows rows = {{0}};
  for (unsigned k = 0; k < form.count; k++) rows.row[k] = row_at(w, step->row[IR_DATA + k]);
  return rows;
}

LANE_INLINE void move_lane(Rows rows, Form form, unsigned lane, unsigned char *at) {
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
LANE_INLINE void move_line(Rows rows, Form form, unsigned first, unsigned lanes, u32 active,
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
    typedef u32 Unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(4)));
#pragma GCC unroll 16
    for (size_t i = 0; i < lanes * bytes; i += VECTOR_BYTES) {
      Unaligned *in_row = (Unaligned *)(rows.row[0] + first * bytes + i);
      Unaligned *in_memory = (Unaligned *)(at + i);
      *(form.stores ? in_memory : in_row) = *(form.stores ? in_row : in_memory);
    }
  } else {
    LANES_ARE_INDEPENDENT for (unsigned i = 0; i < lanes; i++)
        move_lane(rows, form, first + i, at + i * bytes);
  }
}

LANE_INLINE void broadcast(Rows rows, Form form, unsigned first, unsigned lanes,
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
    __builtin_prefetch((const void *)((uintptr_t)at + PREFETCH_DISTANCE + i));
}

LANE_INLINE bool try_whole_warp(const Access *access, Form form, u32 active) {
  unsigned first = first_lane(active), last = last_lane(active);
  u64 start = index_of(access->indices, form, first), offset = offset_of(access, form, first);
  u64 span = index_of(access->indices, form, last) - start, stride = access->step->stride;
  Rows rows = data_rows(access->w, access->step, form);
  if (span == 0) {
    if (first != last && active & ~lanes_in_line(access->indices, form, false, start, false, 0))
      return false;
    if (!fits(access, form, offset, 1)) return false;
    if (form.stores)
      move_lane(rows, form, last, access->host + offset);
    else
      broadcast(rows, form, 0, WARP_LANES, access->host + offset);
    return true;
  }
  if (span != (last - first) * stride) return false;
  offset -= (u64)first * form.size * form.count;
  u32 in_line = lanes_in_line(access->indices, form, false, start - first * stride, true,
                              first_lane((u32)stride));
  if (active & ~in_line || !fits(access, form, offset, WARP_LANES)) return false;
  prefetch_after(access->host + offset, (size_t)WARP_LANES * form.size * form.count);
  move_line(rows, form, 0, WARP_LANES, active, access->host + offset);
  return true;
}

LANE_INLINE bool try_groups(const Access *access, Form form, u32 active, bool strided) {
  unsigned shift = strided ? first_lane(access->step->stride) : 0;
  if (active & ~lanes_in_line(access->indices, form, true, 0, strided, shift)) return false;
  u64 offsets[GROUPS];
#pragma GCC unroll 4
  for (unsigned group = 0; group < GROUPS; group++) {
    offsets[group] = offset_of(access, form, group * GROUP_LANES);
    if (!fits(access, form, offsets[group], strided ? GROUP_LANES : 1)) return false;
  }
  Rows rows = data_rows(access->w, access->step, form);
#pragma GCC unroll 4
  for (unsigned group = 0; group < GROUPS; group++) {
    unsigned char *at = access->host + offsets[group];
    if (strided)
      move_line(rows, form, group * GROUP_LANES, GROUP_LANES, active, at);
    else
      broadcast(rows, form, group * GROUP_LANES, GROUP_LANES, at);
  }
  return true;
}

// Idle lanes borrow an active lane's address, so that a load needs no branches.
LANE_INLINE bool try_scattered(const Access *access, Form form, u32 active) {
  u64 offsets[WARP_LANES], stand_in = offset_of(access, form, first_lane(active)), trouble = 0;
  u64 bytes = (u64)form.size * form.count, highest = access->limit - bytes;
  if (access->limit < bytes) return false;
  FOR_ALL_LANES (lane) {
    u64 chosen = -(u64)((active & wide_bits[lane]) != 0);
    u64 offset = offsets[lane] = (offset_of(access, form, lane) & chosen) | (stand_in & ~chosen);
    trouble |= (offset | (highest - offset)) >> 63 | ((access->base + offset) & (bytes - 1));
  }
  if (trouble) return false;
  Rows rows = data_rows(access->w, access->step, form);
  unsigned char *host = access->host;
  if (form.stores && active != ALL_LANES) {
    FOR_EACH_LANE (lane, active) move_lane(rows, form, lane, host + offsets[lane]);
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

static const Step *outside_regions(Warp *w, const Step *step, u64 address) {
  u64 offset = address - LOCAL_WINDOW - STACK_BASE;
  u64 bytes = (u64)step->op->access.size * step->op->access.count;
  if (offset >= stack_in_use(w) || offset + bytes > stack_in_use(w) || offset & (bytes - 1))
    return run_access_by_lane(w, step);
  const void *indices = row_at(w, step->row[IR_INDEX]);
  unsigned first = first_lane(w->active);
  const Form wide = {.wide_index = true}, narrow = {.wide_index = false};
  u32 alike =
      is_wide(w->kernel, step->op->in[IR_INDEX])
          ? lanes_in_line(indices, wide, false, index_of(indices, wide, first), false, 0)
          : lanes_in_line(indices, narrow, false, index_of(indices, narrow, first), false, 0);
  if (w->active & ~alike) return run_access_by_lane(w, step);
  move_locals(w, step, w->stack, offset);
  return step + 1;
}

// Finds the first active lane's object. If there is none, `origin` is that lane's address.
LANE_INLINE bool locate(Access *access, Warp *w, const Step *step, Form form) {
  *access = (Access){.w = w,
                     .step = step,
                     .indices = row_at(w, step->row[IR_INDEX]),
                     .origin = get_lane(w, step->row[IR_BASE], true, 0) + step->offset};
  u64 address = offset_of(access, form, first_lane(w->active));
  const Region *region = region_for(w, address);
  if (!region) {
    access->origin = address;
    return false;
  }
  access->base = region->base;
  access->origin -= region->base;
  access->limit = form.stores ? region->writable : region->readable;
  access->host = region->host;
  return true;
}

LANE_INLINE bool try_regular(const Access *access, Form form, u32 active) {
  if (try_whole_warp(access, form, active)) return true;
  if (index_of(access->indices, form, 1) == index_of(access->indices, form, 0))
    return !form.stores && try_groups(access, form, active, false);
  return access->step->stride && try_groups(access, form, active, true);
}

// The scattered case has a function of its own, so that the others need no stack frame.
#define DEFINE_ACCESS(stores, wide_index, size, count)                                             \
  __attribute__((noinline)) static const Step *scattered_##stores##wide_index##size##count(        \
      Warp *w, const Step *step) {                                                                 \
    const Form form = {stores, wide_index, size, count};                                           \
    Access access;                                                                                 \
    bool moved = locate(&access, w, step, form) && try_scattered(&access, form, w->active);        \
    return moved ? step + 1 : run_access_by_lane(w, step);                                         \
  }                                                                                                \
  static const Step *access_##stores##wide_index##size##count(Warp *w, const Step *step) {         \
    const Form form = {stores, wide_index, size, count};                                           \
    {                                                                                              \
      Access access;                                                                               \
      if (!locate(&access, w, step, form)) return outside_regions(w, step, access.origin);         \
      if (!try_regular(&access, form, w->active))                                                  \
        return scattered_##stores##wide_index##size##count(w, step);                               \
    }                                                                                              \
    GO_ON(w, step);                                                                                \
  }
#define LIST_ACCESS(stores, wide_index, size, count)                                               \
  [stores][wide_index][CLASS(size)][CLASS(count)] = access_##stores##wide_index##size##count,

#define DEFINE_FRAME_ACCESS(stores, size)                                                          \
  static const Step *frame_##stores##size(Warp *w, const Step *step) {                             \
    move_local(w, w->frame_memory, step->offset, step->row[IR_DATA], stores, size);                \
    GO_ON(w, step);                                                                                \
  }
#define LIST_FRAME_ACCESS(stores, size) [stores][CLASS(size)] = frame_##stores##size,

#define CLASS(n) ((n) == 8 ? 3 : (n) / 2)
#define EACH_SIZE(X, ...) X(__VA_ARGS__, 1) X(__VA_ARGS__, 2) X(__VA_ARGS__, 4) X(__VA_ARGS__, 8)
#define EACH_COUNT(X, ...) X(__VA_ARGS__, 1) X(__VA_ARGS__, 2) X(__VA_ARGS__, 4)
#define EACH_FORM(X)                                                                               \
  EACH_SIZE(EACH_COUNT, X, 0, 0)                                                                   \
  EACH_SIZE(EACH_COUNT, X, 0, 1) EACH_SIZE(EACH_COUNT, X, 1, 0) EACH_SIZE(EACH_COUNT, X, 1, 1)
#define EACH_FRAME_FORM(X) EACH_SIZE(X, 0) EACH_SIZE(X, 1)

EACH_FORM(DEFINE_ACCESS)
EACH_FRAME_FORM(DEFINE_FRAME_ACCESS)

static const Step *frame_vector(Warp *w, const Step *step) {
  move_locals(w, step, w->frame_memory, step->offset);
  return step + 1;
}

const AccessHandlers SIMD_NAME(access_handlers) = {
    .generic = {EACH_FORM(LIST_ACCESS)},
    .frame = {EACH_FRAME_FORM(LIST_FRAME_ACCESS)},
    .frame_vector = frame_vector,
};
