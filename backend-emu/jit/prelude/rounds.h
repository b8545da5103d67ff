// The kernel's entry: a NativeRounds. It follows the kernel's own function and holds it inline,
// since much of a warp's work between two barriers would otherwise be the call.

#define IN_BLOCK(T, offset) (*(T *)((char *)block + (offset)))

// The part of exec/block.c's start_warp that a warp needs if only compiled code has run it.
LANE_INLINE u32 start_warp(struct Warp *w, unsigned index, const Round *round) {
  IN_WARP(u32, AT_INDEX) = index;
  IN_WARP(const u32 *, AT_THREAD_INDEX) = round->thread_index + index * WARP_LANES;
  IN_WARP(s32, AT_FUEL) = TURN_LENGTH;
  return ALIVE = index == round->last_warp ? round->last_lanes : ALL_LANES;
}

// A warp that starts borrows the first spare one, and takes it only if it stops before its end.
static NativeOutcome run_rounds(struct Block *block, NativeBlock *b, Scalars *scalars,
                                Round *round) {
  struct Warp **warps = &IN_BLOCK(struct Warp *, AT_WARPS),
              **spare = &IN_BLOCK(struct Warp *, AT_SPARE_WARPS);
  u32 due = round->due, arrived = 0, living = round->living;
  NativeOutcome outcome;
  for (;;) {
    unsigned index = first_lane(due);
    struct Warp *w = warps[index];
    u32 entry = NATIVE_START, active, bit = due & -due;
    outcome = NATIVE_NOT_RUN;
    if (HAS_BARRIERS ? w != 0 : UNLIKELY(w)) {
      if (UNLIKELY(!(entry = IN_WARP(u32, AT_NATIVE_ENTRY)))) break;
      active = IN_WARP(u32, AT_ACTIVE);
    } else {
      if (UNLIKELY(!(w = *spare) || IN_WARP(bool, AT_NEEDS_RESET))) break;
      active = start_warp(w, index, round);
    }
    outcome = function0(w, scalars + index * WARP_WORDS, b, entry, active, true);
    if (outcome == NATIVE_DONE && LIKELY(living)) {
      living ^= bit;
      if (w != *spare) {
        warps[index] = 0;
        IN_WARP(struct Warp *, AT_NEXT_SPARE) = *spare;
        *spare = w;
      }
    } else {
      if (w == *spare) {
        *spare = IN_WARP(struct Warp *, AT_NEXT_SPARE);
        warps[index] = w;
      }
      if (UNLIKELY(outcome != NATIVE_AT_BARRIER)) {
        if (outcome != NATIVE_AT_OTHER_BARRIER) IN_WARP(u32, AT_NATIVE_ENTRY) = 0;
        break;
      }
      arrived |= bit;
    }
    if (LIKELY(due ^= bit)) continue;
    if (!arrived || arrived != living || !round->may_release) break;
    due = arrived;
    arrived = 0;
    IN_BLOCK(u64, AT_EPOCH)++;
  }
  round->due = due;
  round->arrived = arrived;
  round->living = living;
  return outcome;
}
