// Texture and surface references, which CUDA 12 removed.
#include "support/textures.h"

#include "support/references.cuh"

texture<int> first, second;
texture<uchar4, 3, cudaReadModeNormalizedFloat> volume;
surface<void, 2> canvas;

__device__ int fetch(const texture<int, 1> from, int i) { return tex1Dfetch(from, i); }

__global__ void print_both(int offset) {
  printf("%d %d %d\n", fetch(first, 3), fetch(first, 4), tex1Dfetch(second, offset + 1));
}

__global__ void print_volume() { printf("%.4f\n", tex3D(volume, 1, 1, 1).y); }
__global__ void print_gather() { printf("%g\n", tex2Dgather(image, 1.25f, 1).y); }

__global__ void negate() {
  float value;
  surf2Dread(&value, canvas, threadIdx.x * 4, 0);
  surf2Dwrite(-value, canvas, threadIdx.x * 4, 0, cudaBoundaryModeTrap);
}

void use_linear_memory() {
  int *memory;
  size_t offset;
  cudaMalloc(&memory, 64);
  cudaMemcpy(memory, counting<int>(16, 10).data(), 64, cudaMemcpyHostToDevice);
  SHOW(cudaBindTexture(0, first, memory, 16));
  SHOW(cudaBindTexture(NULL, second, memory + 5));
  SHOW(cudaBindTexture(&offset, second, memory + 5));
  print_both<<<1, 1>>>(offset / sizeof(int));
  cudaDeviceSynchronize();
  SHOW(cudaUnbindTexture(first));
  SHOW(cudaUnbindTexture(&second));
}

int main() {
  use_linear_memory();
  const auto values = counting<float>(16, 1);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array =
      make_array(format, {4, 2}, cudaArraySurfaceLoadStore | cudaArrayTextureGather, values.data());
  image.normalized = true;
  SHOW(cudaBindTextureToArray(image, array, format));
  print_row<<<1, 1>>>(0.25f, 0.25f);
  // Settings count even after binding.
  image.addressMode[0] = image.addressMode[1] = cudaAddressModeWrap;
  image.filterMode = cudaFilterModeLinear;
  print_row<<<1, 1>>>(0.25f, 0.25f);
  cudaBindSurfaceToArray(canvas, array);
  negate<<<1, 4>>>();
  image.normalized = 0;
  print_row<<<1, 1>>>(1, 0.5f);
  print_gather<<<1, 1>>>();
  cudaDeviceSynchronize();
  cudaFreeArray(array);

  float *memory;
  cudaMalloc(&memory, 64);
  cudaMemcpy(memory, values.data(), 64, cudaMemcpyHostToDevice);
  image.filterMode = cudaFilterModePoint;
  SHOW(cudaBindTexture2D(0, &image, memory, &format, 4, 2, 32));
  print_row<<<1, 1>>>(1, 1);
  cudaBindTextureToArray(volume, make_array(cudaCreateChannelDesc<uchar4>(), {2, 2, 2}, 0,
                                            counting<unsigned char>(32).data()));
  print_volume<<<1, 1>>>();
  cudaDeviceSynchronize();
}
