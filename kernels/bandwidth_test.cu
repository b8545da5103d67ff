// A utility: how fast copies are, to the device, from it and within it.
//
// usage: bandwidth_test [MiB]
//
// On a GPU, copies to and from the host are far slower than the device's own memory, and pageable
// memory is slower than pinned. On the emulator every figure is your CPU's memcpy.
#include "check.h"

#include <vector>

static void measure(const char *label, void *to, const void *from, size_t bytes,
                    cudaMemcpyKind kind) {
  const int repeats = 8;
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));

  CHECK(cudaMemcpy(to, from, bytes, kind)); // the first copy pays for setting things up
  // Events take their times in the stream, so they see the copies and not just the calls.
  CHECK(cudaEventRecord(start));
  for (int i = 0; i < repeats; i++) CHECK(cudaMemcpyAsync(to, from, bytes, kind));
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));

  float milliseconds;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  printf("%-26s %8.1f GB/s\n", label, 1e-6 * bytes * repeats / milliseconds);
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
}

int main(int argc, char **argv) {
  char *rest = nullptr;
  long mebibytes = argc > 1 ? strtol(argv[1], &rest, 10) : 32;
  if (argc > 2 || (rest && *rest) || mebibytes < 1 || mebibytes > 65536) {
    fprintf(stderr, "usage: bandwidth_test [MiB, from 1 to 65536]\n");
    return 2;
  }
  const size_t bytes = size_t(mebibytes) << 20;

  char *pinned, *first, *second;
  CHECK(cudaMalloc(&first, bytes));
  CHECK(cudaMalloc(&second, bytes));
  CHECK(cudaMallocHost(&pinned, bytes));
  std::vector<char> original(bytes), pageable(bytes);
  for (size_t i = 0; i < bytes; i++) original[i] = char(i % 101);

  // Each copy moves on what the one before it delivered, so one comparison checks them all.
  printf("Copies of %ld MiB\n", mebibytes);
  measure("host to device, pageable", first, original.data(), bytes, cudaMemcpyHostToDevice);
  measure("device to host, pinned", pinned, first, bytes, cudaMemcpyDeviceToHost);
  measure("host to device, pinned", second, pinned, bytes, cudaMemcpyHostToDevice);
  CHECK(cudaMemset(first, 0, bytes));
  measure("device to device", first, second, bytes, cudaMemcpyDeviceToDevice);
  measure("device to host, pageable", pageable.data(), first, bytes, cudaMemcpyDeviceToHost);
  bool intact = pageable == original;
  printf("The data arrived %s\n", intact ? "intact" : "damaged");

  CHECK(cudaFreeHost(pinned));
  CHECK(cudaFree(first));
  CHECK(cudaFree(second));
  return !intact;
}
