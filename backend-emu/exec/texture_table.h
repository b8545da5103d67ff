// The texture and surface objects that kernels can name. Kernels look them up without a lock; the
// caller must keep additions and removals apart.
#ifndef CUEMU_EXEC_TEXTURE_TABLE_H
#define CUEMU_EXEC_TEXTURE_TABLE_H

#include "backend-emu/isa/sampler.h"

typedef struct {
  Texture texture; // of a surface, only the image counts
  bool is_surface;
  int device;
} TextureEntry;

// Returns a handle that nothing has had before, or 0 if there is no room.
uint64_t texture_table_add(const TextureEntry *entry);
void texture_table_remove(uint64_t handle);
// Takes any number; null unless it is a live handle.
const TextureEntry *texture_table_find(uint64_t handle);
bool texture_table_once_held(uint64_t handle);

#endif
