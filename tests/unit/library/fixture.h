// Each test of jit/library.h has a folder of its own, with a cache, a TMPDIR and a mock compiler.
#ifndef CUEMU_TESTS_LIBRARY_FIXTURE_H
#define CUEMU_TESTS_LIBRARY_FIXTURE_H

#include <check.h>

#include "backend-emu/jit/library.h"

// Relative to the test's folder, which is the current one.
#define CACHE "-the cache"
#define ENTRIES CACHE "/cuemu-entries"
#define TEMPORARY "-temporary 'files'"
#define MOCK "-mock $(cc)"

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, text)

const char *whole_path(const char *name);
void put(const char *path, const char *text);
const char *contents(const char *path);
// How many names in a folder start so, dot files aside.
int count_in(const char *folder, const char *start);
void assert_no_litter(void);
// Gives other processes a moment.
void nap(void);

// Makes a shell script the compiler. $HERE is the test's folder, and `real` does the compiling.
void use_mock(const char *script);
int mock_runs(void);

// A source whose function `answer` gives this number.
LibraryRecipe recipe_for(int number);
int answer_of(void *library);
// Builds recipe_for(number), and checks its answer.
void assert_builds(int number);
// Why a build that must fail did.
const char *refusal(LibraryRecipe recipe);

void add_building_tests(TCase *tests);
void add_host_tests(TCase *tests);

#endif
