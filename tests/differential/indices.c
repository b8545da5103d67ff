// Index arithmetic, and accesses at the edges of objects and of the integers.
#include "tests/differential/indices.h"

#include <inttypes.h>

#include "tests/differential/case.h"

#define ONE_OF(w, choices) (choices)[random_below((w)->random, COUNT_OF(choices))]

static const Statement statements[] = {
#define STATEMENT(weight, pattern) {weight, pattern},
#include "tests/differential/indices.def"
};

const unsigned *index_block_shape(Random *random) {
  static const unsigned shapes[][3] = {{1, 1, 1},  {19, 1, 1}, {77, 1, 1}, {96, 1, 1}, {64, 2, 1},
                                       {32, 1, 3}, {16, 5, 1}, {16, 2, 3}, {8, 9, 1},  {8, 4, 2},
                                       {4, 19, 1}, {4, 8, 2},  {16, 3, 2}, {7, 9, 1},  {18, 5, 1},
                                       {10, 3, 3}, {34, 2, 1}};
  return shapes[random_below(random, COUNT_OF(shapes))];
}

void emit_index_variables(Writer *w, bool in_kernel, unsigned totals) {
  emit(w, "mov.u32 %%x, %%tid.x; mov.u32 %%y, %%tid.y; mov.u32 %%lane, %%laneid;\n"
          "mov.u32 %%u0, %%ctaid.x; mad.lo.s32 %%u1, %%u0, <1|3|7>, <0|1|2>;\n"
          "mad.lo.s32 %%u2, %%u0, <-2|5>, <-1|-3>; mad.lo.s32 %%u3, %%u0, <3|16>, <4|17|32>;");
  emit(w, in_kernel ? "ld.param.u32 %%divisor, [number];" : "mov.u32 %%divisor, 96;");
  emit(w,
       "mov.b32 %%r1, %%x; mov.u32 $1, %%ntid.x; mad.lo.s32 %%r2, %%<y|u0>, $1, %%x;\n"
       "mov.b32 %%r3, %%<y|lane|u3>; mov.b32 %%r4, %%<x|u1>; mov.b32 %%r5, %%<lane|u0>;\n"
       "cvt.u64.u32 %%d0, %%r2; cvt.s64.s32 %%d1, %%u2; sub.s64 %%out, %%totals, %u;",
       totals);
  emit(w, "setp.lt.s32 %%p0, %%x, %%u3; setp.eq.s32 %%p1, %%u0, 0; mov.b16 %%h0, 0;\n"
          "mov.f32 %%f1, %%f0; mov.f32 %%f2, %%f0; mov.u64 %%array, frame; mov.b64 %%l0, %%array;\n"
          "st.local.v4.b32 [%%array], {%%r0, %%r1, %%r2, %%r3};\n"
          "st.local.v2.b64 [%%array+16], {%%d1, %%d0};");
}

void emit_index_condition(Writer *w, unsigned predicate, bool seldom) {
  if (seldom)
    emit(w, "setp.eq.s32 %%p%u, <$r|%%x|%%y|%%u1>, <3|%%u3>;", predicate);
  else if (one_in(w->random, 3))
    emit(w, "setp.<lt|ge>.s32 %%p%u, %%u<0|1|2>, <0|1|2>;", predicate);
  else
    emit(w, "setp.<lt|le|gt|ne>.<s32|u32> %%p%u, <$r|%%x|%%y|%%lane>, <%%u1|%%u3|2|15>;",
         predicate);
}

typedef struct {
  const char *space, *start; // the second puts the address of the first byte in $4
  int64_t bytes;
  bool writable;
} Object;

typedef struct {
  const char *type, *load, *store; // the operands; a load leaves something in $2
  int64_t bytes;
} Element;

static const Element elements[] = {{"u8", "$2", "<$r|%trace>", 1},
                                   {"s16", "$2", "<$r|%trace>", 2},
                                   {"b32", "$2", "<$r|%trace>", 4},
                                   {"b32", "$2", "%trace", 4},
                                   {"b32", "$2", "<%u3|%trace>", 4},
                                   {"b64", "$5", "$d", 8},
                                   {"v2.u8", "{$1, $2}", "{$r, %trace}", 2},
                                   {"v4.u8", "{$3, $1, %index, $2}", "{%trace, $r, %u1, $r}", 4},
                                   {"v4.u16", "{$3, $2, %index, $1}", "{%trace, $r, %u1, $r}", 8},
                                   {"v2.b32", "{$3, $2}", "{$r, %trace}", 8},
                                   {"v2.b64", "{$4, $5}", "{$d, $d}", 16},
                                   {"v4.b32", "{$3, $1, %index, $2}", "{%trace, $r, %u1, $r}", 16}};

// At the address in $6.
static void add_access(Text *pattern, const char *space, const Element *element, int64_t offset,
                       bool stores) {
  if (stores)
    text_printf(pattern, "st.%s.%s [$6+%" PRId64 "], %s;\n", space, element->type, offset,
                element->store);
  else
    text_printf(pattern,
                "ld.%s.%s %s, [$6+%" PRId64 "]; cvt.u32.u64 $3, $5; xor.b32 $3, $3, $2;\n"
                "mad.lo.s32 %%trace, %%trace, 33, $3;\n",
                space, element->type, element->load, offset);
}

// Neighbouring accesses from one index, under a guard that keeps them within the object or nearly.
static void emit_accesses(Writer *w) {
  static const Object objects[] = {
      {"shared", "mov.u64 $4, tile;", 592, true},
      {"shared", "mov.u64 $4, tile;", 592, true},
      {"global", "mov.u64 $4, pool;", 1008, true},
      {"global", "mov.b64 $4, %out;", RESULT_COLUMNS * sizeof(Column), true},
      {"global", "add.s64 $4, %middle, -32768;", OPERAND_COLUMNS * sizeof(Column), false}};
  const Object *object = &ONE_OF(w, objects);
  const Element *element = &ONE_OF(w, elements);
  int64_t scale = element->bytes * (one_in(w->random, 4) ? 3 : 1);
  int64_t accesses = 1 + random_below(w->random, 3);
  int64_t count = (object->bytes - accesses * element->bytes) / scale + 1;

  bool is_signed = one_in(w->random, 2);
  const char *type = is_signed ? "s32" : "u32";
  int64_t lowest = is_signed ? INT32_MIN : 0, highest = lowest + UINT32_MAX;
  const int64_t firsts[] = {0, 0, 0, 5, lowest, highest - count / 2, INT32_MAX - count};
  const int64_t anchors[] = {0, 0, -3, 4, count / 2 - 9, count - 32, count - 7};
  int64_t first = ONE_OF(w, firsts), slack = one_in(w->random, 8);
  int64_t from = first > lowest ? first - slack : first, to = first + count - 1 + slack;
  unsigned index = private_word(w), outside = private_predicate(w), end = new_label(w);
  emit(w, "add.s32 %%r%u, <$r|$r|%%x|%%r2>, %d;", index, (int32_t)(first + ONE_OF(w, anchors)));
  emit(w,
       "setp.lt.%s $7, %%r%u, %" PRId64 "; setp.gt.or.%s %%p%u, %%r%u, %" PRId64 ", $7;\n"
       "@%%p%u bra L%u;",
       type, index, from, type, outside, index, to < highest ? to : highest, outside, end);

  Text pattern = {0};
  text_printf(&pattern, "%s add.s64 $4, $4, %" PRId64 "; mul.wide.%s $6, %%r%u, %" PRId64 ";\n",
              object->start, -first * scale, type, index, scale);
  text_add(&pattern, "add.s64 $6, $4, $6; mov.b64 $5, 0; mov.b32 $2, 0;\n");
  for (int64_t offset = (accesses - 1) * element->bytes; offset >= 0; offset -= element->bytes)
    add_access(&pattern, object->space, element, offset, object->writable && one_in(w->random, 2));
  emit(w, "%sL%u:", text_string(&pattern), end);
  text_free(&pattern);
}

// Accesses as tiled kernels make them, at times in a loop that moves along. Some lanes may stray.
static void emit_tile_accesses(Writer *w) {
  static const char *const indices[] = {
      "mad.lo.s32 $1, %y, <4|7|16|18|19|%u1|%u3>, %x;",
      "mad.lo.s32 $1, %<x|lane>, <2|3|-1|%u1>, <%y|31>;",
      "<shr.u32 $1, %lane, 2|and.b32 $1, %lane, 3|rem.u32 $1, %r2, 5|div.u32 $1, %x, 3>;",
      "shr.u32 $2, %lane, <1|2|3>; and.b32 $3, %lane, <1|3|7>; mad.lo.s32 $1, $2, <9|%u1>, $3;",
      "xor.b32 $1, %<lane|lane|x>, <%u1|%u3|%u0|5|16>;",
      "sub.s32 $2, %x, <1|%u1>; <max.s32 $1, $2, 0|min.s32 $1, $2, %u3|mov.b32 $1, $2>;",
      "mul.lo.s32 $1, %y, <1|5|%u1>;",
      "and.b32 $1, <%trace|$r>, <1|7|31>;"};
  static const char *const places[][2] = {{"shared", "mov.u64 $4, tile;"},
                                          {"shared", "mov.u64 $4, tile;"},
                                          {"global", "mov.u64 $4, pool;"},
                                          {"global", "mov.b64 $4, %out;"},
                                          {"local", "mov.b64 $4, %array;"}};
  const char *const *place = ONE_OF(w, places);
  const Element *element = &ONE_OF(w, elements);
  bool is_local = *place[0] == 'l', loops = !is_local && one_in(w->random, 3);
  bool may_store = !loops || one_in(w->random, 4);
  int64_t accesses = is_local ? 1 : 1 + random_below(w->random, loops ? 2 : 5);
  unsigned count = private_word(w), head = new_label(w), end = new_label(w);
  Text pattern = {0};
  text_printf(&pattern, "%s %s\n", place[1], ONE_OF(w, indices));
  if (is_local) text_printf(&pattern, "and.b32 $1, $1, %" PRId64 ";", 32 / element->bytes - 1);
  text_printf(&pattern, "mad.wide.s32 $6, $1, %" PRId64 ", $4;\n", element->bytes);
  if (one_in(w->random, 2))
    text_printf(&pattern,
                "setp.<lt|ge|ne>.s32 $7, <%%x|%%y|%%lane|%%trace>, <1|2|15|%%u3>; @$7 bra L%u;\n",
                end);
  text_printf(&pattern, "mov.b64 $5, 0; mov.b32 $2, 0; mov.b32 %%r%u, <6|%%u1>; L%u:\n", count,
              head);
  for (int64_t k = 0; k < accesses; k++) {
    if (may_store && one_in(w->random, 3))
      add_access(&pattern, place[0], element, k * element->bytes, true);
    add_access(&pattern, place[0], element, k * element->bytes, false);
  }
  if (loops)
    text_printf(&pattern,
                "add.s64 $6, $6, %" PRId64
                "; sub.s32 %%r%u, %%r%u, 1; setp.gt.s32 $7, %%r%u, 0; @$7 bra L%u;\n",
                accesses * element->bytes, count, count, count, head);
  emit(w, "%sL%u:", text_string(&pattern), end);
  text_free(&pattern);
}

// Each lane follows indices of its own, at times past the end of the operands.
static void emit_gathering_loop(Writer *w) {
  unsigned head = new_label(w), found = new_label(w), out = new_label(w);
  emit(w,
       "and.b32 $1, <%%trace|$r>, 255; <bfe.u32 $2, %%trace, 9, 3|mov.b32 $2, %%u1>;\n"
       "L%u: mad.wide.u32 $4, $1, 4, %%middle; ld.global.u8 $3, [$4+<0|1>];\n"
       "mad.wide.u32 $5, $3, 4, %%middle; ld.global.b32 $3, [$5+<0|0|97284|97288>];\n"
       "add.s32 %%trace, %%trace, $3; setp.gt.s32 $7, $3, <0x60000000|0x7fffffff>; @$7 bra L%u;\n"
       "and.b32 $3, $3, 7; mad.wide.u32 $4, $3, 4, %%array;\n"
       "<st.local.b32 [$4], $1|st.local.b8 [$4+1], $2|ld.local.b32 $3, [$4]>; xor.b32 %%trace, "
       "%%trace, $3;\n"
       "add.s32 $1, $1, 1; add.s32 $2, $2, -1; setp.gt.s32 $7, $2, 0; @$7 bra L%u;\n"
       "xor.b32 %%trace, %%trace, <$1|$2|$r>; bra L%u;\n"
       "L%u: add.s32 %%trace, %%trace, <$1|$r>; L%u:",
       head, found, head, out, found, out);
}

// It outlasts a turn, so the warp goes to the interpreter and comes back.
static void emit_long_loop(Writer *w) {
  unsigned head = new_label(w);
  emit(w,
       "mov.b32 $1, <0|%%u1|%%x>; L%u: add.s32 $1, $1, 1; setp.lt.s32 $7, $1, 8400; @$7 bra L%u;",
       head, head);
}

void emit_index_statement(Writer *w) {
  unsigned drawn = random_below(w->random, 64);
  if (drawn < 9)
    emit_accesses(w);
  else if (drawn < 10)
    emit_gathering_loop(w);
  else if (drawn < 12)
    emit_long_loop(w);
  else if (drawn < 22)
    emit_tile_accesses(w);
  else
    emit_one_of(w, statements, COUNT_OF(statements));
}
