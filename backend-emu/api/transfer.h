// Copies and fills of boxes of bytes, as stream operations.
#ifndef CUEMU_API_TRANSFER_H
#define CUEMU_API_TRANSFER_H

#include "backend-emu/api/operation.h"

// One side of a transfer: where its first byte is, and the distances between rows and slices.
typedef struct {
  uint64_t address;
  size_t pitch, slice;
} Place;

typedef enum { CALL_BLOCKING, CALL_ASYNC } CallKind;

static inline bool is_empty(struct cudaExtent extent) {
  return !extent.width || !extent.height || !extent.depth;
}

// These check a transfer, explaining a refusal, and make the operation. It touches memory only when
// it runs. The extent must not be empty.
cudaError_t copy_create(Place to, Place from, struct cudaExtent extent, enum cudaMemcpyKind kind,
                        Operation **made);
// The value is of 1, 2 or 4 bytes; the extent's width still counts bytes.
cudaError_t fill_create(Place to, uint32_t value, unsigned value_size, struct cudaExtent extent,
                        Operation **made);

// These also queue it, and wait for it where CUDA would.
cudaError_t copy_submit(Place to, Place from, struct cudaExtent extent, enum cudaMemcpyKind kind,
                        cudaStream_t stream, CallKind call);
cudaError_t fill_submit(Place to, int value, struct cudaExtent extent, cudaStream_t stream,
                        CallKind call);

// copy.c
// For a graph's node, in which a single row needs no pitch.
cudaError_t copy_3d_create(const struct cudaMemcpy3DParms *given, Operation **made);
// `usual` is the one direction between host and device that the call allows.
cudaError_t locate_in_variable(const void *symbol, size_t offset, size_t size,
                               enum cudaMemcpyKind kind, enum cudaMemcpyKind usual, void **pointer);

#endif
