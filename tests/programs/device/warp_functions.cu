// Shuffles and matches of every type, votes, reductions and barriers that count.
#include "table.h"

// clang-format off
#define SHUFFLES(v) \
  ROW(__shfl_sync(all, v, 37 - t)) ROW(__shfl_sync(all, v, 3, 8)) \
  ROW(__shfl_up_sync(all, v, 3)) ROW(__shfl_up_sync(all, v, 1, 4)) \
  ROW(__shfl_down_sync(all, v, 5)) ROW(__shfl_down_sync(all, v, 2, 16)) \
  ROW(__shfl_xor_sync(all, v, 17)) ROW(__shfl_xor_sync(all, v, 9, 8)) \
  ROW(sizeof __shfl_sync(all, v, 0)) \
  ROW(__match_any_sync(all, v)) ROW(__match_all_sync(all, v, &same)) ROW(same)
// clang-format on

__device__ __forceinline__ unsigned lanesHere() { return __activemask(); }
__device__ unsigned masks[64];

__global__ void evaluate() {
  const unsigned all = ~0u;
  int t = threadIdx.x, row = 0, same;
  int i = t < 32 ? t * t % 11 - 5 : 4;
  unsigned u = i;
  short s = i;
  long l = i * 0x100000000L;
  unsigned long ul = l + 0x80000000;
  long long ll = l - i;
  unsigned long long ull = ll * 3;
  float f = i / 3.0f;
  double d = i / 3.0;
  // clang-format off
  SHUFFLES(i) SHUFFLES(u) SHUFFLES(s) SHUFFLES(l) SHUFFLES(ul) SHUFFLES(ll) SHUFFLES(ull)
  SHUFFLES(f) SHUFFLES(d)
  ROW(__all_sync(all, i)) ROW(__any_sync(all, i - 4)) ROW(__uni_sync(all, i > 0)) ROW(__ballot_sync(all, i & 2))
  ROW(__reduce_add_sync(all, i)) ROW(__reduce_min_sync(all, i)) ROW(__reduce_max_sync(all, i))
  ROW(__reduce_add_sync(all, u)) ROW(__reduce_min_sync(all, u)) ROW(__reduce_max_sync(all, u))
  ROW(__reduce_and_sync(all, u | 9)) ROW(__reduce_or_sync(all, u & 77)) ROW(__reduce_xor_sync(all, u * t))
  ROW(__syncthreads_count(i & 4)) ROW(__syncthreads_and(i)) ROW(__syncthreads_and(t + 2))
  ROW(__syncthreads_or(t & 32)) ROW(__syncthreads_or(t & 64))
    
  // The two calls must not be merged into one before the branch.
  if (t % 3 == 0) masks[t] = lanesHere();
  else masks[t] = lanesHere();
  __barrier_sync(1);
  ROW(masks[63 - t])
  // clang-format on
}

int main() {
  evaluate<<<1, 64>>>();
  printDigests();
}
