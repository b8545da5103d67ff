// How a faster engine takes over kernels from the interpreter. Without one, nothing here is used.
#ifndef CUEMU_EXEC_ENGINE_H
#define CUEMU_EXEC_ENGINE_H

#include "backend-emu/exec/native.h"
#include "backend-emu/exec/state.h"

// A kernel's compiled code. Each Block gives it a NativeBlock, and scalars for each warp, all
// zeroed.
struct Native {
  NativeRounds *rounds;
  size_t block_bytes, warp_words;
  void (*prepare_block)(const Native *native, NativeBlock *block);
  // Both run a warp until it stops, from a step or after compiled code has returned.
  void (*run_from)(Warp *w, const Step *step);
  void (*carry_on)(Warp *w, NativeOutcome outcome);
  // Optional. Is told when a worker starts and stops running the block.
  void (*note_running)(Block *block, bool is_running);
};

// Workers call these around each turn of a launch that has no compiled code yet.
struct Engine {
  // Null to interpret. If `waits` is set it may take as long as a compiler does.
  const Native *(*find)(const Launch *launch);
  bool waits;
  // `expected` is a guess at the processor time that the rest of the launch will take.
  void (*note_interpreted)(const Launch *launch, uint64_t nanoseconds, uint64_t expected);
};

// What an engine keeps about a kernel starts with this.
struct EngineRecord {
  void (*forget)(EngineRecord *record);
};

// Steps that run one operation and then return, so that compiled code can call on them.
typedef struct {
  Step *steps;
  const Step **at; // for each position
} StandaloneSteps;

// code.c. `blends` tells at which positions idle lanes must keep what they have.
typedef bool BlendsAt(const void *user, uint32_t position);
bool code_build_standalone_steps(const ExecKernel *kernel, BlendsAt *blends, const void *user,
                                 StandaloneSteps *standalone);
void code_free_standalone_steps(StandaloneSteps *standalone);

LANE_INLINE u64 *warp_scalars(const Warp *w) {
  return w->block->native_scalars + w->index * w->block->native->warp_words;
}

// Runs one warp, whose native_entry is set.
LANE_INLINE NativeOutcome warp_run_natively(Warp *w) {
  Block *block = w->block;
  Round alone = {.due = 1U << w->index};
  return block->native->rounds(block, block->native_block, block->native_scalars, &alone);
}

#endif
