// Copies to, from and between arrays. Each is checked, and then restated as a copy of plain memory.
// The 3D form counts an array's x in elements; all others count it in bytes.
#include <inttypes.h>

#include "backend-emu/api/array.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/transfer.h"

static bool fits(size_t start, size_t length, uint64_t room) {
  return start <= room && length <= room - start;
}

// `with_host` is the one direction involving the host that this side allows.
static cudaError_t find_side(cudaArray_const_t key, enum cudaMemcpyKind kind,
                             enum cudaMemcpyKind with_host, const TexelImage **image) {
  const Array *array;
  if (kind != with_host && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return refuse(cudaErrorInvalidMemcpyDirection, "the direction puts an array on the host");
  TRY(array_find(key, &array));
  *image = &array->image;
  return cudaSuccess;
}

static cudaError_t locate_rows(cudaArray_const_t array, size_t x, size_t y, struct cudaExtent box,
                               enum cudaMemcpyKind kind, enum cudaMemcpyKind with_host,
                               Place *place) {
  const TexelImage *image;
  TRY(find_side(array, kind, with_host, &image));
  *place = (Place){image->address + y * image->pitch + x, image->pitch, 0};
  if (is_empty(box) || (fits(x, box.width, image->pitch) && fits(y, box.height, image->size[1])))
    return cudaSuccess;
  return refuse(cudaErrorInvalidValue,
                "%zu rows of %zu bytes at (%zu, %zu) do not fit in an array of %u rows of %" PRIu64
                " bytes",
                box.height, box.width, x, y, image->size[1], image->pitch);
}

// A single row needs no pitch, but one that is given must hold it.
static cudaError_t check_pitch(size_t pitch, struct cudaExtent box, cudaError_t error) {
  bool one_row = box.height == 1 && box.depth == 1;
  if (is_empty(box) || box.width <= pitch || (one_row && !pitch)) return cudaSuccess;
  return refuse(one_row ? cudaErrorInvalidValue : error,
                "rows of %zu bytes exceed the pitch of %zu", box.width, pitch);
}

static cudaError_t rows_to_array(cudaArray_t dst, size_t x, size_t y, const void *src, size_t pitch,
                                 struct cudaExtent box, enum cudaMemcpyKind kind,
                                 cudaStream_t stream, CallKind call) {
  Place to;
  TRY(check_pitch(pitch, box, cudaErrorInvalidPitchValue));
  TRY(locate_rows(dst, x, y, box, kind, cudaMemcpyHostToDevice, &to));
  return copy_submit(to, (Place){(uintptr_t)src, pitch, 0}, box, kind, stream, call);
}

static cudaError_t rows_from_array(void *dst, size_t pitch, cudaArray_const_t src, size_t x,
                                   size_t y, struct cudaExtent box, enum cudaMemcpyKind kind,
                                   cudaStream_t stream, CallKind call) {
  Place from;
  TRY(check_pitch(pitch, box, cudaErrorInvalidPitchValue));
  TRY(locate_rows(src, x, y, box, kind, cudaMemcpyDeviceToHost, &from));
  return copy_submit((Place){(uintptr_t)dst, pitch, 0}, from, box, kind, stream, call);
}

cudaError_t emu_cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void *src,
                                    size_t pitch, size_t width, size_t height,
                                    enum cudaMemcpyKind kind) {
  return rows_to_array(dst, x, y, src, pitch, (struct cudaExtent){width, height, 1}, kind, NULL,
                       CALL_BLOCKING);
}

cudaError_t emu_cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                         size_t pitch, size_t width, size_t height,
                                         enum cudaMemcpyKind kind, cudaStream_t stream) {
  return rows_to_array(dst, x, y, src, pitch, (struct cudaExtent){width, height, 1}, kind, stream,
                       CALL_ASYNC);
}

cudaError_t emu_cudaMemcpy2DFromArray(void *dst, size_t pitch, cudaArray_const_t src, size_t x,
                                      size_t y, size_t width, size_t height,
                                      enum cudaMemcpyKind kind) {
  return rows_from_array(dst, pitch, src, x, y, (struct cudaExtent){width, height, 1}, kind, NULL,
                         CALL_BLOCKING);
}

cudaError_t emu_cudaMemcpy2DFromArrayAsync(void *dst, size_t pitch, cudaArray_const_t src, size_t x,
                                           size_t y, size_t width, size_t height,
                                           enum cudaMemcpyKind kind, cudaStream_t stream) {
  return rows_from_array(dst, pitch, src, x, y, (struct cudaExtent){width, height, 1}, kind, stream,
                         CALL_ASYNC);
}

cudaError_t emu_cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY,
                                         cudaArray_const_t src, size_t srcX, size_t srcY,
                                         size_t width, size_t height, enum cudaMemcpyKind kind) {
  struct cudaExtent box = {width, height, 1};
  Place to, from;
  TRY(locate_rows(dst, dstX, dstY, box, kind, cudaMemcpyHostToDevice, &to));
  TRY(locate_rows(src, srcX, srcY, box, kind, cudaMemcpyDeviceToHost, &from));
  return copy_submit(to, from, box, kind, NULL, CALL_BLOCKING);
}

// A run of bytes goes on from the end of one row to the start of the next.
static cudaError_t locate_run(cudaArray_const_t array, size_t x, size_t y, size_t size,
                              enum cudaMemcpyKind kind, enum cudaMemcpyKind with_host,
                              void **pointer) {
  const TexelImage *image;
  TRY(find_side(array, kind, with_host, &image));
  uint64_t start = y * image->pitch + x, room = image->pitch * image->size[1];
  *pointer = (void *)(uintptr_t)(image->address + start);
  if (!size || (x <= image->pitch && y < image->size[1] && fits(start, size, room)))
    return cudaSuccess;
  return refuse(cudaErrorInvalidValue,
                "%zu bytes from (%zu, %zu) do not fit in an array of %" PRIu64 " bytes", size, x, y,
                room);
}

cudaError_t emu_cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t size,
                                  enum cudaMemcpyKind kind) {
  void *to;
  TRY(locate_run(dst, x, y, size, kind, cudaMemcpyHostToDevice, &to));
  return emu_cudaMemcpy(to, src, size, kind);
}

cudaError_t emu_cudaMemcpyToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                       size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) {
  void *to;
  TRY(locate_run(dst, x, y, size, kind, cudaMemcpyHostToDevice, &to));
  return emu_cudaMemcpyAsync(to, src, size, kind, stream);
}

cudaError_t emu_cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t x, size_t y,
                                    size_t size, enum cudaMemcpyKind kind) {
  void *from;
  TRY(locate_run(src, x, y, size, kind, cudaMemcpyDeviceToHost, &from));
  return emu_cudaMemcpy(dst, from, size, kind);
}

cudaError_t emu_cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t x, size_t y,
                                         size_t size, enum cudaMemcpyKind kind,
                                         cudaStream_t stream) {
  void *from;
  TRY(locate_run(src, x, y, size, kind, cudaMemcpyDeviceToHost, &from));
  return emu_cudaMemcpyAsync(dst, from, size, kind, stream);
}

cudaError_t emu_cudaMemcpyArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY,
                                       cudaArray_const_t src, size_t srcX, size_t srcY, size_t size,
                                       enum cudaMemcpyKind kind) {
  void *from;
  TRY(locate_run(src, srcX, srcY, size, kind, cudaMemcpyDeviceToHost, &from));
  if (kind == cudaMemcpyDeviceToHost) return cudaErrorInvalidMemcpyDirection;
  return emu_cudaMemcpyToArray(dst, dstX, dstY, from, size, kind);
}

// `element` is the size of the other side's elements, or 0, and becomes that of this side's.
static cudaError_t restate_side(cudaArray_t *key, struct cudaPitchedPtr *volume, struct cudaPos *at,
                                struct cudaExtent box, size_t *element) {
  const Array *array;
  if (!*key) return cudaSuccess;
  if (volume->ptr) return refuse(cudaErrorInvalidValue, "one side is both an array and a pointer");
  TRY(array_find(*key, &array));
  const TexelImage *image = &array->image;
  u32 depth = image->size[2] * image->layers;
  if (*element && *element != texel_bytes(image->format))
    return refuse(cudaErrorInvalidValue, "the arrays' elements differ in size");
  if (!is_empty(box) && !(fits(at->x, box.width, image->size[0]) &&
                          fits(at->y, box.height, image->size[1]) && fits(at->z, box.depth, depth)))
    return refuse(cudaErrorInvalidValue,
                  "%zu by %zu by %zu elements (not bytes) at (%zu, %zu, %zu) do not fit in an "
                  "array of %u by %u by %u",
                  box.width, box.height, box.depth, at->x, at->y, at->z, image->size[0],
                  image->size[1], depth);
  *element = texel_bytes(image->format);
  *volume = (struct cudaPitchedPtr){(void *)(uintptr_t)image->address, image->pitch, image->size[0],
                                    image->size[1]};
  at->x *= *element;
  *key = NULL;
  return cudaSuccess;
}

cudaError_t array_copy_restate(struct cudaMemcpy3DParms *copy) {
  if (!copy->dstArray && !copy->srcArray) return cudaSuccess;
  if ((copy->dstArray && copy->kind == cudaMemcpyDeviceToHost) ||
      (copy->srcArray && copy->kind == cudaMemcpyHostToDevice))
    return refuse(cudaErrorInvalidValue, "the direction puts an array on the host");
  struct cudaPitchedPtr *plain = copy->dstArray ? &copy->srcPtr : &copy->dstPtr;
  size_t element = 0;
  TRY(restate_side(&copy->dstArray, &copy->dstPtr, &copy->dstPos, copy->extent, &element));
  TRY(restate_side(&copy->srcArray, &copy->srcPtr, &copy->srcPos, copy->extent, &element));
  copy->extent.width *= element;
  TRY(check_pitch(plain->pitch, copy->extent, cudaErrorInvalidValue));
  if (!plain->pitch) plain->pitch = copy->extent.width;
  if (!is_empty(copy->extent) && copy->extent.depth > 1 && plain->ysize < copy->extent.height)
    return refuse(cudaErrorInvalidPitchValue, "slices of %zu rows cannot hold %zu", plain->ysize,
                  copy->extent.height);
  return cudaSuccess;
}
