// Surfaces of every geometry, and what the clamp and zero modes do outside them.
#include "support/textures.h"

enum Shape { LINE, PLANE, VOLUME, LINES, PLANES, CUBE, CUBES };

__device__ int read(cudaSurfaceObject_t s, Shape shape, int x, int y, int z,
                    cudaSurfaceBoundaryMode mode) {
  switch (shape) {
    case LINE: return surf1Dread<int>(s, x, mode);
    case PLANE: return surf2Dread<int>(s, x, y, mode);
    case VOLUME: return surf3Dread<int>(s, x, y, z, mode);
    case LINES: return surf1DLayeredread<int>(s, x, z, mode);
    case PLANES: return surf2DLayeredread<int>(s, x, y, z, mode);
    case CUBE: return surfCubemapread<int>(s, x, y, z, mode);
    default: return surfCubemapLayeredread<int>(s, x, y, z, mode);
  }
}

__device__ void write(int value, cudaSurfaceObject_t s, Shape shape, int x, int y, int z,
                      cudaSurfaceBoundaryMode mode) {
  switch (shape) {
    case LINE: return surf1Dwrite(value, s, x, mode);
    case PLANE: return surf2Dwrite(value, s, x, y, mode);
    case VOLUME: return surf3Dwrite(value, s, x, y, z, mode);
    case LINES: return surf1DLayeredwrite(value, s, x, z, mode);
    case PLANES: return surf2DLayeredwrite(value, s, x, y, z, mode);
    case CUBE: return surfCubemapwrite(value, s, x, y, z, mode);
    default: return surfCubemapLayeredwrite(value, s, x, y, z, mode);
  }
}

__global__ void probe(cudaSurfaceObject_t s, Shape shape) {
  const int places[][3] = {{4, 1, 1}, {-4, 1, 1}, {12, 1, 1}, {4, -1, 1},
                           {4, 3, 1}, {4, 1, -1}, {4, 1, 12}};
  for (auto &at : places)
    printf(" %d/%d", read(s, shape, at[0], at[1], at[2], cudaBoundaryModeClamp),
           read(s, shape, at[0], at[1], at[2], cudaBoundaryModeZero));
  write(-1, s, shape, 4, 1, 1, cudaBoundaryModeTrap);
  write(-2, s, shape, 40, 40, 40, cudaBoundaryModeClamp);
  write(-3, s, shape, -4, 0, 0, cudaBoundaryModeZero);
  printf("\n");
}

void show(Shape shape, cudaExtent extent, unsigned flags) {
  auto values = counting<int>(element_count(extent), 1);
  cudaArray_t array = make_array(cudaCreateChannelDesc<int>(), extent,
                                 flags | cudaArraySurfaceLoadStore, values.data());
  cudaSurfaceObject_t surface = make_surface(array);
  probe<<<1, 1>>>(surface, shape);
  cudaDeviceSynchronize();
  copy_whole(array, values.data(), cudaMemcpyDeviceToHost);
  for (size_t i = 0; i < values.size(); i++)
    if (values[i] < 0) printf(" [%zu] = %d", i, values[i]);
  printf("\n");
  cudaDestroySurfaceObject(surface);
  cudaFreeArray(array);
}

// Lanes that skip the read keep their values, and lanes may name different objects.
__global__ void diverge(cudaSurfaceObject_t a, cudaSurfaceObject_t b, int *out) {
  int value = -(int)threadIdx.x;
  if (threadIdx.x % 3) value = surf1Dread<int>(threadIdx.x % 2 ? a : b, 4 * threadIdx.x);
  out[threadIdx.x] = value;
}

__global__ void other_sizes(cudaSurfaceObject_t s) {
  int2 pair = surf1Dread<int2>(s, 64, cudaBoundaryModeClamp);
  printf("%d %d, %d\n", pair.x, pair.y, surf1Dread<short>(s, 8));
}

int main() {
  show(LINE, {3, 0, 0}, 0);
  show(PLANE, {3, 3, 0}, 0);
  show(VOLUME, {3, 3, 3}, 0);
  show(LINES, {3, 0, 3}, cudaArrayLayered);
  show(PLANES, {3, 3, 3}, cudaArrayLayered);
  show(CUBE, {3, 3, 6}, cudaArrayCubemap);
  show(CUBES, {3, 3, 12}, cudaArrayCubemap | cudaArrayLayered);

  cudaSurfaceObject_t lines[2];
  for (int i = 0; i < 2; i++)
    lines[i] =
        make_surface(make_array(cudaCreateChannelDesc<int>(), {9, 0, 0}, cudaArraySurfaceLoadStore,
                                counting<int>(9, 100 << i).data()));
  int values[9], *out;
  cudaMalloc(&out, sizeof values);
  diverge<<<1, 9>>>(lines[0], lines[1], out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  for (int value : values) printf(" %d", value);
  printf("\n");
  other_sizes<<<1, 1>>>(lines[0]);
  SHOW(cudaDeviceSynchronize());
}
