// Each misuse of a texture or surface in a kernel is named, with its line and thread.
// only: emu (it faults)
#include "support/textures.h"

__device__ float sink;

__global__ void sample(cudaTextureObject_t t) { sink = tex2D<float>(t, 0, 0); }
__global__ void fetch(cudaTextureObject_t t, int i) { sink = tex1Dfetch<float>(t, i); }
__global__ void store(cudaSurfaceObject_t s, int step) { surf2Dwrite(1, s, threadIdx.x * step, 0); }

cudaArray_t array_of(cudaExtent extent) {
  return make_array(cudaCreateChannelDesc<float>(), extent, cudaArraySurfaceLoadStore,
                    counting<float>(64).data());
}

void conclude(const char *title) {
  printf("%s: %s\n", title, cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDeviceReset();
}

int main() {
  sample<<<1, 1>>>(0);
  conclude("null");
  sample<<<1, 1>>>(0xdeadbeefcafe);
  conclude("wild");

  cudaResourceDesc resource = array_resource(array_of({4, 4}));
  cudaTextureObject_t texture = make_texture(resource);
  cudaDestroyTextureObject(texture);
  make_texture(resource);
  sample<<<1, 1>>>(texture);
  conclude("destroyed, and its place taken");

  resource = array_resource(array_of({4, 4}));
  texture = make_texture(resource);
  cudaFreeArray(resource.res.array.array);
  SHOW(cudaFreeArray(resource.res.array.array));
  sample<<<1, 1>>>(texture);
  conclude("array freed");
  sample<<<1, 1>>>(texture);
  conclude("from before a reset");

  sample<<<1, 1>>>(make_surface(array_of({4, 4})));
  conclude("a surface");
  sample<<<1, 1>>>(make_texture(array_resource(array_of({4, 4, 2}))));
  conclude("3D");
  fetch<<<1, 1>>>(make_texture(array_resource(array_of({4}))), 0);
  conclude("fetch from an array");
  store<<<1, 5>>>(make_surface(array_of({4, 4})), 4);
  conclude("trap");
  store<<<1, 4>>>(make_surface(array_of({4, 4})), 1);
  conclude("x in elements");

  void *memory;
  cudaMalloc(&memory, 16);
  texture = make_texture(linear_resource(memory, cudaCreateChannelDesc<float>(), 64));
  fetch<<<1, 1>>>(texture, 4);
  SHOW(cudaDeviceSynchronize());
  sample<<<1, 1>>>(texture);
  conclude("linear memory");

  cudaArray_t array;
  cudaChannelFormatDesc compressed = {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed1};
  SHOW(cudaMallocArray(&array, &compressed, 4, 4));
}
