// The driver for libFuzzer, which .ci/fuzz builds. FUZZ_TARGET names the target.
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

// NOLINTBEGIN(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const Target *target;
  const char *name = target ? NULL : getenv("FUZZ_TARGET");
  if (!target) target = target_named(name ? name : "");
  target_run(target, bytes, size);
  return 0;
}

// Half of the changes are libFuzzer's own. Ours borrow from an input that was met earlier.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
  enum { MUTANTS_OF_ONE_LENDER = 64 };
  static Text earlier;
  Random random = {seed};
  if (seed % MUTANTS_OF_ONE_LENDER == 0) {
    text_free(&earlier);
    text_append(&earlier, (const char *)bytes, size);
  }
  if (seed % 2 == 0 || size > capacity) return LLVMFuzzerMutate(bytes, size, capacity);
  size = mutate((char *)bytes, size, capacity, text_string(&earlier), earlier.length, &random);
  return size ? size : LLVMFuzzerMutate(bytes, size, capacity);
}
// NOLINTEND(readability-identifier-naming)
