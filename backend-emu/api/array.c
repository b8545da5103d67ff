// Making, describing and freeing arrays and mipmapped arrays.
#include "backend-emu/api/array.h"

#include <stdlib.h>

#include "backend-emu/api/memory.h"
#include "backend-emu/api/report.h"

// Arrays and mipmaps alike start with their handle. A reset frees their memory separately.
static void forget(void *object) {
  handle_remove(object);
  free(object);
}

static const HandleType array_type = {"array", forget}, mipmap_type = {"mipmapped array", forget};

cudaError_t array_find(cudaArray_const_t key, const Array **array) {
  return (*array = handle_require(&array_type, key)) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t mipmap_find(cudaMipmappedArray_const_t key, const Mipmap **mipmap) {
  *mipmap = handle_require(&mipmap_type, key);
  return *mipmap ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

// The normalised kinds come in threes, of 1, 2 and 4 channels; they alternate 8 and 16 bits.
static TexelFormat normalised_format(enum cudaChannelFormatKind kind) {
  unsigned n = kind - cudaChannelFormatKindUnsignedNormalized8X1;
  bool is_signed = kind >= cudaChannelFormatKindSignedNormalized8X1;
  return (TexelFormat){is_signed ? CHANNEL_SIGNED : CHANNEL_UNSIGNED, (u8)(1 << n % 3),
                       (u8)(1 << n / 3 % 2), true};
}

cudaError_t texel_format_of(const struct cudaChannelFormatDesc *channels, TexelFormat *format) {
  if (!channels) return cudaErrorInvalidValue;
  enum cudaChannelFormatKind kind = channels->f;
  if (kind == cudaChannelFormatKindNV12 || (kind >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
                                            kind <= cudaChannelFormatKindUnsignedNormalized1010102))
    return refuse(cudaErrorNotSupported,
                  "the emulator has no block-compressed, NV12 or 10:10:10:2 formats");

  int bits = channels->x, count = channels->w ? 4 : channels->y ? 2 : 1;
  bool valid = (bits == 16 || bits == 32 || (bits == 8 && kind != cudaChannelFormatKindFloat)) &&
               channels->y == (count > 1 ? bits : 0) && channels->z == (count > 2 ? bits : 0) &&
               channels->w == channels->z;
  *format = (TexelFormat){(ChannelKind)kind, (u8)count, (u8)(bits / 8), false};
  if (kind > cudaChannelFormatKindNV12 && kind <= cudaChannelFormatKindSignedNormalized16X4) {
    *format = normalised_format(kind);
    valid &= format->channels == count && format->channel_bytes * 8 == bits;
  } else {
    valid &= (unsigned)kind <= cudaChannelFormatKindFloat;
  }
  if (valid) return cudaSuccess;
  return refuse(cudaErrorInvalidChannelDescriptor,
                "channels of (%d, %d, %d, %d) bits and kind %d make no format: there must be 1, 2 "
                "or 4 alike, integers of 8, 16 or 32 bits or floats of 16 or 32",
                channels->x, channels->y, channels->z, channels->w, (int)kind);
}

static Geometry geometry_of(struct cudaExtent extent, unsigned flags) {
  bool layered = flags & cudaArrayLayered;
  if (flags & cudaArrayCubemap) return layered ? GEOMETRY_LAYERED_CUBE : GEOMETRY_CUBE;
  if (layered) return extent.height ? GEOMETRY_LAYERED_2D : GEOMETRY_LAYERED_1D;
  return extent.depth ? GEOMETRY_3D : extent.height ? GEOMETRY_2D : GEOMETRY_1D;
}

static const char *flaw_in_shape(Geometry geometry, struct cudaExtent extent, unsigned flags) {
  if (!extent.width) return "its width must not be 0";
  if (geometry == GEOMETRY_3D && !extent.height) return "its height must not be 0";
  if (flags & cudaArrayLayered && !extent.depth)
    return "its depth, which counts layers, must not be 0";
  if (is_cube(geometry) && extent.width != extent.height) return "its faces must be square";
  if (geometry == GEOMETRY_CUBE && extent.depth != CUBE_FACES) return "its depth must be 6";
  if (is_cube(geometry) && extent.depth % CUBE_FACES) return "its depth must be a multiple of 6";
  if (flags & cudaArrayTextureGather && geometry != GEOMETRY_2D)
    return "only a 2D one can be gathered from";
  return NULL;
}

static bool is_within(struct cudaExtent extent, int width, int height, int depth) {
  return extent.width <= (size_t)width && extent.height <= (size_t)height &&
         extent.depth <= (size_t)depth;
}

static bool card_can_hold(Geometry geometry, struct cudaExtent extent, unsigned flags) {
  const int *most;
  switch (geometry) {
    case GEOMETRY_1D:
      return is_within(
          extent, flags & cudaArraySurfaceLoadStore ? card.maxSurface1D : card.maxTexture1D, 0, 0);
    case GEOMETRY_2D:
      most = flags & cudaArrayTextureGather ? card.maxTexture2DGather : card.maxTexture2D;
      return is_within(extent, most[0], most[1], 0);
    case GEOMETRY_3D:
      most = extent.depth > (size_t)card.maxTexture3D[2] ? card.maxTexture3DAlt : card.maxTexture3D;
      return is_within(extent, most[0], most[1], most[2]);
    case GEOMETRY_LAYERED_1D:
      return is_within(extent, card.maxTexture1DLayered[0], 0, card.maxTexture1DLayered[1]);
    case GEOMETRY_LAYERED_2D:
      most = card.maxTexture2DLayered;
      return is_within(extent, most[0], most[1], most[2]);
    default:
      most = card.maxTextureCubemapLayered;
      return is_within(extent, most[0], most[0], most[1]);
  }
}

// Fills in all of an array but its handle and address.
static cudaError_t plan_array(const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                              unsigned flags, Array *plan) {
  TexelFormat texels;
  TRY(texel_format_of(format, &texels));
  if (flags & (cudaArraySparse | cudaArrayDeferredMapping))
    return refuse(cudaErrorNotSupported, "the emulator has no sparse or deferred arrays");
  if (flags &
      ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather))
    return refuse(cudaErrorInvalidValue, "0x%x is no combination of array flags", flags);
  Geometry geometry = geometry_of(extent, flags);
  const char *flaw = flaw_in_shape(geometry, extent, flags);
  if (!flaw && !card_can_hold(geometry, extent, flags)) flaw = "it exceeds the device's limits";
  if (flaw)
    return refuse(cudaErrorInvalidValue, "there can be no %s array of %zu by %zu by %zu: %s",
                  geometry_facts(geometry)->adjective, extent.width, extent.height, extent.depth,
                  flaw);

  u32 depth = (u32)larger(extent.depth, 1);
  bool is_volume = geometry == GEOMETRY_3D;
  *plan = (Array){.format = *format, .extent = extent, .flags = flags};
  plan->image = (TexelImage){
      .geometry = geometry,
      .format = texels,
      .size = {(u32)extent.width, (u32)larger(extent.height, 1), is_volume ? depth : 1},
      .layers = is_volume ? 1 : depth,
      .pitch = extent.width * texel_bytes(texels)};
  return cudaSuccess;
}

static cudaError_t allocate_levels(Array *plan, unsigned count) {
  Allocation *allocation;
  size_t size = mipmap_level(plan->image, count).address;
  TRY(allocation_create(REGION_DEVICE, size, current_device(), &allocation));
  plan->image.address = allocation->region->base;
  return cudaSuccess;
}

static cudaError_t free_memory(uint64_t address) {
  return emu_cudaFree((void *)(uintptr_t)address);
}

static Array *add_array(const Array *plan, unsigned level) {
  Array *array = malloc(sizeof *array);
  if (!array) return NULL;
  *array = *plan;
  array->image = mipmap_level(plan->image, level);
  array->extent.width = array->image.size[0];
  if (array->extent.height) array->extent.height = array->image.size[1];
  if (array->image.geometry == GEOMETRY_3D) array->extent.depth = array->image.size[2];
  handle_add(&array->handle, &array_type, array, array, current_device());
  return array;
}

cudaError_t emu_cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                                  struct cudaExtent extent, unsigned flags) {
  Array plan;
  TRY(ANSWER(array, NULL));
  TRY(plan_array(format, extent, flags, &plan));
  TRY(allocate_levels(&plan, 1));
  if ((*array = (cudaArray_t)add_array(&plan, 0))) return cudaSuccess;
  free_memory(plan.image.address);
  return cudaErrorMemoryAllocation;
}

cudaError_t emu_cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                                size_t width, size_t height, unsigned flags) {
  return emu_cudaMalloc3DArray(array, format, (struct cudaExtent){width, height, 0}, flags);
}

// As on a GPU, a mipmap's level is left alone.
cudaError_t emu_cudaFreeArray(cudaArray_t array) {
  const Array *found;
  if (!array) return cudaSuccess;
  TRY(array_find(array, &found));
  if (found->is_level) return cudaSuccess;
  uint64_t address = found->image.address;
  forget(array);
  return free_memory(address);
}

static void forget_mipmap(Mipmap *mipmap) {
  for (unsigned i = 0; i < mipmap->level_count; i++) forget(mipmap->levels[i]);
  forget(mipmap);
}

static Mipmap *add_mipmap(const Array *plan, unsigned level_count) {
  Mipmap *mipmap = calloc(1, sizeof *mipmap);
  if (!mipmap) return NULL;
  handle_add(&mipmap->handle, &mipmap_type, mipmap, mipmap, current_device());
  for (; mipmap->level_count < level_count; mipmap->level_count++) {
    if ((mipmap->levels[mipmap->level_count] = add_array(plan, mipmap->level_count))) continue;
    forget_mipmap(mipmap);
    return NULL;
  }
  return mipmap;
}

cudaError_t emu_cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                         const struct cudaChannelFormatDesc *format,
                                         struct cudaExtent extent, unsigned levels,
                                         unsigned flags) {
  Array plan;
  TRY(ANSWER(mipmap, NULL));
  TRY(plan_array(format, extent, flags, &plan));
  plan.is_level = true;
  const u32 *size = plan.image.size;
  unsigned count = 1;
  while (count < smaller_size(levels, MAX_MIPMAP_LEVELS) && (size[0] | size[1] | size[2]) >> count)
    count++;
  TRY(allocate_levels(&plan, count));
  if ((*mipmap = (cudaMipmappedArray_t)add_mipmap(&plan, count))) return cudaSuccess;
  free_memory(plan.image.address);
  return cudaErrorMemoryAllocation;
}

cudaError_t emu_cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  const Mipmap *found;
  if (!mipmap) return cudaSuccess;
  TRY(mipmap_find(mipmap, &found));
  uint64_t address = found->levels[0]->image.address;
  forget_mipmap((Mipmap *)mipmap);
  return free_memory(address);
}

cudaError_t emu_cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                           unsigned level) {
  const Mipmap *found;
  TRY(mipmap_find(mipmap, &found));
  if (level >= found->level_count)
    return refuse(cudaErrorInvalidValue, "there is no level %u among %u", level,
                  found->level_count);
  return ANSWER(array, (cudaArray_t)found->levels[level]);
}

cudaError_t emu_cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                                 unsigned *flags, cudaArray_t array) {
  const Array *found;
  TRY(array_find(array, &found));
  if (format) *format = found->format;
  if (extent) *extent = found->extent;
  if (flags) *flags = found->flags;
  return cudaSuccess;
}

cudaError_t emu_cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array) {
  const Array *found;
  TRY(array_find(array, &found));
  return ANSWER(format, found->format);
}
