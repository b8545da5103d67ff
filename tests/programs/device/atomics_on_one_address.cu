// Whole warps and runs of lanes that update one address. All operands of a case are equal, so what
// the lanes find is the same set in any order.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <initializer_list>

const int n = 64, cells = 3;

template <class T> struct Results { T sums[cells], found[n]; };

// The first warp is one run. The second has runs of five lanes, with idle lanes among them.
template <class T> __global__ void add(bool inShared, T start, T amount, Results<T> *results) {
  __shared__ T own[cells];
  T *sums = inShared ? own : results->sums;
  int t = threadIdx.x;
  if (t < cells) sums[t] = start;
  __syncthreads();
  T found = start;
  if (t < 32 || t % 7) found = atomicAdd(&sums[t < 32 ? 0 : 1 + t / 5 % 2], amount);
  __syncthreads();
  results->found[t] = found;
  if (t < cells) results->sums[t] = sums[t];
}

template <class T> unsigned long long bitsOf(T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T> void show(const char *name, T start, T amount) {
  Results<T> *device, host;
  cudaMalloc(&device, sizeof host);
  for (bool inShared : {false, true}) {
    add<<<1, n>>>(inShared, start, amount, device);
    cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
    unsigned long long total = 0;
    for (T found : host.found) total += bitsOf(found);
    printf("%s, %s: %llx %llx %llx, found %llx\n", name, inShared ? "shared" : "global",
           bitsOf(host.sums[0]), bitsOf(host.sums[1]), bitsOf(host.sums[2]), total);
  }
  cudaFree(device);
}

int main() {
  show("unsigned", 0xfffffff0U, 3U);
  show("unsigned long long", 0xfffffff0ULL, 0x100000003ULL);
  show("float, rounded at each step", 16777200.0F, 1.5F);
  show("float, subnormal", 0.0F, 0x1p-140F);
  show("float, infinities", INFINITY, -INFINITY);
  show("double", 1.0, 0.1);
}
