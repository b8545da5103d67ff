// CUDA arrays. Each is a device allocation whose address the program never learns, so it is copied,
// counted and checked as any other.
#ifndef CUEMU_API_ARRAY_H
#define CUEMU_API_ARRAY_H

#include "backend-emu/api/handle.h"
#include "backend-emu/isa/image.h"

enum { MAX_MIPMAP_LEVELS = 18 };

typedef struct {
  Handle handle;
  TexelImage image;
  struct cudaChannelFormatDesc format;
  struct cudaExtent extent; // as the program gave it, with zeros
  unsigned flags;
  bool is_level; // of a mipmapped array, which owns the memory
} Array;

typedef struct {
  Handle handle;
  unsigned level_count;
  Array *levels[MAX_MIPMAP_LEVELS];
} Mipmap;

// These explain a refusal.
cudaError_t array_find(cudaArray_const_t key, const Array **array);
cudaError_t mipmap_find(cudaMipmappedArray_const_t key, const Mipmap **mipmap);
cudaError_t texel_format_of(const struct cudaChannelFormatDesc *channels, TexelFormat *format);

// array_copy.c
// Restates a copy that involves arrays as one between pitched pointers. Others stay as they are.
cudaError_t array_copy_restate(struct cudaMemcpy3DParms *copy);

#endif
