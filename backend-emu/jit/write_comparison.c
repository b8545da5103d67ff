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

// An affine value that is compared with a uniform bound.
typedef struct {
  const ThreadTable *pattern;
  bool is_signed;
  const char *base, *bound;
} AffineComparison;

static const char *lane_by_lane(Writer *w, const AffineComparison *c, const char *relation) {
  const char *bias =
      literal(w, c->pattern->wide, (u64)c->is_signed << (c->pattern->wide ? 63 : 31));
  return phrase(w, "lanes_%s_u%d(%s, %s + %s, %s + %s)", relation, c->pattern->wide ? 64 : 32,
                entries_of(w, c->pattern), c->base, bias, c->bound, bias);
}

static const char *equal_lanes(Writer *w, const AffineComparison *c) {
  return phrase(w, "(%s - %s - %s > %" PRId64 " ? 0 : %s)", c->bound, c->base,
                literal(w, c->pattern->wide, (u64)c->pattern->least),
                c->pattern->most - c->pattern->least, lane_by_lane(w, c, "at"));
}

// Whether the lanes at one end of the range have not wrapped round.
static const char *stays_within(Writer *w, const AffineComparison *c, const char *base,
                                int64_t end) {
  int bits = c->pattern->wide ? 64 : 32;
  if (end > 0)
    return phrase(w, "%s <= %sINT%d_MAX - %" PRId64, base, c->is_signed ? "" : "U", bits, end);
  if (end == 0) return "true";
  return phrase(w, "%s >= %s + %" PRId64, base, c->is_signed ? phrase(w, "INT%d_MIN", bits) : "0",
                -end);
}

// The gap is worked out in a wider type, in which it cannot overflow.
static const char *unequal_lanes(Writer *w, const AffineComparison *c, bool below) {
  const ThreadTable *pattern = c->pattern;
  const char *type = phrase(w, "%c%d", c->is_signed ? 's' : 'u', pattern->wide ? 64 : 32);
  const char *base = phrase(w, "(%s)%s", type, c->base);
  const char *gap =
      phrase(w, "(%s)(%s)%s - %s", pattern->wide ? "__int128" : "s64", type, c->bound, base);
  return phrase(w, "(%s > %" PRId64 " && %s ? %s : %s < %" PRId64 " && %s ? %s : %s)", gap,
                pattern->most - !below, stays_within(w, c, base, pattern->least),
                below ? "~0U" : "0U", gap, pattern->least + below,
                stays_within(w, c, base, pattern->most), below ? "0U" : "~0U",
                lane_by_lane(w, c, below ? "below" : "above"));
}

static const char *compare(Writer *w, const IrOp *op) {
  unsigned wanted = outcomes[op->operation], moving = moving_operand(w->plan, op);
  if (moving)
    wanted = (wanted & EQUAL) | (wanted & BELOW ? ABOVE : 0) | (wanted & ABOVE ? BELOW : 0);
  bool negates = lane_count(wanted) > 1;
  if (negates) wanted ^= ANY_OUTCOME;
  LaneType type = isa_operations[op->operation].operands[0];
  AffineComparison c = {w->plan->shapes[op->in[moving]].table->pattern,
                        type == LANE_s32 || type == LANE_s64, terms_of(w, op->in[moving]).base,
                        terms_of(w, op->in[!moving]).base};
  return phrase(w, "%s%s", negates ? "~" : "",
                wanted == EQUAL ? equal_lanes(w, &c) : unequal_lanes(w, &c, wanted == BELOW));
}

const char *mask_expression(Writer *w, const IrOp *op) {
  if (outcomes[op->operation]) return compare(w, op);
  const char *masks[MAX_ARITY] = {0};
  for (unsigned k = 0; k < op->input_count; k++) masks[k] = lanes_of(w, op->in[k]);
  if (op->operation != OP_selp_b32) return scalar_call(w, op->operation, masks);
  return phrase(w, "blend_Narrow(%s, %s, %s)", masks[2], masks[0], masks[1]);
}
