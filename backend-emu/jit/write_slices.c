// The loop over a warp's slices, in the form that suits its body.
#include "backend-emu/jit/writer.h"

enum {
  MOST_UNROLLED = 48, // vector operations, in all slices together
  LEAST_SKIPPED = 32, // in one slice, for a test of whether it is idle to pay
  // A CPU can overlap short chains of operations, from one slice to the next, but not long ones.
  LONGEST_OVERLAPPED = 24,
  OPERATIONS_PER_LINK = 4, // that it does in the time that one link of a chain takes
};

static void write_for_slice(Writer *w, const char *text, size_t length, const char *suffix) {
  for (const char *mark; (mark = memchr(text, '$', length)); text = mark + 1) {
    text_append(&w->body, text, (size_t)(mark - text));
    text_add(&w->body, suffix);
    length -= (size_t)(mark + 1 - text);
  }
  text_append(&w->body, text, length);
}

// Each statement is done for all slices before the next.
static void write_interleaved(Writer *w, unsigned slices) {
  for (const char *line = w->slice.bytes, *end; (end = strchr(line, '\n')); line = end + 1) {
    for (unsigned slice = 0; slice < slices; slice++) {
      text_printf(&w->body, "#define slice %u\n", slice);
      write_for_slice(w, line, (size_t)(end + 1 - line), phrase(w, "_%u", slice));
      text_add(&w->body, "#undef slice\n");
    }
  }
}

static void write_pass(Writer *w, bool is_rolled, const char *start) {
  text_printf(&w->body, "%s EACH_SLICE {\n%s", is_rolled ? "ROLLED" : "UNROLLED", start);
  write_for_slice(w, w->slice.bytes, w->slice.length, "");
  text_add(&w->body, "}\n");
}

// Lanes mostly leave a loop together, so all but its last round can do without merging.
static bool has_form_for_whole_warp(const Writer *w) {
  return w->fusion && w->slice_merges && w->plan->slice_lanes < MASKS_FROM &&
         op_at(w->plan, w->fusion->end)->kind == IR_BRANCH &&
         op_at(w->plan, w->fusion->end)->label + 1 == w->start;
}

void write_loop(Writer *w) {
  unsigned slices = WARP_LANES / w->plan->slice_lanes;
  w->body.failed |= w->slice.failed;
  w->is_rolled = is_large(w->plan->program) || w->slice_cost * slices > MOST_UNROLLED;
  if (!w->slice.length) return;
  if (w->slice_depth > LONGEST_OVERLAPPED &&
      w->slice_depth * OPERATIONS_PER_LINK > 2 * w->slice_cost && slices <= OPERATIONS_PER_LINK) {
    write_interleaved(w, slices);
  } else if (!w->is_rolled && has_form_for_whole_warp(w)) {
    text_add(&w->body, "if (LIKELY(active == ALL_LANES)) ");
    write_pass(w, false, "enum { is_whole = true };\n");
    text_add(&w->body, "else ");
    write_pass(w, true, "");
  } else {
    bool skips = w->fusion && w->plan->ops[w->start].may_wait && w->slice_cost >= LEAST_SKIPPED;
    write_pass(w, w->is_rolled,
               skips ? "if (!(active >> slice * LANES & ((1U << LANES) - 1))) continue;\n" : "");
  }
  w->slice.length = w->slice_cost = w->slice_depth = w->slice_merges = 0;
}
