// Turns -arch, -code and -gencode into a list of -gencode flags that nvcc 13 accepts.
#include "cc/architectures.h"

#include <stdlib.h>

// The emulator's level is the clang route's, so that both routes take the same programs.
enum { OLDEST_ACCEPTED = 75, EMULATED = 80 };

typedef struct {
  Words flags;
  const char *oldest; // the lowest virtual architecture so far
} Targets;

// What follows sm_ or compute_, such as 90a.
static const char *level_of(const char *name) {
  const char *bar = strchr(name, '_');
  return bar ? bar + 1 : "";
}

static long number_of(const char *name) { return strtol(level_of(name), NULL, 10); }

// A name that makes no sense is left for nvcc to reject.
static const char *raised(const char *name) {
  if (!number_of(name) || number_of(name) >= OLDEST_ACCEPTED) return name;
  return string_printf("%.*s%d", (int)(level_of(name) - name), name, OLDEST_ACCEPTED);
}

static void add_target(Targets *targets, const char *virtual, const char *code) {
  virtual = raised(virtual);
  if (starts_with(virtual, "sm_")) virtual = string_printf("compute_%s", level_of(virtual));
  code = code ? raised(code) : virtual;
  if (starts_with(code, "lto_")) code = string_printf("sm_%s", level_of(code));
  words_add_once(&targets->flags, string_printf("-gencode=arch=%s,code=%s", virtual, code));
  if (!targets->oldest || number_of(virtual) < number_of(targets->oldest))
    targets->oldest = virtual;
}

// arch=compute_70,code=[sm_70,compute_70]
static void add_specification(Targets *targets, const char *specification) {
  Words parts = words_split(specification, "=,[]\"\\ "), codes = {0};
  const char *virtual = NULL;
  for (size_t i = 0; i < parts.count; i++) {
    if (equal(parts.items[i], "arch"))
      virtual = parts.items[++i];
    else if (!equal(parts.items[i], "code"))
      words_add(&codes, parts.items[i]);
  }
  if (!virtual || !codes.count) words_add(&targets->flags, "-gencode", specification);
  for (size_t i = 0; virtual && i < codes.count; i++) add_target(targets, virtual, codes.items[i]);
}

bool architecture_is_open(const Options *options) {
  return options->architecture ? equal(options->architecture, "native")
                               : !options->generated_codes.count;
}

int default_ptx_level(int native) { return native && native < EMULATED ? native : EMULATED; }

Words architecture_flags(const Options *options, int native) {
  Targets targets = {0};
  const char *architecture = options->architecture;
  for (size_t i = 0; i < options->generated_codes.count; i++)
    add_specification(&targets, options->generated_codes.items[i]);

  if (architecture_is_open(options)) {
    int real = native ? native : EMULATED;
    int virtual = architecture ? real : default_ptx_level(native);
    add_target(&targets, string_printf("compute_%d", virtual), string_printf("sm_%d", real));
  } else if (architecture && !number_of(architecture)) {
    // Such as all and all-major, whose own PTX is for the newest GPU.
    words_add(&targets.flags, string_printf("-arch=%s", architecture));
    add_target(&targets, string_printf("compute_%d", EMULATED), NULL);
  } else if (architecture) {
    for (size_t i = 0; i < options->codes.count; i++)
      add_specification(&targets,
                        string_printf("arch=%s,code=%s", architecture, options->codes.items[i]));
    if (!options->codes.count) {
      add_target(&targets, architecture, architecture);
      add_target(&targets, architecture, NULL);
    }
  }
  if (targets.oldest) add_target(&targets, targets.oldest, NULL);
  return targets.flags;
}
