// How far the index of an access may move before it needs a new bounds check, in either engine.
#ifndef CUEMU_EXEC_INDEX_ROOM_H
#define CUEMU_EXEC_INDEX_ROOM_H

#include "backend-emu/ir/ir.h"

typedef struct {
  u64 below, above;
} IndexRoom;

// `before` and `after` are the bytes that are free on each side. A 32-bit index also stops where it
// would wrap round. The lowest index is an aligned one, so that alignment can be tested from there.
LANE_INLINE IndexRoom room_for_index(const IrAccess *access, bool wide, u64 index, u64 before,
                                     u64 after) {
  u64 scale = access->scale, bytes = (u64)access->size * access->count;
  IndexRoom room = {before / scale, after / scale};
  u32 to_lowest = (u32)index ^ (u32)access->signed_index << 31, to_highest = ~to_lowest;
  if (!wide && room.below > to_lowest) room.below = to_lowest;
  if (!wide && room.above > to_highest) room.above = to_highest;
  while (room.below * scale % bytes) room.below--;
  return room;
}

#endif
