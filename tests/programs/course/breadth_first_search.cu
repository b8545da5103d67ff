// Breadth-first search with a frontier queue: atomicCAS claims a vertex, atomicAdd enqueues it.
#include <cstdio>
#include <utility>
#include <vector>

__global__ void expand(const int *first_edge, const int *target, int *level, const int *frontier,
                       int count, int *next, int *next_count, int depth) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int v = frontier[i];
  for (int e = first_edge[v]; e < first_edge[v + 1]; e++)
    if (atomicCAS(&level[target[e]], -1, depth) == -1) next[atomicAdd(next_count, 1)] = target[e];
}

static int *upload(const std::vector<int> &host) {
  int *device;
  cudaMalloc(&device, host.size() * sizeof(int));
  cudaMemcpy(device, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice);
  return device;
}

int main() {
  const int n = 5000;
  std::vector<int> first_edge{0}, target, level(n, -1), zeros(n);
  unsigned state = 7;
  for (int v = 0; v < n; v++) {
    for (int k = 0; k < 2 + v % 4; k++) {
      state = state * 1664525u + 1013904223u;
      target.push_back((state >> 8) % n);
    }
    first_edge.push_back(target.size());
  }
  level[0] = 0;
  int *d_first = upload(first_edge), *d_target = upload(target), *d_level = upload(level);
  int *frontier = upload(zeros), *next = upload(zeros), *d_count = upload({0});

  for (int depth = 1, count = 1; count > 0; depth++) {
    printf("level %d: %d vertices\n", depth - 1, count);
    cudaMemset(d_count, 0, sizeof(int));
    expand<<<(count + 127) / 128, 128>>>(d_first, d_target, d_level, frontier, count, next, d_count,
                                         depth);
    if (cudaMemcpy(&count, d_count, sizeof count, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    std::swap(frontier, next);
  }
  cudaMemcpy(level.data(), d_level, n * sizeof(int), cudaMemcpyDeviceToHost);
  unsigned hash = 0, unreached = 0;
  for (int l : level) {
    hash = hash * 31 + l;
    unreached += l < 0;
  }
  printf("unreached %u, hash %08x\n", unreached, hash);
  for (int *p : {d_first, d_target, d_level, frontier, next, d_count}) cudaFree(p);
  return 0;
}
