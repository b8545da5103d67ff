#include "backend-emu/ptx/flow.h"
#include "support/text.h"
#include "tests/unit/engine/suites.h"

// Each block starts with a one-letter opcode that names it. A dot stands for an added block.
static const char *const orders[][2] = {
    // The exit is written before the loop, as clang does.
    {KERNEL("", "a; bra L; X: x; ret; L: l; @%p1 bra X; m; bra L;"), "almx"},
    // Both arms come before the join.
    {KERNEL("", "a; @%p1 bra E; t; J: j; ret; E: e; bra J;"), "atej"},
    // `continue` waits for the end of the round.
    {KERNEL("", "a; L: l; @%p1 bra L; m; @%p2 bra L; x; ret;"), "alm.x"},
    // A way out of the middle of an inner loop follows both loops.
    {KERNEL(
         "",
         "a; O: o; I: i; @%p1 bra R; j; @%p2 bra I; bra T; R: r; ret; T: t; @%p3 bra O; x; ret;"),
     "aoijtxr"},
    // A loop with two entries, and a block that nothing reaches.
    {KERNEL("", "a; @%p1 bra C; B: b; C: c; @%p2 bra B; x; ret; u; ret;"), "acbx"},
};

START_TEST(blocks_are_ordered_for_rejoining) {
  PtxModule module = {0};
  ck_assert(ptx_parse(&module, orders[_i][0]));
  const PtxFunction *kernel = ptx_find_function(&module, "k");
  PtxFlow flow = ptx_order_blocks(kernel, &module.zone, true);
  Text order = {0};
  for (uint32_t i = 0; i < flow.count; i++)
    text_add(&order,
             flow.items[i].count ? kernel->instructions.items[flow.items[i].first].opcode : ".");
  ck_assert_str_eq(text_string(&order), orders[_i][1]);
  text_free(&order);
  ptx_free(&module);
}
END_TEST

void add_flow_tests(TCase *tests) {
  tcase_add_loop_test(tests, blocks_are_ordered_for_rejoining, 0, COUNT_OF(orders));
}
