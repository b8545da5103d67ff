// The two usual confusions of a device variable with a pointer.
#include <cstdio>

__device__ int table[2];

int main() {
  int host[2] = {};
  auto show = [](cudaError_t error) { printf("%s\n", cudaGetErrorName(error)); };
  show(cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice));
  show(cudaMemcpyToSymbol(&table[1], host, sizeof(int)));
}
