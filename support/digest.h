// A fast 128-bit fingerprint, for cache keys and for noticing damage. It is not cryptographic.
#ifndef CUEMU_SUPPORT_DIGEST_H
#define CUEMU_SUPPORT_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zero-initialised, it is the digest of nothing.
typedef struct {
  uint64_t high, low;
} Digest;

typedef struct {
  char digits[33];
} DigestName;

// Where one piece ends counts: "ab", "c" differs from "a", "bc".
void digest_add(Digest *digest, const void *bytes, size_t length);
// Null differs from the empty string.
void digest_add_string(Digest *digest, const char *string);
// Adds a file's contents, or its absence, or that it is a folder. For a large file, its size and
// times stand in.
void digest_add_file(Digest *digest, const char *path);
// Adds only its size and times, or its absence.
void digest_add_stamp(Digest *digest, const char *path);

DigestName digest_name(Digest digest);

#endif
