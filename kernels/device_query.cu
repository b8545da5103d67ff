// A utility: which devices there are, their limits, and which can reach each other's memory.
//
// Try: `cuemu run --device t4 --devices 2 kernels/device_query.cu`.
#include "check.h"

static int attribute(cudaDeviceAttr which, int device) {
  int value;
  CHECK(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

static const char *yes_or_no(int flag) { return flag ? "yes" : "no"; }

static void describe(int device) {
  cudaDeviceProp p;
  CHECK(cudaGetDeviceProperties(&p, device));
  printf("\nDevice %d: %s\n", device, p.name);
  printf("  compute capability          %d.%d\n", p.major, p.minor);
  printf("  multiprocessors             %d\n", p.multiProcessorCount);
  // CUDA 13 has clock rates as attributes only, in kHz.
  printf("  clock                       %d MHz\n", attribute(cudaDevAttrClockRate, device) / 1000);
  printf("  global memory               %zu MiB\n", p.totalGlobalMem >> 20);
  printf("  memory bus                  %d bits at %d MHz\n", p.memoryBusWidth,
         attribute(cudaDevAttrMemoryClockRate, device) / 1000);
  printf("  L2 cache                    %d KiB\n", p.l2CacheSize >> 10);
  printf("  constant memory             %zu KiB\n", p.totalConstMem >> 10);
  // A launch that asks for more than any of the next five fails.
  printf("  shared memory per block     %zu KiB\n", p.sharedMemPerBlock >> 10);
  printf("  registers per block         %d\n", p.regsPerBlock);
  printf("  threads per block           %d\n", p.maxThreadsPerBlock);
  printf("  largest block               %d x %d x %d\n", p.maxThreadsDim[0], p.maxThreadsDim[1],
         p.maxThreadsDim[2]);
  printf("  largest grid                %d x %d x %d\n", p.maxGridSize[0], p.maxGridSize[1],
         p.maxGridSize[2]);
  printf("  threads per multiprocessor  %d\n", p.maxThreadsPerMultiProcessor);
  printf("  threads per warp            %d\n", p.warpSize);
  printf("  copy engines                %d\n", p.asyncEngineCount);
  printf("  concurrent kernels          %s\n", yes_or_no(p.concurrentKernels));
  printf("  managed memory              %s\n", yes_or_no(p.managedMemory));
}

// With peer access, one device reads another's memory without going through the host.
static void describe_peers(int count) {
  printf("\nPeer access:%s\n", count < 2 ? " needs two devices" : "");
  for (int from = 0; from < count; from++) {
    for (int to = 0; to < count; to++) {
      if (from == to) continue;
      int possible;
      CHECK(cudaDeviceCanAccessPeer(&possible, from, to));
      printf("  device %d to device %d: %s\n", from, to, yes_or_no(possible));
    }
  }
}

int main() {
  int version, count;
  CHECK(cudaRuntimeGetVersion(&version));
  CHECK(cudaGetDeviceCount(&count));
  printf("CUDA runtime %d.%d, %d device%s\n", version / 1000, version % 1000 / 10, count,
         count == 1 ? "" : "s");
  for (int device = 0; device < count; device++) describe(device);
  describe_peers(count);
  return 0;
}
