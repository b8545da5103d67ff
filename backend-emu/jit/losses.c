// A check that fails costs a trip through the interpreter. Where that takes a good part of a
// kernel's time, the kernel is planned again without the guesses that led there.
#include "backend-emu/jit/compiled.h"
#include "backend-emu/jit/hotness.h"
#include "support/os.h"

// Each is one part in so many: of the time that has passed, and of the losses.
enum { TOLERATED_SHARE = 4, BLAMED_SHARE = 256 };

// The losses of all fusions count together, since each of a dozen may have a small one.
void note_loss(Losses *losses, const Plan *plan, uint32_t start, uint64_t began) {
  if (plan->ops[start].is_distrusted) return;
  uint64_t now = os_nanoseconds();
  if (!losses->since) losses->since = began;
  losses->by_fusion[start] += now - began;
  uint64_t total = losses->total += now - began;
  if (is_worth_replanning(plan->program->ops.count, total) &&
      total * TOLERATED_SHARE > now - losses->since)
    losses->are_too_great = true;
}

void find_distrusted(const Compiled *compiled, bool *distrusted) {
  const Plan *plan = &compiled->plan;
  const Losses *losses = compiled->losses;
  for (uint32_t start = 0; start < plan->program->ops.count; start++) {
    distrusted[start] |= plan->ops[start].is_distrusted;
    if (losses->by_fusion[start] * BLAMED_SHARE < losses->total) continue;
    for (uint32_t position = start; position < plan->ops[start].fusion->end; position++)
      distrusted[position] = true;
  }
}
