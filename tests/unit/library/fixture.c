// The tests' surroundings, and their main. Each test is a process, so strings are never freed.
#include "tests/unit/library/fixture.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "backend-emu/jit/compiler.h"
#include "support/files.h"

static Text here;

const char *whole_path(const char *name) {
  Text path = {0};
  text_printf(&path, "%s/%s", here.bytes, name);
  return path.bytes;
}

void put(const char *path, const char *text) { ck_assert(file_write(path, text, strlen(text))); }

const char *contents(const char *path) {
  Text text = {0};
  file_read(path, &text);
  return text_string(&text);
}

int count_in(const char *folder, const char *start) {
  DIR *listing = opendir(whole_path(folder));
  if (!listing) return 0;
  int count = 0;
  for (struct dirent *item; (item = readdir(listing));)
    count += item->d_name[0] != '.' && strncmp(item->d_name, start, strlen(start)) == 0;
  closedir(listing);
  return count;
}

void assert_no_litter(void) {
  ck_assert_int_eq(count_in(ENTRIES, "cuemu-"), 0);
  ck_assert_int_eq(count_in(TEMPORARY, ""), 0);
}

void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL); }

void use_mock(const char *script) {
  Text text = {0};
  text_printf(&text, "#!/bin/sh\nreal() { \"$REAL\" \"$@\"; }\necho >>\"$HERE/runs\"\n%s\n",
              script);
  put(MOCK, text.bytes);
  ck_assert_int_eq(chmod(MOCK, 0700), 0);
  setenv("CUEMU_JIT_CC", whole_path(MOCK), true);
}

int mock_runs(void) { return (int)strlen(contents(whole_path("runs"))); }

LibraryRecipe recipe_for(int number) {
  static const char *const flags[] = {"-O1", NULL};
  Text *source = calloc(1, sizeof *source);
  text_printf(source, "#include <stdint.h>\nint32_t answer(void) { return %d; }\n", number);
  return (LibraryRecipe){.source = source, .flags = flags};
}

int answer_of(void *library) {
  ck_assert_ptr_nonnull(library);
  int (*answer)(void) = (int (*)(void))dlsym(library, "answer");
  ck_assert(answer != NULL);
  int number = answer();
  ck_assert_int_eq(dlclose(library), 0);
  return number;
}

void assert_builds(int number) {
  Text why_not = {0};
  void *library = library_build(recipe_for(number), &why_not);
  ck_assert_str_eq(text_string(&why_not), "");
  ck_assert_int_eq(answer_of(library), number);
}

const char *refusal(LibraryRecipe recipe) {
  Text why_not = {0};
  ck_assert_ptr_null(library_build(recipe, &why_not));
  ck_assert_ptr_null(strchr(text_string(&why_not), '\n'));
  ck_assert_ptr_null(library_find(recipe));
  return text_string(&why_not);
}

static void set_up(void) {
  Text real = {0}, why_not = {0};
  ck_assert_msg(c_compiler_find(&real, &why_not), "%s", text_string(&why_not));
  ck_assert(folder_make_temporary(NULL, &here) && chdir(here.bytes) == 0 && folder_make(TEMPORARY));
  setenv("REAL", real.bytes, true);
  setenv("HERE", here.bytes, true);
  setenv("CUEMU_CACHE", whole_path(CACHE), true);
  setenv("TMPDIR", whole_path(TEMPORARY), true);
}

static void tear_down(void) {
  assert_no_litter();
  remove_tree(here.bytes);
}

int main(void) {
  Suite *suite = suite_create("library");
  TCase *tests = tcase_create("all");
  tcase_set_timeout(tests, 120);
  tcase_add_checked_fixture(tests, set_up, tear_down);
  add_building_tests(tests);
  add_host_tests(tests);
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_set_fork_status(runner, CK_FORK);
  srunner_run_all(runner, CK_NORMAL);
  int failed = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failed != 0;
}
