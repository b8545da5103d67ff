// Exclusive prefix sum of a long array: an up-sweep and down-sweep in each block,
// a recursive scan of the block totals, then a pass that adds them back.
#include <cstdio>
#include <vector>

constexpr int THREADS = 32, CHUNK = 2 * THREADS;

__global__ void scan_chunks(int *data, int *totals, int n) {
  __shared__ int tree[CHUNK];
  int t = threadIdx.x, base = blockIdx.x * CHUNK;
  for (int k = t; k < CHUNK; k += THREADS) tree[k] = base + k < n ? data[base + k] : 0;
  for (int stride = 1; stride < CHUNK; stride *= 2) {
    __syncthreads();
    int right = (t + 1) * 2 * stride - 1;
    if (right < CHUNK) tree[right] += tree[right - stride];
  }
  if (t == 0) {
    totals[blockIdx.x] = tree[CHUNK - 1];
    tree[CHUNK - 1] = 0;
  }
  for (int stride = CHUNK / 2; stride > 0; stride /= 2) {
    __syncthreads();
    int right = (t + 1) * 2 * stride - 1;
    if (right < CHUNK) {
      int left_sum = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += left_sum;
    }
  }
  __syncthreads();
  for (int k = t; k < CHUNK && base + k < n; k += THREADS) data[base + k] = tree[k];
}

__global__ void add_offsets(int *data, const int *offsets, int n) {
  int i = blockIdx.x * CHUNK + threadIdx.x;
  if (i < n) data[i] += offsets[blockIdx.x];
}

static void scan(int *data, int n) {
  int chunks = (n + CHUNK - 1) / CHUNK, *totals;
  cudaMalloc(&totals, chunks * sizeof(int));
  scan_chunks<<<chunks, THREADS>>>(data, totals, n);
  if (chunks > 1) {
    scan(totals, chunks);
    add_offsets<<<chunks, CHUNK>>>(data, totals, n);
  }
  cudaFree(totals);
}

int main() {
  const int n = 10000;
  std::vector<int> host(n);
  for (int i = 0; i < n; i++) host[i] = i * 7 % 10 + 1;
  int *data;
  cudaMalloc(&data, n * sizeof(int));
  cudaMemcpy(data, host.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  scan(data, n);
  cudaMemcpy(host.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (int v : host) hash = hash * 31 + v;
  for (int i : {0, 1, 2, 63, 64, 4095, 4096, n - 1}) printf("scan[%d] = %d\n", i, host[i]);
  printf("hash %08x\n", hash);
  cudaFree(data);
  return 0;
}
