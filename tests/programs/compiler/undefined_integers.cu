// flags: -w
// Shifts by the width or more, division by zero and overflow, where nvcc and the GPU have one
// answer.
#include <cstdio>

#define LOW_BITS(count) ((1U << (count)) - 1)
template <int N> __host__ __device__ constexpr unsigned low_bits() { return (1U << N) - 1; }
template <int N> __device__ unsigned high_bits() { return ~0U >> N; }
__device__ unsigned low_bits(int count) { return (1U << count) - 1; }
__device__ int shift_down(int value, int count) { return value >> count; }

__global__ void shifts(int width, unsigned long long one) {
  printf("at run time: %x %x %d %llx\n", low_bits(width), low_bits(width + 1),
         shift_down(-8, width + 1), one << 2 * width);
  printf("by warpSize: %x %x %x %d\n", low_bits(warpSize), (1 << warpSize) - 1, LOW_BITS(warpSize),
         shift_down(-8, warpSize));
  printf("by a constant: %x %x %x\n", low_bits<32>(), low_bits<4>(), high_bits<32>());
}

__device__ int visits;
__global__ void divisions(int zero) {
  int sum = 0, count = 0;
  for (int i = 0; i < zero; i++) sum += atomicAdd(&visits, 1), count++;
  int quotient = (33 + zero) / zero;
  printf("mean of nothing: %d after %d\n", sum / count, visits);
  printf("tested afterwards: %d\n", zero == 0 ? 77 : quotient);
}

__global__ void overflows(int large, int rounds) {
  int state = (int)threadIdx.x + 2, negatives = 0, lane = (int)threadIdx.x + 1000;
  for (int i = 0; i < rounds; i++) {
    state = state * 1103515245 + 12345;
    negatives += state < 0;
  }
  printf("generator: %d negative, then %d\n", negatives, state / 65536);
  int square = large * large, fourth_power = lane * lane * lane * lane;
  printf("products: %lld %lld\n", (long long)square, (long long)fourth_power);
}

int main() {
  printf("on the host: %x\n", low_bits<32>());
  shifts<<<1, 1>>>(32, 1);
  divisions<<<1, 1>>>(0);
  overflows<<<1, 1>>>(50000, 20);
  return cudaDeviceSynchronize();
}
