// What loads and stores in a fusion have in common.
#include "backend-emu/jit/writer.h"

static Access access_at(Writer *w, uint32_t position) {
  const PlannedOp *planned = &w->plan->ops[position];
  Access a = {.w = w,
              .position = position,
              .number = planned->checks[FOR_WARP],
              .op = op_at(w->plan, position),
              .check = &w->plan->checks.items[planned->checks[FOR_WARP]],
              .bundle = planned->bundle,
              .distance = offset_in_check(w->plan, FOR_WARP, position),
              .rows = phrase(w, "rows%u", planned->bundle ? planned->bundle->first : position)};
  unsigned size = a.op->access.size, bytes = bytes_of(&a.op->access);
  a.unit = size > WORD && a.check->kind != CHECK_STACK ? size : smaller(bytes, WORD);
  a.units = bytes / a.unit;
  return a;
}

const char *unit_type(const Access *a) { return a->unit > WORD ? "Wide" : "Narrow"; }

void declare_rows(const Access *a) {
  if (a->bundle && a->bundle->first != a->position) return;
  text_printf(&a->w->body, "%s %s[%u][SLICES];\n", unit_type(a), a->rows,
              a->bundle ? a->bundle->words : a->units);
}

const char *move_rows(const Access *a, MoveKind kind) {
  Writer *w = a->w;
  if (a->bundle)
    return move_call(w, a->number, kind, a->bundle->distance, WORD, a->bundle->words, a->rows);
  if (a->check->kind != CHECK_STACK)
    return move_call(w, a->number, kind, a->distance, a->unit, a->units, a->rows);
  const char *calls = "";
  for (unsigned k = 0; k < a->units; k++)
    calls = phrase(w, "%s%s", calls,
                   move_call(w, a->number, kind, (a->distance + (int64_t)k * WORD) * WARP_LANES,
                             a->unit, 1, phrase(w, "%s[%u]", a->rows, k)));
  return calls;
}

const char *word_in_bundle(const Access *a) {
  return phrase(a->w, "%s[%u][slice]", a->rows,
                (unsigned)(a->distance - a->bundle->distance) / WORD);
}

unsigned shift_in_bundle(const Access *a) {
  return (unsigned)(a->distance - a->bundle->distance) % WORD * 8;
}

void write_access(Writer *w, uint32_t position) {
  if (!has_check(w->plan, position)) {
    write_local_access(w, position);
    return;
  }
  Access a = access_at(w, position);
  if (a.check->position == position) {
    write_check(w, a.number);
    write_pieces(&a);
  }
  (a.op->kind == IR_LOAD ? write_load : write_store)(&a);
}
