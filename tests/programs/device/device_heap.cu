// malloc and new in one kernel, use and release by other threads in the next; a request larger
// than the heap returns null.
#include <cstdio>
#include <new>

const int n = 48;
struct Node {
  int value;
  Node *next;
};
__device__ Node *lists[n];
__device__ short *arrays[n];
__device__ int results[n][3];
__device__ void *oversized;

__global__ void build(const int *lengths, size_t tooMuch) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < lengths[t]; i++) lists[t] = new Node{t + i, lists[t]};
  arrays[t] = (short *)malloc(lengths[t] * sizeof(short));
  memset(arrays[t], 1, lengths[t] * sizeof(short));
  arrays[t][0] = -t;
  if (t == 0) oversized = malloc(tooMuch);
}

__global__ void consume(const int *lengths) {
  int t = n - 1 - threadIdx.x;
  for (Node *node = lists[t]; node;) {
    Node *next = node->next;
    results[t][0] = results[t][0] * 3 + node->value;
    delete node;
    node = next;
  }
  for (int i = 0; i < lengths[t]; i++) results[t][1] += arrays[t][i];
  results[t][2] = (size_t)arrays[t] % 16;
  free(arrays[t]);
}

int main() {
  int values[n], h[n][3], *lengths;
  void *big;
  for (int i = 0; i < n; i++) values[i] = 1 + i * 3 % 7;
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 8 << 20);
  cudaMalloc(&lengths, sizeof values);
  cudaMemcpy(lengths, values, sizeof values, cudaMemcpyHostToDevice);
  build<<<3, n / 3>>>(lengths, 64 << 20);
  consume<<<1, n>>>(lengths);
  cudaMemcpyFromSymbol(h, results, sizeof h);
  cudaMemcpyFromSymbol(&big, oversized, sizeof big);
  for (int i = 0; i < n; i += 3)
    printf("%2d: list %d array %d misalignment %d\n", i, h[i][0], h[i][1], h[i][2]);
  printf("oversized request: %s\n", big ? "granted" : "null");
  return cudaGetLastError() != cudaSuccess;
}
