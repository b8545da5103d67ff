// Checks, schedules and carries out copies and fills.
//
// A blocking call waits only if host memory takes part. An asynchronous one waits too if that
// memory is pageable, except that a small upload is set aside at once, as the driver would do.
#include "backend-emu/api/transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "backend-emu/api/memory.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"

// Up to this, moving the bytes costs less than waking a thread.
enum { SMALL_BYTES = 64 << 10 };

typedef enum { SIDE_DEVICE, SIDE_MANAGED, SIDE_PINNED, SIDE_PAGEABLE } SideKind;

typedef struct {
  Place place;
  SideKind kind;
  size_t span; // from the first byte to the last
} Side;

typedef struct {
  Operation header;
  Side to, from; // a fill has no source
  struct cudaExtent extent;
  enum cudaMemcpyKind kind;
  uint32_t value;
  unsigned value_size;
  bool is_staged;
  unsigned char staged[];
} Transfer;

static bool measure(Place place, struct cudaExtent extent, size_t *span) {
  size_t rows, slices;
  return !__builtin_mul_overflow(extent.height - 1, place.pitch, &rows) &&
         !__builtin_mul_overflow(extent.depth - 1, place.slice, &slices) &&
         !__builtin_add_overflow(rows, slices, span) &&
         !__builtin_add_overflow(*span, extent.width, span);
}

static SideKind kind_of(const Region *region) {
  if (!region) return SIDE_PAGEABLE;
  if (region->kind == REGION_MANAGED) return SIDE_MANAGED;
  return is_host_visible(region) ? SIDE_PINNED : SIDE_DEVICE;
}

// `demand` says why the side must be known to the device; without one it may be any host memory.
static cudaError_t check_side(Side *side, const char *subject, Place place,
                              struct cudaExtent extent, const char *demand) {
  const Region *region = region_at(place.address);
  *side = (Side){place, kind_of(region), 0};
  if (place.pitch < extent.width && extent.height > 1)
    return refuse(cudaErrorInvalidValue, "rows of %zu bytes exceed %s's pitch of %zu", extent.width,
                  subject, place.pitch);
  if (!measure(place, extent, &side->span))
    return refuse(cudaErrorInvalidValue, "the size of %s overflows", subject);
  if (!region && (!place.address || address_in_arena(place.address)))
    return refuse_address(subject, place.address, NULL);
  if (!region) return demand ? refuse_address(subject, place.address, demand) : cudaSuccess;

  uint64_t room = region->base + region->size - place.address;
  if (side->span <= room) return cudaSuccess;
  char advice[96];
  snprintf(advice, sizeof advice, "%zu bytes do not fit in the %" PRIu64 " from there", side->span,
           room);
  return refuse_address(subject, place.address, advice);
}

// Memory may have been freed since the check.
static unsigned char *locate(const Side *side, const Region **region) {
  if (side->kind == SIDE_PAGEABLE) return (unsigned char *)(uintptr_t)side->place.address;
  *region = region_holding(side->place.address, side->span);
  if (*region) return (*region)->host + (side->place.address - (*region)->base);
  Text where = {0};
  describe_address(&where, side->place.address);
  message(MESSAGE_ERROR, "a queued copy or fill came too late: its memory is %s",
          text_string(&where));
  text_free(&where);
  return NULL;
}

static void fill_row(const Transfer *fill, unsigned char *row) {
  size_t width = fill->extent.width;
  uint16_t half = (uint16_t)fill->value;
  if (fill->value_size == 1 || !fill->value)
    memset(row, (int)fill->value, width);
  else if (fill->value_size == sizeof half)
    for (size_t x = 0; x < width; x += sizeof half) memcpy(row + x, &half, sizeof half);
  else
    for (size_t x = 0; x < width; x += sizeof fill->value)
      memcpy(row + x, &fill->value, sizeof fill->value);
}

static void move_rows(const Transfer *transfer, unsigned char *to, const unsigned char *from) {
  const Place *out = &transfer->to.place, *in = &transfer->from.place;
  for (size_t z = 0; z < transfer->extent.depth; z++)
    for (size_t y = 0; y < transfer->extent.height; y++) {
      unsigned char *row = to + z * out->slice + y * out->pitch;
      if (from)
        memmove(row, from + z * in->slice + y * in->pitch, transfer->extent.width);
      else
        fill_row(transfer, row);
    }
}

static cudaError_t run_transfer(const Operation *operation, Task *task) {
  const Transfer *transfer = (const Transfer *)operation;
  const Region *target = NULL, *source;
  bool is_fill = !transfer->from.span;
  unsigned char *to = locate(&transfer->to, &target);
  const unsigned char *from = is_fill               ? NULL
                              : transfer->is_staged ? transfer->staged
                                                    : locate(&transfer->from, &source);
  if (!to || (!from && !is_fill)) return cudaErrorIllegalAddress;
  if (target && is_fill && !transfer->value && region_is_blank(target)) return cudaSuccess;
  if (target) region_note_written(target);

  if (task->runner == RUN_AT_ONCE) {
    move_rows(transfer, to, from);
    return cudaSuccess;
  }
  unsigned ticket = address_space_enter();
  emu_unlock();
  move_rows(transfer, to, from);
  emu_lock();
  address_space_leave(ticket);
  return cudaSuccess;
}

static void describe_transfer(const Operation *operation, HostEvent *event) {
  const Transfer *transfer = (const Transfer *)operation;
  event->kind = transfer->from.span ? HOST_COPY : HOST_FILL;
  event->destination = transfer->to.place.address;
  event->source = transfer->from.place.address;
  event->size = transfer->to.span;
  const Place *to = &transfer->to.place, *from = &transfer->from.place;
  event->shape = (CopyShape){transfer->extent.width,
                             transfer->extent.height,
                             transfer->extent.depth,
                             {to->pitch, from->pitch},
                             {to->slice, from->slice}};
}

static struct cudaPitchedPtr volume_at(Place place, struct cudaExtent extent) {
  size_t rows = place.pitch && place.slice ? place.slice / place.pitch : extent.height;
  return (struct cudaPitchedPtr){(void *)(uintptr_t)place.address, place.pitch,
                                 place.pitch ? extent.width : 0, place.pitch ? rows : 0};
}

static void transfer_as_node(const Operation *operation, struct cudaGraphNodeParams *node) {
  const Transfer *transfer = (const Transfer *)operation;
  struct cudaExtent extent = transfer->extent;
  struct cudaPitchedPtr to = volume_at(transfer->to.place, extent);
  node->type = transfer->from.span ? cudaGraphNodeTypeMemcpy : cudaGraphNodeTypeMemset;
  if (transfer->from.span)
    node->memcpy.copyParams =
        (struct cudaMemcpy3DParms){.srcPtr = volume_at(transfer->from.place, extent),
                                   .dstPtr = to,
                                   .extent = extent,
                                   .kind = transfer->kind};
  else
    node->memset = (struct cudaMemsetParamsV2){
        to.ptr,          extent.height * extent.depth > 1 ? to.pitch : 0,
        transfer->value, 1,
        extent.width,    extent.height * extent.depth};
}

static const OperationType transfer_type = {
    .run = run_transfer, .describe = describe_transfer, .as_node = transfer_as_node};

static Operation *create(const Transfer *checked) {
  // What the host can see goes to the copy thread, so that a forgotten synchronize shows.
  bool hidden =
      checked->to.kind == SIDE_DEVICE && (checked->from.kind == SIDE_DEVICE || checked->is_staged);
  Runner runner = hidden && checked->to.span <= SMALL_BYTES ? RUN_AT_ONCE : RUN_ON_COPY_THREAD;
  size_t staged_bytes = checked->is_staged ? checked->from.span : 0;
  Transfer *transfer = operation_create(&transfer_type, runner, sizeof *transfer + staged_bytes);
  if (!transfer) return NULL;
  Operation header = transfer->header;
  *transfer = *checked;
  transfer->header = header;
  if (staged_bytes)
    memcpy(transfer->staged, (void *)(uintptr_t)checked->from.place.address, staged_bytes);
  return &transfer->header;
}

static cudaError_t check_direction(enum cudaMemcpyKind kind) {
  if ((unsigned)kind <= cudaMemcpyDefault) return cudaSuccess;
  return refuse(cudaErrorInvalidMemcpyDirection, "%d is not a cudaMemcpyKind", (int)kind);
}

static cudaError_t check_copy(Transfer *copy, Place to, Place from, struct cudaExtent extent,
                              enum cudaMemcpyKind kind) {
  static const struct {
    const char *of_destination, *of_source;
  } demands[cudaMemcpyDefault + 1] = {
      [cudaMemcpyHostToDevice] =
          {"cudaMemcpyHostToDevice writes to the device (the destination comes first)", NULL},
      [cudaMemcpyDeviceToHost] =
          {NULL, "cudaMemcpyDeviceToHost reads from the device (the destination comes first)"},
      [cudaMemcpyDeviceToDevice] = {"this copy writes to the device",
                                    "this copy reads from the device"},
  };
  TRY(check_direction(kind));
  *copy = (Transfer){.extent = extent, .kind = kind};
  TRY(check_side(&copy->to, "the destination", to, extent, demands[kind].of_destination));
  return check_side(&copy->from, "the source", from, extent, demands[kind].of_source);
}

static cudaError_t check_fill(Transfer *fill, Place to, int value, struct cudaExtent extent) {
  *fill = (Transfer){.extent = extent, .value = value & 0xff, .value_size = 1};
  return check_side(&fill->to, "the destination", to, extent, "use memset for that");
}

cudaError_t copy_create(Place to, Place from, struct cudaExtent extent, enum cudaMemcpyKind kind,
                        Operation **made) {
  Transfer copy;
  TRY(check_copy(&copy, to, from, extent, kind));
  return (*made = create(&copy)) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t fill_create(Place to, uint32_t value, unsigned value_size, struct cudaExtent extent,
                        Operation **made) {
  Transfer fill;
  TRY(check_fill(&fill, to, 0, extent));
  fill.value = value;
  fill.value_size = value_size;
  return (*made = create(&fill)) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t copy_submit(Place to, Place from, struct cudaExtent extent, enum cudaMemcpyKind kind,
                        cudaStream_t stream, CallKind call) {
  Stream *queue;
  Transfer copy;
  TRY(stream_find(stream, &queue));
  if (is_empty(extent)) return cudaSuccess;
  TRY(check_copy(&copy, to, from, extent, kind));

  // A graph reads its source at each launch.
  if (queue->capture)
    return (call == CALL_ASYNC ? stream_submit : stream_run)(queue, create(&copy));
  bool waits = copy.to.kind != SIDE_DEVICE || copy.from.kind != SIDE_DEVICE;
  if (call == CALL_ASYNC) {
    bool from_pageable = copy.from.kind == SIDE_PAGEABLE;
    bool between_hosts = copy.to.kind >= SIDE_PINNED && copy.from.kind >= SIDE_PINNED;
    copy.is_staged = from_pageable && !between_hosts && copy.from.span <= SMALL_BYTES;
    waits = between_hosts || copy.to.kind == SIDE_PAGEABLE || (from_pageable && !copy.is_staged);
  }
  return (waits ? stream_run : stream_submit)(queue, create(&copy));
}

cudaError_t fill_submit(Place to, int value, struct cudaExtent extent, cudaStream_t stream,
                        CallKind call) {
  Stream *queue;
  Transfer fill;
  TRY(stream_find(stream, &queue));
  if (is_empty(extent)) return cudaSuccess;
  TRY(check_fill(&fill, to, value, extent));
  bool waits = call == CALL_BLOCKING && (fill.to.kind != SIDE_DEVICE || queue->capture);
  return (waits ? stream_run : stream_submit)(queue, create(&fill));
}
