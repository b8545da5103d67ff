// One warp produces and another consumes, through barriers that count only those two.
#include <cstdio>

__global__ void pipeline(int *out) {
  __shared__ volatile int box[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = 0;
  for (int round = 1; round <= 4; round++) {
    if (warp == 2) {
      box[lane] = round * lane;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else if (warp == 0) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sum += box[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  __syncthreads();
  if (warp == 0) out[lane] = sum;
}

int main() {
  int host[32], *out;
  cudaMalloc(&out, sizeof host);
  pipeline<<<1, 96>>>(out);
  cudaError_t status = cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%s %d %d %d\n", cudaGetErrorName(status), host[0], host[1], host[31]);
}
