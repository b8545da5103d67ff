// A load in a fusion.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

enum { MOST_UNITS = 2 * IR_MAX_OUTPUTS, MOST_HOISTED = 9 };

// Many uniform values would not fit in registers, so the loop reads each from where it is.
static bool reloads_points(const Access *a) {
  return is_uniform(index_shape(a->w->plan, a->op)) && a->check->loads > MOST_HOISTED;
}

void write_pieces(const Access *a) {
  Writer *w = a->w;
  if (reloads_points(a))
    text_printf(&w->slice, "char *p%u$ = UNHOISTED(at%u);\n", a->number, a->number);
  if (a->check->spread == SPREAD_SCATTERED || !a->check->loads ||
      is_uniform(index_shape(w->plan, a->op)))
    return;
  for (unsigned piece = 0; piece < a->check->pieces; piece++) {
    text_printf(&w->slice, "char *p%u_%u$ = %s;\n", a->number, piece,
                piece_address(w, a->number, piece));
    if (piece)
      text_printf(&w->slice, "Narrow m%u_%u$ = %s;\n", a->number, piece,
                  piece_mask(w, a->number, piece));
  }
}

// `load` is a macro that takes an address.
static const char *load_pieces(const Access *a, const char *type, const char *load,
                               int64_t distance) {
  const char *vector = NULL;
  for (unsigned piece = 0; piece < a->check->pieces; piece++) {
    const char *part =
        phrase(a->w, "(%s(p%u_%u$ + %" PRId64 "))", load, a->number, piece, distance);
    vector = piece ? phrase(a->w, "blend_%s(m%u_%u$, %s, %s)", type, a->number, piece, part, vector)
                   : part;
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
  const char *shuffle =
      phrase(w, "SHUFFLED(%s), %s + %" PRId64 ")", line, line, last < lanes ? 0 : lanes * WORD);
  for (unsigned lane = 0; lane < lanes; lane++)
    shuffle = phrase(w, "%s, %" PRId64, shuffle, places[lane] + word);
  w->slice_cost += 2;
  return phrase(w, "%s)", shuffle);
}

static void load_units(const Access *a, const char **units) {
  Writer *w = a->w;
  if (a->check->spread == SPREAD_LINES) {
    units[0] = load_pieces(a, unit_type(a), phrase(w, "line_u%u", a->unit * 8), a->distance);
  } else if (a->check->spread == SPREAD_FLIPPED) {
    units[0] = phrase(w, "flip(%s, flips%u)", load_pieces(a, "Narrow", "line_u32", a->distance),
                      a->number);
  } else if (a->check->spread == SPREAD_WINDOWS) {
    for (unsigned k = 0; k < a->units; k++) units[k] = load_from_windows(a, k);
  } else if (a->check->walk) {
    units[0] = phrase(w, "walk%u[%" PRId64 " * SLICES + slice]", a->number,
                      (a->distance - a->check->least) / WORD);
  } else if (a->bundle) {
    declare_rows(a);
    if (a->bundle->first == a->position) text_add(&w->body, move_rows(a, MOVE_LOAD));
    units[0] = a->unit == WORD ? word_in_bundle(a)
                               : phrase(w, "(%s >> %u & field_of(%u))", word_in_bundle(a),
                                        shift_in_bundle(a), a->unit);
  } else {
    declare_rows(a);
    text_add(&w->body, move_rows(a, MOVE_LOAD));
    for (unsigned k = 0; k < a->units; k++) units[k] = phrase(w, "%s[%u][slice]", a->rows, k);
  }
}

static const char *element_of_units(const Access *a, const char *const *units, size_t k) {
  unsigned size = a->op->access.size;
  if (size == a->unit) return units[k];
  if (size > a->unit) return phrase(a->w, "interleaved(%s, %s)", units[2 * k], units[2 * k + 1]);
  return phrase(a->w, "%s >> %zu & field_of(%u)", units[k * size / a->unit], k * size % a->unit * 8,
                size);
}

void write_load(const Access *a) {
  Writer *w = a->w;
  const char *units[MOST_UNITS] = {0};
  if (a->check->spread != SPREAD_POINTS) load_units(a, units);
  for (unsigned k = 0; k < a->op->output_count; k++) {
    unsigned bits = a->op->access.size * 8U;
    int64_t distance = a->distance + (int64_t)k * a->op->access.size;
    if (w->plan->ops[a->position].strategy == AS_SCALAR)
      hold_scalar(w, a->position, k,
                  phrase(w, "*(u%u *)(at%u + %" PRId64 ")", bits, a->number, distance), NULL);
    else if (a->check->spread == SPREAD_POINTS)
      hold_vector(
          w, a->position, k,
          load_pieces(a, vector_type(w, a->op->out[k]), phrase(w, "point_u%u", bits), distance));
    else
      hold_vector(w, a->position, k, element_of_units(a, units, k));
    if (reloads_points(a))
      w->held[a->op->out[k]].vector =
          phrase(w, "point_u%u(p%u$ + %" PRId64 ")", bits, a->number, distance);
  }
}
