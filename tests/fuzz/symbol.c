// A kernel's name, mangled or as a demangler writes it, and the list of types that --type takes.
#include <string.h>

#include "support/demangle.h"
#include "tests/fuzz/fuzz.h"
#include "tools/compare/signature.h"
#include "tools/step/common.h"

bool fuzz_symbol(const char *bytes, size_t size) {
  char plain[PLAIN_NAME_SIZE];
  REQUIRE(strnlen(demangle(bytes, plain), sizeof plain) < sizeof plain);
  REQUIRE(name_matches(plain, plain) || strncmp(plain, "::", 2) == 0);
  bool understood = strncmp(plain, bytes, sizeof plain - 1) != 0;

  Signature signature = signature_parse(bytes);
  name_matches(plain, signature.name);
  for (unsigned i = 0; i < signature.parameter_count && i < MAX_NAMED_PARAMETERS; i++)
    REQUIRE((uint64_t)signature.parameters[i].start + signature.parameters[i].length <= size);
  for (unsigned i = 0; i < signature.pointer_count; i++)
    REQUIRE(signature.pointers[i].position < signature.parameter_count);

  ElementLayout element;
  if (!element_layout_parse(bytes, &element)) return understood || signature.parameter_count;
  for (unsigned i = 0; i < element.field_count; i++)
    REQUIRE(element.fields[i].offset + type_info[element.fields[i].type].size <= element.size);
  return true;
}
