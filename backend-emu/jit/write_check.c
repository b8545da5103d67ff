// A bounds check, and the addresses that it vouches for.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

// The hardware's own prefetcher stops at each page, and loses track among a 2D block's lines.
enum { PREFETCH_WARPS_AHEAD = 4, CACHE_LINE = 64, MOST_PREFETCHES = 8 };

typedef struct {
  Writer *w;
  uint32_t number;
  const PlannedCheck *planned;
  const IrOp *op;
  VectorShape shape; // of the index
  unsigned bytes;    // that a lane moves
} Check;

static Check check_numbered(Writer *w, uint32_t number) {
  const PlannedCheck *planned = &w->plan->checks.items[number];
  const IrOp *op = op_at(w->plan, planned->position);
  return (Check){w, number, planned, op, index_shape(w->plan, op), bytes_of(&op->access)};
}

static void write_miss(const Check *c, const char *failure, const char *index, const char *factor) {
  text_printf(&c->w->body,
              "if (UNLIKELY(%s)) {\nmiss = (CheckMiss){%u, %s, %s};\ngoto miss%u;\n}\n", failure,
              c->number, index, factor, c->w->start);
  c->w->can_miss = c->w->can_fail = true;
}

static void write_proven_check(const Check *c) {
  Writer *w = c->w;
  text_printf(&w->body, "char *at%u = SHARED_MEMORY + (%" PRId64 " + (s64)(s32)%s * %u);\n",
              c->number, c->planned->origin, first_entry_of(w, c->shape.table),
              c->op->access.scale);
}

static void write_affine_check(const Check *c) {
  Writer *w = c->w;
  IrValueId index = c->op->in[IR_INDEX];
  uint32_t n = c->number, scale = c->op->access.scale;
  const char *base = terms_of(w, index).base, *cache = phrase(w, "b->checks[%u]", n);
  text_printf(&w->body, "u64 d%u = (%s)(%s - %s.lowest);\n", n, scalar_type(w, index), base, cache);
  const char *failure = phrase(w, "d%u >= %s.count", n, cache),
             *factor = c->shape.scaled ? signed_factor(w, index) : "0";
  if (c->planned->spread != SPREAD_FLIPPED && !is_uniform(c->shape))
    failure = phrase(w, "%s || active & %s.barred_lanes", failure, cache);
  if (!is_regular(c->shape))
    failure = phrase(w, "%s || %s.barred_warps >> WARP & 1", failure, cache);
  if (scale % c->bytes) failure = phrase(w, "%s || d%u * %u %% %u", failure, n, scale, c->bytes);
  if (c->shape.scaled) failure = phrase(w, "%s || %s != %s.factor", failure, factor, cache);
  write_miss(c, failure, base, factor);
  text_printf(&w->body, "char *at%u = %s.host + d%u * %u;\n", n, cache, n, scale);
  if (c->planned->spread == SPREAD_FLIPPED)
    text_printf(&w->body, "u32 flips%u = %s;\n", n, terms_of(w, index).factor);
  if (c->shape.scaled) text_printf(&w->body, "s64 pitch%u = %s * %u;\n", n, factor, scale);
}

// The lanes' indices in memory. Those of a scalar are written out first.
static const char *write_indices(const Check *c) {
  Writer *w = c->w;
  IrValueId index = c->op->in[IR_INDEX];
  text_printf(&w->body, "Narrow offsets%u[SLICES];\ns64 starts%u;\n", c->number, c->number);
  if (!is_scalar(w->plan, index))
    return phrase(w, "ROW(%s, %u)", scalar_type(w, index), row_offset(w, index));
  text_printf(&w->body, "%s indices%u[SLICES];\nUNROLLED EACH_SLICE indices%u[slice] = %s;\n",
              vector_type(w, index), c->number, c->number, vector_of(w, index));
  return phrase(w, "((%s *)indices%u)", scalar_type(w, index), c->number);
}

static void write_locating(const Check *c, const char *locator, const char *indices,
                           const char *bounds) {
  text_printf(&c->w->body,
              "ERRAND(%u, starts%u = b->movers->%s[%d](%s, (s32 *)offsets%u, active, %s));\n",
              c->planned->position, c->number, locator,
              value_of(c->w->plan, c->op->in[IR_INDEX])->wide, indices, c->number, bounds);
}

static void write_varying_check(const Check *c) {
  Writer *w = c->w;
  const char *indices = write_indices(c);
  write_locating(c, "locate", indices, phrase(w, "&b->checks[%u]", c->number));
  write_miss(c, phrase(w, "starts%u < 0", c->number), phrase(w, "%s[first_lane(active)]", indices),
             "0");
  text_printf(&w->body, "char *at%u = b->checks[%u].host;\n", c->number, c->number);
}

// The offsets are those of the lowest of the accesses. A row of the stack holds one word.
static void write_stack_check(const Check *c) {
  Writer *w = c->w;
  const PlannedCheck *planned = c->planned;
  uint32_t in_frame = frame_bytes_at(w->plan, planned->position);
  int64_t extent = planned->most - planned->least + c->bytes;
  if (extent > in_frame) write_guard(w, phrase(w, "FRAME_BASE < %" PRId64, extent - in_frame));
  write_locating(c, "locate_in_stack", write_indices(c),
                 phrase(w, "(StackAccess){(u32)%s + %s, %u, FRAME_BASE + %s, %u}",
                        terms_of(w, c->op->in[IR_BASE]).base,
                        literal(w, false, c->op->access.offset + (u64)planned->least - STACK_BASE),
                        c->op->access.scale, literal(w, false, (u64)(in_frame - extent)),
                        c->bytes));
  write_guard(w, phrase(w, "starts%u < 0", c->number));
  text_printf(&w->body, "char *at%u = IN_WARP(char *, AT_STACK) - %" PRId64 ";\n", c->number,
              planned->least * WARP_LANES);
}

static bool starts_cache_line(const Check *c, unsigned lane) {
  for (unsigned earlier = 0; earlier < lane; earlier++)
    if (scaled_at(c->shape, earlier) == scaled_at(c->shape, lane) &&
        fixed_offset(c->w->plan, c->op, earlier) / CACHE_LINE ==
            fixed_offset(c->w->plan, c->op, lane) / CACHE_LINE)
      return false;
  return true;
}

// In a line of threads the next warp goes on where this one stops. In 2D only the next block does.
static const char *distance_ahead(const Check *c, unsigned lines) {
  Writer *w = c->w;
  if (node_at(w->plan, c->planned->position)->in_loop)
    return phrase(w, "distance_ahead(&b->checks[%u], at%u)", c->number, c->number);
  unsigned bytes = c->shape.scaled || lines < 2 ? 2 * CACHE_LINE : lines * CACHE_LINE;
  return phrase(w, "%u", w->reads_thread_y ? bytes : bytes * PREFETCH_WARPS_AHEAD);
}

static void write_prefetch(const Check *c) {
  Writer *w = c->w;
  if (c->planned->is_shared || c->planned->spread == SPREAD_POINTS) return;
  u32 starts = 0;
  FOR_ALL_LANES (lane) starts |= (u32)starts_cache_line(c, lane) << lane;
  if (lane_count(starts) > MOST_PREFETCHES) return;
  text_printf(&w->body, "s64 ahead%u = %s;\n", c->number, distance_ahead(c, lane_count(starts)));
  if (!is_regular(c->shape)) {
    if (c->planned->spread == SPREAD_LINES)
      text_printf(&w->slice, "PREFETCH(%s, ahead%u);\n", piece_address(w, c->number, 0), c->number);
    return;
  }
  FOR_EACH_LANE (lane, starts) {
    int64_t scaled = scaled_at(c->shape, lane);
    text_printf(&w->body, "PREFETCH(at%u, ahead%u + %" PRId64 "%s);\n", c->number, c->number,
                fixed_offset(c->w->plan, c->op, lane),
                scaled ? phrase(w, " + pitch%u * %" PRId64, c->number, scaled) : "");
  }
}

// All lanes read ahead, since those that are idle now may be active in the next round.
static void write_walk(const Check *c) {
  Writer *w = c->w;
  uint32_t n = c->number;
  const char *start = phrase(w, "(uintptr_t)(at%u + %" PRId64 ")", n, c->planned->least);
  const char *pitch = c->shape.scaled ? phrase(w, "pitch%u", n) : "0";
  text_printf(
      &w->body,
      "if (%s - words_at%u > %" PRId64 " || %s != words_pitch%u) {\nu32 active = ALL_LANES;\n",
      start, n, (MOST_MOVED - 1) * (int64_t)sizeof(u32) - (c->planned->most - c->planned->least),
      pitch, n);
  text_add(&w->body, move_call(w, n, MOVE_LOAD, c->planned->least, WORD, MOST_MOVED,
                               phrase(w, "words%u", n)));
  text_printf(&w->body, "words_at%u = %s;\nwords_pitch%u = %s;\n}\n", n, start, n, pitch);
  text_printf(
      &w->body,
      "const Narrow *walk%u = (Narrow *)((char *)words%u + (%s - words_at%u) * WARP_LANES);\n", n,
      n, start, n);
}

void write_check(Writer *w, uint32_t number) {
  Check c = check_numbered(w, number);
  switch (c.planned->kind) {
    case CHECK_PROVEN: write_proven_check(&c); break;
    case CHECK_VARYING: write_varying_check(&c); break;
    case CHECK_STACK: write_stack_check(&c); break;
    default:
      write_affine_check(&c);
      write_prefetch(&c);
      break;
  }
  if (c.planned->walk) write_walk(&c);
}

void guard_strays(Writer *w) {
  const Plan *plan = w->plan;
  u32 masks[MAX_WARPS] = {0}, any = 0;
  for (uint32_t position = w->start; position < w->fusion->end; position++) {
    if (!has_check(plan, position)) continue;
    const PlannedCheck *check = &plan->checks.items[plan->ops[position].checks[FOR_WARP]];
    if (check->position != position || check->kind != CHECK_PROVEN) continue;
    for (uint32_t warp = 0; warp < plan->tables.threads / WARP_LANES; warp++)
      any |= masks[warp] |= table_lanes(check->strays, warp);
  }
  if (any)
    write_guard(w,
                phrase(w, "active & %s", mask_among(w, masks, plan->tables.threads / WARP_LANES)));
}

void declare_walks(Writer *w, uint32_t function) {
  for (uint32_t n = 0; n < w->plan->checks.count; n++) {
    uint32_t head = w->plan->checks.items[n].walk;
    if (head && node_at(w->plan, head)->function == function)
      text_printf(
          &w->body,
          "Narrow words%u[%d * SLICES];\nuintptr_t words_at%u = 0;\ns64 words_pitch%u = 0;\n", n,
          MOST_MOVED, n, n);
  }
}

void start_walks(Writer *w, uint32_t head) {
  for (uint32_t n = 0; head && n < w->plan->checks.count; n++)
    if (w->plan->checks.items[n].walk == head) text_printf(&w->body, "words_at%u = 0;\n", n);
}

static const char *table_of_offsets(const Check *c, bool scaled) {
  s32 offsets[MAX_THREADS];
  uint32_t period = period_of(c->w->plan, c->op);
  for (uint32_t thread = 0; thread < period; thread++)
    offsets[thread] =
        (s32)(scaled ? scaled_at(c->shape, thread) : fixed_offset(c->w->plan, c->op, thread));
  return phrase(c->w, "(TABLE(Narrow, %u)%s)", place_bytes(c->w, offsets, period * sizeof *offsets),
                period > WARP_LANES ? " + WARP * SLICES" : "");
}

static const char *run_starts(const Check *c) {
  const Plan *plan = c->w->plan;
  u32 masks[MAX_WARPS] = {0};
  uint32_t period = period_of(plan, c->op);
  for (uint32_t thread = 0; thread < period; thread++)
    if (thread % WARP_LANES == 0 || !follows_on(plan, c->op, thread, c->bytes))
      masks[thread / WARP_LANES] |= 1U << thread % WARP_LANES;
  return mask_among(c->w, masks, period / WARP_LANES);
}

const char *move_call(Writer *w, uint32_t number, MoveKind kind, int64_t distance, unsigned size,
                      unsigned count, const char *rows) {
  Check c = check_numbered(w, number);
  const char *offsets = phrase(w, "offsets%u", number), *starts = phrase(w, "starts%u", number);
  const char *of_slice = NULL;
  if (c.planned->spread == SPREAD_FLIPPED) {
    starts = "ALL_LANES";
    of_slice = phrase(w, "flipped_Narrow(flips%u, slice) * %d", number, WORD);
  } else if (c.planned->kind <= CHECK_AFFINE) {
    starts = run_starts(&c);
    if (c.shape.scaled)
      of_slice = phrase(w, "%s[slice] + %s[slice] * (u32)pitch%u", table_of_offsets(&c, false),
                        table_of_offsets(&c, true), number);
    else
      offsets = table_of_offsets(&c, false);
  }
  return phrase(w,
                "{\n%sERRAND(%u, b->movers->move[%d][%u][%u](at%u + %" PRId64
                ", (const s32 *)%s, %s, %s, active));\n}\n",
                of_slice ? phrase(w, "Narrow %s[SLICES];\nUNROLLED EACH_SLICE %s[slice] = %s;\n",
                                  offsets, offsets, of_slice)
                         : "",
                c.planned->position, kind, first_lane(size), count - 1, number, distance, offsets,
                starts, rows);
}

// The thread at which a piece of a slice starts. A slice that has too few repeats its last.
static uint32_t piece_start(const Check *c, uint32_t first, unsigned piece) {
  const Plan *plan = c->w->plan;
  unsigned step = c->planned->spread == SPREAD_LINES ? c->bytes : 0;
  uint32_t start = first;
  for (uint32_t thread = first + 1; piece && thread < first + plan->slice_lanes; thread++) {
    if (follows_on(plan, c->op, thread, step)) continue;
    start = thread;
    piece--;
  }
  return start;
}

// One number for each slice of each warp that differs.
static const char *for_slice(const Check *c, const int64_t *numbers) {
  Writer *w = c->w;
  if (is_regular(c->shape)) return by_slice(w, numbers);
  s32 entries[MAX_THREADS];
  uint32_t count = period_of(w->plan, c->op) / w->plan->slice_lanes;
  for (uint32_t i = 0; i < count; i++) entries[i] = (s32)numbers[i];
  return phrase(w, "TABLE(s32, %u)[WARP * SLICES + slice]",
                place_bytes(w, entries, count * sizeof *entries));
}

const char *piece_address(Writer *w, uint32_t number, unsigned piece) {
  Check c = check_numbered(w, number);
  unsigned lanes = w->plan->slice_lanes, step = c.planned->spread == SPREAD_LINES ? c.bytes : 0;
  if (c.planned->spread == SPREAD_FLIPPED)
    return phrase(w, "at%u + (slice ^ flips%u / LANES) * sizeof(Narrow)", number, number);
  int64_t fixed[MAX_THREADS] = {0}, scaled[MAX_THREADS] = {0};
  for (uint32_t first = 0; first < period_of(w->plan, c.op); first += lanes) {
    uint32_t start = piece_start(&c, first, piece);
    fixed[first / lanes] = fixed_offset(w->plan, c.op, start) - (int64_t)(start - first) * step;
    scaled[first / lanes] = scaled_at(c.shape, start);
  }
  const char *address = phrase(w, "at%u + %s", number, for_slice(&c, fixed));
  return c.shape.scaled ? phrase(w, "%s + pitch%u * %s", address, number, for_slice(&c, scaled))
                        : address;
}

const char *piece_mask(Writer *w, uint32_t number, unsigned piece) {
  Check c = check_numbered(w, number);
  uint32_t period = period_of(w->plan, c.op);
  u32 masks[MAX_THREADS];
  for (uint32_t thread = 0; thread < period; thread++)
    masks[thread] =
        write_pred(thread >= piece_start(&c, thread - thread % w->plan->slice_lanes, piece));
  return phrase(w, "TABLE(Narrow, %u)[%sslice]", place_bytes(w, masks, period * sizeof *masks),
                period > WARP_LANES ? "WARP * SLICES + " : "");
}
