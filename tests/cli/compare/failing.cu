// Fails in the way that the variable FAIL names.
#include <cstdlib>
#include <cstring>

__global__ void store(int *out) { *out = 1; }

static bool fails_by(const char *way) { return getenv("FAIL") && !strcmp(getenv("FAIL"), way); }

int main() {
  int host, *device;
  cudaMalloc(&device, sizeof host);
  store<<<1, 1>>>(device);
  if (fails_by("early")) return 1;
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  store<<<1, fails_by("launch") ? 0 : 1>>>(fails_by("fault") ? nullptr : device);
  cudaDeviceSynchronize();
  if (fails_by("signal")) abort();
  return fails_by("status");
}
