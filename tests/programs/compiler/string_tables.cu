// Tables of strings, which the optimiser would like to turn into tables of offsets.
#include <cstdio>

__device__ const char *season(int number) {
  switch (number) {
    case 0: return "winter";
    case 1: return "spring";
    case 2: return "summer";
    case 3: return "autumn";
    default: return "none";
  }
}

__global__ void name() {
  const char *suits[] = {"clubs", "diamonds", "hearts", "spades"};
  printf("%s %s\n", suits[threadIdx.x % 4], season(threadIdx.x));
}

int main() {
  name<<<1, 5>>>();
  return cudaDeviceSynchronize();
}
