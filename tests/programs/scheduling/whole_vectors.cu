// A volatile or relaxed vector is seen whole by other blocks. CUB's scans keep a value and its flag
// in one.
// env: CUEMU_THREADS=2
#include <cstdio>

enum { ROUNDS = 20000 };

__global__ void exchange(uint4 *wide, uint2 *narrow, unsigned *torn) {
  wide += threadIdx.x, narrow += threadIdx.x;
  unsigned mixed = 0;
  for (unsigned i = blockIdx.x; i < 2 * ROUNDS; i += 2) {
    unsigned a, b, c, d;
    asm volatile("st.relaxed.gpu.v4.u32 [%0], {%1, %1, %1, %1};" ::"l"(wide), "r"(i));
    asm volatile("st.volatile.v2.u32 [%0], {%1, %1};" ::"l"(narrow), "r"(i));
    asm volatile("ld.relaxed.gpu.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                 : "l"(wide));
    mixed += a != b || a != c || a != d;
    asm volatile("ld.cg.v2.u32 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "l"(narrow));
    mixed += a != b;
  }
  atomicAdd(torn, mixed);
}

int main() {
  uint4 *memory;
  unsigned torn = 1;
  cudaMalloc(&memory, 65 * sizeof *memory);
  cudaMemset(memory, 0, 65 * sizeof *memory);
  exchange<<<2, 32>>>(memory, (uint2 *)&memory[32], (unsigned *)&memory[64]);
  cudaMemcpy(&torn, &memory[64], sizeof torn, cudaMemcpyDeviceToHost);
  printf("%u torn\n", torn);
  return 0;
}
