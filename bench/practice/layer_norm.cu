// Layer normalisation of bf16 rows, a block to a row. Sums go by shuffles within each warp, and
// through shared memory between warps.
#include "../practice.h"

#include <cuda_bf16.h>

namespace layer_norm {

constexpr int BLOCK = 128;

__device__ float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset >>= 1) value += __shfl_xor_sync(~0u, value, offset);
  return value;
}

__device__ float block_sum(float value) {
  __shared__ float partial[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = warp_sum(value);
  if (lane == 0) partial[warp] = value;
  __syncthreads();
  value = lane < blockDim.x / 32 ? partial[lane] : 0;
  __syncthreads();
  return warp_sum(value);
}

__global__ void normalise(const __nv_bfloat16 *in, const __nv_bfloat16 *gain,
                          const __nv_bfloat16 *bias, __nv_bfloat16 *out, int width) {
  in += (size_t)blockIdx.x * width;
  out += (size_t)blockIdx.x * width;
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += __bfloat162float(in[i]);
  float mean = block_sum(sum) / width;

  float squares = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    float deviation = __bfloat162float(in[i]) - mean;
    squares += deviation * deviation;
  }
  float scale = rsqrtf(block_sum(squares) / width + 1e-5f);

  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    float normal = (__bfloat162float(in[i]) - mean) * scale;
    out[i] = __float2bfloat16(normal * __bfloat162float(gain[i]) + __bfloat162float(bias[i]));
  }
}

void run(int rows, int width, const __nv_bfloat16 *in, const __nv_bfloat16 *gain,
         const __nv_bfloat16 *bias, __nv_bfloat16 *out) {
  normalise<<<rows, BLOCK>>>(in, gain, bias, out, width);
}

PRACTICE(layer_norm) {
  const int rows = b->is_small ? 16 : 8192, width = 1536;
  b->tolerance = 0x1p-7; // one unit in the last place
  pass_number(b, ELEMENT_INT, rows);
  pass_number(b, ELEMENT_INT, width);
  pass_random(b, ELEMENT_BFLOAT16, rows * width, -2, 3);
  pass_random(b, ELEMENT_BFLOAT16, width, 0.5, 1.5);
  pass_random(b, ELEMENT_BFLOAT16, width, -1, 1);
  pass_zeros(b, ELEMENT_BFLOAT16, rows * width);
}

} // namespace layer_norm
