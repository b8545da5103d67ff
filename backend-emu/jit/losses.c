// A check that fails costs a trip through the interpreter, and so does a stretch. Where those take
// a good part of a kernel's time, it is planned again without them.
#include "backend-emu/jit/compiled.h"
#include "backend-emu/jit/hotness.h"
#include "support/os.h"

// Each is one part in so many: of the time that has passed, and of the losses.
enum { TOLERATED_SHARE = 4, BLAMED_SHARE = 256 };

// The losses of all fusions count together, since each of a dozen may have a small one.
void note_loss(Losses *losses, const Plan *plan, uint32_t start, uint64_t began) {
  if (plan->ops[start].advice.is_distrusted) return;
  uint64_t now = os_nanoseconds();
  if (!losses->since) losses->since = began;
  losses->by_fusion[start] += now - began;
  losses->total += now - began;
  uint64_t total = losses->total;
  if (is_worth_replanning(plan->program->ops.count, total) &&
      total * TOLERATED_SHARE > now - losses->since)
    losses->are_too_great = true;
}

void give_advice(const Compiled *compiled, Advice *advice) {
  const Plan *plan = &compiled->plan;
  const Losses *losses = compiled->losses;
  for (uint32_t position = 0, blamed_to = 0; position < plan->program->ops.count; position++) {
    const PlannedOp *planned = &plan->ops[position];
    if (losses->by_fusion[position] * BLAMED_SHARE >= losses->total)
      blamed_to = planned->fusion->end;
    advice[position] = planned->advice;
    if (position < blamed_to)
      *(planned->strategy == AS_STRETCH ? &advice[position].is_hot
                                        : &advice[position].is_distrusted) = true;
  }
}
