// Undoes what differs between editors.
#include "support/text_file.h"

#include <string.h>

#include "support/files.h"
#include "support/input_limits.h"

static void add_utf8(Text *text, unsigned code) {
  static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text_append(text, &(char){(char)(leads[more] | code >> 6 * more)}, 1);
  while (more--) text_append(text, &(char){(char)(0x80 | (code >> 6 * more & 63))}, 1);
}

// Without a byte-order mark, it shows by the zero beside the first character.
static void convert_utf16(Text *text) {
  const unsigned char *bytes = (const unsigned char *)text_string(text);
  if (text->length < 2 || (bytes[0] + bytes[1] != 0xfe + 0xff && !bytes[0] == !bytes[1])) return;
  bool big_endian = bytes[0] == 0xfe || !bytes[0];
  Text converted = {.failed = text->failed};
  unsigned high = 0;
  for (size_t i = 0; i + 1 < text->length; i += 2) {
    unsigned unit = (unsigned)bytes[i + !big_endian] << 8 | bytes[i + big_endian];
    if (high && (unit & 0xfc00) == 0xdc00) unit = 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff));
    high = unit >> 10 == 0xd800 >> 10 ? unit : 0;
    if (!high) add_utf8(&converted, unit);
  }
  text_free(text);
  *text = converted;
}

bool text_file_read(const char *path, Text *contents) {
  Text raw = {0};
  bool done = file_read_at_most(path, MIB(LARGEST_TEXT_MIB), &raw);
  if (done) convert_utf16(&raw);
  const char *at = text_string(&raw), *end = at + (done ? raw.length : 0);
  if (done && strncmp(at, "\xef\xbb\xbf", 3) == 0) at += 3;
  while (at < end && end[-1] == '\x1a') end--;
  while (at < end) {
    const char *stop = memchr(at, '\r', (size_t)(end - at));
    text_append(contents, at, (size_t)((stop ? stop : end) - at));
    if (!stop) break;
    if (stop[1] != '\n') text_add(contents, "\n");
    at = stop + 1;
  }
  done = done && !raw.failed && !contents->failed;
  text_free(&raw);
  return done;
}
