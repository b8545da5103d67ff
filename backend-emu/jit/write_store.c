// A store in a fusion. No lane may store until all have loaded, so the loop over slices only
// collects the data.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

static const char *unit_of_elements(const Access *a, unsigned k) {
  Writer *w = a->w;
  const IrValueId *data = &a->op->in[IR_DATA];
  unsigned size = a->op->access.size;
  if (size == a->unit) return vector_of(w, data[k]);
  if (size > a->unit)
    return phrase(w, "WORDS_OF(%s, %s)", vector_of(w, data[k / 2]), k % 2 ? "ODD" : "EVEN");
  const char *unit = "0";
  for (unsigned i = 0; i < a->unit / size; i++)
    unit = phrase(w, "%s | (%s & field_of(%u)) << %u", unit,
                  vector_of(w, data[k * a->unit / size + i]), size, i * size * 8);
  return unit;
}

static bool stores_one_value(const Access *a) {
  bool uniform = true;
  for (unsigned k = 0; k < a->op->input_count; k++)
    uniform &= is_uniform(a->w->plan->shapes[a->op->in[k]]);
  return uniform;
}

static void store_at_one_address(const Access *a, bool is_one) {
  Writer *w = a->w;
  for (unsigned k = 0; k < (is_one ? a->op->access.count : a->units); k++)
    text_printf(&w->stores, "((u%u *)(at%u + %" PRId64 "))[%u] = %s;\n",
                (is_one ? a->op->access.size : a->unit) * 8, a->number, a->distance, k,
                is_one ? terms_of(w, a->op->in[IR_DATA + k]).base
                       : phrase(w, "((u%d *)%s[%u])[last_lane(active)]", a->unit > WORD ? 64 : 32,
                                a->rows, k));
}

// Lanes with different scaled entries must lie too far apart to overlap.
static void guard_pitch(const Access *a) {
  VectorShape shape = index_shape(a->w->plan, a->op);
  if (a->check->kind != CHECK_AFFINE || !shape.scaled) return;
  const ThreadTable *pattern = shape.table->pattern;
  int64_t least =
      (pattern->most - pattern->least) * a->op->access.scale + MOST_MOVED * (int64_t)WORD;
  write_guard(a->w, phrase(a->w, "(u64)(pitch%u + %" PRId64 ") < %" PRId64, a->number, least - 1,
                           2 * least - 1));
}

static void store_in_bundle(const Access *a) {
  Writer *w = a->w;
  const char *data = vector_of(w, a->op->in[IR_DATA]);
  if (a->position == a->bundle->first) guard_pitch(a);
  for (unsigned k = 0; a->position == a->bundle->first && a->unit < WORD && k < a->bundle->words;
       k++)
    text_printf(&w->slice, "%s[%u][slice] = same_Narrow(0);\n", a->rows, k);
  if (a->unit == WORD)
    text_printf(&w->slice, "%s = %s;\n", word_in_bundle(a), data);
  else
    text_printf(&w->slice, "%s |= (%s & field_of(%u)) << %u;\n", word_in_bundle(a), data, a->unit,
                shift_in_bundle(a));
  if (a->position == a->bundle->last) text_add(&w->stores, move_rows(a, MOVE_STORE));
}

// A Mover gets a copy of data that can otherwise stay in registers.
static void store_line(const Access *a, MoveKind kind, const char *at) {
  Writer *w = a->w;
  if (a->unit == WORD && (w->plan->slice_lanes >= MASKS_FROM ||
                          (kind == MOVE_STORE_OWN && w->plan->ops[a->position].may_wait))) {
    text_printf(&w->stores, "UNROLLED EACH_SLICE put_active(%s, %s[0][slice]);\n", at, a->rows);
    return;
  }
  text_printf(
      &w->stores,
      "if (LIKELY(active == ALL_LANES)) {\nUNROLLED EACH_SLICE put_u%u(%s, %s[0][slice]);\n}",
      a->unit * 8, at, a->rows);
  text_printf(&w->stores,
              " else {\n%s copy[SLICES];\nif (!is_rolled) UNROLLED EACH_SLICE copy[slice] = "
              "%s[0][slice];\n%s}\n",
              unit_type(a), a->rows,
              move_call(w, a->number, kind, a->distance, a->unit, 1,
                        phrase(w, "is_rolled ? %s[0] : copy", a->rows)));
}

static void store_rows(const Access *a) {
  Writer *w = a->w;
  const PlannedCheck *check = a->check;
  bool is_own =
      a->unit == WORD && (check->kind == CHECK_STACK || (check->is_shared && a->units == 1));
  MoveKind kind = is_own ? MOVE_STORE_OWN : MOVE_STORE;
  if (!is_one_line(check) && !(check->spread == SPREAD_FLIPPED && is_own)) {
    text_add(&w->stores, move_rows(a, kind));
    return;
  }
  const char *at = phrase(w, "%s + %" PRId64, piece_address(w, a->number, 0), a->distance);
  if (is_one_line(check))
    store_line(a, kind, at);
  else
    text_printf(&w->stores,
                "UNROLLED EACH_SLICE put_u32(%s, flip(merge_Narrow(active, slice, %s[0][slice], "
                "flip(line_u32(%s), flips%u)), flips%u));\n",
                at, a->rows, at, a->number, a->number);
}

void write_store(const Access *a) {
  Writer *w = a->w;
  if (stores_one_value(a)) {
    store_at_one_address(a, true);
    return;
  }
  declare_rows(a);
  w->slice_cost += a->units;
  if (a->bundle) {
    store_in_bundle(a);
    return;
  }
  for (unsigned k = 0; k < a->units; k++)
    text_printf(&w->slice, "%s[%u][slice] = %s;\n", a->rows, k, unit_of_elements(a, k));
  if (is_uniform(index_shape(w->plan, a->op)))
    store_at_one_address(a, false);
  else
    store_rows(a);
}
