// Loads and stores in a fusion. Elements move in units: small ones packed into words, and in the
// stack, where each word is in a row of its own, wide ones split into words.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

enum { MOST_UNITS = 2 * IR_MAX_OUTPUTS, WORD = sizeof(u32) };
enum { MOST_HOISTED = 9 };

typedef struct {
  Writer *w;
  uint32_t position, number; // the second is that of its check
  const IrOp *op;
  const PlannedCheck *check;
  int64_t distance; // in bytes, from the check's first access
  unsigned unit, units;
} Access;

static Access access_at(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  uint32_t number = w->plan->ops[position].checks[FOR_WARP];
  const PlannedCheck *check = &w->plan->checks.items[number];
  unsigned bytes = bytes_of(&op->access), unit = smaller(bytes, WORD);
  if (op->access.size > WORD && check->kind != CHECK_STACK) unit = op->access.size;
  return (Access){w, position, number, op, check, offset_in_check(w->plan, FOR_WARP, position), unit, bytes / unit};
}

static const char *unit_type(const Access *a) { return a->unit > WORD ? "Wide" : "Narrow"; }

// Many uniform values would not fit in registers, so the loop reads each from where it is.
static bool reloads_points(const Access *a) {
  return is_uniform(index_shape(a->w->plan, a->op)) && a->check->loads > MOST_HOISTED;
}

// Names the addresses of the current slice, for all the loads that share the check.
static void write_pieces(const Access *a) {
  Writer *w = a->w;
  if (reloads_points(a)) text_printf(&w->slice, "char *p%u$ = UNHOISTED(at%u);\n", a->number, a->number);
  if (a->check->spread == SPREAD_SCATTERED || a->op->kind == IR_STORE ||
      is_uniform(index_shape(w->plan, a->op)))
    return;
  for (unsigned piece = 0; piece < a->check->pieces; piece++) {
    text_printf(&w->slice, "char *p%u_%u$ = %s;\n", a->number, piece, piece_address(w, a->number, piece));
    if (piece)
      text_printf(&w->slice, "Narrow m%u_%u$ = %s;\n", a->number, piece, piece_mask(w, a->number, piece));
  }
}

// `load` is a macro, or the start of a call, that takes an address.
static const char *load_pieces(const Access *a, const char *type, const char *load, int64_t distance) {
  const char *vector = NULL;
  for (unsigned piece = 0; piece < a->check->pieces; piece++) {
    const char *part = phrase(a->w, "(%s(p%u_%u$ + %" PRId64 "))", load, a->number, piece, distance);
    vector = piece ? phrase(a->w, "blend_%s(m%u_%u$, %s, %s)", type, a->number, piece, part, vector) : part;
    a->w->slice_cost += piece != 0;
  }
  return vector;
}

static const char *load_from_windows(const Access *a, unsigned word) {
  Writer *w = a->w;
  const ThreadTable *pattern = index_shape(w->plan, a->op).table->pattern;
  int64_t start = window_start(w->plan, a->op), lanes = w->plan->slice_lanes, last = 0;
  int64_t places[WARP_LANES];
  for (unsigned lane = 0; lane < lanes; lane++) {
    places[lane] = (table_at(pattern, lane) * a->op->access.scale - start) / WORD;
    if (places[lane] + a->units - 1 > last) last = places[lane] + a->units - 1;
  }
  const char *line = phrase(w, "line_u32(p%u_0$ + %" PRId64, a->number, a->distance + start);
  const char *shuffle = phrase(w, "SHUFFLED(%s), %s + %" PRId64 ")", line, line, last < lanes ? 0 : lanes * WORD);
  for (unsigned lane = 0; lane < lanes; lane++)
    shuffle = phrase(w, "%s, %" PRId64, shuffle, places[lane] + word);
  w->slice_cost += 2;
  return phrase(w, "%s)", shuffle);
}

// The first load of the fusion that shares the check and lies at a distance, or 0.
static uint32_t load_at_distance(const Access *a, int64_t distance) {
  const Plan *plan = a->w->plan;
  for (uint32_t position = a->check->position; position < a->w->fusion->end; position++)
    if (op_at(plan, position)->kind == IR_LOAD && has_check(plan, position) &&
        plan->ops[position].checks[FOR_WARP] == a->number &&
        offset_in_check(plan, FOR_WARP, position) == distance)
      return position;
  return 0;
}

// Neighbouring words, such as a structure's fields, are gathered together by the first load of any.
static const char *gather_word(const Access *a) {
  int64_t start = a->distance;
  while (load_at_distance(a, start - WORD)) start -= WORD;
  start += (a->distance - start) / (MOST_MOVED * WORD) * MOST_MOVED * WORD;
  uint32_t first = a->position, count = 0;
  for (uint32_t load; count < MOST_MOVED && (load = load_at_distance(a, start + count * WORD)); count++)
    first = smaller(first, load);
  const char *rows = phrase(a->w, "rows%u", first);
  if (first == a->position) {
    text_printf(&a->w->body, "Narrow %s[%u][SLICES];\n", rows, count);
    write_move(a->w, a->number, MOVE_LOAD, start, WORD, count, rows);
  }
  return phrase(a->w, "%s[%" PRId64 "][slice]", rows, (a->distance - start) / WORD);
}

static void move_rows(const Access *a, MoveKind kind) {
  const char *rows = phrase(a->w, "rows%u", a->position);
  if (a->check->kind != CHECK_STACK) {
    write_move(a->w, a->number, kind, a->distance, a->unit, a->units, rows);
    return;
  }
  for (unsigned k = 0; k < a->units; k++)
    write_move(a->w, a->number, kind, (a->distance + k * WORD) * WARP_LANES, a->unit, 1,
               phrase(a->w, "%s[%u]", rows, k));
}

static void declare_rows(const Access *a) {
  text_printf(&a->w->body, "%s rows%u[%u][SLICES];\n", unit_type(a), a->position, a->units);
}

static void load_units(const Access *a, const char **units) {
  Writer *w = a->w;
  if (a->check->spread == SPREAD_LINES) {
    units[0] = load_pieces(a, unit_type(a), phrase(w, "line_u%u", a->unit * 8), a->distance);
  } else if (a->check->spread == SPREAD_FLIPPED) {
    units[0] = phrase(w, "flip(%s, flips%u)", load_pieces(a, "Narrow", "line_u32", a->distance), a->number);
  } else if (a->check->spread == SPREAD_WINDOWS) {
    for (unsigned k = 0; k < a->units; k++) units[k] = load_from_windows(a, k);
  } else if (a->check->walk) {
    units[0] = phrase(w, "walk%u[%" PRId64 " * SLICES + slice]", a->number, (a->distance - a->check->least) / WORD);
  } else if (a->unit == WORD && a->units == 1 && a->check->kind != CHECK_STACK) {
    units[0] = gather_word(a);
  } else {
    declare_rows(a);
    move_rows(a, MOVE_LOAD);
    for (unsigned k = 0; k < a->units; k++) units[k] = phrase(w, "rows%u[%u][slice]", a->position, k);
  }
}

static const char *element_of_units(const Access *a, const char *const *units, size_t k) {
  unsigned size = a->op->access.size;
  if (size == a->unit) return units[k];
  if (size > a->unit) return phrase(a->w, "interleaved(%s, %s)", units[2 * k], units[2 * k + 1]);
  return phrase(a->w, "%s >> %zu & field_of(%u)", units[k * size / a->unit], k * size % a->unit * 8, size);
}

static void write_load(const Access *a) {
  Writer *w = a->w;
  const char *units[MOST_UNITS] = {0};
  if (a->check->spread != SPREAD_POINTS) load_units(a, units);
  for (unsigned k = 0; k < a->op->output_count; k++) {
    unsigned bits = a->op->access.size * 8U;
    int64_t distance = a->distance + (int64_t)k * a->op->access.size;
    if (w->plan->ops[a->position].strategy == AS_SCALAR)
      hold_scalar(w, a->position, k, phrase(w, "*(u%u *)(at%u + %" PRId64 ")", bits, a->number, distance), NULL);
    else if (a->check->spread == SPREAD_POINTS)
      hold_vector(w, a->position, k, load_pieces(a, vector_type(w, a->op->out[k]), phrase(w, "point_u%u", bits), distance));
    else
      hold_vector(w, a->position, k, element_of_units(a, units, k));
    if (reloads_points(a))
      w->held[a->op->out[k]].vector = phrase(w, "point_u%u(p%u$ + %" PRId64 ")", bits, a->number, distance);
  }
}

static const char *unit_of_elements(const Access *a, unsigned k) {
  Writer *w = a->w;
  const IrValueId *data = &a->op->in[IR_DATA];
  unsigned size = a->op->access.size;
  if (size == a->unit) return vector_of(w, data[k]);
  if (size > a->unit) return phrase(w, "WORDS_OF(%s, %s)", vector_of(w, data[k / 2]), k % 2 ? "ODD" : "EVEN");
  const char *unit = "0";
  for (unsigned i = 0; i < a->unit / size; i++)
    unit = phrase(w, "%s | (%s & field_of(%u)) << %u", unit, vector_of(w, data[k * a->unit / size + i]), size, i * size * 8);
  return unit;
}

static bool stores_one_value(const Access *a) {
  bool uniform = true;
  for (unsigned k = 0; k < a->op->input_count; k++) uniform &= is_uniform(a->w->plan->shapes[a->op->in[k]]);
  return uniform;
}

// No lane may store until all have loaded, so the loop only collects the data.
static void collect_data(const Access *a) {
  if (stores_one_value(a)) return;
  declare_rows(a);
  for (unsigned k = 0; k < a->units; k++)
    text_printf(&a->w->slice, "rows%u[%u][slice] = %s;\n", a->position, k, unit_of_elements(a, k));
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
  (a.op->kind == IR_LOAD ? write_load : collect_data)(&a);
}

static void store_at_one_address(const Access *a) {
  Writer *w = a->w;
  bool is_one = stores_one_value(a);
  for (unsigned k = 0; k < (is_one ? a->op->access.count : a->units); k++)
    text_printf(&w->body, "((u%u *)(at%u + %" PRId64 "))[%u] = %s;\n",
                (is_one ? a->op->access.size : a->unit) * 8, a->number, a->distance, k,
                is_one ? terms_of(w, a->op->in[IR_DATA + k]).base
                       : phrase(w, "((u%d *)rows%u[%u])[last_lane(active)]", a->unit > WORD ? 64 : 32, a->position, k));
}

void write_store(Writer *w, uint32_t position) {
  Access a = access_at(w, position);
  if (is_uniform(index_shape(w->plan, a.op))) {
    store_at_one_address(&a);
    return;
  }
  bool is_own = a.check->is_shared || a.check->kind == CHECK_STACK;
  MoveKind kind = is_own && a.unit == WORD && (a.units == 1 || a.check->kind == CHECK_STACK) ? MOVE_STORE_OWN : MOVE_STORE;
  if (a.check->spread == SPREAD_FLIPPED && is_own) {
    const char *at = phrase(w, "%s + %" PRId64, piece_address(w, a.number, 0), a.distance);
    text_printf(&w->body, "UNROLLED EACH_SLICE put_u32(%s, flip(merge_Narrow(active, slice, rows%u[0][slice], flip(line_u32(%s), flips%u)), flips%u));\n",
                at, position, at, a.number, a.number);
    return;
  }
  if (a.check->spread == SPREAD_LINES && a.check->pieces == 1) {
    const char *operands = phrase(w, "(%s + %" PRId64 ", rows%u[0][slice]);\n", piece_address(w, a.number, 0), a.distance, position);
    bool has_masked_stores = w->plan->slice_lanes == MASKS_FROM;
    if (a.unit == WORD && (has_masked_stores || (is_own && w->plan->ops[position].may_wait))) {
      text_printf(&w->body, "UNROLLED EACH_SLICE put_active%s", operands);
      return;
    }
    text_printf(&w->body, "if (LIKELY(active == ALL_LANES)) UNROLLED EACH_SLICE put_u%u%selse ", a.unit * 8, operands);
    if (!w->is_rolled) {
      // With a copy for the Mover, the data can stay in registers.
      text_printf(&w->body, "{\n%s copy[SLICES];\nUNROLLED EACH_SLICE copy[slice] = rows%u[0][slice];\n", unit_type(&a), position);
      write_move(w, a.number, kind, a.distance, a.unit, 1, "copy");
      text_add(&w->body, "}\n");
      return;
    }
  }
  move_rows(&a, kind);
}
