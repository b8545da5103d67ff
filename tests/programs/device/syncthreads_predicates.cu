// __syncthreads_count, _and and _or, alone and as the exit test of an odd-even sort.
#include <cstdio>

const int n = 150;
__device__ int answers[4][3], passes;

__global__ void pollAndSort(int *data) {
  __shared__ int s[n];
  int t = threadIdx.x;
  s[t] = data[t];
  const int limits[] = {0, 1, 77, 1000};
  for (int k = 0; k < 4; k++) {
    int count = __syncthreads_count(s[t] < limits[k] ? t + 2 : 0);
    int all = __syncthreads_and(s[t] < limits[k]);
    int any = __syncthreads_or(s[t] < limits[k]);
    if (t == n - 1) answers[k][0] = count, answers[k][1] = all != 0, answers[k][2] = any != 0;
  }
  int pass = 0;
  bool unsorted;
  do {
    if (t % 2 == pass % 2 && t + 1 < n && s[t] > s[t + 1]) {
      int larger = s[t];
      s[t] = s[t + 1];
      s[t + 1] = larger;
    }
    __syncthreads();
    unsorted = __syncthreads_or(t + 1 < n && s[t] > s[t + 1]);
  } while (++pass <= n && unsorted);
  data[t] = s[t];
  if (t == 0) passes = pass;
}

int main() {
  int h[n], a[4][3], count, *data;
  for (int i = 0; i < n; i++) h[i] = i * 67 % 211;
  cudaMalloc(&data, sizeof h);
  cudaMemcpy(data, h, sizeof h, cudaMemcpyHostToDevice);
  pollAndSort<<<1, n>>>(data);
  cudaMemcpy(h, data, sizeof h, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(a, answers, sizeof a);
  cudaMemcpyFromSymbol(&count, passes, sizeof count);
  for (auto &r : a) printf("count %d and %d or %d\n", r[0], r[1], r[2]);
  printf("sorted in %d passes:", count);
  for (int i = 0; i < n; i += 10) printf(" %d", h[i]);
  printf("\n");
  return cudaGetLastError() != cudaSuccess;
}
