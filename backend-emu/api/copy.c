// The many forms of cudaMemcpy and cudaMemset, each put as a box for transfer.c.
#include <inttypes.h>

#include "backend-emu/api/array.h"
#include "backend-emu/api/module.h"
#include "backend-emu/api/queue.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/transfer.h"

static Place at(const void *pointer, size_t pitch) { return (Place){(uintptr_t)pointer, pitch, 0}; }
static struct cudaExtent rows(size_t width, size_t height) {
  return (struct cudaExtent){width, height, 1};
}

cudaError_t emu_cudaMemcpy(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind) {
  return copy_submit(at(dst, 0), at(src, 0), rows(size, 1), kind, NULL, CALL_BLOCKING);
}

cudaError_t emu_cudaMemcpyAsync(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind,
                                cudaStream_t stream) {
  return copy_submit(at(dst, 0), at(src, 0), rows(size, 1), kind, stream, CALL_ASYNC);
}

static cudaError_t check_pitches(size_t to, size_t from, struct cudaExtent extent) {
  if (is_empty(extent) || extent.width <= smaller_size(to, from)) return cudaSuccess;
  cudaError_t error = extent.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
  return refuse(error, "rows of %zu bytes exceed the %s's pitch of %zu", extent.width,
                to < from ? "destination" : "source", to < from ? to : from);
}

cudaError_t emu_cudaMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch,
                             size_t width, size_t height, enum cudaMemcpyKind kind) {
  TRY(check_pitches(dstPitch, srcPitch, rows(width, height)));
  return copy_submit(at(dst, dstPitch), at(src, srcPitch), rows(width, height), kind, NULL,
                     CALL_BLOCKING);
}

cudaError_t emu_cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch,
                                  size_t width, size_t height, enum cudaMemcpyKind kind,
                                  cudaStream_t stream) {
  TRY(check_pitches(dstPitch, srcPitch, rows(width, height)));
  return copy_submit(at(dst, dstPitch), at(src, srcPitch), rows(width, height), kind, stream,
                     CALL_ASYNC);
}

static cudaError_t place_in_volume(struct cudaPitchedPtr volume, struct cudaPos position,
                                   struct cudaExtent extent, Place *place) {
  bool too_wide = extent.height > 1 && position.x + extent.width > volume.pitch;
  bool too_high = extent.depth > 1 && position.y + extent.height > volume.ysize;
  if (!is_empty(extent) && (too_wide || too_high))
    return refuse(cudaErrorInvalidValue, "the box does not fit in slices of %zu rows of %zu bytes",
                  volume.ysize, volume.pitch);
  *place = (Place){(uintptr_t)volume.ptr, volume.pitch, volume.pitch * volume.ysize};
  place->address += position.z * place->slice + position.y * place->pitch + position.x;
  return cudaSuccess;
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *given, cudaStream_t stream,
                           CallKind call) {
  Place to, from;
  if (!given) return cudaErrorInvalidValue;
  struct cudaMemcpy3DParms restated = *given, *copy = &restated;
  TRY(array_copy_restate(copy));
  TRY(check_pitches(copy->dstPtr.pitch, copy->srcPtr.pitch, copy->extent));
  TRY(place_in_volume(copy->dstPtr, copy->dstPos, copy->extent, &to));
  TRY(place_in_volume(copy->srcPtr, copy->srcPos, copy->extent, &from));
  return copy_submit(to, from, copy->extent, copy->kind, stream, call);
}

cudaError_t copy_3d_create(const struct cudaMemcpy3DParms *given, Operation **made) {
  Place to, from;
  struct cudaMemcpy3DParms restated = *given, *copy = &restated;
  TRY(array_copy_restate(copy));
  if (is_empty(copy->extent)) return refuse(cudaErrorInvalidValue, "a node cannot copy nothing");
  TRY(place_in_volume(copy->dstPtr, copy->dstPos, copy->extent, &to));
  TRY(place_in_volume(copy->srcPtr, copy->srcPos, copy->extent, &from));
  return copy_create(to, from, copy->extent, copy->kind, made);
}

cudaError_t emu_cudaMemcpy3D(const struct cudaMemcpy3DParms *copy) {
  return copy_3d(copy, NULL, CALL_BLOCKING);
}

cudaError_t emu_cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return copy_3d(copy, stream, CALL_ASYNC);
}

// The blocking forms are ordered against all work on both devices, which waiting here ensures.
static cudaError_t copy_between_devices(const struct cudaMemcpy3DPeerParms *peer,
                                        cudaStream_t stream, CallKind call) {
  if (!peer) return cudaErrorInvalidValue;
  if (!device_exists(peer->dstDevice) || !device_exists(peer->srcDevice))
    return cudaErrorInvalidDevice;
  struct cudaMemcpy3DParms copy = {
      peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
      peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
  if (call == CALL_BLOCKING) devices_wait();
  TRY(copy_3d(&copy, stream, call));
  return call == CALL_BLOCKING ? emu_cudaStreamSynchronize(stream) : cudaSuccess;
}

cudaError_t emu_cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy) {
  return copy_between_devices(copy, NULL, CALL_BLOCKING);
}

cudaError_t emu_cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy,
                                      cudaStream_t stream) {
  return copy_between_devices(copy, stream, CALL_ASYNC);
}

static struct cudaMemcpy3DPeerParms peer_row(void *dst, int dstDevice, const void *src,
                                             int srcDevice, size_t size) {
  return (struct cudaMemcpy3DPeerParms){.srcPtr = {(void *)src, size, size, 1},
                                        .srcDevice = srcDevice,
                                        .dstPtr = {dst, size, size, 1},
                                        .dstDevice = dstDevice,
                                        .extent = rows(size, 1)};
}

cudaError_t emu_cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice,
                               size_t size) {
  struct cudaMemcpy3DPeerParms copy = peer_row(dst, dstDevice, src, srcDevice, size);
  return emu_cudaMemcpy3DPeer(&copy);
}

cudaError_t emu_cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                    size_t size, cudaStream_t stream) {
  struct cudaMemcpy3DPeerParms copy = peer_row(dst, dstDevice, src, srcDevice, size);
  return emu_cudaMemcpy3DPeerAsync(&copy, stream);
}

cudaError_t locate_in_variable(const void *symbol, size_t offset, size_t size,
                               enum cudaMemcpyKind kind, enum cudaMemcpyKind usual,
                               void **pointer) {
  Region *region;
  TRY(variable_find(symbol, &region));
  *pointer = NULL;
  if (!size) return cudaSuccess;
  if (offset > region->size || size > region->size - offset)
    return refuse(cudaErrorInvalidValue,
                  "%zu bytes at offset %zu do not fit in the %" PRIu64 " of '%s'", size, offset,
                  region->size, region->name);
  if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return refuse(cudaErrorInvalidMemcpyDirection, "the direction puts '%s' on the host",
                  region->name);
  *pointer = (void *)(uintptr_t)(region->base + offset);
  return cudaSuccess;
}

cudaError_t emu_cudaMemcpyToSymbol(const void *symbol, const void *src, size_t size, size_t offset,
                                   enum cudaMemcpyKind kind) {
  void *dst;
  TRY(locate_in_variable(symbol, offset, size, kind, cudaMemcpyHostToDevice, &dst));
  return emu_cudaMemcpy(dst, src, size, kind);
}

cudaError_t emu_cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size,
                                        size_t offset, enum cudaMemcpyKind kind,
                                        cudaStream_t stream) {
  void *dst;
  TRY(locate_in_variable(symbol, offset, size, kind, cudaMemcpyHostToDevice, &dst));
  return emu_cudaMemcpyAsync(dst, src, size, kind, stream);
}

cudaError_t emu_cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset,
                                     enum cudaMemcpyKind kind) {
  void *src;
  TRY(locate_in_variable(symbol, offset, size, kind, cudaMemcpyDeviceToHost, &src));
  return emu_cudaMemcpy(dst, src, size, kind);
}

cudaError_t emu_cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size, size_t offset,
                                          enum cudaMemcpyKind kind, cudaStream_t stream) {
  void *src;
  TRY(locate_in_variable(symbol, offset, size, kind, cudaMemcpyDeviceToHost, &src));
  return emu_cudaMemcpyAsync(dst, src, size, kind, stream);
}

cudaError_t emu_cudaMemset(void *dst, int value, size_t size) {
  return emu_cudaMemset2D(dst, size, value, size, 1);
}

cudaError_t emu_cudaMemsetAsync(void *dst, int value, size_t size, cudaStream_t stream) {
  return emu_cudaMemset2DAsync(dst, size, value, size, 1, stream);
}

cudaError_t emu_cudaMemset2D(void *dst, size_t pitch, int value, size_t width, size_t height) {
  return fill_submit(at(dst, pitch), value, rows(width, height), NULL, CALL_BLOCKING);
}

cudaError_t emu_cudaMemset2DAsync(void *dst, size_t pitch, int value, size_t width, size_t height,
                                  cudaStream_t stream) {
  return fill_submit(at(dst, pitch), value, rows(width, height), stream, CALL_ASYNC);
}

cudaError_t emu_cudaMemset3D(struct cudaPitchedPtr dst, int value, struct cudaExtent extent) {
  Place to;
  TRY(place_in_volume(dst, (struct cudaPos){0}, extent, &to));
  return fill_submit(to, value, extent, NULL, CALL_BLOCKING);
}

cudaError_t emu_cudaMemset3DAsync(struct cudaPitchedPtr dst, int value, struct cudaExtent extent,
                                  cudaStream_t stream) {
  Place to;
  TRY(place_in_volume(dst, (struct cudaPos){0}, extent, &to));
  return fill_submit(to, value, extent, stream, CALL_ASYNC);
}
