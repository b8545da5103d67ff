#include "backend-emu/ptx/ptx.h"
#include "support/text.h"
#include "tests/unit/engine/suites.h"

static PtxModule module;

static void parse(const char *text) {
  ptx_free(&module);
  module = (PtxModule){0};
  ck_assert_msg(ptx_parse(&module, text), "%u: %s", module.error_line, module.error);
}

static const PtxInstruction *code(void) {
  return ptx_find_function(&module, "k")->instructions.items;
}

START_TEST(an_instruction_is_split_into_its_parts) {
  parse(KERNEL("", "@!%p1 ld.global.nc.v2.f32 {%f1, %f2}, [%rd1+-8];"));
  const PtxInstruction *load = code();
  ck_assert_str_eq(load->opcode, "ld");
  ck_assert_str_eq(load->spelling, "ld.global.nc.v2.f32");
  ck_assert(load->modifier_count == 3 && load->type_count == 1 && load->guard_negated);
  ck_assert(load->operands[0].kind == PTX_VECTOR && load->operands[0].count == 2);
  ck_assert(load->operands[1].kind == PTX_ADDRESS && load->operands[1].value == -8);
}
END_TEST

START_TEST(inner_scopes_hide_registers_and_labels) {
  parse(KERNEL(
      "", "{ .reg .b32 t; L: mov.b32 t, 1; bra L; } { .reg .b32 t; bra L; L: mov.b32 t, 2; }"));
  ck_assert_uint_ne(code()[0].operands[0].index, code()[3].operands[0].index);
  ck_assert_uint_eq(code()[1].operands[0].index, 0);
  ck_assert_uint_eq(code()[2].operands[0].index, 3);
}
END_TEST

START_TEST(initialisers_hold_numbers_and_addresses) {
  parse(PTX_HEADER
        ".global .u16 grid[2][3] = {{1}, {4, 2 * 3 - 1}};\n"
        ".const .f32 half[] = {0.5, -0f3F800000};\n"
        ".global .u8 packed[3] = {7, 0xFF(generic(grid)+2), 0xFF00(generic(grid)+2)};\n");
  const PtxVariable *grid = ptx_find_variable(&module, "grid");
  ck_assert_mem_eq(grid->contents.items, ((uint16_t[]){1, 0, 0, 4, 5}), 10);
  const PtxVariable *half = ptx_find_variable(&module, "half");
  ck_assert_uint_eq(half->size, 8);
  ck_assert_mem_eq(half->contents.items, ((float[]){0.5F, -1}), 8);
  const PtxRelocation *second = &ptx_find_variable(&module, "packed")->relocations.items[1];
  ck_assert(second->offset == 2 && second->first_byte == 1 && second->size == 1);
  ck_assert(second->target->variable == grid && second->target->value == 2);
}
END_TEST

START_TEST(lines_of_headers_give_way_to_the_users) {
  parse(KERNEL("", ".loc 1 7 1\n mov.b32 %r1, 1;\n .loc 1 0 1\n mov.b32 %r1, 2;\n"
                   ".loc 2 90 1, function_name $name, inlined_at 1 9 1\n mov.b32 %r1, 3;\n"
                   ".loc 2 91 1\n ret;") ".file 1 \"caf\\303\\251.cu\"\n"
                                         ".file 2 \"/usr/include/c++/12/cmath\"\n");
  const unsigned lines[] = {7, 7, 9, 9};
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    ck_assert_str_eq(code()[i].user_file, "caf\xc3\xa9.cu");
    ck_assert_uint_eq(code()[i].user_line, lines[i]);
  }
}
END_TEST

START_TEST(a_bad_body_spoils_only_its_function) {
  parse(PTX_HEADER ".entry bad() { { add.s32 , 1x; } }\n.entry k() { ret; }\n");
  assert_contains(ptx_find_function(&module, "bad")->error, "expected an operand, not ','");
  ck_assert_ptr_null(ptx_find_function(&module, "k")->error);
}
END_TEST

static const char *const refusals[][2] = {
    {"", "expected '.version', but the text ends"},
    {"\x7f"
     "ELF",
     "byte 0x7f is not PTX text"},
    {".version 7.0 .address_size 32", "only 64-bit addresses"},
    {PTX_HEADER ".entry k() { ret;", "never closed"},
    {PTX_HEADER ".global .u32 a; .global .u32 a;", "'a' is declared twice"},
    {PTX_HEADER ".global .u32 a[2] = {1, 2, 3};", "initialiser of 'a' is too long"},
    {PTX_HEADER ".global .u64 a[4294967296][4294967296];", "'a' is too large"},
    {PTX_HEADER ".global .u32 a = 1 / 0;", "divided by zero"},
    {PTX_HEADER ".global .align 3 .u32 a;", "not a power of two"},
    {PTX_HEADER ".global .b8 a[2][300000000] = {{1}, {2}};", "pass the limit of 256 MiB"},
    {PTX_HEADER ".global .b8 a[1][1][1][1][1][1][1][1][1];", "more than 8 dimensions"},
};

START_TEST(bad_text_is_refused_with_its_cause) {
  PtxModule bad = {0};
  ck_assert(!ptx_parse(&bad, refusals[_i][0]));
  assert_contains(bad.error, refusals[_i][1]);
  ptx_free(&bad);
}
END_TEST

START_TEST(deep_nesting_is_refused) {
  Text text = {0};
  text_add(&text, PTX_HEADER ".global .u32 a = ");
  for (int i = 0; i < 100000; i++) text_add(&text, "(");
  PtxModule bad = {0};
  ck_assert(!ptx_parse(&bad, text_string(&text)));
  assert_contains(bad.error, "nests deeper");
  ptx_free(&bad);
  text_free(&text);
}
END_TEST

void add_parser_tests(TCase *tests) {
  tcase_add_test(tests, an_instruction_is_split_into_its_parts);
  tcase_add_test(tests, inner_scopes_hide_registers_and_labels);
  tcase_add_test(tests, initialisers_hold_numbers_and_addresses);
  tcase_add_test(tests, lines_of_headers_give_way_to_the_users);
  tcase_add_test(tests, a_bad_body_spoils_only_its_function);
  tcase_add_loop_test(tests, bad_text_is_refused_with_its_cause, 0, COUNT_OF(refusals));
  tcase_add_test(tests, deep_nesting_is_refused);
}
