// Compilers good and bad, and caches sound and unusable.
#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend-emu/jit/compiler.h"
#include "support/files.h"
#include "tests/unit/library/fixture.h"

#include "config.h"

static LibraryRecipe recipe_of(const char *code) {
  static Text source;
  text_add(&source, code);
  LibraryRecipe recipe = recipe_for(0);
  recipe.source = &source;
  return recipe;
}

START_TEST(what_was_built_is_found_without_the_compiler) {
  use_mock("real \"$@\"");
  ck_assert_ptr_null(library_find(recipe_for(7)));
  assert_builds(7);
  ck_assert_int_eq(answer_of(library_find(recipe_for(7))), 7);
  ck_assert_int_eq(mock_runs(), 1);
  struct stat status;
  ck_assert(stat(ENTRIES, &status) == 0 && (status.st_mode & 077) == 0);
}
END_TEST

START_TEST(the_key_covers_source_flags_and_compiler) {
  use_mock("real \"$@\"");
  assert_builds(1);
  ck_assert_ptr_null(library_find(recipe_for(2)));
  LibraryRecipe other = recipe_for(1);
  other.flags = (const char *const[]){"-O2", NULL};
  ck_assert_ptr_null(library_find(other));
  use_mock("real \"$@\" # upgraded");
  ck_assert_ptr_null(library_find(recipe_for(1)));
}
END_TEST

START_TEST(code_may_call_the_c_libraries) {
  LibraryRecipe recipe = recipe_of("int answer(void) {\n"
                                   "  volatile float a = 3; volatile unsigned n = 4; float b;\n"
                                   "  volatile unsigned __int128 wide = 40;\n"
                                   "  float c = __builtin_fmaf(a, a, a);\n"
                                   "  __builtin_memcpy(&b, &c, n);\n"
                                   "  return b + __builtin_popcount(n) + (int)(wide / n) + MORE;\n"
                                   "}\n");
  recipe.flags = (const char *const[]){"-DMORE=50 + 50", NULL};
  ck_assert_int_eq(answer_of(library_build(recipe, &(Text){0})), 123);
}
END_TEST

START_TEST(a_toolchain_that_cannot_link_quickly_still_serves) {
  use_mock("case $* in *-nostdlib*) exit 1; esac; real \"$@\"");
  assert_builds(3);
  ck_assert_int_eq(answer_of(library_find(recipe_for(3))), 3);
}
END_TEST

static const char *found_compiler(void) {
  Text path = {0};
  ck_assert(c_compiler_find(&path, &(Text){0}));
  return path.bytes;
}

START_TEST(compilers_are_sought_in_order) {
  static const char *const worst_first[] = {"clang-14", "clang-19", "clang", "gcc", "cc"};
  unsetenv("CUEMU_JIT_CC");
  setenv("PATH", whole_path("absent"), true);
  ck_assert_str_eq(found_compiler(), BUILDING_CC);
  Text folders = {0};
  text_printf(&folders, "%s::%s", whole_path("absent"), getenv("HERE"));
  setenv("PATH", folders.bytes, true);
  for (size_t i = 0; i < COUNT_OF(worst_first); i++) {
    put(worst_first[i], "");
    ck_assert_str_ne(found_compiler(), whole_path(worst_first[i]));
    ck_assert_int_eq(chmod(worst_first[i], 0700), 0);
    ck_assert_str_eq(found_compiler(), whole_path(worst_first[i]));
  }
  setenv("CUEMU_JIT_CC", "clang-14", true);
  ck_assert_str_eq(found_compiler(), whole_path("clang-14"));
}
END_TEST

START_TEST(a_missing_compiler_is_named) {
  setenv("CUEMU_JIT_CC", "no such\ncc", true);
  ck_assert_str_eq(refusal(recipe_for(1)),
                   "CUEMU_JIT_CC is 'no such cc', and there is no such program");
}
END_TEST

START_TEST(an_error_in_the_source_is_quoted) {
  const char *why = refusal(recipe_of("int answer(void) {\n  return unheard_of;\n}\n"));
  assert_contains(why, "failed with status 1: kernel.c:2:");
  assert_contains(why, "unheard_of");
}
END_TEST

static const struct {
  const char *script, *reason;
} bad_compilers[] = {
    {"echo hello; echo 'an error here' >&2; echo 'error two'; exit 3", "status 3: an error here"},
    {"echo 'out of cheese'; exit 4", "status 4: out of cheese"},
    {"kill -s KILL $$", "failed with status 137"},
    {"kill -s KILL 0", "cannot run"},
    {"exit 0", "does not load"},
    {"echo rubbish >kernel.so", "does not load"},
    {": >\"$TMPDIR/left behind\"; exit 1", "failed with status 1"},
};

START_TEST(a_bad_compiler_is_explained) {
  use_mock(bad_compilers[_i].script);
  const char *why = refusal(recipe_for(1));
  assert_contains(why, bad_compilers[_i].reason);
  ck_assert_int_eq(count_in(ENTRIES, ""), 0);
}
END_TEST

START_TEST(a_talkative_compiler_is_not_held_up) {
  use_mock("dd if=/dev/zero bs=1024 count=2048; real \"$@\"");
  assert_builds(5);
}
END_TEST

static const char *entry_file(const char *name) {
  Text pattern = {0};
  text_printf(&pattern, ENTRIES "/*/%s", name);
  glob_t found;
  ck_assert(glob(pattern.bytes, 0, NULL, &found) == 0 && found.gl_pathc == 1);
  return found.gl_pathv[0];
}

START_TEST(a_damaged_entry_is_missed_and_replaced) {
  assert_builds(9);
  const char *library = entry_file("kernel.so");
  Text bytes = {0};
  ck_assert(file_read(library, &bytes));
  bytes.bytes[bytes.length / 2] ^= 1;
  switch (_i) {
    case 0: ck_assert(file_replace(library, bytes.bytes, bytes.length)); break;
    case 1: ck_assert_int_eq(truncate(library, 1000), 0); break;
    case 2: ck_assert_int_eq(unlink(library), 0); break;
    default: put(entry_file("*.checksum"), "");
  }
  ck_assert_ptr_null(library_find(recipe_for(9)));
  assert_builds(9);
  ck_assert_int_eq(answer_of(library_find(recipe_for(9))), 9);
}
END_TEST

typedef enum { A_FILE, SHARED, NOT_OURS_TO_WRITE, FULL, UNLOADABLE, SPOILAGES } Spoilage;

static void spoil_cache(Spoilage how) {
  if (how != A_FILE) ck_assert(folder_make(ENTRIES));
  switch (how) {
    case A_FILE: put(CACHE, ""); break;
    case SHARED: ck_assert_int_eq(chmod(ENTRIES, 0777), 0); break;
    // Only root can give a folder away, and only others are stopped by a read-only one.
    case NOT_OURS_TO_WRITE:
      ck_assert_int_eq(geteuid() == 0 ? chown(ENTRIES, 1, 1) : chmod(ENTRIES, 0500), 0);
      break;
    case FULL: use_mock("case $PWD in *-entries/*) exit 1; esac; real \"$@\""); break;
    default: use_mock("case $PWD in *-entries/*) : >kernel.so; exit; esac; real \"$@\"");
  }
}

START_TEST(an_unusable_cache_is_done_without) {
  spoil_cache((Spoilage)_i);
  assert_builds(4);
  ck_assert_ptr_null(library_find(recipe_for(4)));
  ck_assert_int_eq(count_in(ENTRIES, ""), 0);
}
END_TEST

START_TEST(a_temporary_folder_is_needed_only_without_a_cache) {
  setenv("TMPDIR", whole_path("absent"), true);
  assert_builds(1);
  spoil_cache(SHARED);
  ck_assert_str_eq(refusal(recipe_for(1)),
                   "cannot make a temporary folder: No such file or directory");
}
END_TEST

static void *build_number(void *number) {
  return library_build(recipe_for(*(int *)number), &(Text){0});
}

START_TEST(processes_and_threads_may_race) {
  enum { THREADS = 4, SOURCES = 2 };
  pid_t child = check_fork();
  pthread_t threads[THREADS];
  int numbers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    numbers[i] = i % SOURCES;
    ck_assert_int_eq(pthread_create(&threads[i], NULL, build_number, &numbers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) {
    void *library;
    pthread_join(threads[i], &library);
    ck_assert_int_eq(answer_of(library), numbers[i]);
  }
  if (!child) _exit(0);
  int status;
  ck_assert(waitpid(child, &status, 0) == child && status == 0);
  ck_assert_int_eq(count_in(ENTRIES, ""), SOURCES);
}
END_TEST

void add_building_tests(TCase *tests) {
  tcase_add_test(tests, what_was_built_is_found_without_the_compiler);
  tcase_add_test(tests, the_key_covers_source_flags_and_compiler);
  tcase_add_test(tests, code_may_call_the_c_libraries);
  tcase_add_test(tests, a_toolchain_that_cannot_link_quickly_still_serves);
  tcase_add_test(tests, compilers_are_sought_in_order);
  tcase_add_test(tests, a_missing_compiler_is_named);
  tcase_add_test(tests, an_error_in_the_source_is_quoted);
  tcase_add_loop_test(tests, a_bad_compiler_is_explained, 0, COUNT_OF(bad_compilers));
  tcase_add_test(tests, a_talkative_compiler_is_not_held_up);
  tcase_add_loop_test(tests, a_damaged_entry_is_missed_and_replaced, 0, 4);
  tcase_add_loop_test(tests, an_unusable_cache_is_done_without, 0, SPOILAGES);
  tcase_add_test(tests, a_temporary_folder_is_needed_only_without_a_cache);
  tcase_add_test(tests, processes_and_threads_may_race);
}
