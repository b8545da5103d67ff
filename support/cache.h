// The user's cache of built things, under CUEMU_CACHE. An entry appears by one rename and carries
// a checksum, so parallel processes, a kill in mid-write and a damaged file cost at most a miss.
#ifndef CUEMU_SUPPORT_CACHE_H
#define CUEMU_SUPPORT_CACHE_H

#include "support/digest.h"
#include "support/text.h"

enum { CACHE_LIMIT_BYTES = 256 << 20 };

// Gives the folder of entries, making it if need be. Returns null, or why it cannot be used.
const char *cache_locate(Text *folder);
// The same, for entries that are run or loaded.
const char *cache_locate_for_code(Text *folder);

// Small values. A write that fails is simply not remembered.
bool cache_read(Digest key, Text *value);
void cache_write(Digest key, const void *bytes, size_t length);

// Files that are used in place, such as programs: fill a draft folder, then publish it. `name` is
// its main file, whose path comes back. An entry that is there already wins over the draft. After
// a failure to publish, the draft is still the caller's.
bool cache_find(Digest key, const char *name, Text *path);
bool cache_start_draft(Text *draft);
bool cache_publish(const char *draft, Digest key, const char *name, Text *path);

// Removes what was used longest ago until the rest fits. Publishing does this, once a minute.
void cache_trim(uint64_t limit_bytes);

#endif
