// The rewriter must reach included files too.
// clang-format off
__global__ void report(char tag) {
  if (threadIdx.x == 0) printf("%c %d\n", tag, (int)blockDim.x);
}

inline void launch_from_header() { report << < 1, 2 >> > ('h'); }
