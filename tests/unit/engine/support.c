#include <stdlib.h>

#include "support/demangle.h"
#include "support/path_search.h"
#include "support/settings.h"
#include "support/text.h"
#include "tests/unit/engine/suites.h"

static const char *const symbols[][2] = {
    {"plain", "plain"},
    {"_Z3addPKfS0_Pfi", "add"},
    {"_ZL6hiddenv", "hidden"},
    {"_Z6reduceIfLi256EEvPT_", "reduce"},
    {"_ZN4math5inner3dotEPf", "math::inner::dot"},
    {"_ZN12_GLOBAL__N_14fillEPi", "fill"},
    {"_ZZ6reduceIfEvPT_E4tile", "tile"},
    {"_ZZ1kvE1s_0", "s"},
    {"__nv_static_25__1a2b3c4d_4_a_cu_5e6f7a8b__Z4stepv", "step"},
    {"_Z99short", "_Z99short"},
};

START_TEST(symbols_get_their_source_names) {
  char plain[PLAIN_NAME_SIZE];
  ck_assert_str_eq(demangle(symbols[_i][0], plain), symbols[_i][1]);
}
END_TEST

START_TEST(path_gives_each_program_in_turn) {
  setenv("PATH", "/bin::/no/such/folder:/bin/../bin", true);
  PathSearch search = path_search("sh");
  ck_assert_str_eq(path_search_next(&search), "/bin/sh");
  ck_assert_str_eq(path_search_next(&search), "/bin/../bin/sh");
  ck_assert_ptr_null(path_search_next(&search));
  search = path_search("/bin/./sh");
  ck_assert_str_eq(path_search_next(&search), "/bin/./sh");
  ck_assert_ptr_null(path_search_next(&search));
}
END_TEST

static const struct {
  Setting setting;
  const char *text;
  uint64_t number; // 0 if the text is invalid
} values[] = {
    {SETTING_MEMORY, "512M", 512 << 20},
    {SETTING_MEMORY, "1.5GiB", 3 << 29},
    {SETTING_MEMORY, "4096", 4096},
    {SETTING_MEMORY, "4X", 0},
    {SETTING_TIMEOUT, "0.25", 250000000},
    {SETTING_TIMEOUT, "-1", 0},
    {SETTING_THREADS, "3", 3},
    {SETTING_THREADS, "0", 0},
    {SETTING_THREADS, "2 cores", 0},
    {SETTING_BACKEND, "cuda", 2},
    {SETTING_BACKEND, "cud", 0},
    {SETTING_QUIET, "yes", 0},
};

START_TEST(settings_are_read_or_refused) {
  setenv(setting_info[values[_i].setting].variable, values[_i].text, 1);
  ck_assert_uint_eq(setting_number(values[_i].setting), values[_i].number);
  ck_assert(settings_check() == (values[_i].number != 0));
  unsetenv(setting_info[values[_i].setting].variable);
}
END_TEST

void add_support_tests(TCase *tests) {
  tcase_add_loop_test(tests, symbols_get_their_source_names, 0, COUNT_OF(symbols));
  tcase_add_test(tests, path_gives_each_program_in_turn);
  tcase_add_loop_test(tests, settings_are_read_or_refused, 0, COUNT_OF(values));
}
