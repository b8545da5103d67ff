// Every kind of cooperative group, and what each can do. A line is a hash of one expression over
// all threads, so cuemu's headers must agree with NVIDIA's down to the order of operands.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

const int blocks = 2, threads = 256, most_rows = 96;
__managed__ unsigned results[most_rows][blocks * threads];
__managed__ char names[most_rows][96];

struct Recorder {
  int row;
  __device__ __noinline__ void add(const char *label, unsigned value) {
    unsigned thread = cg::this_grid().thread_rank();
    for (int i = 0; !thread && label[i]; i++) names[row][i] = label[i];
    results[row++][thread] = value;
  }
};
#define RECORD(...) recorder.add(#__VA_ARGS__, __VA_ARGS__)

// No default constructor, and a size that is no multiple of a word.
struct Triple {
  short a, b, c;
  __device__ explicit Triple(int seed) : a(seed), b(seed * 3), c(seed * 7) {}
  __device__ operator unsigned() const { return a + b * 5 + c * 11; }
};

// Results show how a reduction groups its operands, and how a scan orders them too.
struct Grouped {
  __device__ unsigned operator()(unsigned a, unsigned b) const { return a * b + 3 * (a ^ b); }
};
struct Ordered {
  __device__ unsigned operator()(unsigned left, unsigned right) const { return left * 3 + right; }
};

template <class Group> __device__ unsigned place(const Group &g) {
  return g.thread_rank() + 1000 * g.size() + 37 * g.meta_group_rank() + 101 * g.meta_group_size();
}

__device__ __noinline__ unsigned from_next(cg::thread_group g, unsigned *own, unsigned value) {
  *own = value;
  g.sync();
  if (g.thread_rank() + 1 < g.size()) value = own[1];
  cg::sync(g);
  return value + g.size();
}

template <class Group> __device__ void collect(Recorder &recorder, const Group &g, unsigned v) {
  RECORD(place(g));
  RECORD(g.shfl(v, g.size() - 1) + 2 * !g.any(v % 61 == 0) + !g.all(v % 67));
  RECORD(cg::reduce(g, v, Grouped()));
  RECORD(cg::reduce(g, (int)v - 500, cg::less<int>()));
  RECORD(cg::inclusive_scan(g, v, Ordered()));
  RECORD(cg::exclusive_scan(g, v));
  RECORD(cg::invoke_one_broadcast(
      g, [](unsigned x) { return x + 1; }, g.shfl(v, 0)));
}

template <class Group> __device__ void exchange(Recorder &recorder, const Group &g, unsigned v) {
  int same;
  RECORD(g.shfl_down(Triple(v), 3) + 7 * g.shfl_up(Triple(v), 2));
  RECORD(g.ballot(v & 4) + 3 * g.match_any(v % 3) + 5 * g.match_all(v / 2000, same));
  RECORD(place(cg::binary_partition(g, v % 5 == 0)));
  RECORD(place(cg::labeled_partition(g, v % 4)));
}

__global__ void survey(const char *text) {
  Recorder recorder = {0};
  __shared__ unsigned cells[threads];
  __shared__ __mbarrier_t barrier;
  cg::grid_group grid = cg::this_grid();
  cg::thread_block block = cg::this_thread_block();
  unsigned t = block.thread_rank(), v = grid.thread_rank() * 2654435761u >> 22;

  auto large = cg::tiled_partition<128>(block);
  cg::thread_block_tile<8> small = cg::tiled_partition<8>(large);
  cg::coalesced_group odd = cg::binary_partition(cg::tiled_partition<32>(block), v & 1);
  collect(recorder, large, v);
  collect(recorder, small, v);
  collect(recorder, odd, v);
  exchange(recorder, small, v);
  exchange(recorder, odd, v);
  RECORD(place(cg::tiled_partition<64>(large)));
  RECORD(cg::tiled_partition(odd, 4).shfl(v, 0));
  RECORD(cg::group_size(cg::this_thread()) + small.shfl_xor(v, 5));
  RECORD(from_next(block, &cells[t], v));
  RECORD(from_next(cg::tiled_partition(block, 16), &cells[t], v));
  RECORD(block.thread_index().y + 9 * block.dim_threads().z + 99 * grid.block_index().y);

  for (int skew = 0; skew < 2; skew++) {
    block.sync();
    cg::memcpy_async(block, (char *)cells + 16 * skew, 1000, text + skew, 999);
    cg::wait(block);
    RECORD(cells[t]);
  }

  cg::invoke_one(block, [&] { __mbarrier_init(&barrier, threads); });
  block.barrier_wait(block.barrier_arrive());
  __pipeline_memcpy_async(&cells[t], text + 4 * t, 4, t % 4);
  __pipeline_arrive_on(&barrier);
  __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  RECORD(cells[threads - 1 - t]);

  auto arrival = grid.barrier_arrive();
  grid.barrier_wait(std::move(arrival));
  RECORD(results[2][grid.size() - 1 - grid.thread_rank()]);
}

int main() {
  char *text;
  cudaMallocManaged(&text, 4 * threads);
  for (int i = 0; i < 4 * threads; i++) text[i] = (char)(i * i % 127);
  void *arguments[] = {&text};
  cudaLaunchCooperativeKernel((void *)survey, dim3(1, blocks), dim3(16, 8, 2), arguments);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  for (int row = 0; names[row][0]; row++) {
    unsigned hash = 0;
    for (unsigned value : results[row]) hash = (hash ^ value ^ hash >> 15) * 16777619;
    printf("%08x %s\n", hash, names[row]);
  }
}
