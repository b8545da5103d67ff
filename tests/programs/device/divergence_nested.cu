// Every lane takes its own path through nested loops with break, continue, return, goto and a
// switch that falls through.
#include <cstdio>

__global__ void wander(unsigned *data, int *exits) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = data[t], rounds = x % 9;
  for (unsigned i = 0; i < rounds; i++) {
    if ((x >> i & 3) == 0) continue;
    for (int j = 0; j < 12; j++) {
      x = x * 1664525 + 1013904223;
      switch (x >> 28) {
        case 0: x ^= j; // falls through
        case 1: x += i; break;
        case 2: continue;
        case 3: x = x >> 3 | x << 29; break;
        case 4:
          if (x & 0x100) goto escaped;
          break;
        case 5:
          if ((x & 0x300) == 0) {
            data[t] = x;
            exits[t] = 2;
            return;
          } // falls through
        case 6: x = ~x; break;
        default: x -= 7;
      }
      if (x % 5 == 0) break;
    }
  }
  data[t] = x;
  exits[t] = 0;
  return;
escaped:
  do x /= 3;
  while (x & 1);
  data[t] = x;
  exits[t] = 1;
}

int main() {
  const int n = 384;
  unsigned h[n], *data, hash = 2166136261u;
  int how[n], *exits, counts[3] = {};
  for (unsigned i = 0; i < n; i++) h[i] = i * 2654435761u + 17;
  cudaMalloc(&data, sizeof h);
  cudaMalloc(&exits, sizeof how);
  cudaMemcpy(data, h, sizeof h, cudaMemcpyHostToDevice);
  wander<<<4, 96>>>(data, exits);
  cudaMemcpy(h, data, sizeof h, cudaMemcpyDeviceToHost);
  cudaMemcpy(how, exits, sizeof how, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) hash = (hash ^ h[i]) * 16777619, counts[how[i]]++;
  for (int i = 0; i < 8; i++) printf("%d: %08x exit %d\n", i, h[i], how[i]);
  printf("finished %d, goto %d, returned %d, hash %08x\n", counts[0], counts[1], counts[2], hash);
  return cudaGetLastError() != cudaSuccess;
}
