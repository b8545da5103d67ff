// Memory one lane at a time: the accesses and atomics that the vector handlers cannot prove safe.
#include <sched.h>

#include "backend-emu/exec/atomics.h"
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"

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

// Neighbouring lanes that have one address go together.
const Step *run_atomic_by_lane(Warp *w, const Step *step) {
  static const u32 no_offsets[WARP_LANES];
  unsigned size = step->op->access.size;
  AccessCursor c = cursor_for(w, step, ACCESS_ATOMIC);
  for (uint32_t waiting = w->active; waiting;) {
    unsigned lane = first_lane(waiting);
    waiting &= waiting - 1;
    uint64_t address = address_at(&c, lane);
    if (address & (size - 1)) return fault_misaligned(w, step->op, lane, c.kind, address, size);
    bool interleaved;
    unsigned char *at = find_bytes(&c, lane, address, size, &interleaved);
    AtomicLanes atomic = atomic_lanes_of(w, step, 1U << lane, at, no_offsets);
    if (!at) {
      if (!survives_bad_address(w, step->op, lane, c.kind, address, size)) return NULL;
      if (atomic.olds) set_lane(w, step->row[ATOMIC_RESULT], size == 8, lane, 0);
    } else if (interleaved) {
      _Alignas(u64) unsigned char whole[sizeof(u64)];
      write_sized(atomic.host = whole, size, load_bits(at, size, true));
      atomics_apply(&atomic, AUDIENCE_BLOCK);
      store_bits(at, size, true, read_sized(whole, size));
    } else {
      for (; waiting && unwrapped_address_at(&c, first_lane(waiting)) == address;
           waiting &= waiting - 1)
        atomic.lanes |= 1U << first_lane(waiting);
      atomics_apply(&atomic, audience_of(c.region, w->block->launch));
    }
  }
  return step + 1;
}

// An exchange of 128 bits, or with two more operands a compare-and-swap.
const Step *run_wide_atomic(Warp *w, const Step *step) {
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
