// The kernels whose counts on an H100 are in recorded.tsv, each launched as it was there.

// Threads read shared words four apart, so four lanes meet in each bank that is used.
namespace bank_stride {
const int BLOCK = 256, N = 2 * BLOCK, STRIDE = 4;

__global__ void strided_read(const float *in, float *out, int stride) {
  __shared__ float table[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  table[t] = in[i];
  __syncthreads();
  out[i] = table[t * stride % BLOCK];
}

void launch(float *in, float *out) { strided_read<<<N / BLOCK, BLOCK>>>(in, out, STRIDE); }
} // namespace bank_stride

// Blocks of 10 x 7 threads: a warp spans several image rows, and the third has only six lanes.
namespace block_10_by_7 {
const int WIDTH = 40, HEIGHT = 21;

__global__ void brighten(const float *in, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * WIDTH + x] = in[y * WIDTH + x] + 16.0f;
}

void launch(float *in, float *out) {
  brighten<<<dim3(WIDTH / 10, HEIGHT / 7), dim3(10, 7)>>>(in, out);
}
} // namespace block_10_by_7

// Consecutive threads copy consecutive floats: four full sectors per warp request.
namespace copy_coalesced {
const int N = 2048;

__global__ void copy(const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

void launch(float *in, float *out) { copy<<<N / 256, 256>>>(in, out); }
} // namespace copy_coalesced

// Each thread copies one float4: a quarter of the requests, sixteen sectors in each.
namespace copy_float4 {
const int N = 4096;

__global__ void copy(const float4 *in, float4 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

void launch(float *in, float *out) {
  copy<<<N / 4 / 128, 128>>>((const float4 *)in, (float4 *)out);
}
} // namespace copy_float4

// Reads start three floats past a sector boundary, so a warp touches five sectors, not four.
namespace copy_offset {
const int N = 1536, OFFSET = 3;

__global__ void copy_from(const float *in, float *out, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i + offset];
}

void launch(float *in, float *out) { copy_from<<<N / 256, 256>>>(in, out, OFFSET); }
} // namespace copy_offset

// Threads read every eighth float, so each one uses 4 bytes of a sector of its own.
namespace copy_strided {
const int N = 1024, STRIDE = 8;

__global__ void gather(const float *in, float *out, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * stride];
}

void launch(float *in, float *out) { gather<<<N / 128, 128>>>(in, out, STRIDE); }
} // namespace copy_strided

// An array of structures: reading two of six fields fetches the sectors of all six, twice.
namespace particles_aos {
const int N = 512;

struct Particle {
  float x, y, z, vx, vy, vz;
};

__global__ void next_x(const Particle *particles, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = particles[i].x + 0.5f * particles[i].vx;
}

void launch(float *in, float *out) { next_x<<<N / 128, 128>>>((const Particle *)in, out); }
} // namespace particles_aos

// A reduction with interleaved addressing: the growing stride causes bank conflicts.
namespace reduce_interleaved {
const int BLOCK = 256, BLOCKS = 4;

__global__ void block_sums(const float *in, float *out) {
  __shared__ float partial[BLOCK];
  unsigned t = threadIdx.x;
  partial[t] = in[blockIdx.x * BLOCK + t];
  __syncthreads();
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    unsigned slot = 2 * stride * t;
    if (slot < blockDim.x) partial[slot] += partial[slot + stride];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

void launch(float *in, float *out) { block_sums<<<BLOCKS, BLOCK>>>(in, out); }
} // namespace reduce_interleaved

// A reduction with sequential addressing: active threads use consecutive words, free of conflicts.
namespace reduce_sequential {
const int BLOCK = 256, BLOCKS = 4;

__global__ void block_sums(const float *in, float *out) {
  __shared__ float partial[BLOCK];
  unsigned t = threadIdx.x;
  partial[t] = in[blockIdx.x * BLOCK + t];
  __syncthreads();
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

void launch(float *in, float *out) { block_sums<<<BLOCKS, BLOCK>>>(in, out); }
} // namespace reduce_sequential

// All lanes of a warp read the same shared word: a broadcast, not a bank conflict.
namespace shared_broadcast {
const int BLOCK = 128, N = 3 * BLOCK;

__global__ void subtract_first_of_warp(const float *in, float *out) {
  __shared__ float tile[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  float mine = in[i];
  tile[t] = mine;
  __syncthreads();
  out[i] = mine - tile[t / 32 * 32];
}

void launch(float *in, float *out) { subtract_first_of_warp<<<N / BLOCK, BLOCK>>>(in, out); }
} // namespace shared_broadcast

// A warp of consecutive doubles covers the 32 banks twice: two wavefronts, with no conflict.
namespace shared_doubles {
const int BLOCK = 128, N = 4 * BLOCK;

__global__ void reverse_blocks(const double *in, double *out) {
  __shared__ double tile[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  tile[t] = in[i];
  __syncthreads();
  out[i] = tile[BLOCK - 1 - t];
}

void launch(double *in, double *out) { reverse_blocks<<<N / BLOCK, BLOCK>>>(in, out); }
} // namespace shared_doubles

// A transpose straight through global memory: reads are coalesced, writes go down a column.
namespace transpose_naive {
const int N = 64, TILE = 32;

__global__ void transpose(const float *in, float *out) {
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  out[x * N + y] = in[y * N + x];
}

void launch(float *in, float *out) {
  transpose<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(in, out);
}
} // namespace transpose_naive

// A tiled transpose with one spare column, which spreads each column over all 32 banks.
namespace transpose_padded {
const int N = 64, TILE = 32;

__global__ void transpose(const float *in, float *out) {
  __shared__ float tile[TILE][TILE + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  tile[ty][tx] = in[(top + ty) * N + left + tx];
  __syncthreads();
  out[(left + ty) * N + top + tx] = tile[tx][ty];
}

void launch(float *in, float *out) {
  transpose<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(in, out);
}
} // namespace transpose_padded

// A transpose through a shared tile: global accesses are coalesced, but a column of the
// tile lies in a single bank.
namespace transpose_tiled {
const int N = 64, TILE = 32;

__global__ void transpose(const float *in, float *out) {
  __shared__ float tile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  tile[ty][tx] = in[(top + ty) * N + left + tx];
  __syncthreads();
  out[(left + ty) * N + top + tx] = tile[tx][ty];
}

void launch(float *in, float *out) {
  transpose<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(in, out);
}
} // namespace transpose_tiled

int main() {
  const size_t bytes = 1 << 16;
  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemset(in, 0, bytes);
  bank_stride::launch(in, out);
  block_10_by_7::launch(in, out);
  copy_coalesced::launch(in, out);
  copy_float4::launch(in, out);
  copy_offset::launch(in, out);
  copy_strided::launch(in, out);
  particles_aos::launch(in, out);
  reduce_interleaved::launch(in, out);
  reduce_sequential::launch(in, out);
  shared_broadcast::launch(in, out);
  shared_doubles::launch((double *)in, (double *)out);
  transpose_naive::launch(in, out);
  transpose_padded::launch(in, out);
  transpose_tiled::launch(in, out);
  return cudaDeviceSynchronize();
}
