// A chained hash table of handles. If it cannot grow, its chains do.
#include "backend-emu/api/handle.h"

#include <stdlib.h>

#include "backend-emu/api/report.h"

static Handle *first_buckets[64];
static Handle **buckets = first_buckets;
static size_t bucket_count = COUNT_OF(first_buckets), handle_count;

static Handle **bucket_of(const void *key) {
  return &buckets[((uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15 >> 32) & (bucket_count - 1)];
}

static void insert(Handle *handle) {
  Handle **bucket = bucket_of(handle->key);
  handle->next = *bucket;
  *bucket = handle;
}

static void grow(void) {
  Handle **old = buckets, **grown = calloc(2 * bucket_count, sizeof *grown);
  if (!grown) return;
  size_t old_count = bucket_count;
  buckets = grown;
  bucket_count *= 2;
  for (size_t i = 0; i < old_count; i++)
    for (Handle *handle = old[i], *next; handle; handle = next) {
      next = handle->next;
      insert(handle);
    }
  if (old != first_buckets) free(old);
}

void handle_add(Handle *handle, const HandleType *type, const void *key, void *object,
                Device *device) {
  if (++handle_count > bucket_count) grow();
  *handle = (Handle){type, key, object, device, NULL};
  insert(handle);
}

void handle_remove(Handle *handle) {
  Handle **link = bucket_of(handle->key);
  while (*link != handle) link = &(*link)->next;
  *link = handle->next;
  handle_count--;
}

void *handle_find(const HandleType *type, const void *key) {
  for (const Handle *handle = *bucket_of(key); handle; handle = handle->next)
    if (handle->key == key && handle->type == type) return handle->object;
  return NULL;
}

void *handle_require(const HandleType *type, const void *key) {
  void *object = handle_find(type, key);
  if (!object)
    explain_refusal(cudaErrorInvalidResourceHandle,
                    "the %s was never created, or has been destroyed", type->noun);
  return object;
}

cudaError_t handle_require_value(const HandleType *type, const void *key, void **object) {
  if ((*object = handle_find(type, key))) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "the %s was never created, or has been destroyed",
                type->noun);
}

void handles_visit(const HandleType *type, void (*visit)(void *object, void *context),
                   void *context) {
  for (size_t i = 0; i < bucket_count; i++)
    for (const Handle *handle = buckets[i]; handle; handle = handle->next)
      if (handle->type == type) visit(handle->object, context);
}

void handles_destroy(const Device *device) {
  for (size_t i = 0; i < bucket_count; i++)
    for (Handle *handle = buckets[i], *next; handle; handle = next) {
      next = handle->next;
      if (handle->device == device) handle->type->destroy(handle->object);
    }
}
