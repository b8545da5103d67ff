// Division and conversion of __int128, checked against the host's.
#include <cstdio>

#if defined(__clang__) && __clang_major__ < 16
#define WIDE long long // clang cannot do better yet
#else
#define WIDE __int128
#endif

struct Results {
  WIDE quotient, remainder, unsigned_quotient, truncated;
  double rounded;
};

__host__ __device__ Results compute(int seed) {
  WIDE big = (WIDE)((unsigned WIDE)(seed * 0x9e3779b97f4a7c15) << 50) + seed;
  WIDE divisor = (big >> (10 + seed % 50)) | 1;
  return {-big / divisor, -big % 1000000007, (WIDE)((unsigned WIDE)big / (seed + 3)),
          (WIDE)(double)(big / 4), (double)-big};
}

__global__ void each(Results *results) { results[threadIdx.x] = compute(threadIdx.x); }

int main() {
  const int count = 64;
  Results *device, results[count];
  cudaMalloc(&device, sizeof results);
  each<<<1, count>>>(device);
  if (cudaMemcpy(results, device, sizeof results, cudaMemcpyDeviceToHost)) return 1;
  int right = 0;
  for (int i = 0; i < count; i++) {
    Results got = results[i], wanted = compute(i);
    right += got.quotient == wanted.quotient && got.remainder == wanted.remainder &&
             got.unsigned_quotient == wanted.unsigned_quotient &&
             got.truncated == wanted.truncated && got.rounded == wanted.rounded;
  }
  printf("%d right\n", right);
}
