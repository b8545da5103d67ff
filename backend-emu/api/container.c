// A container is a header and a row of entries, each a header and a payload; all little-endian.
#include "backend-emu/api/container.h"

#include <stdint.h>
#include <string.h>

#include "runtime/image.h"

// Offsets of fields, and the least size of each header.
enum { HEADER_SIZE = 6, ENTRIES_SIZE = 8, HEADER_BYTES = 16 };
enum {
  ENTRY_KIND = 0,
  ENTRY_HEADER_SIZE = 4,
  ENTRY_PAYLOAD_SIZE = 8,
  ENTRY_ARCHITECTURE = 28,
  ENTRY_FLAGS = 40,
  ENTRY_BYTES = 48
};
enum { KIND_PTX = 1, FLAGS_COMPRESSED = 0x8000 | 0x2000, NEWEST_ARCHITECTURE = 89 };

static uint64_t read_number(const unsigned char *bytes, int size) {
  uint64_t number = 0;
  while (size--) number = number << 8 | bytes[size];
  return number;
}

// Past the newest, older is better.
static int64_t preference(uint64_t architecture) {
  return architecture <= NEWEST_ARCHITECTURE ? (int64_t)architecture : -(int64_t)architecture;
}

ContainerStatus container_find_ptx(const void *container, size_t available, const char **text,
                                   size_t *length) {
  const unsigned char *at = container;
  if (available < HEADER_BYTES || memcmp(at, CONTAINER_MAGIC, strlen(CONTAINER_MAGIC)) != 0)
    return CONTAINER_DAMAGED;
  uint64_t header = read_number(at + HEADER_SIZE, 2), left = read_number(at + ENTRIES_SIZE, 8);
  if (header < HEADER_BYTES || header > available || left > available - header)
    return CONTAINER_DAMAGED;

  ContainerStatus status = CONTAINER_NO_PTX;
  int64_t best = INT64_MIN;
  for (at += header; left;) {
    if (left < ENTRY_BYTES) return CONTAINER_DAMAGED;
    header = read_number(at + ENTRY_HEADER_SIZE, 4);
    uint64_t payload = read_number(at + ENTRY_PAYLOAD_SIZE, 8);
    if (header < ENTRY_BYTES || header > left || payload > left - header) return CONTAINER_DAMAGED;

    bool is_ptx = read_number(at + ENTRY_KIND, 2) == KIND_PTX;
    int64_t rank = preference(read_number(at + ENTRY_ARCHITECTURE, 4));
    if (is_ptx && read_number(at + ENTRY_FLAGS, 8) & FLAGS_COMPRESSED) {
      if (status != CONTAINER_OK) status = CONTAINER_COMPRESSED;
    } else if (is_ptx && rank > best) {
      best = rank;
      status = CONTAINER_OK;
      *text = (const char *)at + header;
      *length = strnlen(*text, payload);
    }
    at += header + payload;
    left -= header + payload;
  }
  return status;
}

const char *container_problem(ContainerStatus status) {
  switch (status) {
    case CONTAINER_NO_PTX:
      return "nvcc left only GPU machine code, and the emulator needs PTX; build with cuemu-cc, "
             "or give nvcc -arch=compute_80 --no-compress";
    case CONTAINER_COMPRESSED:
      return "nvcc compressed the PTX; build with cuemu-cc, or give nvcc --no-compress";
    default: return "nvcc's container of device code is damaged, or of an unknown form";
  }
}
