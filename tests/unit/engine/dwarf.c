#include "backend-emu/ptx/debug.h"
#include "support/text.h"
#include "tests/unit/engine/suites.h"

static const char code[] = PTX_HEADER ".file 1 \"a.cu\"\n"
                                      ".const .b8 table_$_1[24];\n"
                                      ".entry k() {\n"
                                      ".local .b8 depot[16]; .reg .b32 %r<3>;\n"
                                      "begin: mov.b32 %r2, 0;\n"
                                      "inner: mov.b32 %r1, 1;\n"
                                      "outer: ret;\n"
                                      "end: }\n";

// The code, the tag, whether it has children, then pairs of an attribute and its form.
static const char abbreviations[] = ".section .debug_abbrev {\n"
                                    ".b8 1,17,1, 0,0\n"                    // unit
                                    ".b8 2,36,0, 3,8, 62,11, 11,11, 0,0\n" // base type
                                    ".b8 3,15,0, 73,19, 0,0\n"             // pointer
                                    ".b8 4,19,1, 3,8, 11,11, 0,0\n"        // struct
                                    ".b8 5,13,0, 3,8, 73,19, 56,10, 0,0\n" // member
                                    ".b8 6,13,0, 3,8, 73,19, 11,11, 13,11, 12,11, 0,0\n" // bits
                                    ".b8 7,1,1, 73,19, 0,0\n"                            // array
                                    ".b8 8,33,0, 55,11, 0,0\n"                    // dimension
                                    ".b8 9,52,0, 3,8, 73,19, 2,10, 0,0\n"         // variable
                                    ".b8 10,46,1, 3,8, 17,1, 58,11, 59,11, 0,0\n" // function
                                    ".b8 11,11,1, 17,1, 18,1, 0,0\n"              // block
                                    ".b8 12,5,0, 3,8, 73,19, 2,10, 0,0\n"         // parameter
                                    ".b8 13,52,0, 3,8, 73,19, 2,6, 0,0\n"         // with a list
                                    ".b8 14,57,1, 3,8, 0,0\n"                     // namespace
                                    ".b8 15,52,0, 3,8, 73,19, 28,13, 0,0\n"       // constant
                                    ".b8 0 }\n"
                                    ".section .debug_loc {\n"
                                    ".b64 inner, outer .b16 5 .b8 144,177,228,149,1 .b64 0, 0 }\n";

// Types are at 12 (int), 19 (the pointer), 24 (the array) and 37 (the struct).
#define ENTRIES(pointer_target)                                                                    \
  ".b8 1\n"                                                                                        \
  ".b8 2, 105,110,116,0, 5, 4\n"                                                                   \
  ".b8 3 .b32 " pointer_target "\n"                                                                \
  ".b8 7 .b32 12 .b8 8,2, 8,3, 0\n"                                                                \
  ".b8 14, 110,0\n"                                                                                \
  ".b8 4, 83,0, 16\n"                                                                              \
  ".b8 6, 98,0 .b32 12 .b8 4, 5, 17\n"                                                             \
  ".b8 5, 112,0 .b32 19 .b8 2,35,8, 0, 0\n"                                                        \
  ".b8 9, 116,0 .b32 24 .b8 9,3 .b64 table.1\n"                                                    \
  ".b8 15, 78,0 .b32 12 .b8 126\n"                                                                 \
  ".b8 10, 107,0 .b64 begin .b8 1, 7\n"                                                            \
  ".b8 12, 97,0 .b32 19 .b8 11,3 .b64 depot .b8 35,8\n"                                            \
  ".b8 11 .b64 inner, outer\n"                                                                     \
  ".b8 13, 105,0 .b32 12, .debug_loc .b8 0, 0, 0\n"
enum { ENTRY_BYTES = 140 };

static PtxModule module;

static const PtxFunction *parse(const char *text) {
  ptx_free(&module);
  module = (PtxModule){0};
  ck_assert_msg(ptx_parse(&module, text), "%u: %s", module.error_line, module.error);
  const PtxFunction *kernel = ptx_find_function(&module, "k");
  ck_assert(!kernel->error && kernel->instructions.count == 3);
  return kernel;
}

static Text module_text(const char *entries, unsigned bytes) {
  Text text = {0};
  text_printf(&text, "%s%s.section .debug_info { .b32 %u .b16 2 .b32 .debug_abbrev .b8 8\n%s}",
              code, abbreviations, bytes + 7, entries);
  return text;
}

static const PtxFunction *parse_entries(const char *entries, unsigned bytes) {
  Text text = module_text(entries, bytes);
  const PtxFunction *kernel = parse(text_string(&text));
  text_free(&text);
  return kernel;
}

START_TEST(variables_have_scopes_and_places) {
  const PtxFunction *kernel = parse_entries(ENTRIES("37"), ENTRY_BYTES);
  const DebugScope *body = kernel->debug;
  ck_assert_ptr_nonnull(body);
  ck_assert_str_eq(body->function, "k");
  ck_assert_str_eq(body->file, "a.cu");
  ck_assert(body->line == 7 && body->range.end == 3 && !body->in_library);
  const DebugVariable *parameter = body->variables.items;
  ck_assert(parameter->is_parameter && parameter->places.items[0].value == 8);
  ck_assert_ptr_eq(parameter->places.items[0].variable, kernel->locals.items[0]);

  const DebugScope *block = body->children.items[0];
  ck_assert(block->parent == body && block->range.begin == 1 && block->range.end == 2);
  const DebugPlace *place = block->variables.items[0].places.items;
  ck_assert(place->kind == DEBUG_IN_REGISTER && place->range.begin == 1);
  ck_assert_str_eq(kernel->registers.items[place->value].name, "%r1");

  const DebugVariable *outer = module.debug->variables.items;
  ck_assert_ptr_eq(outer[0].places.items[0].variable, ptx_find_variable(&module, "table_$_1"));
  ck_assert_int_eq((int64_t)outer[1].places.items[0].value, -2);
}
END_TEST

START_TEST(types_have_their_shapes) {
  parse_entries(ENTRIES("37"), ENTRY_BYTES);
  const DebugType *array = module.debug->variables.items[0].type;
  ck_assert(array->length == 2 && array->size == 24 && array->target->length == 3);
  ck_assert(array->target->target->kind == DEBUG_SIGNED);
  const DebugType *node = module.debug->types.items[0];
  ck_assert_str_eq(node->name, "n::S");
  const DebugMember *members = node->members.items;
  ck_assert(members[0].offset == 1 && members[0].first_bit == 2 && members[0].bit_count == 5);
  ck_assert(members[1].offset == 8 && members[1].type->target == node);
}
END_TEST

START_TEST(damage_costs_only_the_debug_data) {
  static const struct {
    const char *entries;
    unsigned bytes;
  } cases[] = {{ENTRIES("19"), ENTRY_BYTES},     // a pointer to itself
               {ENTRIES("38"), ENTRY_BYTES},     // to no entry
               {ENTRIES("37"), ENTRY_BYTES + 1}, // past the section
               {ENTRIES("37"), ENTRY_BYTES - 6}, // ending within an entry
               {ENTRIES("37 ? 1.5"), ENTRY_BYTES}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    ck_assert_ptr_null(parse_entries(cases[i].entries, cases[i].bytes)->debug);
    ck_assert(!module.debug && module.debug_dropped && !*module.error);
  }
}
END_TEST

START_TEST(endless_nesting_is_damage) {
  enum { DEPTH = 100000 };
  Text entries = {0};
  for (int i = 0; i < DEPTH; i++) text_add(&entries, ".b8 1\n");
  parse_entries(text_string(&entries), DEPTH);
  ck_assert_ptr_null(module.debug);
  text_free(&entries);
}
END_TEST

START_TEST(no_change_of_a_digit_spoils_the_module) {
  Text text = module_text(ENTRIES("37"), ENTRY_BYTES);
  unsigned kept = 0, dropped = 0;
  for (char *at = text.bytes + strlen(code); *at; at++) {
    char original = *at;
    if (original < '0' || original > '9') continue;
    for (*at = '0'; *at <= '9'; ++*at) ++*(parse(text.bytes)->debug ? &kept : &dropped);
    *at = original;
  }
  ck_assert(kept > 100 && dropped > 100);
  text_free(&text);
}
END_TEST

void add_dwarf_tests(TCase *tests) {
  tcase_add_test(tests, variables_have_scopes_and_places);
  tcase_add_test(tests, types_have_their_shapes);
  tcase_add_test(tests, damage_costs_only_the_debug_data);
  tcase_add_test(tests, endless_nesting_is_damage);
  tcase_add_test(tests, no_change_of_a_digit_spoils_the_module);
}
