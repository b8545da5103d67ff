/* What the lanes of a warp do together: votes, shuffles, matches and reductions. */
#ifndef CUEMU_WARP_H
#define CUEMU_WARP_H

#include "builtin_variables.h"
#include "synchronization.h"

CUEMU_DEVICE_INLINE unsigned __activemask() {
  unsigned mask;
  CUEMU_PINNED("activemask.b32 %0;", ("=r"(mask)), ());
  return mask;
}

CUEMU_DEVICE_INLINE int __all_sync(unsigned mask, int predicate) {
  return __nvvm_vote_all_sync(mask, predicate != 0);
}
CUEMU_DEVICE_INLINE int __any_sync(unsigned mask, int predicate) {
  return __nvvm_vote_any_sync(mask, predicate != 0);
}
CUEMU_DEVICE_INLINE int __uni_sync(unsigned mask, int predicate) {
  return __nvvm_vote_uni_sync(mask, predicate != 0);
}
CUEMU_DEVICE_INLINE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate != 0);
}

/* X(T, Carrier, ...): the types that warp operations take, and the integer of the same size. They
 * are overloads rather than templates, so that char, short, bool and enums are promoted. */
#define CUEMU_WARP_TYPES(X, ...)                                                                   \
  X(unsigned, int, __VA_ARGS__)                                                                    \
  X(float, int, __VA_ARGS__)                                                                       \
  X(long, long long, __VA_ARGS__)                                                                  \
  X(unsigned long, long long, __VA_ARGS__)                                                         \
  X(unsigned long long, long long, __VA_ARGS__)                                                    \
  X(double, long long, __VA_ARGS__)

#define CUEMU_CARRIED_SHUFFLE(T, Carrier, name, Lane)                                              \
  CUEMU_DEVICE_INLINE T name(unsigned mask, T value, Lane lane, int width = CUEMU_WARP_SIZE) {     \
    return __builtin_bit_cast(T, name(mask, __builtin_bit_cast(Carrier, value), lane, width));     \
  }

/* shfl's last operand holds the bits that select a segment, and the lane at which to clamp. */
#define CUEMU_SHUFFLE(name, mode, Lane, clamp)                                                     \
  CUEMU_DEVICE_INLINE int name(unsigned mask, int value, Lane lane, int width = CUEMU_WARP_SIZE) { \
    return __nvvm_shfl_sync_##mode##_i32(mask, value, (int)lane,                                   \
                                         (CUEMU_WARP_SIZE - width) * 256 | clamp);                 \
  }                                                                                                \
  CUEMU_DEVICE_INLINE long long name(unsigned mask, long long value, Lane lane,                    \
                                     int width = CUEMU_WARP_SIZE) {                                \
    unsigned long long low = (unsigned)name(mask, (int)value, lane, width);                        \
    unsigned long long high = (unsigned)name(mask, (int)(value >> 32), lane, width);               \
    return (long long)(high << 32 | low);                                                          \
  }                                                                                                \
  CUEMU_WARP_TYPES(CUEMU_CARRIED_SHUFFLE, name, Lane)

CUEMU_SHUFFLE(__shfl_sync, idx, int, 31)
CUEMU_SHUFFLE(__shfl_up_sync, up, unsigned, 0)
CUEMU_SHUFFLE(__shfl_down_sync, down, unsigned, 31)
CUEMU_SHUFFLE(__shfl_xor_sync, bfly, int, 31)

#define CUEMU_MATCH(T, type, constraint)                                                           \
  CUEMU_DEVICE_INLINE unsigned __match_any_sync(unsigned mask, T value) {                          \
    unsigned peers;                                                                                \
    CUEMU_PINNED("match.any.sync." type " %0, %1, %2;", ("=r"(peers)),                             \
                 (constraint(value), "r"(mask)));                                                  \
    return peers;                                                                                  \
  }                                                                                                \
  CUEMU_DEVICE_INLINE unsigned __match_all_sync(unsigned mask, T value, int *all_equal) {          \
    unsigned peers;                                                                                \
    CUEMU_PINNED("match.all.sync." type " %0, %1, %2;", ("=r"(peers)),                             \
                 (constraint(value), "r"(mask)));                                                  \
    *all_equal = peers != 0;                                                                       \
    return peers;                                                                                  \
  }

#define CUEMU_CARRIED_MATCH(T, Carrier, any, all)                                                  \
  CUEMU_DEVICE_INLINE unsigned any(unsigned mask, T value) {                                       \
    return any(mask, __builtin_bit_cast(Carrier, value));                                          \
  }                                                                                                \
  CUEMU_DEVICE_INLINE unsigned all(unsigned mask, T value, int *all_equal) {                       \
    return all(mask, __builtin_bit_cast(Carrier, value), all_equal);                               \
  }

CUEMU_MATCH(int, "b32", "r")
CUEMU_MATCH(long long, "b64", "l")
CUEMU_WARP_TYPES(CUEMU_CARRIED_MATCH, __match_any_sync, __match_all_sync)

#define CUEMU_REDUCE(name, T, operation)                                                           \
  CUEMU_DEVICE_INLINE T name(unsigned mask, T value) {                                             \
    T total;                                                                                       \
    CUEMU_PINNED("redux.sync." operation " %0, %1, %2;", ("=r"(total)), ("r"(value), "r"(mask)));  \
    return total;                                                                                  \
  }

CUEMU_REDUCE(__reduce_add_sync, int, "add.s32")
CUEMU_REDUCE(__reduce_min_sync, int, "min.s32")
CUEMU_REDUCE(__reduce_max_sync, int, "max.s32")
CUEMU_REDUCE(__reduce_add_sync, unsigned, "add.u32")
CUEMU_REDUCE(__reduce_min_sync, unsigned, "min.u32")
CUEMU_REDUCE(__reduce_max_sync, unsigned, "max.u32")
CUEMU_REDUCE(__reduce_and_sync, unsigned, "and.b32")
CUEMU_REDUCE(__reduce_or_sync, unsigned, "or.b32")
CUEMU_REDUCE(__reduce_xor_sync, unsigned, "xor.b32")

#undef CUEMU_WARP_TYPES
#undef CUEMU_CARRIED_SHUFFLE
#undef CUEMU_SHUFFLE
#undef CUEMU_MATCH
#undef CUEMU_CARRIED_MATCH
#undef CUEMU_REDUCE

#endif
