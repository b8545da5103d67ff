// The emulated devices. All are the same model of card.
#ifndef CUEMU_API_DEVICE_H
#define CUEMU_API_DEVICE_H

#include "backend-emu/api/handle.h"
#include "support/targets.h"

enum { LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1 };

struct Device {
  int ordinal;
  unsigned flags;
  size_t limits[LIMIT_COUNT];
  enum cudaFuncCache cache_config;
  uint32_t peers; // a bit for each device whose memory kernels here may use
  uint64_t memory_used;
  struct Pool *default_pool, *current_pool;
  struct {
    uint64_t allocated, reserved, peaks[2];
  } graph_memory;

  ExecContext *context; // made when a module is first needed
  bool has_printed;
  // A fault stops the device at once. It becomes every call's error only once the host has waited
  // for the device, so that which call reports it does not depend on timing.
  cudaError_t fault, sticky;
  bool fault_is_provisional;

  struct Stream *legacy_stream;
  struct Stream *busy_streams, *busy_blocking_streams;
  struct Task *unawaited_launch; // the latest, until the host has seen it end
  CallSite unawaited_site;
};

extern Device devices[ADDRESS_SPACE_MAX_DEVICES];
extern int device_count; // of those that the program can see
extern bool launches_block;

void devices_start(Card model);
static inline Device *current_device(void) { return &devices[this_thread.device]; }
static inline bool device_exists(int ordinal) { return ordinal >= 0 && ordinal < device_count; }

// Stops the device's work for good, unless an earlier fault already has.
void device_fail(Device *device, cudaError_t error);
// The same for a launch that was cancelled by a fault which has yet to be reported.
void device_note_cancelled(Device *device);
// Remembers the end of a launch, if there is one, for the warning that nobody waited for it.
void device_note_unawaited(Device *device, struct Task *launch);
// Writes what kernels have printed.
void device_flush(Device *device);
// Ends every wait for a device: flushes its output, and returns its fault, now sticky.
cudaError_t device_settle(Device *device);

// visible.c
// CUEMU_DEVICES installs cards. The devices are those that are visible, each with its card's index.
extern int installed_count, installed_index[ADDRESS_SPACE_MAX_DEVICES];
// Sets these two and device_count.
void devices_select(void);
cudaUUID_t installed_uuid(int index);
// Refuses a call that needs a device, if none is visible.
cudaError_t devices_admit_call(ApiFunction function);

// properties.c
// Device 0's properties, which the others share but for their identity.
extern struct cudaDeviceProp card;
extern Card card_model;
void card_emulate(Card model);

#endif
