// Lesson 8: texture memory, which is read by position and not by address.
//
// The hardware blends the texels around a position, deals with positions off the edge, and caches
// what is near in two dimensions.
#include "check.h"

const int WIDTH = 3, HEIGHT = 2, ZOOM = 2;

__global__ void enlarge(cudaTextureObject_t image, float *large) {
  int x = threadIdx.x, y = threadIdx.y;
  // Texel i covers the positions from i to i + 1, so its own value lies at i + 0.5.
  large[y * blockDim.x + x] = tex2D<float>(image, (x + 0.5f) / ZOOM, (y + 0.5f) / ZOOM);
}

// Where an output pixel lies among the centres of `texels` texels, and no further than the last.
float position(int pixel, int texels) {
  float at = (pixel + 0.5f) / ZOOM - 0.5f;
  return at < 0 ? 0 : at > texels - 1 ? texels - 1 : at;
}

int main() {
  const float image[HEIGHT][WIDTH] = {{0, 16, 32}, {64, 80, 96}}; // 16 x + 64 y

  // A CUDA array holds texels in a layout of the GPU's own.
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CHECK(cudaMallocArray(&array, &format, WIDTH, HEIGHT));
  CHECK(cudaMemcpy2DToArray(array, 0, 0, image, sizeof image[0], sizeof image[0], HEIGHT,
                            cudaMemcpyHostToDevice));

  // A texture object is what to read, and how.
  cudaResourceDesc what = {};
  what.resType = cudaResourceTypeArray;
  what.res.array.array = array;
  cudaTextureDesc how = {};
  how.filterMode = cudaFilterModeLinear;
  how.addressMode[0] = how.addressMode[1] = cudaAddressModeClamp;
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &what, &how, nullptr));

  float large[HEIGHT * ZOOM][WIDTH * ZOOM], *device_large;
  CHECK(cudaMalloc(&device_large, sizeof large));
  enlarge<<<1, dim3(WIDTH * ZOOM, HEIGHT * ZOOM)>>>(texture, device_large);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(large, device_large, sizeof large, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_large));
  CHECK(cudaDestroyTextureObject(texture));
  CHECK(cudaFreeArray(array));

  // Blending weights are rounded to 1/256. These are quarters, so the results are exact.
  int wrong = 0;
  for (int y = 0; y < HEIGHT * ZOOM; y++) {
    for (int x = 0; x < WIDTH * ZOOM; x++) {
      printf("%4g", large[y][x]);
      wrong += large[y][x] != 16 * position(x, WIDTH) + 64 * position(y, HEIGHT);
    }
    printf("\n");
  }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
