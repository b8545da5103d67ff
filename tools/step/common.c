#include "tools/step/common.h"

#include <stdlib.h>
#include <string.h>

#include "support/message.h"

void *must_have(void *allocated) {
  if (allocated) return allocated;
  message(MESSAGE_ERROR, "the stepper has run out of memory");
  _Exit(EXIT_FAILURE);
}

bool read_count(const char *text, uint32_t *count) {
  if (!*text || text[strspn(text, "0123456789")]) return false;
  unsigned long long number = strtoull(text, NULL, 10);
  *count = (uint32_t)number;
  return number <= INT32_MAX;
}

static const char *skip_arguments(const char *at) {
  unsigned depth = 0;
  do {
    depth += *at == '<';
    depth -= *at == '>';
  } while (*++at && depth);
  return at;
}

static bool matches_from(const char *typed, const char *full) {
  while (*typed || *full) {
    if (*typed == *full) {
      typed++;
      full++;
    } else if (*typed == ' ') {
      typed++;
    } else if (*full == ' ') {
      full++;
    } else if (*full == '<') {
      full = skip_arguments(full);
    } else {
      return false;
    }
  }
  return true;
}

bool name_matches(const char *typed, const char *full) {
  if (strncmp(typed, "::", 2) == 0) return matches_from(typed + 2, full);
  while (!matches_from(typed, full)) {
    if (!(full = strstr(full, "::"))) return false;
    full += 2;
  }
  return true;
}

bool path_matches(const char *typed, const char *full) {
  size_t length = strlen(typed), whole = strlen(full);
  return length <= whole && strcmp(typed, full + whole - length) == 0 &&
         (length == whole || full[whole - length - 1] == '/');
}
