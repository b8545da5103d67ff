// Targets that give any bytes to one of our parsers, use the result as the product would, and abort
// if it breaks a promise. Two drivers run them: on_libfuzzer.c and on_seeds.c.
#ifndef CUEMU_FUZZ_FUZZ_H
#define CUEMU_FUZZ_FUZZ_H

#include "backend-emu/ir/ir.h"
#include "support/text.h"
#include "tests/differential/random.h"

// Each returns whether the parser accepted the input. A NUL follows the bytes, and nothing else.
typedef bool Fuzz(const char *bytes, size_t size);

#define TARGET(name, mutants) Fuzz fuzz_##name;
#include "tests/fuzz/targets.def"
#undef TARGET

typedef struct {
  const char *name;
  Fuzz *fuzz;
  unsigned mutants;
} Target;

// harness.c
// Ends the process if there is none of that name.
const Target *target_named(const char *name);
bool target_run(const Target *target, const void *bytes, size_t size);
// A path within tests/fuzz, which the variable srcdir leads to.
const char *fuzz_path(const char *name);
// Writes the bytes to a file of this process's own, and returns its path. There are two of them.
const char *fuzz_file(unsigned which, const void *bytes, size_t size);
_Noreturn void fuzz_fail(const char *file, int line, const char *promise);

#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #promise))

// mutate.c: one change in place, which may borrow from another input. Returns the new size.
size_t mutate(char *bytes, size_t size, size_t capacity, const char *other, size_t other_size,
              Random *random);

// ptx.c: returns whether any kernel could be lowered.
bool lower_kernels(const PtxModule *module, IrWatch watch);

#endif
