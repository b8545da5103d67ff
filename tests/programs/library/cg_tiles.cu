// Cooperative groups: a 2D block split into tiles of 32, 8 and 4, with ranks, shuffles, votes and
// cg::reduce.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
namespace cg = cooperative_groups;

struct Report {
  unsigned tile, tiles, rank, ballot;
  int first, next, sum, largest, any;
};

__global__ void survey(const int *in, Report *out) {
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  auto eight = cg::tiled_partition<8>(block);
  auto four = cg::tiled_partition<4>(warp);
  int v = in[block.thread_rank()];
  Report r;
  r.tile = eight.meta_group_rank();
  r.tiles = eight.meta_group_size();
  r.rank = eight.thread_rank();
  r.ballot = eight.ballot(v > 20);
  r.first = eight.shfl(v, 0);
  r.next = four.shfl_down(v, 1);
  r.sum = cg::reduce(warp, v, cg::plus<int>());
  r.largest = cg::reduce(eight, v, cg::greater<int>());
  r.any = four.any(v % 7 == 0) != 0;
  block.sync();
  out[block.thread_rank()] = r;
}

int main() {
  int values[64], *in;
  Report h[64], *out;
  for (int i = 0; i < 64; i++) values[i] = i * 37 % 59 - 9;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  survey<<<1, dim3(16, 4)>>>(in, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 64; i += 5) {
    Report &r = h[i];
    printf("%2d: tile %u/%u rank %u ballot %02x first %d next %d sum %d largest %d any %d\n", i,
           r.tile, r.tiles, r.rank, r.ballot, r.first, r.next, r.sum, r.largest, r.any);
  }
  return cudaGetLastError() != cudaSuccess;
}
