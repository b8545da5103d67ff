// Text files as editors save them.
#ifndef CUEMU_SUPPORT_TEXT_FILE_H
#define CUEMU_SUPPORT_TEXT_FILE_H

#include "support/text.h"

// As file_read, but UTF-16 becomes UTF-8, lines end in \n, and a byte-order mark at the start and
// DOS's end-of-file mark are dropped. Other bytes stay as they are.
bool text_file_read(const char *path, Text *contents);

#endif
