// Stream compaction with one atomic per coalesced group; the results do not depend on which lanes
// happen to be coalesced. binary_partition gives groups with defined members.
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
namespace cg = cooperative_groups;

const int n = 128;
__device__ int kept[n], totals[2];
__device__ int3 parts[n];

__global__ void compact(const int *in) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, v = in[t];
  if (v % 3 == 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    int base = 0, sum = cg::reduce(active, v, cg::plus<int>());
    if (active.thread_rank() == 0) {
      base = atomicAdd(&totals[0], (int)active.size());
      atomicAdd(&totals[1], sum);
    }
    kept[active.shfl(base, 0) + active.thread_rank()] = v;
  }
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::coalesced_group part = cg::binary_partition(warp, v > 150);
  parts[t] = make_int3(part.thread_rank(), part.size(), part.shfl(v, part.size() - 1));
}

int main() {
  int h[n], sums[2], *in;
  int3 p[n];
  for (int i = 0; i < n; i++) h[i] = i * 73 % 223;
  cudaMalloc(&in, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  compact<<<2, n / 2>>>(in);
  cudaMemcpyFromSymbol(h, kept, sizeof h);
  cudaMemcpyFromSymbol(sums, totals, sizeof sums);
  cudaMemcpyFromSymbol(p, parts, sizeof p);
  std::sort(h, h + sums[0]);
  printf("kept %d with sum %d:", sums[0], sums[1]);
  for (int i = 0; i < sums[0]; i++) printf(" %d", h[i]);
  printf("\n");
  for (int i = 0; i < n; i += 11)
    printf("%3d: rank %d of %d, last value %d\n", i, p[i].x, p[i].y, p[i].z);
  return cudaGetLastError() != cudaSuccess;
}
