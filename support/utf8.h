// Tells well-formed UTF-8 from other bytes.
#ifndef CUEMU_SUPPORT_UTF8_H
#define CUEMU_SUPPORT_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The length of the character that starts here, in a NUL-ended text; 0 if it is not well formed.
static inline size_t utf8_length(const char *text) {
  static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  if (*bytes < 0x80) return 1;
  if (*bytes < 0xc0 || *bytes > 0xf4) return 0;
  size_t length = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
  uint32_t code = *bytes & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

#endif
