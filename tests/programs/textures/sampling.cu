// Every geometry, format, filter and addressing mode, bit for bit: each number is a digest of
// samples scattered in and around the texture.
#include "support/textures.h"

enum Shape { LINE, PLANE, VOLUME, LINES, PLANES, CUBE, CUBES, GATHER, PITCHED };
enum { SAMPLES = 128 };
__device__ float4 results[SAMPLES];

__global__ void sample(cudaTextureObject_t t, Shape shape, float scale) {
  unsigned n = threadIdx.x;
  float x = random_float(3 * n) * scale, y = random_float(3 * n + 1) * scale,
        z = random_float(3 * n + 2) * scale;
  int layer = n % 5 - 1;
  float4 &out = results[n];
  switch (shape) {
    case LINE: out = tex1D<float4>(t, x); break;
    case VOLUME: out = tex3D<float4>(t, x, y, z); break;
    case LINES: out = tex1DLayered<float4>(t, x, layer); break;
    case PLANES: out = tex2DLayered<float4>(t, x, y, layer); break;
    case CUBE: out = texCubemap<float4>(t, x, y, z); break;
    case CUBES: out = texCubemapLayered<float4>(t, x, y, z, layer); break;
    case GATHER: out = tex2Dgather<float4>(t, x, y, n % 4); break;
    default: tex2D(&out, t, x, y); break;
  }
}

const struct Geometry {
  const char *name;
  Shape shape;
  cudaExtent extent;
  unsigned flags;
} geometries[] = {
    {"1D", LINE, {7, 0, 0}, 0},
    {"2D", PLANE, {7, 5, 0}, 0},
    {"3D", VOLUME, {7, 5, 3}, 0},
    {"layered 1D", LINES, {7, 0, 3}, cudaArrayLayered},
    {"layered 2D", PLANES, {7, 5, 3}, cudaArrayLayered},
    {"cubemap", CUBE, {4, 4, 6}, cudaArrayCubemap},
    {"layered cubemap", CUBES, {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered},
    {"gather", GATHER, {7, 5, 0}, cudaArrayTextureGather},
    {"pitched", PITCHED, {7, 5, 0}, 0},
};

void show_modes(const cudaResourceDesc &resource, Shape shape, cudaTextureDesc sampling) {
  for (int normalized = 0; normalized < 2; normalized++)
    for (int mode = 0; mode < 4; mode++) {
      if (!normalized && mode % 2 == 0) continue;
      sampling.normalizedCoords = normalized;
      for (auto &axis : sampling.addressMode) axis = cudaTextureAddressMode(mode);
      cudaTextureObject_t texture = make_texture(resource, sampling);
      sample<<<1, SAMPLES>>>(texture, shape, normalized ? 2 : 8);
      float4 host[SAMPLES];
      cudaMemcpyFromSymbol(host, results, sizeof host);
      printf(" %08x", digest(host, sizeof host));
      cudaDestroyTextureObject(texture);
    }
  printf("\n");
}

void show_format(const char *name, cudaChannelFormatDesc format) {
  bool is_float = format.f == cudaChannelFormatKindFloat;
  unsigned words[1024];
  for (unsigned i = 0; i < 1024; i++) {
    float value = random_float(i + 1000);
    words[i] = is_float ? (scramble(i) & 0x8fff8fff) | 0x30003000 : scramble(i);
    if (format.x == 32) memcpy(&words[i], &value, sizeof value);
  }
  void *memory;
  cudaMalloc(&memory, sizeof words);
  cudaMemcpy(memory, words, sizeof words, cudaMemcpyHostToDevice);
  for (const Geometry &geometry : geometries) {
    cudaArray_t array = make_array(format, geometry.extent, geometry.flags, words);
    cudaResourceDesc resource = array_resource(array);
    if (geometry.shape == PITCHED) {
      resource.resType = cudaResourceTypePitch2D;
      resource.res.pitch2D = {memory, format, 7, 5, 128};
    }
    cudaTextureDesc sampling = {};
    sampling.readMode = is_float ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    for (int c = 0; c < 4; c++) sampling.borderColor[c] = 0.7f * c - 0.4f;
    for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
      sampling.filterMode = filter;
      printf("%-7s %-15s %-6s", name, geometry.name, filter ? "linear" : "point");
      show_modes(resource, geometry.shape, sampling);
    }
    cudaFreeArray(array);
  }
  cudaFree(memory);
}

int main() {
  show_format("float4", cudaCreateChannelDesc<float4>());
  show_format("half4", cudaCreateChannelDescHalf4());
  show_format("uchar4", cudaCreateChannelDesc<uchar4>());
  show_format("char4", cudaCreateChannelDesc<char4>());
  show_format("ushort4", cudaCreateChannelDesc<ushort4>());
  show_format("short4", cudaCreateChannelDesc<short4>());
  SHOW(cudaGetLastError());
}
