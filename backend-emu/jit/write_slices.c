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

void write_loop(Writer *w) {
  unsigned slices = WARP_LANES / w->plan->slice_lanes;
  w->body.failed |= w->slice.failed;
  w->is_rolled = false;
  if (!w->slice.length) return;
  if (w->slice_depth > LONGEST_OVERLAPPED && w->slice_depth * OPERATIONS_PER_LINK > 2 * w->slice_cost &&
      slices <= OPERATIONS_PER_LINK) {
    write_interleaved(w, slices);
  } else {
    w->is_rolled = is_large(w->plan->program) || w->slice_cost * slices > MOST_UNROLLED;
    text_printf(&w->body, "%s EACH_SLICE {\n", w->is_rolled ? "ROLLED" : "UNROLLED");
    if (w->fusion && w->plan->ops[w->start].may_wait && w->slice_cost >= LEAST_SKIPPED)
      text_add(&w->body, "if (!(active >> slice * LANES & ((1U << LANES) - 1))) continue;\n");
    write_for_slice(w, w->slice.bytes, w->slice.length, "");
    text_add(&w->body, "}\n");
  }
  w->slice.length = w->slice_cost = w->slice_depth = 0;
}
