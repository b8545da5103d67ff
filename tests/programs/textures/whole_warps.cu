// A warp that reads one texture takes a faster way than one whose lanes name several. Both must
// give the same bits.
#include <cstdio>
#include <random>
#include <vector>

enum { WIDTH = 37, HEIGHT = 21, SAMPLES = 1 << 14 };

__global__ void compare(cudaTextureObject_t one, cudaTextureObject_t twin, const float2 *points,
                        int *counts) {
  float2 at = points[blockIdx.x * blockDim.x + threadIdx.x];
  float4 together = tex2D<float4>(one, at.x, at.y);
  float4 alone = tex2D<float4>(threadIdx.x ? twin : one, at.x, at.y);
  uint4 a = *(uint4 *)&together, b = *(uint4 *)&alone;
  if (a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w) atomicAdd(&counts[0], 1);
  if (a.x) atomicAdd(&counts[1], 1);
}

static std::mt19937 random_bits;

// Floats of like size, with zeroes, tiny ones and arbitrary bits among them.
static unsigned random_word() {
  static const unsigned masks[] = {0x80000000, 0x80ffffff, 0xffffffff};
  unsigned kind = random_bits() % 12, bits = random_bits();
  return kind < 3 ? bits & masks[kind] : (bits & 0x83ffffff) | 0x40000000;
}

static void try_format(int bits, int channels, cudaChannelFormatKind kind) {
  int rest = channels == 4 ? bits : 0, row = WIDTH * channels * bits / 8;
  cudaChannelFormatDesc format = cudaCreateChannelDesc(bits, rest, rest, rest, kind);
  std::vector<unsigned> texels(row * HEIGHT / 4 + 1);
  for (unsigned &word : texels) word = random_word();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaMallocArray(&resource.res.array.array, &format, WIDTH, HEIGHT);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), row, row, HEIGHT,
                      cudaMemcpyHostToDevice);

  float2 *points;
  int *counts, seen[2];
  cudaMalloc(&points, SAMPLES * sizeof *points);
  cudaMalloc(&counts, sizeof seen);
  cudaMemset(counts, 0, sizeof seen);
  for (int mode = 0; mode < 4; mode++) {
    cudaTextureDesc reading = {{cudaAddressModeBorder, cudaAddressModeClamp}};
    reading.filterMode = mode & 1 ? cudaFilterModeLinear : cudaFilterModePoint;
    reading.normalizedCoords = mode >> 1;
    if (kind != cudaChannelFormatKindFloat) reading.readMode = cudaReadModeNormalizedFloat;
    std::vector<float2> chosen(SAMPLES);
    for (float2 &at : chosen) {
      float grain = random_bits() % 2 ? 2 : 4096;
      at.x = (float)(random_bits() % (unsigned)((WIDTH + 2) * grain)) / grain - 1;
      at.y = (float)(random_bits() % (unsigned)((HEIGHT + 2) * grain)) / grain - 1;
      if (reading.normalizedCoords) at = make_float2(at.x / WIDTH, at.y / HEIGHT);
    }
    cudaMemcpy(points, chosen.data(), SAMPLES * sizeof *points, cudaMemcpyHostToDevice);
    cudaTextureObject_t objects[2];
    for (auto &object : objects) cudaCreateTextureObject(&object, &resource, &reading, nullptr);
    compare<<<SAMPLES / 32, 32>>>(objects[0], objects[1], points, counts);
  }
  cudaMemcpy(seen, counts, sizeof seen, cudaMemcpyDeviceToHost);
  printf("kind %d, %d x %d bits: %d differ, most are %s\n", kind, channels, bits, seen[0],
         seen[1] > 2 * SAMPLES ? "not zero" : "zero");
}

int main() {
  for (int channels : {1, 4}) {
    try_format(32, channels, cudaChannelFormatKindFloat);
    for (int bits : {8, 16}) {
      try_format(bits, channels, cudaChannelFormatKindUnsigned);
      try_format(bits, channels, cudaChannelFormatKindSigned);
    }
  }
  return 0;
}
