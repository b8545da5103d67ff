# shellcheck shell=sh
# The code that runs is the code that the card would run. Both front ends must pass.

cat >a.cu <<'END'
#include <cstdio>
__device__ int level;
__global__ void note() {
#if defined(__CUDA_ARCH_SPECIFIC__) && defined(__CUDA_ARCH_FEAT_SM90_ALL)
  level = -__CUDA_ARCH__;
#elif defined(__CUDA_ARCH__)
  level = __CUDA_ARCH__;
#endif
}
int main() {
  cudaDeviceProp card;
  cudaFuncAttributes kernel;
  cudaGetDeviceProperties(&card, 0);
  printf("sm_%d%d of", card.major, card.minor);
  for (int each : {__CUDA_ARCH_LIST__}) printf(" %d", each);
  note<<<1, 1>>>();
  int noted = 0;
  if (cudaError_t error = cudaGetLastError()) return puts(cudaGetErrorName(error)), 0;
  cudaMemcpyFromSymbol(&noted, level, sizeof noted);
  cudaFuncGetAttributes(&kernel, note);
  printf(": %d from PTX %d\n", noted, kernel.ptxVersion);
}
END

on() { CUEMU_DEVICE=$1 ./a.out; }
# refused_on CARD: as on a real one, the error is the program's to handle.
refused_on() {
  expect 0 on "$1"
  has out cudaErrorNoKernelImageForDevice
  has err 'cannot run code that was built for'
}

expect 0 "$CUEMU_CC" a.cu
prints 'sm_80 of 800: 800 from PTX 80' ./a.out
for card in t4:75 a100:80 rtx3090:86 rtx4090:89 h100:90 b200:100 rtx5090:120; do
  prints "sm_${card#*:} of 800: 800 from PTX 80" on "${card%:*}"
done

expect 0 "$CUEMU_CC" -arch=sm_90a a.cu
prints 'sm_90 of 900: -900 from PTX 90' ./a.out
prints 'sm_120 of 900: 900 from PTX 90' on rtx5090
refused_on a100

expect 0 "$CUEMU_CC" -gencode arch=compute_80,code=sm_86 -gencode arch=compute_100,code=sm_100 a.cu
prints 'sm_86 of 800 1000: 800 from PTX 80' ./a.out
prints 'sm_100 of 800 1000: 1000 from PTX 100' on b200
refused_on h100
refused_on rtx5090

prints 'sm_80 of 750: 750 from PTX 75' "$CUEMU" run -gencode arch=compute_35,code=sm_35 a.cu
prints 'sm_121 of 1210: 1210 from PTX 121' "$CUEMU" run -arch=sm_121 a.cu
# Where there is a GPU, nvcc takes that for the native one.
"$CUEMU" devices --backend cuda >out 2>err ||
  prints 'sm_89 of 890: 890 from PTX 89' "$CUEMU" run --device rtx4090 -arch=native a.cu

# The card suits every file of the program.
echo '__global__ void other() {}' >b.cu
expect 0 "$CUEMU_CC" -arch=sm_89 -c b.cu
prints 'sm_89 of 800: 800 from PTX 80' "$CUEMU" run a.cu b.o

expect 0 "$CUEMU_CC" -arch=sm_120f -ptx -o - b.cu
has out '.target sm_120f'
expect 2 "$CUEMU_CC" -arch=banana b.cu
has err "'banana' is not a GPU architecture"
