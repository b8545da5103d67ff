#include <stdlib.h>

#include "backend-emu/ir/flow.h"
#include "support/text.h"
#include "tests/unit/engine/suites.h"

static PtxModule module;
static IrProgram program;

static const PtxFunction *own_function(const IrLinker *linker, const PtxFunction *declared) {
  (void)linker;
  return declared->defined ? declared : NULL;
}

bool lower_kernel_k(IrProgram *into, const PtxModule *from) {
  static const IrLinker linker = {.function = own_function};
  return ir_lower(into, ptx_find_function(from, "k"), &linker, (IrWatch){0});
}

static bool lower(const char *text) {
  ptx_free(&module);
  ir_free(&program);
  module = (PtxModule){0};
  program = (IrProgram){0};
  ck_assert(ptx_parse(&module, text));
  return lower_kernel_k(&program, &module);
}

static unsigned count(IrKind kind) {
  unsigned found = 0;
  for (uint32_t i = 0; i < program.ops.count; i++) found += program.ops.items[i].kind == kind;
  return found;
}

START_TEST(address_arithmetic_folds_into_the_access) {
  ck_assert(
      lower(KERNEL(".param .u64 p, .param .u32 n",
                   "ld.param.u64 %rd1, [p]; cvta.to.global.u64 %rd2, %rd1; mov.u32 %r1, %tid.x;"
                   "mul.wide.s32 %rd3, %r1, 4; add.s64 %rd4, %rd2, %rd3;"
                   "ld.param.u32 %r2, [n]; mul.wide.s32 %rd5, %r2, 4; add.s64 %rd6, %rd4, %rd5;"
                   "st.global.u32 [%rd6+8], %r1; ret;")));
  ck_assert_uint_eq(count(IR_COMPUTE), 0);
  const IrOp *store = &program.ops.items[program.ops.count - 2];
  ck_assert(store->kind == IR_STORE && store->access.signed_index);
  ck_assert(store->access.scale == 4 && store->access.offset == 8);
}
END_TEST

START_TEST(a_long_kernel_reuses_its_rows) {
  Text text = {0};
  text_add(&text,
           PTX_HEADER ".entry k() { .reg .b32 %r<20001>; .reg .pred %p; mov.u32 %r0, %tid.x;");
  for (int i = 0; i < 20000; i++)
    text_printf(&text, "setp.eq.u32 %%p, %%r%d, 0; @%%p trap; mul.lo.u32 %%r%d, %%r%d, %%r%d;", i,
                i + 1, i, i);
  text_add(&text, "}");
  ck_assert(lower(text_string(&text)));
  ck_assert_uint_eq(count(IR_SERVICE), 20000);
  ck_assert_uint_lt(program.register_bytes, sizeof(u32) * WARP_LANES * 8);
  text_free(&text);
}
END_TEST

// The exit is reached from each link of a long chain, so only the chain's start dominates it.
START_TEST(a_value_is_known_only_where_all_paths_define_it) {
  for (int defined_at = 0; defined_at < 40; defined_at += 13) {
    Text text = {0};
    text_add(&text, PTX_HEADER ".entry k() { .reg .b32 %r; .reg .pred %p;");
    for (int i = 0; i < 40; i++)
      text_printf(&text, "%s @%%p bra END;", i == defined_at ? "mov.u32 %r, 7;" : "");
    text_add(&text, "END: st.global.u32 [0], %r; }");
    ck_assert(lower(text_string(&text)));
    ck_assert_uint_eq(count(IR_COMPUTE), defined_at != 0);
    text_free(&text);
  }
}
END_TEST

START_TEST(code_for_debugging_is_not_contracted) {
  Text text = {0};
  text_printf(&text,
              ".version 8.0 .target sm_80%s .entry k() { .reg .f32 a; ld.global.f32 a, [0];"
              "mul.f32 a, a, a; add.f32 a, a, 1.0; st.global.f32 [0], a; }",
              _i ? ", debug" : "");
  ck_assert(lower(text_string(&text)));
  bool fuses = false;
  for (uint32_t i = 0; i < program.ops.count; i++)
    fuses |= program.ops.items[i].operation == OP_fma_f32;
  ck_assert(fuses == !_i);
  text_free(&text);
}
END_TEST

static uint32_t position_of(IrFlow *flow, unsigned instruction) {
  return ir_position_of(flow, &ptx_find_function(&module, "k")->instructions.items[instruction]);
}

START_TEST(the_flow_knows_paths_loops_and_values) {
  enum { MOVE, BEFORE, INSIDE, COMPARE, BRANCH, AFTER };
  ck_assert(lower(KERNEL("", "mov.u64 %rd1, 64; ld.u32 %r1, [%rd1];"
                             "LOOP: ld.u32 %r2, [%rd1]; setp.eq.u32 %p1, %r2, 0; @%p1 bra LOOP;"
                             "st.u32 [%rd1], %r1; ret;")));
  Zone zone = {.give_up = abort};
  IrFlow flow = ir_flow_of(&program, &zone);
  uint32_t before = position_of(&flow, BEFORE), inside = position_of(&flow, INSIDE);
  uint32_t after = position_of(&flow, AFTER);
  ck_assert_uint_eq(position_of(&flow, MOVE), PTX_NONE);
  ck_assert(ir_can_reach(&flow, before, after) && !ir_can_reach(&flow, after, before));
  ck_assert(ir_can_reach(&flow, inside, inside) && !ir_can_reach(&flow, before, before));
  ck_assert(flow.nodes[inside].in_loop && !flow.nodes[before].in_loop &&
            !flow.nodes[after].in_loop);

  ir_find_liveness(&flow);
  const IrOp *ops = program.ops.items;
  const uint64_t *live = flow.nodes[ops[position_of(&flow, BRANCH)].label].live;
  ck_assert(set_has(live, ops[before].out[0]) && !set_has(live, ops[inside].out[0]));
  const PtxInstruction *store = ops[after].origin;
  ck_assert(ir_definition_of(&flow, store->function, &store->operands[1]) == ops[before].origin);
  zone_free(&zone);
}
END_TEST

#define TO_SHARED ".shared::cluster.global.mbarrier::complete_tx::bytes"

static const char *const refusals[][2] = {
    {KERNEL("", "frobnicate.u32 %r1;"), "'frobnicate.u32' is unknown or not supported"},
    {KERNEL("", "add.odd.u32 %r1, %r2, %r3;"), "'add.odd.u32' is unknown"},
    {KERNEL("", "ld.global.odd.u32 %r1, [%rd1];"), "'ld.global.odd.u32' is unknown"},
    {KERNEL("", "max.relu.s32 %r1, %r2, %r3;"), "'max.relu.s32' needs sm_90 or later"},
    {PTX_HEADER ".entry k() .reqnctapercluster 2 {}", "clusters ('.reqnctapercluster')"},
    {KERNEL("", "add.u32 %r1, %r2;"), "cannot take 2 operands"},
    {KERNEL("", "mov.u32 %r1, %clusterid.x;"), "'%clusterid.x' is neither declared"},
    {KERNEL("", "mov.u32 %r9, 0;"), "'%r9' is not declared"},
    {KERNEL("", "bra NOWHERE;"), "not a label"},
    {KERNEL("", "cp.async.wait_group %r1;"), "needs a constant number of groups"},
    {KERNEL("", "mbarrier.expect_tx.b64 [%rd1], 16;"), "needs sm_90 or later"},
    {KERNEL("", "cp.async.bulk.tensor.1d" TO_SHARED " [%r1], [%rd1, {%r2}], [%r3];"),
     "tensor.1d" TO_SHARED "' is unknown or not supported"},
    {KERNEL("", "cp.async.bulk" TO_SHARED ".multicast::cluster [%r1], [%rd1], 16, [%r3], 1;"),
     "multicast::cluster' is unknown or not supported"},
    {KERNEL("", "cp.async.bulk.global.shared::cta.bulk_group [%rd1], [%r1], 16;"),
     "bulk_group' is unknown or not supported"},
    {KERNEL("", "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%rd1], [%r1], 16;"),
     "add.u32' is unknown or not supported"},
    {KERNEL("", "call;"), "'call' names no function"},
    {KERNEL("", "A: .branchtargets 1;"), "a target of 'A' is not a label"},
    {KERNEL("", "A: .branchtargets B; B: .branchtargets A; brx.idx %r1, B;"),
     "not a list of labels"},
    {KERNEL(".param .u32 n", "ld.param.u64 %rd1, [n];"), "reaches outside 'n'"},
    {PTX_HEADER ".extern .func _Z4gonev(); .entry k() { call _Z4gonev; }",
     "'gone' is called, but no file"},
};

START_TEST(what_cannot_run_is_named) {
  ck_assert(!lower(refusals[_i][0]));
  assert_contains(program.error, refusals[_i][1]);
  ck_assert_ptr_nonnull(program.error_at);
}
END_TEST

void add_lowering_tests(TCase *tests) {
  tcase_add_test(tests, address_arithmetic_folds_into_the_access);
  tcase_add_test(tests, a_long_kernel_reuses_its_rows);
  tcase_add_test(tests, a_value_is_known_only_where_all_paths_define_it);
  tcase_add_test(tests, the_flow_knows_paths_loops_and_values);
  tcase_add_loop_test(tests, code_for_debugging_is_not_contracted, 0, 2);
  tcase_add_loop_test(tests, what_cannot_run_is_named, 0, COUNT_OF(refusals));
}
