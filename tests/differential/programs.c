// Random kernels with nested divergence, whose results do not depend on scheduling.
//
// They end by construction: every cycle counts down a register of its own, and recursion a depth.
// A warp operation names exactly the lanes that reach it, in a mask that is narrowed by a vote at
// each branch. Where lanes may jump away unseen there is no mask, and so no warp operation.
#include <stdio.h>
#include <string.h>

#include "tests/differential/case.h"
#include "tests/differential/indices.h"

enum { DEEPEST = 5, MOST_LOOPS = 3, FUNCTIONS = 3, KERNEL = FUNCTIONS, NO_MASK = 0, BLOCKS = 2 };

typedef struct Loop {
  unsigned again, out; // labels
  const struct Loop *outer;
} Loop;

// What may be written at a place.
typedef struct {
  unsigned depth, loops;
  unsigned mask;    // the %r register that names the lanes here
  bool uniform;     // all the block's living threads come here, so a barrier may
  const Loop *loop; // those that a lane may leave or restart at will
  bool may_leave;   // the function, or the kernel
} Place;

typedef struct {
  Writer writer;
  Random random;
  unsigned seed, threads;
  bool of_indices; // see indices.h
  bool cooperates; // it has warp operations and barriers, and so has function 0
  bool has_exited, has_recursed;
  unsigned function, end;
  int budget; // of statements
} Program;

static void write_sequence(Program *p, Place place);

static void write_statements(Program *p, unsigned most) {
  for (unsigned count = 1 + random_below(&p->random, most); count; count--, p->budget--)
    (p->of_indices ? emit_index_statement : emit_statement)(&p->writer);
}

// Returns a predicate that holds for about one lane in `odds`, a power of two, or for whole warps.
static unsigned write_condition(Program *p, unsigned odds) {
  Writer *w = &p->writer;
  unsigned condition = private_predicate(w);
  if (odds == 2 && one_in(&p->random, 3))
    emit(w, "<mov|not>.pred %%p%u, $p;", condition);
  else if (p->of_indices)
    emit_index_condition(w, condition, odds > 4);
  else if (one_in(&p->random, 5))
    emit(w, "shr.u32 $1, %%row, <0|2|4|5>; and.b32 $2, $1, %u; setp.eq.u32 %%p%u, $2, 1;", odds - 1,
         condition);
  else
    emit(w, "add.s32 $1, $r, %%trace; bfe.u32 $2, $1, <0|3|9>, 8; setp.lt.u32 %%p%u, $2, %u;",
         condition, 256 / odds);
  return condition;
}

// The mask of those lanes of `mask` for which the condition has the given truth.
static unsigned narrow(Program *p, unsigned mask, unsigned condition, bool truth) {
  if (mask == NO_MASK) return NO_MASK;
  unsigned narrowed = private_word(&p->writer);
  emit(&p->writer, "vote.sync.ballot.b32 %%r%u, %s%%p%u, %%r%u;", narrowed, truth ? "" : "!",
       condition, mask);
  return narrowed;
}

static Place inside(Program *p, Place place) {
  place.depth++;
  place.uniform = false;
  if (one_in(&p->random, 4)) place.mask = NO_MASK;
  return place;
}

static void write_arm(Program *p, Place place) {
  Scope scope = p->writer.scope;
  write_sequence(p, place);
  p->writer.scope = scope;
}

static void branch_if(Program *p, unsigned condition, bool truth, unsigned target) {
  emit(&p->writer, "@%s%%p%u bra L%u;", truth ? "" : "!", condition, target);
  fall_into(&p->writer, new_label(&p->writer));
}

static void write_if(Program *p, Place place) {
  Writer *w = &p->writer;
  Place then = inside(p, place), otherwise = then;
  unsigned condition = write_condition(p, 2), second = new_label(w), join = new_label(w);
  bool has_else = one_in(&p->random, 2);
  then.mask = narrow(p, then.mask, condition, true);
  if (has_else) otherwise.mask = narrow(p, otherwise.mask, condition, false);
  branch_if(p, condition, false, has_else ? second : join);
  write_arm(p, then);
  if (has_else) {
    start_block(w, join, second);
    write_arm(p, otherwise);
  }
  fall_into(w, join);
}

// Some cases fall into the next.
static void write_switch(Program *p, Place place) {
  enum { CASES = 3 };
  Writer *w = &p->writer;
  place = inside(p, place);
  place.mask = NO_MASK;
  unsigned first = w->labels + 1, join = first + CASES;
  w->labels = join;
  emit(w, "T%u: .branchtargets L%u, L%u, L%u, L%u;", first, first, first + 1, first + 2, join);
  emit(w, "add.s32 $1, $r, %%trace; and.b32 $2, $1, 3; brx.idx $2, T%u;", first);
  for (unsigned i = 0; i < CASES; i++) {
    start_block(w, i == 0 ? NO_LABEL : one_in(&p->random, 3) ? first + i : join, first + i);
    write_arm(p, place);
  }
  fall_into(w, join);
}

static unsigned write_counter(Program *p, bool uniform, unsigned mask) {
  unsigned counter = private_word(&p->writer);
  if (uniform || (p->of_indices && one_in(&p->random, 2)))
    emit(&p->writer, "mov.u32 $1, %%ctaid.x; add.s32 %%r%u, $1, <1|2>;", counter);
  else
    emit(&p->writer, "add.s32 $1, $r, %%trace; and.b32 %%r%u, $1, %u;", counter, mask);
  return counter;
}

// Returns a predicate that holds while the counter has not run out.
static unsigned count_down(Program *p, unsigned counter) {
  unsigned more = private_predicate(&p->writer);
  emit(&p->writer, "add.s32 $1, %%r%u, -1; setp.gt.s32 %%p%u, %%r%u, 0; mov.b32 %%r%u, $1;",
       counter, more, counter, counter);
  return more;
}

// Lanes for which the condition fails leave the loop, and its mask.
static void stay_if(Program *p, unsigned condition, unsigned mask, unsigned out) {
  if (mask != NO_MASK)
    emit(&p->writer, "vote.sync.ballot.b32 %%r%u, %%p%u, %%r%u;", mask, condition, mask);
  branch_if(p, condition, false, out);
}

// A register that is carried from round to round with no value in the first, as compilers leave it.
static void write_carry(Writer *w, unsigned is_set) {
  unsigned carried = private_word(w);
  emit(w, "selp.b32 $1, %%r%u, 1, %%p%u; add.s32 %%trace, %%trace, $1;", carried, is_set);
  emit(w, "add.s32 %%r%u, $r, $k; mov.pred %%p%u, 1;", carried, is_set);
}

static void write_loop(Program *p, Place outside) {
  Writer *w = &p->writer;
  Place place = inside(p, outside);
  place.loops++;
  place.uniform = outside.uniform && place.mask != NO_MASK && one_in(&p->random, 2);
  bool tests_first = one_in(&p->random, 2);
  unsigned head = new_label(w), latch = new_label(w), out = new_label(w);
  Loop loop = {tests_first ? head : latch, out, place.loop};
  unsigned counter = write_counter(p, place.uniform, 3);
  if (place.mask == NO_MASK) {
    place.loop = &loop;
  } else {
    place.mask = private_word(w);
    emit(w, "mov.b32 %%r%u, %%r%u;", place.mask, outside.mask);
  }
  unsigned has_carried = private_predicate(w);
  emit(w, "mov.pred %%p%u, 0;", has_carried);
  fall_into(w, head);
  write_statements(p, 3);
  Scope after = w->scope; // what the last round assigned so far is seen after the loop
  if (tests_first) stay_if(p, count_down(p, counter), place.mask, out);
  write_sequence(p, place);
  if (!place.uniform && one_in(&p->random, 2)) {
    unsigned stays = write_condition(p, 4);
    emit(w, "not.pred %%p%u, %%p%u;", stays, stays);
    stay_if(p, stays, place.mask, out);
    write_sequence(p, place);
  }
  w->scope = after;
  fall_into(w, latch);
  write_carry(w, has_carried);
  if (!tests_first) stay_if(p, count_down(p, counter), place.mask, out);
  start_block(w, head, out);
}

// Blocks that jump to each other at random, which makes loops with several entries.
static void write_tangle(Program *p, Place place) {
  Writer *w = &p->writer;
  place = inside(p, place);
  place.mask = NO_MASK;
  place.loops = MOST_LOOPS;
  unsigned count = 2 + random_below(&p->random, 4), first = w->labels + 1, out = first + count;
  w->labels = out;
  unsigned counter = write_counter(p, false, 7), entry = write_condition(p, 2);
  branch_if(p, entry, true, first + random_below(&p->random, count));
  for (unsigned i = 0; i < count; i++) {
    fall_into(w, first + i);
    Scope scope = w->scope;
    write_statements(p, 3);
    if (one_in(&p->random, 4)) write_sequence(p, place);
    unsigned jumps = count_down(p, counter), condition = write_condition(p, 2);
    emit(w, "and.pred %%p%u, %%p%u, %%p%u;", jumps, jumps, condition);
    branch_if(p, jumps, true, first + random_below(&p->random, count + 1));
    w->scope = scope;
  }
  fall_into(w, out);
}

static void write_break_or_continue(Program *p, const Loop *loop) {
  while (loop->outer && one_in(&p->random, 3)) loop = loop->outer;
  unsigned condition = write_condition(p, 4);
  branch_if(p, condition, true, one_in(&p->random, 2) ? loop->again : loop->out);
}

static void write_leave(Program *p) {
  unsigned condition = write_condition(p, 16);
  if (p->cooperates || one_in(&p->random, 2))
    branch_if(p, condition, true, p->end);
  else
    emit(&p->writer, "st.global.b32 [%%own+131072], %%trace; @%%p%u exit;", condition);
}

// The others go on with barriers and warp operations, under a mask without these lanes.
static void write_cooperative_exit(Program *p, unsigned mask) {
  unsigned condition = write_condition(p, 8);
  emit(&p->writer, "vote.sync.ballot.b32 %%r%u, !%%p%u, %%r%u;", mask, condition, mask);
  emit(&p->writer, "st.global.b32 [%%own+131072], %%trace; @%%p%u <exit|ret>;", condition);
  p->has_exited = true;
}

#define PARAMETERS                                                                                 \
  "(.param .b32 word, .param .f32 real, .param .b32 control, .param .align 8 .b8 context[40])"

// `control` is the mask for a function that cooperates, and the depth left for the others.
static void write_call_of(Program *p, const char *callee, const char *control,
                          const char *prototype) {
  emit(&p->writer,
       "{ .param .b32 a; .param .f32 b; .param .b32 c; .param .align 8 .b8 d[40]; .param .b64 r;\n"
       "st.param.b32 [a], $r; st.param.f32 [b], $f; st.param.b32 [c], %s; cvta.local.u64 $4, $l;\n"
       "st.param.b64 [d], %%middle; st.param.b64 [d+8], %%own; st.param.b64 [d+16], %%totals;\n"
       "st.param.b64 [d+24], $4; st.param.v2.b32 [d+32], {%%row, %%trace};\n"
       "%scall (r), %s, (a, b, c, d)%s; ld.param.b64 $5, [r]; }\n"
       "mov.b64 {$1, $2}, $5; xor.b32 %%trace, %%trace, $1; mov.b32 $F, $2;",
       control, prototype, callee, *prototype ? ", shape" : "");
}

static void write_call(Program *p, Place place) {
  char callee[32], control[16] = "<0|1|2>";
  unsigned function = random_below(&p->random, p->function);
  if (p->cooperates && function == 0) {
    if (place.mask == NO_MASK) return;
    snprintf(control, sizeof control, "%%r%u", place.mask);
  } else if (p->function == KERNEL && one_in(&p->random, 3)) {
    emit(&p->writer,
         "mov.u64 $4, function%u_1; mov.u64 $5, function%u_2; selp.b64 %%callee, $4, $5, $p;",
         p->seed, p->seed);
    write_call_of(p, "%callee", control,
                  "shape: .callprototype (.param .b64 _) _ (.param .b32 _, .param .f32 _, "
                  ".param .b32 _, .param .align 8 .b8 _[40]);\n");
    return;
  }
  snprintf(callee, sizeof callee, "function%u_%u", p->seed, function);
  write_call_of(p, callee, control, "");
}

static void write_recursion(Program *p) {
  Writer *w = &p->writer;
  char callee[32];
  snprintf(callee, sizeof callee, "function%u_%u", p->seed, p->function);
  unsigned deep = private_predicate(w), join = new_label(w);
  Scope scope = w->scope;
  emit(w, "setp.le.s32 %%p%u, %%control, 0; add.s32 %%control, %%control, -1;", deep);
  branch_if(p, deep, true, join);
  write_call_of(p, callee, "%control", "");
  w->scope = scope;
  fall_into(w, join);
  p->has_recursed = true;
}

static void write_warp_operation(Program *p, unsigned mask) {
  Writer *w = &p->writer;
  switch (random_below(&p->random, 7)) {
    case 0: emit(w, "vote.sync.<any|all|uni>.pred $P, $p, %%r%u;", mask); break;
    case 1: emit(w, "vote.sync.ballot.b32 $R, <|!>$p, %%r%u;", mask); break;
    case 2: emit(w, "and.b32 $1, $r, 3; match.any.sync.b32 $R, $1, %%r%u;", mask); break;
    case 3: emit(w, "redux.sync.<add.u32|min.s32|max.u32|xor.b32> $R, $r, %%r%u;", mask); break;
    case 4: emit(w, "bar.warp.sync %%r%u;", mask); break;
    default: // A lane reads itself when the one that it picks is absent.
      emit(w,
           "mov.u32 $1, %%laneid; <add.s32|xor.b32> $2, $1, $k; and.b32 $2, $2, 31;\n"
           "bfe.u32 $3, %%r%u, $2, 1; setp.ne.u32 $7, $3, 0; selp.b32 $2, $2, $1, $7;\n"
           "shfl.sync.idx.b32 <$R, $r|$R, $r|$F, $f>, $2, 31, %%r%u;",
           mask, mask);
  }
  emit(w, "mad.lo.s32 %%trace, %%trace, 33, $r;");
}

static void write_exchange(Program *p) {
  Writer *w = &p->writer;
  const char *barrier = p->has_exited ? "barrier" : "<bar|barrier>";
  if (one_in(&p->random, 3))
    emit(w,
         "rem.u32 $1, $r, %u; mov.u32 $2, board; mad.lo.s32 $3, $1, 4, $2; "
         "red.shared.<add.u32|max.s32> [$3], $r;",
         p->threads);
  else
    emit(w, "mul.wide.u32 $4, %%thread, 4; mov.u64 $5, board; add.s64 $6, $5, $4; st.shared.b32 "
            "[$6], $r;");
  emit(w, "%s.sync 0;", barrier);
  emit(w,
       "rem.u32 $1, $r, %u; shl.b32 $2, $1, 2; mov.u32 $3, board; add.s32 $3, $3, $2; "
       "ld.shared.b32 $1, [$3];"
       " xor.b32 %%trace, %%trace, $1;",
       p->threads);
  if (one_in(&p->random, 2))
    emit(w, "%s.sync 0;", barrier);
  else
    emit(w, "%s.red.popc.u32 $1, 0, $p; add.s32 %%trace, %%trace, $1;", barrier);
}

static void write_construct(Program *p, Place place) {
  bool nests = place.depth < DEEPEST, loops = nests && place.loops < MOST_LOOPS;
  bool in_kernel = p->function == KERNEL;
  switch (random_below(&p->random, 14)) {
    case 0:
    case 1:
    case 2:
      if (nests) write_if(p, place);
      break;
    case 3:
    case 4:
      if (loops) write_loop(p, place);
      break;
    case 5:
      if (loops && one_in(&p->random, 2))
        write_tangle(p, place);
      else if (nests)
        write_switch(p, place);
      break;
    case 6:
      if (p->function && place.loops < (in_kernel ? 3 : 1)) write_call(p, place);
      break;
    case 7:
      if (place.may_leave)
        write_leave(p);
      else if (place.uniform)
        write_exchange(p);
      break;
    case 8:
    case 9:
      if (place.uniform)
        write_exchange(p);
      else if (!in_kernel && p->function && !place.loops && !p->has_recursed)
        write_recursion(p);
      break;
    default:
      if (place.mask != NO_MASK)
        write_warp_operation(p, place.mask);
      else if (place.loop)
        write_break_or_continue(p, place.loop);
  }
}

static void write_sequence(Program *p, Place place) {
  for (unsigned count = 1 + random_below(&p->random, 3); count; count--) {
    write_statements(p, 3);
    if (p->budget > 0) write_construct(p, place);
  }
}

static void write_kernel_entry(Program *p) {
  Writer *w = &p->writer;
  emit(w, "mov.u32 $1, %%tid.z; mov.u32 $2, %%ntid.y; mov.u32 $3, %%tid.y; mad.lo.s32 %%thread, "
          "$1, $2, $3;");
  emit(w, "mov.u32 $1, %%ntid.x; mov.u32 $2, %%tid.x; mad.lo.s32 %%thread, %%thread, $1, $2;");
  emit(w, "mov.u32 $1, %%ctaid.x; mad.lo.s32 %%row, $1, %u, %%thread;", p->threads);
  emit(w, "ld.param.u64 $4, [operands]; cvta.to.global.u64 $5, $4; mov.b64 %%middle, $5;");
  emit(w,
       "ld.param.u64 $4, [results]; cvta.to.global.u64 $5, $4; add.s64 %%totals, $5, %u;\n"
       "mul.wide.u32 $6, %%row, 8; add.s64 %%own, $5, $6; cvta.global.u64 %%lent, %%own;",
       8 * BLOCKS * p->threads);
  emit(
      w,
      "mad.wide.u32 $4, %%row, 8, %%middle; ld.global.b32 %%r0, [$4]; ld.global.f32 %%f0, [$4+4];");
  emit(w, "mad.lo.s32 %%trace, %%row, 0x9e3779b1, %u;", p->seed);
}

static void write_function_entry(Writer *w) {
  emit(w,
       "ld.param.b32 %%r0, [word]; ld.param.f32 %%f0, [real]; ld.param.b32 %%control, [control];\n"
       "ld.param.b64 %%middle, [context]; ld.param.b64 %%own, [context+8];\n"
       "ld.param.b64 %%totals, [context+16]; ld.param.b64 %%lent, [context+24];\n"
       "ld.param.v2.b32 {%%row, %%trace}, [context+32];");
}

static void initialise_variables(Writer *w) {
  for (unsigned i = 1; i < 6; i++)
    emit(w, "mad.lo.s32 $1, %%r%u, 0x2c1b3c6d, %%trace; shf.l.wrap.b32 %%r%u, $1, $1, 13;", i - 1,
         i);
  emit(w, "mov.b64 %%d0, {%%r1, %%r2}; mov.b64 %%d1, {%%r3, %%r4}; cvt.u16.u32 %%h0, %%r5;\n"
          "cvt.rn.f32.s32 %%f1, %%r1; cvt.rn.f32.s16 %%f2, %%h0;\n"
          "setp.lt.s32 %%p0, %%r2, 0; setp.lt.s32 %%p1, %%r3, %%r4;\n"
          "bfe.s32 %%index, %%r4, 0, 8; and.b32 %%offset, %%r5, 255;\n"
          "mov.b64 %%g0, %%middle; add.s64 %%g1, %%middle, 40; mov.u64 %%array, frame; mov.b64 "
          "%%l0, %%array;\n"
          "st.local.v4.b32 [%%array], {%%r0, %%r1, %%r2, %%r3}; st.local.v2.b64 [%%array+16], "
          "{%%d1, %%d0};");
}

static void write_end(Program *p) {
  Writer *w = &p->writer;
  fall_into(w, p->end);
  for (unsigned i = 0; i < 6; i++)
    if (!one_in(&p->random, 3)) emit(w, "mad.lo.s32 %%trace, %%trace, 33, %%r%u;", i);
  emit(w, "ld.local.b32 $1, [%%l0]; selp.b32 $2, $1, 7, %%p0; add.s32 %%trace, %%trace, $2;");
  if (p->function == KERNEL)
    emit(w,
         "st.global.b32 [%%own+131072], %%trace; st.global.b64 [%%own+163840], %%d0;\n"
         "st.global.v2.f32 [%%own+196608], {%%f0, %%f1}; st.global.b16 [%%own+229376], %%h0; ret;");
  else
    emit(w, "mov.b32 $1, %%f0; mov.b64 $4, {%%trace, $1}; st.param.b64 [result], $4; ret;");
}

static void write_function(Program *p, unsigned function, Text *ptx) {
  Writer *w = &p->writer;
  bool is_kernel = function == KERNEL;
  writer_start(w, &p->random, p->of_indices ? 32 : 2);
  p->function = function;
  p->has_recursed = false;
  p->end = new_label(w);
  if (is_kernel) {
    text_printf(
        ptx, ".visible .entry program%u" KERNEL_PARAMETERS " {\n.shared .align 4 .b8 board[%u];\n",
        p->seed, 4 * p->threads);
    write_kernel_entry(p);
  } else {
    text_printf(ptx, ".func (.param .b64 result) function%u_%u" PARAMETERS " {\n", p->seed,
                function);
    write_function_entry(w);
  }
  if (p->of_indices)
    emit_index_variables(w, is_kernel, 8 * BLOCKS * p->threads);
  else
    initialise_variables(w);

  Place place = {.may_leave = true};
  if (p->cooperates && (is_kernel || function == 0)) {
    place = (Place){.mask = private_word(w), .uniform = is_kernel};
    if (is_kernel)
      emit(w,
           "and.b32 $1, %%thread, -32; sub.s32 $2, %u, $1; min.u32 $2, $2, 32; bfi.b32 %%r%u, -1, "
           "0, 0, $2;\n"
           "mov.u32 $3, board; mad.lo.s32 $3, %%thread, 4, $3; st.shared.b32 [$3], %%r1; bar.sync "
           "0;",
           p->threads, place.mask);
    else
      emit(w, "mov.b32 %%r%u, %%control;", place.mask);
  }
  for (unsigned parts = is_kernel ? 2 + random_below(&p->random, p->of_indices ? 1 : 5) : 1; parts;
       parts--) {
    for (p->budget = 10 + (int)random_below(&p->random, 30); p->budget > 0;)
      write_sequence(p, place);
    if (place.uniform && one_in(&p->random, 5)) write_cooperative_exit(p, place.mask);
    if (place.uniform && one_in(&p->random, 2)) write_exchange(p);
  }
  write_end(p);

  text_add(ptx, ".local .align 16 .b8 frame[32];\n"
                ".reg .b32 %thread, %row, %trace, %index, %offset, %control;\n"
                ".reg .b64 %middle, %own, %totals, %lent, %array, %callee;\n");
  if (p->of_indices) text_add(ptx, INDEX_REGISTERS);
  writer_finish(w, one_in(&p->random, 2), ptx);
  text_add(ptx, "}\n");
}

static void build(unsigned seed, bool of_indices, Case *c) {
  static const unsigned shapes[][3] = {{32, 1, 1}, {64, 1, 1}, {96, 1, 1}, {45, 1, 1},
                                       {16, 4, 1}, {7, 9, 1},  {5, 3, 5},  {19, 1, 1}};
  static Program p;
  snprintf(c->name, sizeof c->name, "%s.%u", of_indices ? "indices" : "program", seed);
  snprintf(c->kernel, sizeof c->kernel, "program%u", seed);
  p.random = random_named(c->name);
  memcpy(c->block,
         of_indices ? index_block_shape(&p.random)
                    : shapes[random_below(&p.random, COUNT_OF(shapes))],
         sizeof c->block);
  p.of_indices = of_indices;
  if (of_indices) text_add(&c->ptx, INDEX_ARRAYS);
  p.seed = seed;
  p.threads = c->block[0] * c->block[1] * c->block[2];
  p.cooperates = seed % 2;
  p.has_exited = false;
  for (unsigned function = 0; function <= KERNEL; function++) write_function(&p, function, &c->ptx);

  c->blocks = BLOCKS;
  c->rows = of_indices ? ROWS : BLOCKS * p.threads + 1; // the last holds the totals
  c->operand_count = of_indices ? OPERAND_COLUMNS : 2;
  c->origin = 1; // for negative indices
  c->result_count = RESULT_COLUMNS;
  c->is_program = true;
  c->gives_doubles = false;
  for (unsigned column = 0; column < c->operand_count; column++)
    for (unsigned row = 0; row < ROWS; row++) c->operands[column][row] = random_bits(&p.random);
}

void program_build(unsigned seed, Case *c) { build(seed, false, c); }
void indices_build(unsigned seed, Case *c) { build(seed, true, c); }
