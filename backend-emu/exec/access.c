// Memory one lane at a time: atomics, and the accesses that the vector handlers cannot prove safe.
#include <sched.h>

#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"
#include "backend-emu/isa/evaluators.h"

// The active lanes of one access, and the object that the last of them touched.
typedef struct {
  Warp *w;
  const Step *step;
  AccessKind kind;
  const Region *region;
  bool wide_index, wraps;
  uint64_t origin;
} AccessCursor;

static AccessCursor cursor_for(Warp *w, const Step *step, AccessKind kind) {
  return (AccessCursor){w,
                        step,
                        kind,
                        NULL,
                        is_wide(w->kernel, step->op->in[IR_INDEX]),
                        step->op->access.wraps,
                        get_lane(w, step->row[IR_BASE], true, 0) + step->offset};
}

LANE_INLINE uint64_t unwrapped_address_at(const AccessCursor *c, unsigned lane) {
  uint64_t index = get_lane(c->w, c->step->row[IR_INDEX], c->wide_index, lane);
  if (!c->wide_index) index |= (uint64_t)((s64)(s32)index & c->step->index_sign);
  return c->origin + index * c->step->scale;
}

LANE_INLINE uint64_t address_at(const AccessCursor *c, unsigned lane) {
  uint64_t address = unwrapped_address_at(c, lane);
  if (!c->wraps || (c->region && address - c->region->base < c->region->size)) return address;
  return wrap_address(c->w, &c->step->op->access, address);
}

uint64_t access_address(Warp *w, const Step *step, unsigned lane) {
  AccessCursor c = cursor_for(w, step, ACCESS_LOAD);
  return address_at(&c, lane);
}

LANE_INLINE unsigned char *within(const Region *region, AccessKind kind, uint64_t address,
                                  unsigned size) {
  if (!region) return NULL;
  uint64_t offset = address - region->base;
  uint64_t limit = kind == ACCESS_LOAD ? region->readable : region->writable;
  return offset < limit && offset + size <= limit ? region->host + offset : NULL;
}

// Where an aligned element is. In the stack, `*interleaved` is set: its second word is a row away.
LANE_INLINE unsigned char *find_bytes(AccessCursor *c, unsigned lane, uint64_t address,
                                      unsigned size, bool *interleaved) {
  *interleaved = false;
  unsigned char *bytes = within(c->region, c->kind, address, size);
  if (bytes) return bytes;
  uint64_t offset = address - LOCAL_WINDOW - STACK_BASE;
  if ((offset < stack_in_use(c->w) && offset + size <= stack_in_use(c->w)) ||
      is_from_alloca(c->w, lane, offset, size)) {
    *interleaved = true;
    return stack_byte(c->w->stack, offset, lane);
  }
  c->region = region_for(c->w, address);
  if (!c->region && !address_in_arena(address)) c->region = region_at(address);
  return within(c->region, c->kind, address, size);
}

LANE_INLINE u64 load_bits(const unsigned char *at, unsigned size, bool interleaved) {
  switch (size) {
    case 1: return __atomic_load_n(at, __ATOMIC_RELAXED);
    case 2: return __atomic_load_n((const u16 *)at, __ATOMIC_RELAXED);
    case 4: return __atomic_load_n((const u32 *)at, __ATOMIC_RELAXED);
    default: break;
  }
  if (interleaved) return *(const u32 *)at | (u64)((const u32 *)at)[WARP_LANES] << 32;
  return __atomic_load_n((const u64 *)at, __ATOMIC_RELAXED);
}

LANE_INLINE void store_bits(unsigned char *at, unsigned size, bool interleaved, u64 bits) {
  if (size == 8 && interleaved) ((u32 *)at)[WARP_LANES] = (u32)(bits >> 32);
  switch (size == 8 && interleaved ? 4 : size) {
    case 1: __atomic_store_n(at, (u8)bits, __ATOMIC_RELAXED); break;
    case 2: __atomic_store_n((u16 *)at, (u16)bits, __ATOMIC_RELAXED); break;
    case 4: __atomic_store_n((u32 *)at, (u32)bits, __ATOMIC_RELAXED); break;
    default: __atomic_store_n((u64 *)at, bits, __ATOMIC_RELAXED); break;
  }
}

// Not every CPU can move 16 bytes at once, so a vector that must be seen whole takes a lock.
static atomic_bool *lock_vector(uint64_t address) {
  enum { LOCKS = 256, BYTES_PER_LOCK = 512 };
  static struct { _Alignas(64) atomic_bool held; } locks[LOCKS];
  atomic_bool *lock = &locks[mix_bits(0, address / BYTES_PER_LOCK) % LOCKS].held;
  while (atomic_exchange_explicit(lock, true, memory_order_acquire)) sched_yield();
  return lock;
}

// An access just outside its object reads as zero, or is not written.
const Step *run_access_by_lane(Warp *w, const Step *step) {
  const IrAccess *access = &step->op->access;
  AccessCursor c = cursor_for(w, step, step->op->kind == IR_STORE ? ACCESS_STORE : ACCESS_LOAD);
  unsigned size = access->size, bytes = size * access->count;
  FOR_EACH_LANE (lane, w->active) {
    uint64_t address = address_at(&c, lane);
    if (address & (bytes - 1)) return fault_misaligned(w, step->op, lane, c.kind, address, bytes);
    unsigned char *at[IR_MAX_OUTPUTS];
    bool interleaved[IR_MAX_OUTPUTS];
    unsigned count = access->count;
    for (unsigned k = 0; k < count; k++, address += size) {
      at[k] = find_bytes(&c, lane, address, size, &interleaved[k]);
      if (!at[k] && !survives_bad_address(w, step->op, lane, c.kind, address, size)) return NULL;
    }
    atomic_bool *lock = access->indivisible ? lock_vector(address - bytes) : NULL;
    for (unsigned k = 0; k < count; k++) {
      uint32_t row = step->row[IR_DATA + k];
      if (c.kind == ACCESS_LOAD)
        set_lane(w, row, size == 8, lane, at[k] ? load_bits(at[k], size, interleaved[k]) : 0);
      else if (at[k])
        store_bits(at[k], size, interleaved[k], get_lane(w, row, size == 8, lane));
    }
    if (lock) atomic_store_explicit(lock, false, memory_order_release);
  }
  return step + 1;
}

bool warp_read(Warp *w, const Step *step, unsigned lane, uint64_t address, void *to,
               unsigned size) {
  AccessCursor c = {.w = w, .step = step, .kind = ACCESS_LOAD};
  for (unsigned i = 0; i < size; i++) {
    bool interleaved;
    const unsigned char *at = find_bytes(&c, lane, address + i, 1, &interleaved);
    if (!at && !survives_bad_address(w, step->op, lane, ACCESS_LOAD, address + i, 1)) return false;
    ((unsigned char *)to)[i] = at ? *at : 0;
  }
  return true;
}

bool warp_access(Warp *w, const Step *step, unsigned lane, AccessKind kind, uint64_t address,
                 unsigned size, unsigned count, u32 *elements) {
  if (address & (size * count - 1)) {
    fault_misaligned(w, step->op, lane, kind, address, size * count);
    return false;
  }
  AccessCursor c = {.w = w, .step = step, .kind = kind};
  for (unsigned k = 0; k < count; k++, address += size) {
    bool interleaved;
    unsigned char *at = find_bytes(&c, lane, address, size, &interleaved);
    if (!at && !survives_bad_address(w, step->op, lane, kind, address, size)) return false;
    if (kind == ACCESS_LOAD)
      elements[k] = at ? (u32)load_bits(at, size, interleaved) : 0;
    else if (at)
      store_bits(at, size, interleaved, elements[k]);
  }
  return true;
}

static bool replace_if_unchanged(unsigned char *at, unsigned size, u64 expected, u64 bits) {
  switch (size) {
    case 2: return __sync_bool_compare_and_swap((u16 *)at, (u16)expected, (u16)bits);
    case 4: return __sync_bool_compare_and_swap((u32 *)at, (u32)expected, (u32)bits);
    default: return __sync_bool_compare_and_swap((u64 *)at, expected, bits);
  }
}

// What an atomic is to do. For the usual atomics, `operation` and `size` are compile-time
// constants.
typedef struct {
  OperationId operation;
  unsigned size;
  Warp *w;
  const Step *step;
  u64 *olds; // what each lane found
} Update;

// These get code of their own, with the operation inline.
#define EACH_USUAL_ATOMIC(X)                                                                       \
  X(add_b32, 4) X(add_b64, 8) X(atom_add_f32, 4) X(add_f64, 8) X(min_s32, 4) X(max_s32, 4)

LANE_INLINE u64 apply_lane(const Update *update, unsigned lane, bool is_own, u64 bits) {
  const Step *step = update->step;
  bool wide = update->size == 8;
  u64 operands[MAX_ARITY] = {bits, get_lane(update->w, step->row[IR_DATA], wide, lane)};
  // Shared memory keeps subnormal numbers.
  if (is_own && update->operation == OP_atom_add_f32) return evaluate_add_f32(operands);
#define EVALUATE(name, size)                                                                       \
  if (update->operation == OP_##name) return evaluate_##name(operands);
  EACH_USUAL_ATOMIC(EVALUATE)
#undef EVALUATE
  if (step->op->input_count > IR_DATA + 1)
    operands[2] = get_lane(update->w, step->row[IR_DATA + 1], wide, lane);
  return isa_evaluate(update->operation, operands);
}

// Applies the lanes' updates to one value, in order. NaNs are made canonical in a copy of the
// running sum, which keeps that step off the critical path.
LANE_INLINE u64 apply_lanes(const Update *update, uint32_t lanes, bool is_own, u64 bits) {
  u64 seen = bits;
  FOR_EACH_LANE (lane, lanes) {
    update->olds[lane] = seen;
    seen = bits = apply_lane(update, lane, is_own, bits);
    if (update->operation == OP_atom_add_f32) seen = evaluate_canonical_nan((u64[MAX_ARITY]){bits});
  }
  return seen;
}

LANE_INLINE void update_global(const Update *update, uint32_t lanes, unsigned char *at) {
  if (update->operation == OP_add_b32) {
    u32 old =
        __atomic_fetch_add((u32 *)at, (u32)apply_lanes(update, lanes, false, 0), __ATOMIC_SEQ_CST);
    if (update->step->op->access.polls)
      FOR_EACH_LANE (lane, lanes) update->olds[lane] = (u32)(update->olds[lane] + old);
    return;
  }
  u64 old;
  do old = load_bits(at, update->size, false);
  while (!replace_if_unchanged(at, update->size, old, apply_lanes(update, lanes, false, old)));
}

// Only this worker can reach shared and local memory, so they need no host atomics. In global
// memory, neighbouring lanes with one address share one compare-and-swap.
LANE_INLINE const Step *update_all(Warp *w, const Step *step, OperationId operation,
                                   unsigned size) {
  u64 olds[WARP_LANES];
  const Update update = {operation, size, w, step, olds};
  AccessCursor c = cursor_for(w, step, ACCESS_ATOMIC);
  for (uint32_t waiting = w->active; waiting;) {
    unsigned lane = first_lane(waiting);
    uint32_t lanes = 1U << lane;
    waiting &= waiting - 1;
    uint64_t address = address_at(&c, lane);
    if (address & (size - 1)) return fault_misaligned(w, step->op, lane, c.kind, address, size);
    bool interleaved;
    unsigned char *at = find_bytes(&c, lane, address, size, &interleaved);
    if (!at) {
      if (!survives_bad_address(w, step->op, lane, c.kind, address, size)) return NULL;
      olds[lane] = 0;
      continue;
    }
    while (!interleaved && waiting && unwrapped_address_at(&c, first_lane(waiting)) == address) {
      lanes |= 1U << first_lane(waiting);
      waiting &= waiting - 1;
    }
    if (interleaved || c.region->kind == REGION_SHARED)
      store_bits(at, size, interleaved,
                 apply_lanes(&update, lanes, true, load_bits(at, size, interleaved)));
    else
      update_global(&update, lanes, at);
  }
  uint32_t result = row_of(w->kernel, step->op->out[0]);
  if (step->op->access.polls)
    FOR_EACH_LANE (lane, w->active) set_lane(w, result, size == 8, lane, olds[lane]);
  return step + 1;
}

// An exchange of 128 bits, or with two more operands a compare-and-swap.
static const Step *exchange_pairs(Warp *w, const Step *step) {
  enum { SIZE = sizeof(u64), BYTES = 2 * SIZE };
  const IrOp *op = step->op;
  AccessCursor c = cursor_for(w, step, ACCESS_ATOMIC);
  FOR_EACH_LANE (lane, w->active) {
    uint64_t address = address_at(&c, lane);
    if (address % BYTES) return fault_misaligned(w, op, lane, c.kind, address, BYTES);
    bool interleaved, swaps = true;
    unsigned char *at = find_bytes(&c, lane, address, BYTES, &interleaved);
    if (!at && !survives_bad_address(w, op, lane, c.kind, address, BYTES)) return NULL;
    size_t apart = interleaved ? SIZE * WARP_LANES : SIZE;
    u64 olds[2] = {0};
    atomic_bool *lock = lock_vector(address);
    for (unsigned k = 0; at && k < 2; k++) {
      olds[k] = load_bits(at + k * apart, SIZE, interleaved);
      swaps &=
          op->operation == OP_atom_exch_b64 || olds[k] == get_value(w, op->in[IR_DATA + k], lane);
    }
    for (unsigned k = 0; at && swaps && k < 2; k++)
      store_bits(at + k * apart, SIZE, interleaved,
                 get_value(w, op->in[op->input_count - 2 + k], lane));
    atomic_store(lock, false);
    for (unsigned k = 0; k < 2; k++) set_value(w, op->out[k], lane, olds[k]);
  }
  return step + 1;
}

const Step *run_atomic(Warp *w, const Step *step) {
  if (step->op->access.count == 2) return exchange_pairs(w, step);
  switch (step->op->operation) {
#define UPDATE(name, size)                                                                         \
  case OP_##name: return update_all(w, step, OP_##name, size);
    EACH_USUAL_ATOMIC(UPDATE)
#undef UPDATE
    default: return update_all(w, step, step->op->operation, step->op->access.size);
  }
}

const Step *run_poll(Warp *w, const Step *step) {
  unsigned lane = first_lane(w->active);
  uint64_t address = access_address(w, step, lane);
  warp_note_poll(w, step, mix_bits(address, get_value(w, step->op->out[0], lane)));
  if (address - SHARED_WINDOW < 2 * WINDOW_SIZE) return step + 1;
  // Kernels often wait for a volatile flag, and then read the data with no fence between. ARM would
  // read it ahead of the flag; a GPU and x86 do not.
  atomic_thread_fence(memory_order_acquire);
  if (!w->spinning) return step + 1;
  const Region *region = region_at(address);
  if (region && region->host == (unsigned char *)(uintptr_t)region->base)
    w->block->launch->polls_host_memory = true;
  return step + 1;
}
