// The answers of properties.def, for the emulated card of targets.def.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend-emu/api/device.h"
#include "support/os.h"
#include "support/settings.h"

struct cudaDeviceProp card;
Card card_model;

static void describe(struct cudaDeviceProp *properties, int ordinal) {
  *properties = (struct cudaDeviceProp){.totalGlobalMem = card.totalGlobalMem,
                                        .unifiedFunctionPointers = card_model.level >= 90};
  snprintf(properties->name, sizeof properties->name, "%s (emulated)", card_model.name);
  properties->uuid = installed_uuid(installed_index[ordinal]);
#define PROPERTY(attribute, field, value) properties->field = (value);
#define ATTRIBUTE(attribute, value)
#include "backend-emu/api/properties.def"
#undef PROPERTY
#undef ATTRIBUTE
}

void card_emulate(Card model) {
  card_model = model;
  card.totalGlobalMem = setting_number(SETTING_MEMORY);
  // A quarter stays for the host's copies of the data. Programs size their work from this figure.
  uint64_t backed = os_usable_memory() / 4 * 3 / (uint64_t)installed_count >> 20 << 20;
  if (!card.totalGlobalMem)
    card.totalGlobalMem = smaller_size((uint64_t)model.memory_gib << 30, backed);
  describe(&card, 0);
}

cudaError_t emu_cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
  if (!properties) return cudaErrorInvalidValue;
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  describe(properties, device);
  return cudaSuccess;
}

static bool find_attribute(enum cudaDeviceAttr attribute, int ordinal, int *found) {
  switch (attribute) {
#define ATTRIBUTE(attribute, value)                                                                \
  case cudaDevAttr##attribute:                                                                     \
    *found = (value);                                                                              \
    return true;
#define PROPERTY(attribute, field, value) ATTRIBUTE(attribute, value)
#include "backend-emu/api/properties.def"
    default: return false;
  }
}

cudaError_t emu_cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  return value && find_attribute(attribute, device, value) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t emu_cudaDeviceGetPCIBusId(char *text, int length, int device) {
  int bus;
  TRY(emu_cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, device));
  bool fits = text && length > 0 && snprintf(text, length, "0000:%02X:00.0", bus) < length;
  return fits ? cudaSuccess : cudaErrorInvalidValue;
}

// The text is [domain:]bus:slot[.function], and only the bus differs between devices.
cudaError_t emu_cudaDeviceGetByPCIBusId(int *device, const char *text) {
  const char *first = text ? strchr(text, ':') : NULL;
  if (!first) return cudaErrorInvalidValue;
  long wanted = strtol(first == strrchr(text, ':') ? text : first + 1, NULL, 16);
  for (int i = 0, bus; i < device_count; i++)
    if (find_attribute(cudaDevAttrPciBusId, i, &bus) && bus == wanted) return ANSWER(device, i);
  return cudaErrorInvalidDevice;
}
