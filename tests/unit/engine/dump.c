// The dumps, and through them what the IR says of the memory model.
#include "backend-emu/ir/dump.h"

#include "backend-emu/jit/plan.h"
#include "tests/unit/engine/suites.h"

static PtxModule module;
static IrProgram program;
static Text dump;

static void lower_body(const char *body) {
  Text text = {0};
  text_printf(&text,
              ".version 8.0 .target sm_90 .address_size 64 .entry k(.param .u64 p) {"
              ".reg .pred %%p; .reg .b32 %%r; .reg .b64 %%a, %%s; ld.param.u64 %%a, [p];\n%s }",
              body);
  ptx_free(&module);
  ir_free(&program);
  text_free(&dump);
  module = (PtxModule){0};
  program = (IrProgram){0};
  dump = (Text){0};
  ck_assert(ptx_parse(&module, text_string(&text)));
  ck_assert_msg(lower_kernel_k(&program, &module), "%s", program.error);
  text_free(&text);
}

// Each part must stand after the one before it.
static void assert_in_order(const char *const *parts, size_t count) {
  const char *rest = text_string(&dump);
  for (size_t i = 0; i < count && parts[i]; i++) {
    assert_contains(rest, parts[i]);
    rest = strstr(rest, parts[i]) + strlen(parts[i]);
  }
}

// An instruction, then parts of its dump.
static const char *const orderings[][5] = {
    {"ld.global.u32 %r, [%a+8];", "load 1x4 global[0 + param+0*1 + 0x8] {weak none generic}"},
    {"ld.global.cg.u32 %r, [%a];", "{weak none generic}"},
    {"ld.global.nc.u32 %r, [%a];", "{weak none texture}"},
    {"ld.volatile.u32 %r, [%a];", "{volatile sys generic}"},
    {"ld.relaxed.cluster.u32 %r, [%a];", "{relaxed cluster generic}"},
    {"ld.acquire.cta.u32 %r, [%a];", "{acquire cta generic}",
     "fence {acquire cta generic implied}"},
    {"st.release.sys.u32 [%a], 1;", "fence {release sys generic implied}", "{release sys generic}"},
    {"atom.add.u32 %r, [%a], 1;", "atomic add_b32", "{relaxed gpu generic}"},
    {"atom.acq_rel.cta.exch.b32 %r, [%a], 1;", "{acq_rel cta generic}"},
    {"red.release.add.u32 [%a], 1;", "{release gpu generic}"},
    {"membar.gl;", "fence {sc gpu generic}"},
    {"fence.cta;", "fence {acq_rel cta generic}"},
    {"fence.sc.sys;", "fence {sc sys generic}"},
    {"fence.acquire.gpu;", "fence {acquire gpu generic}"},
    {"fence.mbarrier_init.release.cluster;", "fence {release cluster generic mbarrier}"},
    {"fence.proxy.async.shared::cta;", "proxy_fence shared {weak none async}"},
    {"fence.proxy.alias;", "proxy_fence {weak none alias}"},
    {"tex.1d.v4.u32.s32 {%r, _, _, _}, [%a, {0}];", "{weak none texture}"},
    {"sust.b.1d.b32.trap [%a, {0}], {1};", "{weak none surface}"},
    {"mbarrier.init.b64 [%a], 1;", "store", "{weak none generic mbarrier}"},
    {"mbarrier.arrive.b64 %s, [%a];", "{release cta generic mbarrier}"},
    {"mbarrier.test_wait.parity.b64 %p, [%a], 0;", "{acquire cta generic mbarrier}"},
    {"mbarrier.try_wait.parity.relaxed.cluster.b64 %p, [%a], 0;",
     "{relaxed cluster generic mbarrier}"},
    {"cp.async.cg.shared.global [%r+32], [%a+16], 16;", "async_copy shared+0x20 global+0x10",
     "param+0, 0x10  //"},
    {"cp.async.commit_group; cp.async.wait_group 2;", "async_commit", "async_wait 2"},
    {"cp.async.wait_all;", "async_commit", "async_wait 0"},
    {"cp.async.mbarrier.arrive.b64 [%a];", "async_track 1x8 generic[",
     "{weak none generic mbarrier}  // 2: cp.async.mbarrier.arrive.b64\n    2  exit"},
    {"cp.async.mbarrier.arrive.noinc.b64 [%a];", "async_track", "async_poll",
     "atomic mbarrier_arrive", "{relaxed cta generic mbarrier}"},
    {"cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes [%r], [%a], 32, [%r];",
     "async_copy shared+", "{weak none async async_copy}", "atomic mbarrier_complete_tx",
     "{release cluster generic mbarrier}"},
    {"mbarrier.expect_tx.b64 [%a], 16;", "atomic mbarrier_expect_tx",
     "{relaxed cta generic mbarrier}"},
};

START_TEST(operations_carry_their_order_scope_and_proxy) {
  lower_body(orderings[_i][0]);
  ir_dump(&program, NULL, NULL, &dump);
  assert_in_order(&orderings[_i][1], COUNT_OF(orderings[_i]) - 1);
}
END_TEST

START_TEST(a_plan_shows_what_was_decided) {
  lower_body("mov.u32 %r, %tid.x; setp.lt.u32 %p, %r, 5; @%p bra JOIN;"
             "mul.wide.u32 %s, %r, 4; add.u64 %s, %s, %a; fence.proxy.async;"
             "st.global.u32 [%s], %r; JOIN: red.add.u32 [%a], 1;");
  static const unsigned char parameters[8];
  Plan plan = {0};
  ck_assert(plan_kernel(&plan, (PlanRequest){&program, {{64, 1, 1}}, 8, .parameters = parameters}));
  plan_dump(&plan, &dump);
  zone_free(&plan.zone);
  static const char *const parts[] = {
      "blocks of 64 by 1 by 1; 8 lanes in a vector\nfunction k\n    0  label | control, entry\n",
      "= THREAD_X  // 2: mov.u32 | scalar, exact, pattern 0 1 2 3 .. 31, fusion to 2\n",
      " if v",
      "fence.proxy.async | no code",
      "st.global.u32 | store, affine check 0, lines",
      "label | control, lanes wait from 3\n",
      "{relaxed gpu generic}  // 2: red.add.u32 | interpreted, varying\n"};
  assert_in_order(parts, COUNT_OF(parts));
}
END_TEST

void add_dump_tests(TCase *tests) {
  tcase_add_loop_test(tests, operations_carry_their_order_scope_and_proxy, 0, COUNT_OF(orderings));
  tcase_add_test(tests, a_plan_shows_what_was_decided);
}
