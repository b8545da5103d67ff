// The checker's memory, as a multiple of the data that a kernel touches. Run it under CUEMU_CHECK.
//
// usage: checked-memory sparse|copy|update|stencil|bytes
#include "measure.h"

#include <cstring>

const size_t GIB = 1UL << 30, FLOATS = GIB / sizeof(float);

__device__ size_t own_index() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void copy(float *data) { data[FLOATS / 2 + own_index()] = data[own_index()]; }
__global__ void update(float *data) { data[own_index()] += 1; }
__global__ void bytes(float *data) { ((char *)data)[own_index()] += 1; }

__global__ void stencil(float *data) {
  size_t i = own_index();
  data[FLOATS / 2 + i] = data[i] + data[i ^ 1];
}

const struct {
  const char *name, *what;
  void (*kernel)(float *);
  size_t threads, touched;
} patterns[] = {
    {"sparse", "1 MiB updated, of 1 GiB", update, (1 << 20) / sizeof(float), 1 << 20},
    {"copy", "1 GiB, half read and half written", copy, FLOATS / 2, GIB},
    {"update", "1 GiB, all read and written", update, FLOATS, GIB},
    {"stencil", "1 GiB, half read twice, half written", stencil, FLOATS / 2, GIB},
    {"bytes", "128 MiB of chars, read and written", bytes, GIB / 8, GIB / 8},
};

int main(int argc, char **argv) {
  for (const auto &pattern : patterns) {
    if (argc != 2 || strcmp(argv[1], pattern.name) != 0) continue;
    float *data;
    double start = seconds_on(CLOCK_MONOTONIC);
    CUDA(cudaMalloc(&data, GIB));
    CUDA(cudaMemset(data, 1, pattern.touched));
    pattern.kernel<<<(unsigned)(pattern.threads / 256), 256>>>(data);
    CUDA(cudaFree(data));
    double peak = peak_mebibytes();
    printf("%-38s peak %5.0f MiB, %4.1f times the data, in %.1f s\n", pattern.what, peak,
           peak * (1 << 20) / (double)pattern.touched, seconds_on(CLOCK_MONOTONIC) - start);
    return 0;
  }
  FAIL("usage: %s sparse|copy|update|stencil|bytes", *argv);
}
