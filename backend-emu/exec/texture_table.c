// A handle is a slot's number, and above it how often the slot was used before. Slots are never
// freed, so that a kernel with a stale handle reads nothing that is gone.
#include "backend-emu/exec/texture_table.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { PAGE_SLOTS = 1 << 8, PAGE_COUNT = 1 << 12, SLOT_COUNT = PAGE_SLOTS * PAGE_COUNT };

typedef struct Slot {
  _Atomic uint64_t live, latest; // handles; the first is 0 while the slot is free
  TextureEntry entry;
  struct Slot *next_free;
} Slot;

static Slot *_Atomic pages[PAGE_COUNT];
static Slot *free_slots;
static uint32_t slots_used = 1; // no handle is 0

static Slot *slot_of(uint64_t handle) {
  Slot *page = pages[handle % SLOT_COUNT / PAGE_SLOTS];
  return page && handle ? &page[handle % PAGE_SLOTS] : NULL;
}

static Slot *take_slot(void) {
  Slot *slot = free_slots;
  if (slot) {
    free_slots = slot->next_free;
    slot->latest += SLOT_COUNT;
    return slot;
  }
  if (slots_used == SLOT_COUNT) return NULL;
  if (!slot_of(slots_used)) pages[slots_used / PAGE_SLOTS] = calloc(PAGE_SLOTS, sizeof *slot);
  if ((slot = slot_of(slots_used))) slot->latest = slots_used++;
  return slot;
}

uint64_t texture_table_add(const TextureEntry *entry) {
  Slot *slot = take_slot();
  if (!slot) return 0;
  slot->entry = *entry;
  uint64_t handle = slot->latest;
  slot->live = handle;
  return handle;
}

void texture_table_remove(uint64_t handle) {
  Slot *slot = slot_of(handle);
  slot->live = 0;
  slot->next_free = free_slots;
  free_slots = slot;
}

const TextureEntry *texture_table_find(uint64_t handle) {
  const Slot *slot = slot_of(handle);
  return slot && slot->live == handle ? &slot->entry : NULL;
}

bool texture_table_once_held(uint64_t handle) {
  const Slot *slot = slot_of(handle);
  return slot && handle <= slot->latest;
}
