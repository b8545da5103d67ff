// The matrix instructions. Products are cut into the steps of matrix.h, and fragments move a few
// tiles at a time. Under a tool they move by ordinary accesses, which it can watch; exec/tiles.c
// makes the same accesses when something is amiss.
#include <stdlib.h>
#include <string.h>

#include "backend-emu/ir/lowering.h"

#define WMMA_SHAPES "m16n16k16|m32n8k16|m8n32k16|m16n16k8|m8n8k4|m8n8k32|m8n8k128"
#define MMA_SHAPES                                                                                 \
  "m8n8k4|m8n8k16|m8n8k32|m8n8k128|m16n8k4|m16n8k8|m16n8k16|m16n8k32|m16n8k64|m16n8k128|m16n8k256"

enum { MOST_REGISTERS = 8 };

typedef enum { USE_A, USE_B, USE_C } Use;

// A product that is wider than tall is held as its transpose, in which A and B change places.
typedef struct {
  unsigned m, n, k;
  bool transposed;
} MatrixSizes;

typedef struct {
  Use use;
  MatrixElement element;
  unsigned bits;
  unsigned per_lane;    // elements of one tile
  unsigned down, along; // tiles
  unsigned registers;   // in the operand
  unsigned distinct;    // registers, which the rest repeat
  unsigned per_tile;    // registers
  IrValueId values[MOST_REGISTERS];
} Fragment;

static IrValueId number(Lowering *l, uint32_t value) { return ir_constant(l, false, value); }

// Whether all lanes have met, with no chance to part since.
static bool has_just_met(const Lowering *l) {
  uint32_t count = l->ops.count;
  for (uint32_t i = count; i-- > 1 && count - i < FURTHEST_LOOK_BACK;) {
    if (l->ops.items[i].kind < IR_LABEL) continue;
    const IrOp *before = &l->ops.items[i - 1];
    if (l->ops.items[i].kind != IR_LABEL || before->kind != IR_COLLECTIVE) return false;
    const IrValue *mask = ir_value(l, before->in[COLLECTIVE_MASK]);
    return mask->kind == VALUE_CONSTANT && mask->bits == ALL_LANES;
  }
  return false;
}

// One meeting serves a run of matrix instructions, which can then be optimised as one segment.
static void meet(Lowering *l) {
  if (l->watch.under_tool || !has_just_met(l)) ir_sync_warp(l);
}

static MatrixSizes take_dimensions(Lowering *l, const char *shapes) {
  uint32_t before = l->modifiers_taken;
  ir_require_one_of(l, shapes);
  char *rest;
  unsigned m =
      (unsigned)strtoul(l->at->modifiers[first_lane(l->modifiers_taken ^ before)] + 1, &rest, 10);
  unsigned n = (unsigned)strtoul(rest + 1, &rest, 10), k = (unsigned)strtoul(rest + 1, NULL, 10);
  ir_require_one_of(l, "sync");
  ir_take(l, "aligned");
  return m < n ? (MatrixSizes){n, m, k, true} : (MatrixSizes){m, n, k, false};
}

// The parser takes the types that are smaller than a byte for modifiers.
static unsigned take_elements(Lowering *l, MatrixElement elements[PTX_MAX_TYPES]) {
#define NAME(name, bits) #name,
  static const char *const names[] = {MATRIX_ELEMENTS(NAME)};
#undef NAME
  unsigned count = 0, expected = l->at->type_count;
  for (const char *part = strchr(l->at->spelling, '.'); part; part = strchr(part + 1, '.')) {
    size_t length = strcspn(part + 1, ".");
    for (MatrixElement element = 0; element < COUNT_OF(names); element++) {
      if (strncmp(names[element], part + 1, length) != 0 || names[element][length]) continue;
      if (count == PTX_MAX_TYPES) ir_unsupported(l);
      expected += ir_take(l, names[element]);
      elements[count++] = element;
    }
  }
  if (count != expected) ir_unsupported(l);
  return count;
}

static bool is_accumulated(MatrixElement element) {
  return element == MATRIX_f32 || element == MATRIX_s32;
}

static Fragment describe(Lowering *l, MatrixSizes size, Use use, MatrixElement element) {
  Fragment f = {.use = use, .element = element, .bits = matrix_element_bits(element)};
  bool serves_all = element == MATRIX_f16 || element == MATRIX_f64;
  if (!serves_all && is_accumulated(element) != (use == USE_C)) ir_unsupported(l);
  f.per_lane = use == USE_C ? 2 : f.bits < 32 ? 32 / f.bits : 1;
  f.per_tile = use == USE_C && f.bits >= 32 ? 2 : 1;
  f.down = (use == USE_B ? size.n : size.m) / TILE_LINES;
  f.along = (use == USE_C ? size.n : size.k) / (f.per_lane * LINE_LANES);
  f.registers = f.distinct = f.down * f.along * f.per_tile;
  if (!f.registers || f.registers > MOST_REGISTERS) ir_unsupported(l);
  // wmma repeats a small fragment of halves until it is as large as any.
  if (l->at->opcode[0] == 'w' && use != USE_C && element == MATRIX_f16)
    f.registers = MOST_REGISTERS;
  return f;
}

// The tiles of A and C come in pairs, one above the other.
static IrValueId *tile_of(Fragment *f, unsigned down, unsigned along) {
  unsigned stacked = f->use == USE_B ? 1 : smaller(f->down, MOST_TILES);
  unsigned tile = (down / stacked * f->along + along) * stacked + down % stacked;
  return &f->values[(size_t)tile * f->per_tile];
}

const PtxOperand *ir_registers_of(Lowering *l, unsigned index, unsigned count) {
  const PtxOperand *operand = &l->at->operands[index];
  if ((operand->kind == PTX_VECTOR ? operand->count : 1) != count)
    ir_fail(l, "operand %u of '%s' needs %u registers", index + 1, l->at->spelling, count);
  return operand->kind == PTX_VECTOR ? operand->items : operand;
}

static LaneType register_type(const Fragment *f) {
  return f->element == MATRIX_f64 ? LANE_f64 : f->element == MATRIX_f32 ? LANE_f32 : LANE_u32;
}

static void read_fragment(Lowering *l, Fragment *f, unsigned operand) {
  const PtxOperand *items = ir_registers_of(l, operand, f->registers);
  for (unsigned i = 0; i < f->registers; i++)
    f->values[i] = ir_read(l, &items[i], register_type(f));
}

static void write_fragment(Lowering *l, const Fragment *f) {
  const PtxOperand *items = ir_registers_of(l, 0, f->registers);
  for (unsigned i = 0; i < f->registers; i++)
    ir_write(l, &items[i], f->values[i % f->distinct], register_type(f));
}

// Lane 4i + j has the jth quarter of line i.
static IrValueId line_of(Lowering *l, IrValueId lane) {
  return COMPUTE(l, OP_shr_b32, lane, number(l, 2));
}
static IrValueId quarter_of(Lowering *l, IrValueId lane) {
  return COMPUTE(l, OP_and_b32, lane, number(l, LINE_LANES - 1));
}

// A fragment in memory, as runs of neighbouring elements that lie a pitch apart.
typedef struct {
  IrOp access;
  IrValueId pitch; // in bytes
  bool by_lines;   // the runs are the fragment's lines, and do not cross them
} FragmentStorage;

static FragmentStorage find_storage(Lowering *l, const Fragment *f, bool by_lines, IrKind kind) {
  FragmentStorage s = {.access = ir_access(l, kind, kind == IR_LOAD, ir_take_space(l)),
                       .by_lines = by_lines};
  unsigned run = by_lines ? f->along * LINE_LANES * f->per_lane : f->down * TILE_LINES;
  IrValueId stride = l->at->operand_count > 2 ? ir_operand(l, 2, LANE_u32) : number(l, run);
  s.pitch = f->bits < 8 ? COMPUTE(l, OP_shr_b32, stride, number(l, first_lane(8 / f->bits)))
                        : COMPUTE(l, OP_mul_lo_b32, stride, number(l, f->bits / 8));
  if (!by_lines && f->bits < 8) ir_unsupported(l);
  return s;
}

// Moves the index on to each lane's first element.
static void spread_lanes(Lowering *l, FragmentStorage *s, const Fragment *f) {
  bool by_lines = s->by_lines;
  IrValueId lane = ir_special(l, SPECIAL_LANE), line = line_of(l, lane);
  IrValueId quarter = quarter_of(l, lane);
  IrValueId runs = by_lines ? line : COMPUTE(l, OP_mul_lo_b32, quarter, number(l, f->per_lane));
  IrValueId within = COMPUTE(l, OP_mul_lo_b32, by_lines ? quarter : line,
                             number(l, (by_lines ? f->per_lane : 1) * f->bits / 8));
  IrValueId offset = ir_resize(l, COMPUTE(l, OP_mad_lo_b32, runs, s->pitch, within), true, false);
  IrValueId *index = &s->access.in[IR_INDEX];
  *index = COMPUTE(l, OP_add_b64, ir_resize(l, *index, true, false), offset);
}

// Loads into `values`, or stores them.
static void move(Lowering *l, IrOp op, unsigned size, unsigned count, IrValueId *values) {
  op.access.size = (uint8_t)size;
  op.access.count = (uint8_t)count;
  for (unsigned i = 0; i < count; i++) {
    if (op.kind == IR_LOAD)
      values[i] = op.out[op.output_count++] = ir_new_value(l, size == 8);
    else
      op.in[op.input_count++] = values[i];
  }
  LIST_ADD(l->zone, l->ops) = op;
}

static IrOp access_from(Lowering *l, const FragmentStorage *s, unsigned runs, unsigned bytes) {
  IrOp op = s->access;
  if (runs)
    op.in[IR_INDEX] = COMPUTE(l, OP_add_b64, op.in[IR_INDEX],
                              COMPUTE(l, OP_mul_wide_u32, s->pitch, number(l, runs)));
  op.access.offset += bytes;
  return op;
}

static void move_tile(Lowering *l, const FragmentStorage *s, Fragment *f, unsigned down,
                      unsigned along) {
  IrValueId *values = tile_of(f, down, along), parts[4] = {0};
  unsigned line = down * TILE_LINES, place = along * LINE_LANES * f->per_lane;
  if (s->by_lines) {
    move(l, access_from(l, s, line, place * f->bits / 8), f->bits == 64 ? 8 : 4, f->per_tile,
         values);
    return;
  }
  bool packed = f->bits < 32, loads = s->access.kind == IR_LOAD;
  for (unsigned i = 0; i < f->per_lane; i++) {
    if (packed && !loads) parts[i] = COMPUTE(l, OP_shr_b32, *values, number(l, i * f->bits));
    move(l, access_from(l, s, place + i, line * f->bits / 8), f->bits / 8, 1,
         packed ? &parts[i] : &values[i]);
  }
  if (!packed || !loads) return;
  for (size_t i = 0; f->bits == 8 && i < 2; i++)
    parts[i] = COMPUTE(l, OP_join_b8, parts[2 * i], parts[2 * i + 1]);
  *values = COMPUTE(l, OP_join_b16, parts[0], parts[1]);
}

static void move_by_accesses(Lowering *l, FragmentStorage *s, Fragment *f) {
  spread_lanes(l, s, f);
  for (unsigned down = 0; down < f->down; down++)
    for (unsigned along = 0; along < f->along; along++) move_tile(l, s, f, down, along);
}

// A move of tiles at the address of an access, as yet without registers.
static IrOp tiles_at(const IrOp *access, IrValueId pitch, TileLayout layout) {
  return (IrOp){.kind = access->kind == IR_LOAD ? IR_LOAD_TILES : IR_STORE_TILES,
                .input_count = TILES_DATA,
                .in = {access->in[IR_INDEX], pitch},
                .tiles = {access->access.offset, (uint8_t)access->access.space,
                          access->access.wraps, layout, .tiles_along = 1},
                .origin = access->origin};
}

static void add_register(Lowering *l, IrOp *op, IrValueId *value) {
  if (op->kind == IR_LOAD_TILES)
    *value = op->out[op->output_count++] = ir_new_value(l, false);
  else
    op->in[op->input_count++] = *value;
}

static void move_by_tiles(Lowering *l, const FragmentStorage *s, Fragment *f) {
  TileLayout layout = {!s->by_lines, (uint8_t)(s->by_lines ? sizeof(u32) : f->bits / 8),
                       (uint8_t)f->per_tile};
  unsigned stacked = smaller(f->down, IR_MAX_OUTPUTS / (f->along * f->per_tile));
  for (unsigned first = 0; first < f->down; first += stacked) {
    IrOp op = tiles_at(&s->access, s->pitch, layout);
    op.tiles.first_down = (uint8_t)first;
    op.tiles.tiles_down = (uint8_t)stacked;
    op.tiles.tiles_along = (uint8_t)f->along;
    for (unsigned tile = 0; tile < stacked * f->along; tile++)
      for (unsigned k = 0; k < f->per_tile; k++)
        add_register(l, &op, tile_of(f, first + tile / f->along, tile % f->along) + k);
    LIST_ADD(l->zone, l->ops) = op;
  }
}

static void move_fragment(Lowering *l, MatrixSizes size, IrKind kind) {
  MatrixElement elements[PTX_MAX_TYPES];
  if (take_elements(l, elements) != 1) ir_unsupported(l);
  ir_expect_form(l, l->at->type_count, 2, 3);
  Use use = (Use)ir_require_one_of(l, kind == IR_LOAD ? "a|b|c" : "||d");
  bool by_rows = ir_require_one_of(l, "col|row");
  if (size.transposed && use != USE_C) use = use == USE_A ? USE_B : USE_A;
  Fragment f = describe(l, size, use, elements[0]);
  meet(l);
  FragmentStorage storage = find_storage(l, &f, by_rows ^ size.transposed ^ (use == USE_B), kind);
  if (kind == IR_STORE) read_fragment(l, &f, 1);
  // A fragment of doubles is a single tile, and only an invalid one is too long for a move.
  if (l->watch.under_tool || f.bits == 64 || f.along * f.per_tile > IR_MAX_OUTPUTS)
    move_by_accesses(l, &storage, &f);
  else
    move_by_tiles(l, &storage, &f);
  if (kind == IR_LOAD)
    write_fragment(l, &f);
  else
    meet(l);
}

typedef struct {
  Fragment a, b, c, d;
  IrMatrix step;
  bool saturates, counts_differences;
} Product;

// Adds to the sums, which are those of the tiles from `down` in one column of tiles. A product
// of halves takes one step along K, so its sums are rounded once.
static void emit_steps(Lowering *l, Product *p, unsigned down, unsigned column, IrValueId *sums) {
  for (unsigned first = 0; first < p->a.along; first += p->step.tiles_along) {
    IrOp op = {.kind = IR_MATRIX, .matrix = p->step, .input_count = MATRIX_INPUTS, .origin = l->at};
    for (unsigned i = 0; i < MATRIX_INPUTS; i++) op.in[i] = number(l, 0);
    for (unsigned along = 0; along < p->step.tiles_along; along++) {
      op.in[MATRIX_B + along] = *tile_of(&p->b, column, first + along);
      for (unsigned i = 0; i < p->step.tiles_down; i++)
        op.in[MATRIX_A + along * MOST_TILES + i] = *tile_of(&p->a, down + i, first + along);
    }
    for (unsigned i = 0; i < p->c.per_tile * p->step.tiles_down; i++) op.in[MATRIX_C + i] = sums[i];
    for (unsigned i = 0; i < p->d.per_tile * p->step.tiles_down; i++)
      sums[i] = op.out[op.output_count++] = ir_new_value(l, p->a.bits == 64);
    LIST_ADD(l->zone, l->ops) = op;
  }
}

static void complement_factors(Lowering *l, Product *p, bool also_b) {
  for (unsigned i = 0; i < p->a.registers; i++)
    p->a.values[i] = COMPUTE(l, OP_not_b32, p->a.values[i]);
  for (unsigned i = 0; also_b && i < p->b.registers; i++)
    p->b.values[i] = COMPUTE(l, OP_not_b32, p->b.values[i]);
}

static void multiply_tiles(Lowering *l, Product *p, unsigned down, unsigned column) {
  IrValueId c[2 * MOST_TILES] = {0}, sums[2 * MOST_TILES] = {0};
  for (unsigned i = 0; i < p->c.per_tile * p->step.tiles_down; i++) {
    c[i] = tile_of(&p->c, down + i / p->c.per_tile, column)[i % p->c.per_tile];
    sums[i] = p->saturates ? number(l, 0) : c[i];
  }
  // A count of differing bits takes two passes: the bits set only in A, and those set only in B.
  for (unsigned pass = 0; pass < 1U + p->counts_differences; pass++) {
    if (p->counts_differences) complement_factors(l, p, pass);
    emit_steps(l, p, down, column, sums);
  }
  for (unsigned i = 0; i < p->d.per_tile * p->step.tiles_down; i++)
    tile_of(&p->d, down + i / p->d.per_tile, column)[i % p->d.per_tile] =
        p->saturates ? COMPUTE(l, OP_add_sat_s32, sums[i], c[i]) : sums[i];
}

static bool accumulates(MatrixElement sum, MatrixElement factor) {
  if (factor == MATRIX_f16 && sum == MATRIX_f16) return true;
  return sum == (factor == MATRIX_f64 ? MATRIX_f64 : factor > MATRIX_s32 ? MATRIX_s32 : MATRIX_f32);
}

static Product describe_product(Lowering *l, MatrixSizes size) {
  enum { D, A, B, C };
  MatrixElement types[PTX_MAX_TYPES];
  unsigned count = take_elements(l, types);
  if (count == 2) { // wmma does not name factors that are halves
    types[C] = types[1];
    types[A] = types[B] = MATRIX_f16;
  } else if (count != PTX_MAX_TYPES) {
    ir_unsupported(l);
  }
  Product p = {.a = describe(l, size, USE_A, types[size.transposed ? B : A]),
               .b = describe(l, size, USE_B, types[size.transposed ? A : B]),
               .c = describe(l, size, USE_C, types[C]),
               .d = describe(l, size, USE_C, types[D])};
  bool integers = types[D] == MATRIX_s32, doubles = types[D] == MATRIX_f64;
  if (!accumulates(types[C], types[A]) || !accumulates(types[D], types[A]) ||
      (integers ? p.a.bits != p.b.bits : types[A] != types[B]))
    ir_unsupported(l);
  p.saturates = integers && ir_take(l, "satfinite");
  p.counts_differences = types[A] == MATRIX_b1 && ir_require_one_of(l, "and|xor");
  if (types[A] == MATRIX_b1) ir_require_one_of(l, "popc");
  int rounding = doubles ? ir_take_one_of(l, "rn|rz|rm|rp") : -1;
  unsigned most = doubles ? 1 : MOST_TILES;
  p.step = (IrMatrix){(uint8_t)p.a.element,
                      (uint8_t)p.b.element,
                      (uint8_t)smaller(p.a.down, most),
                      (uint8_t)smaller(p.a.along, most),
                      (uint8_t)(rounding < 0 ? 0 : rounding),
                      types[C] == MATRIX_f16,
                      types[D] == MATRIX_f16};
  bool has_halves = p.step.c_is_halves || p.step.d_is_halves;
  if (has_halves && p.a.along > MOST_TILES) ir_unsupported(l);
  return p;
}

static void multiply(Lowering *l, MatrixSizes size) {
  ir_expect_form(l, l->at->type_count, 4, 4);
  Product p = describe_product(l, size);
  meet(l);
  read_fragment(l, &p.a, size.transposed ? 2 : 1);
  read_fragment(l, &p.b, size.transposed ? 1 : 2);
  read_fragment(l, &p.c, 3);
  for (unsigned down = 0; down < p.c.down; down += p.step.tiles_down)
    for (unsigned column = 0; column < p.c.along; column++) multiply_tiles(l, &p, down, column);
  write_fragment(l, &p.d);
}

void ir_decode_warp_matrix(Lowering *l) {
  enum { LOAD, STORE, MULTIPLY };
  int action = ir_require_one_of(l, "load|store|mma");
  MatrixSizes size = take_dimensions(l, WMMA_SHAPES);
  if (action != MULTIPLY) {
    move_fragment(l, size, action == LOAD ? IR_LOAD : IR_STORE);
    return;
  }
  // A fragment is the same whichever way its matrix was stored.
  for (unsigned factor = 0; factor < 2; factor++) ir_require_one_of(l, "row|col");
  multiply(l, size);
}

void ir_decode_matrix_product(Lowering *l) {
  if (l->at->type_count == 4 && strcmp(l->at->types[1]->name, "f16") == 0 && ir_take(l, "m8n8k4")) {
    ir_multiply_in_quad_pairs(l);
    return;
  }
  if (!strstr(l->at->spelling, ".row.col") || !ir_take(l, "row") || !ir_take(l, "col"))
    ir_unsupported(l);
  multiply(l, take_dimensions(l, MMA_SHAPES));
}

static void expect_tile_of_halves(Lowering *l) {
  ir_expect_form(l, 1, 2, 2);
  if (l->at->types[0]->bits != 16) ir_unsupported(l);
  ir_require_one_of(l, "m8n8");
  ir_require_one_of(l, "sync");
  ir_take(l, "aligned");
}

static void move_lines_by_accesses(Lowering *l, IrOp op, unsigned tiles, unsigned transposes,
                                   IrValueId *words) {
  IrValueId lines = op.in[IR_INDEX], lane = ir_special(l, SPECIAL_LANE), line = line_of(l, lane);
  IrValueId pair = COMPUTE(l, OP_shl_b32, quarter_of(l, lane), number(l, 1));
  IrValueId within = COMPUTE(l, OP_shl_b32, transposes ? line : pair, number(l, 1));
  for (unsigned tile = 0; tile < tiles; tile++) {
    IrValueId parts[2] = {words[tile]};
    if (op.kind == IR_STORE) parts[1] = ir_upper_half(l, parts[0], 32);
    for (unsigned i = 0; i <= transposes; i++) {
      IrValueId source =
          COMPUTE(l, OP_add_b32, transposes ? pair : line, number(l, tile * TILE_LINES + i));
      op.in[IR_INDEX] = COMPUTE(l, OP_add_b32, ir_fetch_from_lane(l, lines, source), within);
      move(l, op, transposes ? 2 : 4, 1, &parts[i]);
    }
    words[tile] = transposes ? COMPUTE(l, OP_join_b16, parts[0], parts[1]) : parts[0];
  }
}

static void move_lines_by_tiles(Lowering *l, const IrOp *access, unsigned tiles, bool transposes,
                                IrValueId *words) {
  meet(l);
  IrOp op = tiles_at(access, 0, (TileLayout){transposes, transposes ? 2 : 4, 1});
  op.tiles.tiles_down = (uint8_t)tiles;
  for (unsigned tile = 0; tile < tiles; tile++) add_register(l, &op, &words[tile]);
  LIST_ADD(l->zone, l->ops) = op;
}

// Lanes 8t to 8t + 7 have the addresses of tile t's lines, in shared memory.
void ir_decode_move_matrix(Lowering *l) {
  expect_tile_of_halves(l);
  bool stores = strcmp(l->at->opcode, "stmatrix") == 0;
  unsigned tiles = 1U << ir_require_one_of(l, "x1|x2|x4"), transposes = ir_take(l, "trans");
  const PtxOperand *registers = ir_registers_of(l, stores, tiles);
  ir_take(l, "shared|shared::cta");
  IrOp op = ir_access(l, stores ? IR_STORE : IR_LOAD, !stores, PTX_SHARED);
  op.in[IR_INDEX] = ir_resize(l, op.in[IR_INDEX], false, false);
  IrValueId words[4] = {0};
  for (unsigned tile = 0; stores && tile < tiles; tile++)
    words[tile] = ir_read(l, &registers[tile], LANE_u32);
  if (l->watch.under_tool || op.access.space != PTX_SHARED)
    move_lines_by_accesses(l, op, tiles, transposes, words);
  else
    move_lines_by_tiles(l, &op, tiles, transposes, words);
  if (stores) meet(l);
  for (unsigned tile = 0; !stores && tile < tiles; tile++)
    ir_write(l, &registers[tile], words[tile], LANE_u32);
}

void ir_decode_transpose_matrix(Lowering *l) {
  expect_tile_of_halves(l);
  ir_require_one_of(l, "trans");
  IrValueId lane = ir_special(l, SPECIAL_LANE), line = line_of(l, lane), parts[2];
  IrValueId source = COMPUTE(l, OP_mad_lo_b32, quarter_of(l, lane), number(l, 2 * LINE_LANES),
                             COMPUTE(l, OP_shr_b32, line, number(l, 1)));
  IrValueId shift =
      COMPUTE(l, OP_shl_b32, COMPUTE(l, OP_and_b32, line, number(l, 1)), number(l, 4));
  for (unsigned i = 0; i < 2; i++) {
    IrValueId from = COMPUTE(l, OP_add_b32, source, number(l, i * LINE_LANES));
    parts[i] =
        COMPUTE(l, OP_shr_b32, ir_fetch_from_lane(l, ir_operand(l, 1, LANE_u32), from), shift);
  }
  ir_write_halves(l, parts, 2);
}
