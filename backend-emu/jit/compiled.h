// A kernel's compiled code, with all that it needs while it runs.
#ifndef CUEMU_JIT_COMPILED_H
#define CUEMU_JIT_COMPILED_H

#include "backend-emu/exec/engine.h"
#include "backend-emu/jit/explain.h"
#include "backend-emu/jit/plan.h"
#include "backend-emu/jit/prelude/interface.h"
#include "backend-emu/jit/trial.h"

// The time that fusions have cost in the interpreter, in nanoseconds.
typedef struct {
  atomic_bool are_too_great;
  _Atomic uint64_t since, total;
  _Atomic uint64_t by_fusion[]; // at the position where each starts
} Losses;

typedef struct {
  Native native; // first, so that a block's Native can be cast to this
  const ExecKernel *kernel;
  Plan plan;
  const Exports *exports;
  void *tables;
  StandaloneSteps steps;
  Losses *losses;
  TrialScore *scores; // for each scalar loop, against its vector form

  // Under CUEMU_EXPLAIN
  atomic_bool *explained; // for each operation
  TimeProfile *profile;
} Compiled;

static inline const Compiled *compiled_of(const Warp *w) {
  return (const Compiled *)w->block->native;
}
static inline const Plan *plan_of(const Warp *w) { return &compiled_of(w)->plan; }

// driver.c
// Makes a planned kernel ready to run. Fails only for lack of memory.
bool compiled_prepare(Compiled *compiled, const ExecKernel *kernel, const Exports *exports,
                      const Text *tables);
void compiled_free(Compiled *compiled);

// scalars.c: between the two forms of affine values and masks. Each touches only the given lanes of
// rows.
void scalars_to_rows(Warp *w, const Scalars *s, const ValueIds *values, uint32_t lanes);
// Fails if the lanes do not have the value's shape.
bool scalar_from_row(Warp *w, Scalars *s, IrValueId id, uint32_t lanes);

// bounds_checks.c
bool renew_check(Warp *w, NativeBlock *b, u32 number, u64 index, s64 factor, u32 active);

// losses.c
// Charges the time since `began` to a fusion.
void note_loss(Losses *losses, const Plan *plan, uint32_t start, uint64_t began);
// Fills in zeroed advice for the next plan.
void give_advice(const Compiled *compiled, Advice *advice);

#endif
