// The routines through which compiled code gathers and scatters. They are built for each vector
// unit, in simd/movers.c. Generated code includes this too.
#ifndef CUEMU_EXEC_MOVERS_H
#define CUEMU_EXEC_MOVERS_H

#include "backend-emu/isa/lane.h"

// A cached bounds check: the access is safe if its index is one of `count` from `lowest` on.
typedef struct {
  u64 lowest, count;
  char *host; // where the lowest index points

  // For an affine index, of which that is said of the base. It holds for one factor, and for all
  // lanes and warps but those that are barred.
  s64 factor;
  u32 barred_lanes, barred_warps;
  uintptr_t last; // where lane 0 was the last time

  // For a varying index.
  u32 scale, bytes;
  u32 scattered_uses; // is reset whenever the lanes are seen to lie far apart
} BoundsCheck;

// Moves each active lane's elements between `at + offsets[lane]` and rows, which has one row for
// each element. A lane that is not among the `starts` follows on from the lane before it. Idle
// lanes' addresses may be read, and in a block's own memory written back.
typedef void Mover(char *at, const s32 *offsets, u32 starts, void *rows, u32 active);

// These work out a Mover's offsets from indices, and return its `starts`. The result is
// negative if an active lane is out of bounds or misaligned.
typedef s64 Locator(const void *indices, s32 *offsets, u32 active, BoundsCheck *check);
typedef struct {
  u32 origin, scale; // of the offset in a lane's stack
  u32 highest, bytes;
} StackAccess;
typedef s64 StackLocator(const void *indices, s32 *offsets, u32 active, StackAccess access);

typedef enum { MOVE_LOAD, MOVE_STORE, MOVE_STORE_OWN, MOVE_KINDS } MoveKind;
enum { MOVE_SIZES = 4, MOST_MOVED = 4 };

typedef struct {
  // By the logarithm of an element's size, and by the count less one. An element that is smaller
  // than a word comes alone.
  Mover *move[MOVE_KINDS][MOVE_SIZES][MOST_MOVED];
  Locator *locate[2]; // [has a wide index]
  StackLocator *locate_in_stack[2];
} Movers;

#endif
