// The fingerprint of bytes and files.
#include "support/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "support/files.h"

enum { LARGEST_FILE_READ = 256 << 10 };

// Each step is one-to-one in the state, so a single changed word always changes the digest.
static void add_word(Digest *digest, uint64_t word) {
  uint64_t low = (digest->low ^ word) * 0x9e3779b97f4a7c15 + 1;
  low ^= low >> 32;
  uint64_t high = (digest->high + low) * 0xd6e8feb86659fd93;
  high ^= high >> 29;
  *digest = (Digest){.high = low, .low = high};
}

void digest_add(Digest *digest, const void *bytes, size_t length) {
  const char *next = bytes;
  size_t left = length;
  uint64_t word;
  for (; left >= sizeof word; left -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    add_word(digest, word);
  }
  word = 0;
  if (left) memcpy(&word, next, left);
  add_word(digest, word);
  add_word(digest, length);
}

void digest_add_string(Digest *digest, const char *string) {
  digest_add(digest, string, string ? strlen(string) + 1 : 0);
}

void digest_add_stamp(Digest *digest, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) status = (struct stat){0};
  uint64_t stamp[] = {(uint64_t)status.st_size, (uint64_t)status.st_mtime,
                      file_change_time(&status)};
  digest_add(digest, stamp, sizeof stamp);
}

void digest_add_file(Digest *digest, const char *path) {
  struct stat status;
  Text contents = {0};
  if (stat(path, &status) != 0) {
    digest_add_string(digest, NULL);
  } else if (!S_ISREG(status.st_mode)) {
    add_word(digest, status.st_mode & S_IFMT);
  } else if (status.st_size <= LARGEST_FILE_READ && file_read(path, &contents)) {
    digest_add(digest, text_string(&contents), contents.length + 1);
  } else {
    digest_add_stamp(digest, path);
  }
  text_free(&contents);
}

DigestName digest_name(Digest digest) {
  DigestName name;
  snprintf(name.digits, sizeof name.digits, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
  return name;
}
