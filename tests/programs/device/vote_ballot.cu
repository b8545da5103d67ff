// Ballot, all, any and uni votes, over a whole warp and over two disjoint masks in one call.
#include <cstdio>

struct Votes {
  unsigned ballot;
  bool all, any, uni;
};

__global__ void vote(const unsigned *pattern, unsigned group, Votes *out) {
  int lane = threadIdx.x;
  int predicate = *pattern & (1u << lane);
  unsigned mask = (group >> lane & 1) ? group : ~group;
  out[lane].ballot = __ballot_sync(mask, predicate) & mask;
  out[lane].all = __all_sync(mask, predicate);
  out[lane].any = __any_sync(mask, predicate);
  out[lane].uni = __uni_sync(mask, predicate);
}

int main() {
  const unsigned patterns[] = {0, 0xffffffff, 0x80000000, 0x0000ffff, 0x55555555, 0x12345679};
  unsigned *in;
  Votes h[32], *out;
  cudaMalloc(&in, sizeof patterns);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, patterns, sizeof patterns, cudaMemcpyHostToDevice);
  for (unsigned group : {0xffffffffu, 0x0000ffffu, 0x55555555u}) {
    for (int p = 0; p < 6; p++) {
      vote<<<1, 32>>>(in + p, group, out);
      cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
      printf("group %08x pattern %08x", group, patterns[p]);
      for (int i : {0, 31})
        printf(" | lane %d: %08x all %d any %d uni %d", i, h[i].ballot, h[i].all, h[i].any,
               h[i].uni);
      printf("\n");
    }
  }
  return cudaGetLastError() != cudaSuccess;
}
