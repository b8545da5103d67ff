// A pool of the program's own: its accounts, its threshold, and making it the device's.
#include <cstdint>

#include "show.h"

static void print_accounts(cudaMemPool_t pool) {
  uint64_t used = 1, high = 1, reserved = 1;
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &high);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
  printf("used %d KB, at most %d KB, holds memory: %d\n", int(used >> 10), int(high >> 10),
         reserved > 0);
}

int main() {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool, current;
  uint64_t keep_all = UINT64_MAX;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));

  char *first, *second;
  SHOW(cudaMallocAsync(&first, 1 << 20, pool, 0));
  SHOW(cudaDeviceSetMemPool(0, pool));
  SHOW(cudaMallocAsync(&second, 2 << 20, 0));
  cudaMemsetAsync(second, 7, 2 << 20);
  printf("byte %d\n", fetch(second + 12345));
  print_accounts(pool);

  cudaFreeAsync(first, 0);
  cudaFreeAsync(second, 0);
  cudaDeviceSynchronize();
  print_accounts(pool);
  SHOW(cudaMemPoolTrimTo(pool, 0));
  print_accounts(pool);
  SHOW(cudaMemPoolDestroy(pool));
  cudaDeviceGetMemPool(&current, 0);
  cudaDeviceGetDefaultMemPool(&pool, 0);
  printf("back to the default pool: %d\n", current == pool);
  return 0;
}
