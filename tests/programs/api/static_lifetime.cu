// The runtime works from a global's destructor, after main has returned.
#include "show.h"

__global__ void store(int *p, int value) { *p = value; }

struct Owner {
  int *memory;
  Owner() { SHOW(cudaMalloc(&memory, sizeof(int))); }
  ~Owner() {
    store<<<1, 1>>>(memory, 2);
    printf("%d\n", fetch(memory));
    SHOW(cudaFree(memory));
  }
} owner;

int main() {
  store<<<1, 1>>>(owner.memory, 1);
  printf("%d\n", fetch(owner.memory));
  return 0;
}
