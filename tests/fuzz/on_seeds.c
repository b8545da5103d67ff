// The driver for the default suite. Each target gets its inputs, every finding among them, and then
// mutants of those: the same ones in each run. `on-seeds TARGET` runs one alone.
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"
#include "tests/fuzz/fuzz.h"

enum { LONGEST_INPUT = 1 << 14, MOST_SEEDS = 128, MOST_CHANGES = 3 };
#define KEPT_INPUT "fuzz-failure"

static char input[LONGEST_INPUT];
static size_t input_size;

static void keep_input(int signal_number) {
  static const char note[] = "the input is now in " KEPT_INPUT "\n";
  int file = open(KEPT_INPUT, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  bool told =
      write(file, input, input_size) >= 0 && write(STDOUT_FILENO, note, sizeof note - 1) > 0;
  _exit(told ? EXIT_FAILURE : 128 + signal_number);
}

static int is_visible(const struct dirent *entry) { return *entry->d_name != '.'; }

static unsigned read_seeds(const Target *target, Text seeds[MOST_SEEDS]) {
  Text folder = {0};
  text_printf(&folder, "%s/%s", fuzz_path("inputs"), target->name);
  struct dirent **entries;
  int count = scandir(text_string(&folder), &entries, is_visible, alphasort);
  REQUIRE(count > 0 && count <= MOST_SEEDS);
  for (int i = 0; i < count; i++) {
    Text path = {0};
    text_printf(&path, "%s/%s", text_string(&folder), entries[i]->d_name);
    REQUIRE(file_read_at_most(text_string(&path), LONGEST_INPUT, &seeds[i]));
    text_free(&path);
    free(entries[i]);
  }
  free((void *)entries);
  text_free(&folder);
  return (unsigned)count;
}

static void run(const Target *target) {
  Text seeds[MOST_SEEDS] = {0};
  unsigned count = read_seeds(target, seeds), accepted = 0, total = count + target->mutants;
  Random random = random_named(target->name);
  for (unsigned i = 0; i < total; i++) {
    input_size = seeds[i % count].length;
    memcpy(input, text_string(&seeds[i % count]), input_size);
    unsigned changes = i < count ? 0 : 1 + random_below(&random, MOST_CHANGES);
    while (changes--) {
      const Text *other = &seeds[random_below(&random, count)];
      input_size =
          mutate(input, input_size, sizeof input, text_string(other), other->length, &random);
    }
    accepted += target_run(target, input, input_size);
  }
  printf("%s: %u of %u inputs accepted\n", target->name, accepted, total);
  fflush(stdout);
  // Otherwise the seeds have gone stale, or the parser refuses nothing.
  REQUIRE(accepted > total / 50 && accepted < total);
  for (unsigned i = 0; i < count; i++) text_free(&seeds[i]);
}

int main(int count, char **arguments) {
  static const int signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  for (size_t i = 0; i < COUNT_OF(signals); i++) signal(signals[i], keep_input);
  REQUIRE(freopen("/dev/null", "w", stderr));
#define TARGET(name, mutants)                                                                      \
  if (count < 2 || target_named(arguments[1]) == target_named(#name)) run(target_named(#name));
#include "tests/fuzz/targets.def"
#undef TARGET
  return EXIT_SUCCESS;
}
