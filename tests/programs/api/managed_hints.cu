// only: emu (managed memory)
// Advice and prefetches are read back for a range only if they hold for all of it.
#include "show.h"

const size_t half = 1 << 20;

static void describe(const char *label, const char *range, size_t size) {
  int read_mostly, preferred, prefetched, accessors[3];
  void *values[] = {&read_mostly, &preferred, &prefetched, accessors};
  size_t sizes[] = {sizeof(int), sizeof(int), sizeof(int), sizeof accessors};
  cudaMemRangeAttribute attributes[] = {
      cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation,
      cudaMemRangeAttributeLastPrefetchLocation, cudaMemRangeAttributeAccessedBy};
  if (cudaMemRangeGetAttributes(values, sizes, attributes, 4, range, size)) return;
  printf("%s: read mostly %d, preferred %d, prefetched %d, accessed by %d %d %d\n", label,
         read_mostly, preferred, prefetched, accessors[0], accessors[1], accessors[2]);
}

int main() {
  cudaMemLocation device = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0};
  char *memory;
  cudaMallocManaged(&memory, 2 * half);
  describe("fresh", memory, 2 * half);
  cudaMemAdvise(memory, half, cudaMemAdviseSetReadMostly, device);
  cudaMemAdvise(memory, half, cudaMemAdviseSetPreferredLocation, host);
  cudaMemAdvise(memory, 2 * half, cudaMemAdviseSetAccessedBy, device);
  cudaMemPrefetchAsync(memory, half, device, 0);
  describe("first half", memory, half);
  describe("whole", memory, 2 * half);
  cudaMemAdvise(memory, half, cudaMemAdviseUnsetReadMostly, device);
  cudaMemAdvise(memory, half, cudaMemAdviseUnsetPreferredLocation, device);
  cudaMemAdvise(memory, half, cudaMemAdviseUnsetAccessedBy, device);
  describe("withdrawn", memory, half);

  int pair[2];
  SHOW(cudaMemRangeGetAttribute(pair, 8, cudaMemRangeAttributeReadMostly, memory, half));
  SHOW(cudaMemRangeGetAttribute(pair, 4, cudaMemRangeAttributeReadMostly, pair, 4));
  return cudaFree(memory);
}
