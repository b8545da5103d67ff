// The program's allocations, and how messages speak of addresses.
#ifndef CUEMU_API_MEMORY_H
#define CUEMU_API_MEMORY_H

#include "backend-emu/api/device.h"

typedef struct {
  Handle handle; // keyed by the address
  Region *region;
  struct Pool *pool;
  bool retired; // the program has freed it, and it is waiting for its last users
  // While the count of finished kernels is still this, nothing has written here.
  uint64_t blank_until;
} Allocation;

extern const HandleType allocation_type;

cudaError_t allocation_create(RegionKind kind, size_t size, Device *device, Allocation **made);
// Finds what a call that frees device memory was given, explaining a failure.
cudaError_t allocation_to_free(void *pointer, Allocation **found);
// Freeing has two steps: the first gives back the allocation's share of the card, and the second,
// once nothing uses it, its bytes.
void allocation_retire(Allocation *allocation);
void allocation_destroy(Allocation *allocation, const CallSite *site);

// Whether a region still has the zeros that it was made with, so that clearing it would only make
// its pages cost memory.
bool region_is_blank(const Region *region);
void region_note_written(const Region *region);
void memory_note_kernel_finished(void);

// The live region that holds all of a range, or null.
static inline const Region *region_holding(uint64_t address, uint64_t size) {
  const Region *region = region_at(address);
  return region && size <= region->base + region->size - address ? region : NULL;
}

// Whether the host can use a region's addresses itself.
static inline bool is_host_visible(const Region *region) {
  return region->base == (uintptr_t)region->host;
}

// address.c
// Adds a phrase such as "12 bytes into a 400-byte device allocation made at sum.cu:9". The first
// needs no lock.
void describe_position(Text *text, const Region *region, uint64_t address);
void describe_address(Text *text, uint64_t address);
// Refuses the current call with cudaErrorInvalidValue: "SUBJECT is ADDRESS; ADVICE".
cudaError_t refuse_address(const char *subject, uint64_t address, const char *advice);

// host_fault.c
// From now on, explains the crash when the host touches device memory.
void host_faults_explain(void);

// pool.c
void pool_forget(Allocation *allocation);

#endif
