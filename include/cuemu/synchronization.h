/* Barriers, fences, clocks and the instructions that stop a thread. */
#ifndef CUEMU_SYNCHRONIZATION_H
#define CUEMU_SYNCHRONIZATION_H

#include "qualifiers.h"

/* Inline PTX that stays where it was written; it must clobber "memory". clang 14 moves shared loads
 * across its own barrier builtin, and merges equal statements from the two arms of an `if`, which
 * changes the lanes that execute them together. `nomerge` survives inlining, so each use stays
 * distinct, even through the user's own wrappers. clang takes it on a block, not on an asm. */
#define CUEMU_PINNED_ASM(...)                                                                      \
  [[clang::nomerge]] { __asm__ __volatile__(__VA_ARGS__); }

/* clang has a builtin of this name, which cannot be redefined. */
#define __syncthreads __cuemu_syncthreads
CUEMU_DEVICE_INLINE void __syncthreads(){CUEMU_PINNED_ASM("bar.sync 0;" ::
                                                              : "memory")}

CUEMU_DEVICE_INLINE int __syncthreads_count(int predicate) {
  int count;
  CUEMU_PINNED_ASM("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }"
                   : "=r"(count)
                   : "r"(predicate)
                   : "memory")
  return count;
}

#define CUEMU_VOTING_BARRIER(name, operation)                                                      \
  CUEMU_DEVICE_INLINE int name(int predicate) {                                                    \
    int verdict;                                                                                   \
    CUEMU_PINNED_ASM("{ .reg .pred p, q; setp.ne.s32 p, %1, 0; "                                   \
                     "bar.red." operation ".pred q, 0, p; selp.s32 %0, 1, 0, q; }"                 \
                     : "=r"(verdict)                                                               \
                     : "r"(predicate)                                                              \
                     : "memory")                                                                   \
    return verdict;                                                                                \
  }
CUEMU_VOTING_BARRIER(__syncthreads_and, "and")
CUEMU_VOTING_BARRIER(__syncthreads_or, "or")
#undef CUEMU_VOTING_BARRIER

CUEMU_DEVICE_INLINE void __barrier_sync(unsigned barrier){
    CUEMU_PINNED_ASM("barrier.sync %0;" ::"r"(barrier)
                     : "memory")} CUEMU_DEVICE_INLINE
    void __barrier_sync_count(unsigned barrier, unsigned threads){
        CUEMU_PINNED_ASM("barrier.sync %0, %1;" ::"r"(barrier), "r"(threads)
                         : "memory")} CUEMU_DEVICE_INLINE
    void __syncwarp(unsigned mask = 0xffffffff){CUEMU_PINNED_ASM("bar.warp.sync %0;" ::"r"(mask)
                                                                 : "memory")}

CUEMU_DEVICE_INLINE void __threadfence_block(){CUEMU_PINNED_ASM("membar.cta;" ::
                                                                    : "memory")} CUEMU_DEVICE_INLINE
    void __threadfence(){CUEMU_PINNED_ASM("membar.gl;" ::
                                              : "memory")} CUEMU_DEVICE_INLINE
    void __threadfence_system(){CUEMU_PINNED_ASM("membar.sys;" ::
                                                     : "memory")}

CUEMU_DEVICE_INLINE
    void __nanosleep(unsigned nanoseconds){CUEMU_PINNED_ASM("nanosleep.u32 %0;" ::"r"(nanoseconds)
                                                            : "memory")} CUEMU_DEVICE_INLINE
    long long clock64() {
  long long cycles;
  CUEMU_PINNED_ASM("mov.u64 %0, %%clock64;" : "=l"(cycles)::"memory")
  return cycles;
}

CUEMU_DEVICE_INLINE void __trap(){CUEMU_PINNED_ASM("trap;" ::
                                                       : "memory")} CUEMU_DEVICE_INLINE
    void __brkpt() {
  CUEMU_PINNED_ASM("brkpt;" ::: "memory")
}

#endif
