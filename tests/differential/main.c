// The differential test: holds the emulator to the answers that a GPU gave. See docs/testing.md.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "tests/differential/case.h"
#include "tests/differential/random.h"

#define RECORDING_FORMAT "cuemu differential recording, format 1"

enum { RECORDED_PROGRAMS = 400, WRONG_USAGE = 2 };

static const char usage[] =
    "usage: %s COMMAND [CASE...]\n"
    "  check FILE   compare with a recording\n"
    "  record       print a recording\n"
    "  show         print each thread's operands and results\n"
    "  ptx          print the kernels as one module\n"
    "A case is a form such as add.rz.f32, a prefix such as 'cvt.*', program.SEED, or\n"
    "program.FIRST-LAST; indices.SEED is likewise. With none, all the forms and the recorded\n"
    "programs are taken; share.2/8 is the second of eight even shares of the forms.\n";

static Text recording;

static uint64_t without_payload(const Case *c, uint64_t cell) {
  return c->gives_doubles && (cell & INT64_MAX) > 0x7ff0000000000000 ? INT64_MAX : cell;
}

static uint32_t hash_results(const Case *c) {
  uint64_t hash = 0;
  for (unsigned column = 0; column < c->result_count; column++)
    for (unsigned row = 0; row < c->rows; row++)
      hash = scramble(hash + without_payload(c, c->results[column][row]) + 1);
  return (uint32_t)hash;
}

static bool check(Case *c) {
  if (!device_run(c)) return false;
  if (is_approximate(c)) return is_within_bounds(c);
  char key[CASE_NAME_SIZE + 2];
  snprintf(key, sizeof key, "\n%s ", c->name);
  const char *line = strstr(text_string(&recording), key);
  if (line && strtoul(line + strlen(key), NULL, 16) == hash_results(c)) return true;
  fprintf(stderr, "%s: %s\n", c->name, line ? "differs from the recording" : "is not recorded");
  return false;
}

static bool record(Case *c) {
  if (!device_run(c)) return false;
  if (is_approximate(c)) return is_within_bounds(c);
  printf("%s %08" PRIx32 "\n", c->name, hash_results(c));
  return true;
}

static bool show(Case *c) {
  if (!device_run(c)) return false;
  for (unsigned row = 0; row < c->rows; row++) {
    printf("%s %u:", c->name, row);
    for (unsigned i = 0; i < c->operand_count; i++) printf(" %" PRIx64, c->operands[i][row]);
    printf(" ->");
    for (unsigned i = 0; i < c->result_count; i++)
      printf(" %" PRIx64, without_payload(c, c->results[i][row]));
    putchar('\n');
  }
  return true;
}

static bool print_ptx(Case *c) {
  return fputs(text_string(&c->ptx) + strlen(MODULE_HEADER), stdout) != EOF;
}

typedef struct {
  bool (*visit)(Case *c);
  unsigned visited, failed;
} Tour;

static void visit(Tour *tour, void (*build)(unsigned, Case *), unsigned index) {
  static Case c;
  text_add(&c.ptx, MODULE_HEADER);
  build(index, &c);
  if (c.ptx.failed) fprintf(stderr, "%s: out of memory\n", c.name);
  tour->visited++;
  tour->failed += c.ptx.failed || !tour->visit(&c);
  text_free(&c.ptx);
  c.ptx = (Text){0};
}

// `seeds` is SEED or FIRST-LAST.
static void visit_seeds(Tour *tour, void (*build)(unsigned, Case *), const char *seeds) {
  char *end;
  unsigned long first = strtoul(seeds, &end, 10);
  unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
  if (*end || last >= UINT32_MAX) return;
  for (unsigned long seed = first; seed <= last; seed++) visit(tour, build, (unsigned)seed);
}

static void visit_forms(Tour *tour, const char *wanted) {
  char name[CASE_NAME_SIZE];
  size_t length = strcspn(wanted, "*");
  for (unsigned index = 0; form_name(index, name); index++)
    if (strncmp(name, wanted, length) == 0 && (wanted[length] || !name[length]))
      visit(tour, form_build, index);
}

static void visit_share(Tour *tour, unsigned share, unsigned shares) {
  char name[CASE_NAME_SIZE];
  for (unsigned index = share - 1; form_name(index, name); index += shares)
    visit(tour, form_build, index);
}

static void visit_named(Tour *tour, const char *wanted) {
  static const char prefix[] = "program.", indices_prefix[] = "indices.", share_prefix[] = "share.";
  unsigned before = tour->visited;
  if (strncmp(wanted, prefix, strlen(prefix)) == 0) {
    visit_seeds(tour, program_build, wanted + strlen(prefix));
  } else if (strncmp(wanted, indices_prefix, strlen(indices_prefix)) == 0) {
    visit_seeds(tour, indices_build, wanted + strlen(indices_prefix));
  } else if (strncmp(wanted, share_prefix, strlen(share_prefix)) == 0) {
    char *end;
    unsigned long share = strtoul(wanted + strlen(share_prefix), &end, 10);
    unsigned long shares = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (!*end && share && share <= shares && shares < INT32_MAX)
      visit_share(tour, (unsigned)share, (unsigned)shares);
  } else {
    visit_forms(tour, wanted);
  }
  if (tour->visited > before) return;
  fprintf(stderr, "no case is named %s\n", wanted);
  tour->failed++;
}

static bool read_recording(const char *path) {
  static const char heading[] = RECORDING_FORMAT "\n";
  if (!file_read(path, &recording)) {
    fprintf(stderr, "cannot read %s: %s\n", path, strerror(errno));
    return false;
  }
  if (strncmp(text_string(&recording), heading, strlen(heading)) == 0) return true;
  fprintf(stderr, "%s does not begin with \"" RECORDING_FORMAT "\"\n", path);
  return false;
}

int main(int argc, char **argv) {
  const char *command = argc > 1 ? argv[1] : "";
  Tour tour = {0};
  int next = 2;
  if (strcmp(command, "check") == 0 && argc > 2) {
    if (!read_recording(argv[next++])) return EXIT_FAILURE;
    tour.visit = check;
  } else if (strcmp(command, "record") == 0) {
    const char *gpu = device_gpu_name();
    printf(RECORDING_FORMAT "\ndevice: %s\n", gpu ? gpu : "the emulator");
    tour.visit = record;
  } else if (strcmp(command, "show") == 0) {
    tour.visit = show;
  } else if (strcmp(command, "ptx") == 0) {
    fputs(MODULE_HEADER, stdout);
    tour.visit = print_ptx;
  } else {
    fprintf(stderr, usage, argv[0]);
    return WRONG_USAGE;
  }

  bool everything = next == argc;
  if (everything) visit_share(&tour, 1, 1);
  for (unsigned seed = 1; everything && seed <= RECORDED_PROGRAMS; seed++)
    visit(&tour, program_build, seed);
  while (next < argc) visit_named(&tour, argv[next++]);
  fprintf(stderr, "%u cases, %u failed\n", tour.visited, tour.failed);
  bool complete = !everything || tour.visit != check || device_finish();
  return complete && !tour.failed && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
