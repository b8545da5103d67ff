// Advice about managed memory, and prefetching it. That memory is in one place here, so a hint
// moves nothing: it is checked, and remembered page by page for the program to read back.
#include "backend-emu/api/memory.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"

enum { HINT_PAGE_BYTES = 4096 };

typedef struct {
  struct cudaMemLocation preferred, prefetched;
  uint64_t accessed_by; // see accessor_bit
  bool read_mostly;
} PageHints;

typedef struct {
  PageHints *first, *end;
} Pages;

static const struct cudaMemLocation nowhere = {cudaMemLocationTypeInvalid, 0};

static cudaError_t pages_find(const void *pointer, size_t size, Pages *pages) {
  uintptr_t address = (uintptr_t)pointer;
  Region *region = region_holding(address, size) ? region_at(address) : NULL;
  *pages = (Pages){0};
  if (!size) return cudaErrorInvalidValue;
  if (!region || region->kind != REGION_MANAGED) {
    refuse_address("the pointer", address, "the range must lie within managed memory");
    return cudaErrorInvalidValue;
  }
  if (!region->hints) region->hints = calloc(region->size / HINT_PAGE_BYTES + 1, sizeof(PageHints));
  PageHints *all = region->hints;
  if (!all) return cudaErrorMemoryAllocation;
  uint64_t offset = address - region->base;
  *pages = (Pages){all + offset / HINT_PAGE_BYTES, all + (offset + size - 1) / HINT_PAGE_BYTES + 1};
  return cudaSuccess;
}

// The host has one NUMA node, as far as hints go.
static cudaError_t normalise(struct cudaMemLocation *location) {
  switch (location->type) {
    case cudaMemLocationTypeDevice:
      return device_exists(location->id) ? cudaSuccess : cudaErrorInvalidDevice;
    case cudaMemLocationTypeHost: location->id = cudaCpuDeviceId; return cudaSuccess;
    case cudaMemLocationTypeHostNuma: return cudaSuccess;
    case cudaMemLocationTypeHostNumaCurrent:
      *location = (struct cudaMemLocation){cudaMemLocationTypeHostNuma, 0};
      return cudaSuccess;
    default: return cudaErrorInvalidValue;
  }
}

static int device_number(struct cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeInvalid) return cudaInvalidDeviceId;
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

static uint64_t accessor_bit(int device) { return (uint64_t)1 << (device - cudaCpuDeviceId); }

cudaError_t emu_cudaMemPrefetchAsync(const void *pointer, size_t size,
                                     struct cudaMemLocation location, unsigned flags,
                                     cudaStream_t stream) {
  Stream *found;
  Pages pages;
  TRY(stream_find(stream, &found));
  TRY(normalise(&location));
  if (flags) return cudaErrorInvalidValue;
  TRY(pages_find(pointer, size, &pages));
  for (PageHints *page = pages.first; page < pages.end; page++) page->prefetched = location;
  return cudaSuccess;
}

cudaError_t emu_cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                              struct cudaMemLocation location) {
  Pages pages;
  if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
    return cudaErrorInvalidValue;
  if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
    TRY(normalise(&location));
  TRY(pages_find(pointer, size, &pages));
  for (PageHints *page = pages.first; page < pages.end; page++) {
    switch (advice) {
      case cudaMemAdviseSetReadMostly: page->read_mostly = true; break;
      case cudaMemAdviseUnsetReadMostly: page->read_mostly = false; break;
      case cudaMemAdviseSetPreferredLocation: page->preferred = location; break;
      case cudaMemAdviseUnsetPreferredLocation: page->preferred = nowhere; break;
      case cudaMemAdviseSetAccessedBy:
        page->accessed_by |= accessor_bit(device_number(location));
        break;
      case cudaMemAdviseUnsetAccessedBy:
        page->accessed_by &= ~accessor_bit(device_number(location));
        break;
    }
  }
  return cudaSuccess;
}

cudaError_t emu_cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                         unsigned flags) {
  Stream *found;
  Pages pages;
  TRY(stream_find(stream, &found));
  bool valid = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
               (flags == cudaMemAttachSingle && found != found->device->legacy_stream);
  // No size means all of the allocation.
  return valid ? pages_find(pointer, larger(size, 1), &pages) : cudaErrorInvalidValue;
}

static struct cudaMemLocation agreed(struct cudaMemLocation a, struct cudaMemLocation b) {
  return a.type == b.type && a.id == b.id ? a : nowhere;
}

static PageHints true_of_all(Pages pages) {
  PageHints common = *pages.first;
  for (const PageHints *page = pages.first; page < pages.end; page++) {
    common.preferred = agreed(common.preferred, page->preferred);
    common.prefetched = agreed(common.prefetched, page->prefetched);
    common.accessed_by &= page->accessed_by;
    common.read_mostly &= page->read_mostly;
  }
  return common;
}

static void list_accessors(uint64_t accessed_by, int *list, size_t count) {
  size_t listed = 0;
  for (int device = cudaCpuDeviceId; device < device_count && listed < count; device++)
    if (accessed_by & accessor_bit(device)) list[listed++] = device;
  while (listed < count) list[listed++] = cudaInvalidDeviceId;
}

static int id_of(struct cudaMemLocation location) {
  return location.type == cudaMemLocationTypeInvalid ? cudaInvalidDeviceId : location.id;
}

cudaError_t emu_cudaMemRangeGetAttribute(void *value, size_t valueSize,
                                         enum cudaMemRangeAttribute attribute, const void *pointer,
                                         size_t size) {
  Pages pages;
  TRY(pages_find(pointer, size, &pages));
  PageHints hints = true_of_all(pages);
  size_t count = valueSize / sizeof(int);
  if (!value || !count || valueSize % sizeof(int) ||
      (count > 1 && attribute != cudaMemRangeAttributeAccessedBy))
    return refuse(cudaErrorInvalidValue, "the answer is one int, or several for AccessedBy");
  int *answer = value;
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly: *answer = hints.read_mostly; break;
    case cudaMemRangeAttributeAccessedBy: list_accessors(hints.accessed_by, answer, count); break;
    case cudaMemRangeAttributePreferredLocation: *answer = device_number(hints.preferred); break;
    case cudaMemRangeAttributePreferredLocationType: *answer = (int)hints.preferred.type; break;
    case cudaMemRangeAttributePreferredLocationId: *answer = id_of(hints.preferred); break;
    case cudaMemRangeAttributeLastPrefetchLocation:
      *answer = device_number(hints.prefetched);
      break;
    case cudaMemRangeAttributeLastPrefetchLocationType: *answer = (int)hints.prefetched.type; break;
    case cudaMemRangeAttributeLastPrefetchLocationId: *answer = id_of(hints.prefetched); break;
    default: return cudaErrorInvalidValue;
  }
  return cudaSuccess;
}

cudaError_t emu_cudaMemRangeGetAttributes(void **values, size_t *valueSizes,
                                          enum cudaMemRangeAttribute *attributes, size_t count,
                                          const void *pointer, size_t size) {
  if (!values || !valueSizes || !attributes || !count) return cudaErrorInvalidValue;
  for (size_t i = 0; i < count; i++)
    TRY(emu_cudaMemRangeGetAttribute(values[i], valueSizes[i], attributes[i], pointer, size));
  return cudaSuccess;
}
