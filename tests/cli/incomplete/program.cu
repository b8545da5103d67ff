// Runs a correct kernel, and then ends in the way that its argument names.
#include <unistd.h>

#include <csignal>
#include <string>

__global__ void fill(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void endless(int *out) {
  *out = 0;
  for (volatile unsigned turns = 0;;) turns = turns + 1; // ENDLESS
}

static void launch_cluster(int *out) {
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {2, 1, 0, nullptr, &attribute, 1};
  if (cudaLaunchKernelEx(&config, fill, out)) cudaGetLastError();
}

int main(int, char **words) {
  std::string way = words[1];
  unsigned threads = way == "large" ? 1024 : 1;
  size_t blocks = way == "large" ? 1 << 16 : way == "too-large" ? 1 << 27 : 2;
  int *out, *volatile nowhere = nullptr;
  if (cudaMalloc(&out, blocks * threads * sizeof *out)) return 1;
  fill<<<blocks, threads + (way == "overrun-exec")>>>(out);
  if (way == "endless") endless<<<1, 1>>>(out);
  if (way == "cluster") launch_cluster(out);
  if (cudaDeviceSynchronize()) return cudaGetLastError() == cudaSuccess;
  if (way != "leak") cudaFree(out);
  if (way == "crash") *nowhere = 1; // CRASH NOLINT(clang-analyzer-core.NullDereference)
  if (way == "kill") raise(SIGKILL);
  if (way == "exec" || way == "overrun-exec") execlp("true", "true", nullptr);
}
