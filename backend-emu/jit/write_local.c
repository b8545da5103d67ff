// Loads and stores at one offset in the stack for all lanes, where each word is a row.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

// Returns the offset in the stack, once it is checked.
static const char *local_offset(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  IrValueId index = op->in[IR_INDEX];
  bool extends_sign = !value_of(w->plan, index)->wide && op->access.signed_index;
  text_printf(&w->body, "u64 offset%u = %s + %" PRIu64 "ULL + (u64)%s%s * %u;\n", position,
              terms_of(w, op->in[IR_BASE]).base,
              (uint64_t)(op->access.offset - LOCAL_WINDOW - STACK_BASE),
              extends_sign ? "(s32)" : "", terms_of(w, index).base, op->access.scale);
  write_guard(w, phrase(w, "!fits_stack(offset%u, %u, FRAME_BASE + %u)", position,
                        bytes_of(&op->access), frame_bytes_at(w->plan, position)));
  return phrase(w, "offset%u", position);
}

void write_local_access(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  bool in_frame = op->access.place != PLACE_GENERIC;
  const char *offset =
      in_frame ? phrase(w, "%" PRIu64, op->access.offset) : local_offset(w, position);
  text_printf(&w->body, "char *stack%u = IN_WARP(char *, AT_%s);\n", position,
              in_frame ? "FRAME_MEMORY" : "STACK");
  unsigned size = op->access.size;
  for (unsigned k = 0; k < op->access.count; k++) {
    const char *place = phrase(w, "LOCAL_%u(stack%u, %s + %u", size, position, offset, k * size);
    if (op->kind == IR_LOAD) {
      hold_vector(w, position, k, phrase(w, "LOAD_%s)", place));
      continue;
    }
    text_printf(&w->slice, "STORE_%s, %s, %s);\n", place, vector_of(w, op->in[IR_DATA + k]),
                w->plan->ops[position].may_wait ? "ACTIVE" : "ALL");
    w->slice_cost += 2;
  }
}
