// Memory that only one worker can reach is updated with plain loads and stores. Elsewhere, all the
// lanes that have one address share one atomic instruction of the host's, or only a load if they
// would change nothing.
#include "backend-emu/exec/atomics.h"

#include <string.h>

#include "backend-emu/isa/evaluators.h"

// These get code of their own, with the operation inline. Each has the size of its operands. Those
// of the first list often leave memory as it is.
// clang-format off
#define EACH_SETTLING_ATOMIC(X) \
  X(min_s32, 4) X(max_s32, 4) X(min_u32, 4) X(max_u32, 4) X(and_b32, 4) X(or_b32, 4) \
  X(min_s64, 8) X(max_s64, 8) X(min_u64, 8) X(max_u64, 8) X(and_b64, 8) X(or_b64, 8) \
  X(atom_exch_b32, 4) X(atom_exch_b64, 8) X(atom_cas_b16, 2) X(atom_cas_b32, 4) X(atom_cas_b64, 8)
#define EACH_COUNTING_ATOMIC(X) \
  X(add_b32, 4) X(add_b64, 8) X(xor_b32, 4) X(xor_b64, 8) X(atom_inc_u32, 4) X(atom_dec_u32, 4) \
  X(atom_add_f32, 4) X(add_f32, 4) X(add_f64, 8) \
  X(atom_add_noftz_f16, 2) X(atom_add_noftz_f16x2, 4) \
  X(atom_add_noftz_bf16, 2) X(atom_add_noftz_bf16x2, 4)
// clang-format on

// Constant in the code for a usual atomic, so that the compiler specialises all that follows.
typedef struct {
  OperationId operation;
  unsigned size;
  u64 (*evaluate)(const u64 operands[MAX_ARITY]); // null for the others
  bool settles;
} AtomicForm;

LANE_INLINE u64 lane_of(const void *array, AtomicForm form, unsigned lane) {
  return form.size == 8 ? ((const u64 *)array)[lane] : ((const u32 *)array)[lane];
}

LANE_INLINE void put_lane(void *array, AtomicForm form, unsigned lane, u64 bits) {
  if (form.size == 8)
    ((u64 *)array)[lane] = bits;
  else
    ((u32 *)array)[lane] = (u32)bits;
}

// Such a sum is no NaN, and is too large for a subnormal operand to have changed it.
LANE_INLINE bool is_ordinary_sum(u32 bits) {
  const u32 least = bits_of_f32(0x1p-100F) << 1, infinity = bits_of_f32(__builtin_inff()) << 1;
  return (bits << 1) - least <= infinity - least;
}

LANE_INLINE bool adds_floats(AtomicForm form) {
  return form.operation == OP_atom_add_f32 || form.operation == OP_add_f32;
}

// What one lane makes of the value in memory.
LANE_INLINE u64 updated(const AtomicLanes *atomic, AtomicForm form, unsigned lane, u64 bits) {
  u64 first = lane_of(atomic->operands[0], form, lane);
  u64 operands[MAX_ARITY] = {bits, first, lane_of(atomic->operands[1], form, lane)};
  if (!form.evaluate) return isa_evaluate(form.operation, operands);
  if (!adds_floats(form)) return form.evaluate(operands);
  u64 sum = evaluate_add_f32(operands);
  if (__builtin_expect(is_ordinary_sum((u32)sum), true)) return sum;
  return evaluate_canonical_nan((u64[MAX_ARITY]){form.evaluate(operands)});
}

// Adds a whole warp's floats with no test between one addition and the next. It changes nothing
// unless every sum is ordinary.
LANE_INLINE bool add_ordinary_floats(const f32 *addends, u64 *bits) {
  f32 sums[WARP_LANES], sum = f32_of_bits((u32)*bits);
#pragma GCC unroll 8
  FOR_ALL_LANES (lane) sums[lane] = sum += addends[lane];
  u32 are_ordinary = 1;
  FOR_ALL_LANES (lane) are_ordinary &= is_ordinary_sum(bits_of_f32(sums[lane]));
  if (are_ordinary) *bits = bits_of_f32(sum);
  return are_ordinary;
}

// Applies the lanes' updates to one value, in order.
LANE_INLINE u64 updated_by_all(const AtomicLanes *atomic, AtomicForm form, u32 lanes, u64 bits,
                               void *olds) {
  if (lanes == ALL_LANES && !olds) {
    if (adds_floats(form) && add_ordinary_floats(atomic->operands[0], &bits)) return bits;
    FOR_ALL_LANES (lane) bits = updated(atomic, form, lane, bits);
    return bits;
  }
  FOR_EACH_LANE (lane, lanes) {
    u64 old = bits;
    bits = updated(atomic, form, lane, bits);
    if (olds) put_lane(olds, form, lane, old);
  }
  return bits;
}

static bool all_offsets_are(const u32 *offsets, u32 lanes, u32 offset) {
#define FOUR_BITS(from) 1U << (from), 2U << (from), 4U << (from), 8U << (from)
  static const u32 bits[WARP_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                       FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
  u32 others = 0;
  FOR_ALL_LANES (lane) others |= bits[lane] & -(u32)(offsets[lane] != offset);
  return !(others & lanes);
}

LANE_INLINE bool have_one_address(const u32 *offsets, u32 lanes) {
  unsigned first = first_lane(lanes), last = last_lane(lanes);
  return offsets[first] == offsets[last] &&
         (first == last || all_offsets_are(offsets, lanes, offsets[first]));
}

LANE_INLINE u64 update_lane_plainly(const AtomicLanes *atomic, AtomicForm form, unsigned lane) {
  unsigned char *at = atomic->host + atomic->offsets[lane];
  u64 old = read_sized(at, form.size);
  write_sized(at, form.size, updated(atomic, form, lane, old));
  return old;
}

// Its own copy of the description stays in registers, since no store can change it.
LANE_INLINE void update_plainly(const AtomicLanes *given, AtomicForm form) {
  const AtomicLanes atomic = {.lanes = given->lanes,
                              .host = given->host,
                              .offsets = given->offsets,
                              .operands = {given->operands[0], given->operands[1]},
                              .olds = given->olds};
  if (have_one_address(atomic.offsets, atomic.lanes)) {
    unsigned char *at = atomic.host + atomic.offsets[first_lane(atomic.lanes)];
    u64 old = read_sized(at, form.size);
    write_sized(at, form.size, updated_by_all(&atomic, form, atomic.lanes, old, atomic.olds));
  } else if (atomic.lanes == ALL_LANES && !atomic.olds) {
#pragma GCC unroll 4
    FOR_ALL_LANES (lane) update_lane_plainly(&atomic, form, lane);
  } else {
    FOR_EACH_LANE (lane, atomic.lanes) {
      u64 old = update_lane_plainly(&atomic, form, lane);
      if (atomic.olds) put_lane(atomic.olds, form, lane, old);
    }
  }
}

LANE_INLINE unsigned hash_offset(u32 offset, unsigned bits) {
  return offset * 0x9e3779b1U >> (32 - bits);
}

// Serves with a mere load the lanes that would change nothing, and returns the others. Those
// include any lane whose address an earlier one may be about to change.
LANE_INLINE u32 find_changing(const AtomicLanes *atomic, AtomicForm form, void *olds) {
  const unsigned char *host = atomic->host;
  const u32 *offsets = atomic->offsets;
  u32 changing = 0;
  u64 changing_hashes = 0;
  FOR_EACH_LANE (lane, atomic->lanes) {
    u64 old = atomic_load_sized(host + offsets[lane], form.size);
    unsigned hash = hash_offset(offsets[lane], 6);
    u64 changes = (updated(atomic, form, lane, old) != old) | (changing_hashes >> hash & 1);
    put_lane(olds, form, lane, old);
    changing_hashes |= changes << hash;
    changing |= (u32)changes << lane;
  }
  return changing;
}

// Sorts lanes into groups that have one address, and returns the first lane of each. If two
// addresses collide in the table, one of them may get several groups, which are then in order.
static u32 find_groups(const AtomicLanes *atomic, u32 lanes, u32 groups[WARP_LANES]) {
  const u32 *offsets = atomic->offsets;
  if (have_one_address(offsets, lanes)) {
    groups[first_lane(lanes)] = lanes;
    return 1U << first_lane(lanes);
  }
  enum { SLOT_BITS = 6 };
  u8 leader_in[1 << SLOT_BITS];
  memset(leader_in, (int)first_lane(lanes), sizeof leader_in);
  u32 leaders = 0;
  FOR_EACH_LANE (lane, lanes) {
    // Atomic instructions wait for each other, so their cache misses would not overlap.
    __builtin_prefetch(atomic->host + offsets[lane], 1);
    u8 *slot = &leader_in[hash_offset(offsets[lane], SLOT_BITS)];
    unsigned leader = offsets[*slot] == offsets[lane] ? *slot : lane;
    *slot = (u8)leader;
    groups[lane] = 0;
    groups[leader] |= 1U << lane;
    leaders |= 1U << leader;
  }
  return leaders;
}

LANE_INLINE void update_group(const AtomicLanes *atomic, AtomicForm form, u32 lanes,
                              unsigned char *at, void *olds) {
  if (form.operation == OP_add_b32 || form.operation == OP_add_b64) {
    u64 sum = updated_by_all(atomic, form, lanes, 0, olds);
    u64 old = !sum && !atomic->releases ? (olds ? atomic_load_sized(at, form.size) : 0)
              : form.size == 4          ? __atomic_fetch_add((u32 *)at, (u32)sum, __ATOMIC_SEQ_CST)
                                        : __atomic_fetch_add((u64 *)at, sum, __ATOMIC_SEQ_CST);
    if (olds)
      FOR_EACH_LANE (lane, lanes) put_lane(olds, form, lane, lane_of(olds, form, lane) + old);
    return;
  }
  for (;;) {
    u64 old = atomic_load_sized(at, form.size);
    u64 bits = updated_by_all(atomic, form, lanes, old, olds);
    if ((bits == old && !atomic->releases) || atomic_replace_sized(at, form.size, old, bits))
      return;
  }
}

// The results wait in an array of their own, since a second try needs the operands again.
LANE_INLINE void update_atomically(const AtomicLanes *atomic, AtomicForm form) {
  u32 groups[WARP_LANES];
  union {
    u32 narrow[WARP_LANES];
    u64 wide[WARP_LANES];
  } olds;
  void *results = atomic->olds;
  u32 lanes =
      form.settles && !atomic->releases ? find_changing(atomic, form, &olds) : atomic->lanes;
  FOR_EACH_LANE (leader, lanes ? find_groups(atomic, lanes, groups) : 0)
    update_group(atomic, form, groups[leader], atomic->host + atomic->offsets[leader],
                 results ? &olds : NULL);
  if (results)
    FOR_EACH_LANE (lane, atomic->lanes) put_lane(results, form, lane, lane_of(&olds, form, lane));
}

#define DEFINE_UPDATERS(name, ...)                                                                 \
  MAY_RACE static void name##_plainly(const AtomicLanes *atomic) {                                 \
    update_plainly(atomic, (AtomicForm){__VA_ARGS__});                                             \
  }                                                                                                \
  static void name##_atomically(const AtomicLanes *atomic) {                                       \
    update_atomically(atomic, (AtomicForm){__VA_ARGS__});                                          \
  }
#define DEFINE_SETTLING(name, size) DEFINE_UPDATERS(name, OP_##name, size, evaluate_##name, true)
#define DEFINE_COUNTING(name, size) DEFINE_UPDATERS(name, OP_##name, size, evaluate_##name, false)
EACH_SETTLING_ATOMIC(DEFINE_SETTLING)
EACH_COUNTING_ATOMIC(DEFINE_COUNTING)
DEFINE_UPDATERS(any, atomic->operation, atomic->size, NULL, false)

void atomics_apply(const AtomicLanes *atomic, AtomicAudience audience) {
  OperationId operation = atomic->operation;
  // Shared memory keeps subnormal numbers.
  if (audience == AUDIENCE_BLOCK && operation == OP_atom_add_f32) operation = OP_add_f32;
  bool is_plain = audience != AUDIENCE_THREADS;
  switch (operation) {
#define APPLY(name, size)                                                                          \
  case OP_##name: (is_plain ? name##_plainly : name##_atomically)(atomic); break;
    EACH_SETTLING_ATOMIC(APPLY)
    EACH_COUNTING_ATOMIC(APPLY)
    default: (is_plain ? any_plainly : any_atomically)(atomic); break;
  }
}
