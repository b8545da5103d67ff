// The files of numbers that `cuemu launch` reads. The input's size picks the type and the options.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/launch/values.h"
#include "support/message.h"
#include "tests/fuzz/fuzz.h"

enum { NUMBER_TYPES = TYPE_DOUBLE - TYPE_INT8 + 1, MOST_CHECKED = 8 };

// What the command prints, it must read back as the same value.
static void check_printing(ElementType type, const unsigned char *bytes) {
  char text[VALUE_TEXT_SIZE];
  unsigned char again[sizeof(uint64_t)];
  REQUIRE(!number_read(number_text(type, bytes, text), type, again));
  REQUIRE(isnan(strtod(text, NULL)) || memcmp(bytes, again, type_info[type].size) == 0);
}

bool fuzz_numbers(const char *bytes, size_t size) {
  Values values = {.type = (ElementType)(TYPE_INT8 + size % NUMBER_TYPES)};
  FileOptions options = {.column_major = size % 7 == 0, .decimal_comma = size % 5 == 0};
  unsigned problems = message_problem_count();
  bool read = values_read_file(fuzz_file(0, bytes, size), options, &values);
  // One error if it fails; and either way, perhaps the warning of an empty row below the heading.
  unsigned warnings = message_problem_count() - problems - !read;
  REQUIRE(warnings <= 1);
  if (read) REQUIRE(values.count && values.count <= size);
  for (size_t i = 0; read && i < values.count && i < MOST_CHECKED; i++)
    check_printing(values.type, values.bytes + i * type_info[values.type].size);
  return read;
}
