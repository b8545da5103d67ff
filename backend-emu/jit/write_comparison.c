// Most branches ask whether a thread's index is below some bound. The answer is mostly the same for
// both ends of the warp's range, so such a predicate is a mask of lanes that needs no vectors.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

// The outcomes for which a comparison is true.
enum { BELOW = 1, EQUAL = 2, ABOVE = 4, ANY_OUTCOME = 7 };

static const uint8_t outcomes[OPERATION_COUNT] = {
#define INEQUALITIES(T)                                                                            \
  [OP_setp_lt_##T] = BELOW, [OP_setp_le_##T] = BELOW | EQUAL, [OP_setp_gt_##T] = ABOVE,            \
  [OP_setp_ge_##T] = ABOVE | EQUAL
    INEQUALITIES(s32),        INEQUALITIES(u32),
    INEQUALITIES(s64),        INEQUALITIES(u64),
#undef INEQUALITIES
    [OP_setp_eq_b32] = EQUAL, [OP_setp_ne_b32] = BELOW | ABOVE,
    [OP_setp_eq_b64] = EQUAL, [OP_setp_ne_b64] = BELOW | ABOVE,
};

// Flipping the top bit of signed numbers orders them as unsigned ones.
static const char *ordered(Writer *w, const IrOp *op, unsigned input) {
  LaneType type = isa_operations[op->operation].operands[input];
  const char *base = terms_of(w, op->in[input]).base;
  return type == LANE_s32   ? phrase(w, "(%s ^ 1U << 31)", base)
         : type == LANE_s64 ? phrase(w, "(%s ^ 1ULL << 63)", base)
                            : base;
}

static const char *compare(Writer *w, const IrOp *op) {
  unsigned wanted = outcomes[op->operation], moving = moving_operand(w->plan, op);
  if (moving)
    wanted = (wanted & EQUAL) | (wanted & BELOW ? ABOVE : 0) | (wanted & ABOVE ? BELOW : 0);
  bool negates = lane_count(wanted) > 1;
  if (negates) wanted ^= ANY_OUTCOME;
  const ThreadTable *pattern = w->plan->shapes[op->in[moving]].table->pattern;
  return phrase(w, "%sLANES_%s(u%d, %s, %" PRId64 ", %" PRId64 ", %s, %s)", negates ? "~" : "",
                wanted == BELOW   ? "BELOW"
                : wanted == ABOVE ? "ABOVE"
                                  : "AT",
                pattern->wide ? 64 : 32, entries_of(w, pattern), pattern->least, pattern->most,
                ordered(w, op, moving), ordered(w, op, !moving));
}

const char *mask_expression(Writer *w, const IrOp *op) {
  if (outcomes[op->operation]) return compare(w, op);
  const char *masks[MAX_ARITY] = {0};
  for (unsigned k = 0; k < op->input_count; k++) masks[k] = lanes_of(w, op->in[k]);
  if (op->operation != OP_selp_b32) return scalar_call(w, op->operation, masks);
  return phrase(w, "blend_Narrow(%s, %s, %s)", masks[2], masks[0], masks[1]);
}
