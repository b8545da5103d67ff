// Texture and surface objects: checks their descriptions, and restates them for the sampler.
#include <stdlib.h>

#include "backend-emu/api/array.h"
#include "backend-emu/api/memory.h"
#include "backend-emu/api/queue.h"
#include "backend-emu/api/report.h"
#include "backend-emu/exec/texture_table.h"

#define MAX_BUFFER_BYTES (1ULL << 32)
enum { MAX_BUFFER_TEXELS = 1 << 30 };

// What the program may ask for again.
typedef struct {
  Handle handle;
  struct cudaResourceDesc resource;
  struct cudaTextureDesc sampling;
  struct cudaResourceViewDesc view;
} Object;

static const void *key_of(unsigned long long number) { return (const void *)(uintptr_t)number; }

static void destroy(void *doomed) {
  Object *object = doomed;
  texture_table_remove((uintptr_t)object->handle.key);
  handle_remove(&object->handle);
  free(object);
}

static const HandleType texture_type = {"texture object", destroy},
                        surface_type = {"surface object", destroy};

static size_t longest_buffer(TexelFormat format) {
  return smaller_size(MAX_BUFFER_TEXELS, MAX_BUFFER_BYTES / texel_bytes(format));
}

static cudaError_t describe_memory(const void *pointer, const struct cudaChannelFormatDesc *format,
                                   Geometry geometry, TexelImage *image) {
  *image = (TexelImage){
      .geometry = geometry, .size = {1, 1, 1}, .layers = 1, .address = (uintptr_t)pointer};
  TRY(texel_format_of(format, &image->format));
  if (pointer && image->address % card.textureAlignment == 0) return cudaSuccess;
  return refuse_address("devPtr", image->address,
                        "a texture must start at a multiple of the device's textureAlignment");
}

static cudaError_t describe_buffer(const struct cudaResourceDesc *resource, TexelImage *image) {
  TRY(describe_memory(resource->res.linear.devPtr, &resource->res.linear.desc, GEOMETRY_1D, image));
  size_t width = resource->res.linear.sizeInBytes / texel_bytes(image->format);
  if (width > longest_buffer(image->format))
    return refuse(cudaErrorInvalidValue, "%zu elements exceed the limit of %zu", width,
                  longest_buffer(image->format));
  image->size[0] = (u32)width;
  return cudaSuccess;
}

static cudaError_t describe_pitched(const struct cudaResourceDesc *resource, TexelImage *image) {
  TRY(describe_memory(resource->res.pitch2D.devPtr, &resource->res.pitch2D.desc, GEOMETRY_2D,
                      image));
  const size_t given[] = {resource->res.pitch2D.width, resource->res.pitch2D.height,
                          resource->res.pitch2D.pitchInBytes};
  static const char *const names[] = {"width", "height", "pitch"};
  for (unsigned i = 0; i < COUNT_OF(given); i++)
    if (given[i] > (size_t)card.maxTexture2DLinear[i])
      return refuse(cudaErrorInvalidValue, "a %s of %zu exceeds the limit of %d", names[i],
                    given[i], card.maxTexture2DLinear[i]);
  image->size[0] = (u32)larger(given[0], 1);
  image->size[1] = (u32)larger(given[1], 1);
  image->pitch = given[2];
  if (image->pitch % card.texturePitchAlignment == 0) return cudaSuccess;
  return refuse(cudaErrorInvalidValue,
                "the pitch, %zu, is not a multiple of %zu; cudaMallocPitch gives one that is",
                given[2], card.texturePitchAlignment);
}

static cudaError_t describe_resource(const struct cudaResourceDesc *resource, Texture *texture) {
  const Array *array;
  const Mipmap *mipmap;
  *texture = (Texture){.levels = 1, .is_buffer = resource->resType == cudaResourceTypeLinear};
  switch (resource->resType) {
    case cudaResourceTypeArray:
      TRY(array_find(resource->res.array.array, &array));
      texture->image = array->image;
      break;
    case cudaResourceTypeMipmappedArray:
      TRY(mipmap_find(resource->res.mipmap.mipmap, &mipmap));
      texture->image = mipmap->levels[0]->image;
      texture->levels = mipmap->level_count;
      break;
    case cudaResourceTypeLinear: TRY(describe_buffer(resource, &texture->image)); break;
    case cudaResourceTypePitch2D: TRY(describe_pitched(resource, &texture->image)); break;
    default:
      return refuse(cudaErrorInvalidValue, "%d is not a cudaResourceType", (int)resource->resType);
  }
  texture->layer_count = texture->image.layers;
  return cudaSuccess;
}

// View formats come in threes, of 1, 2 and 4 channels.
static TexelFormat format_of_view(enum cudaResourceViewFormat format) {
  static const struct {
    ChannelKind kind;
    u8 bytes;
  } types[] = {{CHANNEL_UNSIGNED, 1}, {CHANNEL_SIGNED, 1},   {CHANNEL_UNSIGNED, 2},
               {CHANNEL_SIGNED, 2},   {CHANNEL_UNSIGNED, 4}, {CHANNEL_SIGNED, 4},
               {CHANNEL_FLOAT, 2},    {CHANNEL_FLOAT, 4}};
  unsigned n = format - cudaResViewFormatUnsignedChar1;
  return (TexelFormat){types[n / 3].kind, (u8)(1 << n % 3), types[n / 3].bytes, false};
}

static cudaError_t apply_view(const struct cudaResourceViewDesc *view, Texture *texture) {
  TexelImage *image = &texture->image;
  if ((unsigned)view->format > cudaResViewFormatFloat4)
    return refuse(cudaErrorNotSupported, "the emulator has no block-compressed formats");
  if (!view->format) return refuse(cudaErrorInvalidValue, "a view must name a format");
  TexelFormat format = format_of_view(view->format);
  if (texel_bytes(format) != texel_bytes(image->format) || view->width != image->size[0] ||
      larger(view->height, 1) != image->size[1])
    return refuse(cudaErrorInvalidValue, "a view must have its array's extent and element size");
  if (view->firstMipmapLevel > view->lastMipmapLevel || view->lastMipmapLevel >= texture->levels ||
      view->firstLayer > view->lastLayer || view->lastLayer >= image->layers)
    return refuse(cudaErrorInvalidValue, "the view names levels or layers that the array lacks");
  image->format = format;
  *image = mipmap_level(*image, view->firstMipmapLevel);
  texture->levels = view->lastMipmapLevel - view->firstMipmapLevel + 1;
  if (is_cube(image->geometry)) return cudaSuccess;
  texture->first_layer = view->firstLayer;
  texture->layer_count = view->lastLayer - view->firstLayer + 1;
  return cudaSuccess;
}

static cudaError_t apply_read_mode(const struct cudaTextureDesc *sampling, Texture *texture) {
  TexelFormat *format = &texture->image.format;
  bool normalises = sampling->readMode == cudaReadModeNormalizedFloat;
  bool can_normalise = format->kind != CHANNEL_FLOAT && format->channel_bytes < 4;
  if (format->normalised && !normalises)
    return refuse(cudaErrorInvalidNormSetting,
                  "a normalised format needs cudaReadModeNormalizedFloat");
  format->normalised = normalises && can_normalise;
  if (sampling->filterMode == cudaFilterModeLinear && format->kind != CHANNEL_FLOAT &&
      !format->normalised)
    return refuse(cudaErrorInvalidFilterSetting, "linear filtering needs floats, or 8- or 16-bit "
                                                 "integers read with cudaReadModeNormalizedFloat");
  if (normalises && !can_normalise)
    return refuse(cudaErrorInvalidNormSetting,
                  "cudaReadModeNormalizedFloat needs 8- or 16-bit integers");
  texture->srgb = sampling->sRGB && format->normalised && format->kind == CHANNEL_UNSIGNED &&
                  format->channel_bytes == 1;
  return cudaSuccess;
}

static cudaError_t apply_sampling(const struct cudaTextureDesc *sampling, Texture *texture) {
  if ((unsigned)sampling->filterMode > cudaFilterModeLinear)
    return refuse(cudaErrorInvalidValue, "filterMode is not set; clear the cudaTextureDesc first");
  TRY(apply_read_mode(sampling, texture));
  bool cube = is_cube(texture->image.geometry);
  texture->normalised_coordinates = sampling->normalizedCoords || cube || texture->levels > 1;
  for (unsigned axis = 0; axis < sampled_axes(texture->image.geometry); axis++) {
    AddressMode mode = (AddressMode)sampling->addressMode[axis];
    if ((unsigned)mode > ADDRESS_BORDER && !texture->is_buffer)
      return refuse(cudaErrorInvalidValue,
                    "addressMode[%u] is not set; clear the cudaTextureDesc first", axis);
    // Only normalised coordinates can wrap or mirror.
    texture->address[axis] =
        texture->normalised_coordinates || mode == ADDRESS_BORDER ? mode : ADDRESS_CLAMP;
  }
  for (unsigned c = 0; c < MAX_CHANNELS; c++)
    texture->border.channel[c] = bits_of_f32(sampling->borderColor[c]);
  texture->seamless = cube && sampling->seamlessCubemap;
  texture->blends_texels = sampling->filterMode == cudaFilterModeLinear;
  texture->blends_levels = sampling->mipmapFilterMode == cudaFilterModeLinear;
  texture->level_bias = sampling->mipmapLevelBias;
  texture->lowest_level = sampling->minMipmapLevelClamp;
  texture->highest_level = sampling->maxMipmapLevelClamp;
  return cudaSuccess;
}

static cudaError_t add_object(const HandleType *type, const Object *described,
                              const Texture *texture, unsigned long long *number) {
  TextureEntry entry = {*texture, type == &surface_type, current_device()->ordinal};
  Object *object = malloc(sizeof *object);
  if (!object || !(*number = texture_table_add(&entry))) {
    free(object);
    return refuse(cudaErrorMemoryAllocation, "there is no room for another %s", type->noun);
  }
  *object = *described;
  handle_add(&object->handle, type, key_of(*number), object, current_device());
  return cudaSuccess;
}

// Kernels that are already queued may still use the object. As on a GPU, no number is an error.
static cudaError_t destroy_when_idle(const HandleType *type, unsigned long long number) {
  Object *object = handle_find(type, key_of(number));
  if (object) device_wait(object->handle.device);
  if ((object = handle_find(type, key_of(number)))) destroy(object);
  return cudaSuccess;
}

cudaError_t emu_cudaCreateTextureObject(cudaTextureObject_t *texture,
                                        const struct cudaResourceDesc *resource,
                                        const struct cudaTextureDesc *sampling,
                                        const struct cudaResourceViewDesc *view) {
  Texture made;
  if (!texture || !resource) return cudaErrorInvalidValue;
  if (!sampling) return refuse(cudaErrorInvalidResourceHandle, "a texture needs a cudaTextureDesc");
  TRY(describe_resource(resource, &made));
  Object object = {.resource = *resource, .sampling = *sampling};
  if (view) {
    if (resource->resType >= cudaResourceTypeLinear)
      return refuse(cudaErrorInvalidValue, "only an array can have a view");
    TRY(apply_view(view, &made));
    object.view = *view;
  }
  TRY(apply_sampling(sampling, &made));
  return add_object(&texture_type, &object, &made, texture);
}

cudaError_t emu_cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                        const struct cudaResourceDesc *resource) {
  Texture made;
  if (!surface || !resource) return cudaErrorInvalidValue;
  if (resource->resType != cudaResourceTypeArray)
    return refuse(cudaErrorInvalidValue,
                  "a surface needs a resource of type cudaResourceTypeArray");
  TRY(describe_resource(resource, &made));
  return add_object(&surface_type, &(Object){.resource = *resource}, &made, surface);
}

cudaError_t emu_cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy_when_idle(&texture_type, texture);
}

cudaError_t emu_cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return destroy_when_idle(&surface_type, surface);
}

static cudaError_t find(const HandleType *type, unsigned long long number, const Object **object) {
  if ((*object = handle_find(type, key_of(number)))) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "the %s was never created, or has been destroyed",
                type->noun);
}

cudaError_t emu_cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                                 cudaTextureObject_t texture) {
  const Object *object;
  TRY(find(&texture_type, texture, &object));
  return ANSWER(resource, object->resource);
}

cudaError_t emu_cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                                cudaTextureObject_t texture) {
  const Object *object;
  TRY(find(&texture_type, texture, &object));
  return ANSWER(sampling, object->sampling);
}

cudaError_t emu_cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                     cudaTextureObject_t texture) {
  const Object *object;
  TRY(find(&texture_type, texture, &object));
  return ANSWER(view, object->view);
}

cudaError_t emu_cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                                 cudaSurfaceObject_t surface) {
  const Object *object;
  TRY(find(&surface_type, surface, &object));
  return ANSWER(resource, object->resource);
}

cudaError_t emu_cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                                     const struct cudaChannelFormatDesc *format,
                                                     int device) {
  TexelFormat texels;
  TRY(texel_format_of(format, &texels));
  return device_exists(device) ? ANSWER(width, longest_buffer(texels)) : cudaErrorInvalidDevice;
}
