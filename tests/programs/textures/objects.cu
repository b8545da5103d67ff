// Which texture and surface objects can be made, what they tell of themselves, and how long they
// last.
#include "support/textures.h"

cudaError_t create(const cudaResourceDesc &resource, const cudaTextureDesc &sampling = {},
                   const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t texture;
  cudaError_t status = cudaCreateTextureObject(&texture, &resource, &sampling, view);
  return status == cudaSuccess ? cudaDestroyTextureObject(texture) : status;
}

cudaError_t create_viewed(cudaArray_t array, cudaResourceViewDesc view) {
  return create(array_resource(array), {}, &view);
}

cudaResourceDesc pitched(void *memory, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, cudaCreateChannelDesc<float>(), width, height, pitch};
  return resource;
}

__global__ void sum(cudaTextureObject_t t, int rounds, int *total) {
  for (int i = 0; i < rounds; i++) *total += tex2D<int>(t, i % 4, 1);
}

__global__ void print_layers(cudaTextureObject_t t) {
  for (int layer = 0; layer < 3; layer++)
    printf("layer %d: %d\n", layer, tex2DLayered<int>(t, 1, 1, layer));
}

__global__ void print_fraction(cudaTextureObject_t t) { printf("%.9g\n", tex1D<float>(t, 1.25f)); }

int main() {
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(),
                              ints = cudaCreateChannelDesc<int>();
  const auto values = counting<int>(64, 1);
  char *memory;
  cudaMalloc(&memory, 4096);
  cudaArray_t array = make_array(ints, {4, 4}, cudaArraySurfaceLoadStore, values.data());
  cudaTextureDesc filtered = {}, normalised = {};
  filtered.filterMode = cudaFilterModeLinear;
  normalised.readMode = cudaReadModeNormalizedFloat;

  SHOW(create(linear_resource(memory + 512, floats, 64)));
  SHOW(create(linear_resource(memory + 4, floats, 64)));
  SHOW(create(linear_resource(nullptr, floats, 64)));
  SHOW(create(linear_resource(memory, {}, 64)));
  SHOW(create(linear_resource(memory, floats, 64), normalised));
  SHOW(create(linear_resource(memory, ints, 64), filtered));
  SHOW(create(pitched(memory, 8, 4, 32)));
  SHOW(create(pitched(memory, 4, 4, 16)));
  SHOW(create(pitched(memory, 8, 65001, 32)));
  SHOW(create(array_resource(nullptr)));
  SHOW(create(array_resource(array), filtered));
  SHOW(create(array_resource(array), normalised));
  SHOW(create_viewed(array, {cudaResViewFormatSignedInt1, 4, 4}));
  SHOW(create_viewed(array, {cudaResViewFormatNone, 4, 4}));
  SHOW(create_viewed(array, {cudaResViewFormatFloat1, 4, 4}));
  SHOW(create_viewed(array, {cudaResViewFormatUnsignedChar4, 4, 4}));
  SHOW(create_viewed(array, {cudaResViewFormatUnsignedChar1, 4, 4}));
  SHOW(create_viewed(array, {cudaResViewFormatSignedInt1, 2, 4}));
  SHOW(create_viewed(array, {cudaResViewFormatSignedInt1, 4, 4, 0, 0, 0, 0, 2}));

  cudaTextureDesc sampling = {};
  sampling.addressMode[1] = cudaAddressModeBorder;
  cudaTextureObject_t texture = make_texture(array_resource(array), sampling);
  cudaSurfaceObject_t surface = make_surface(array);
  cudaResourceDesc resource = linear_resource(memory, floats, 64);
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  surface = make_surface(array);
  SHOW(cudaGetSurfaceObjectResourceDesc(&resource, surface));
  printf("%d %d\n", resource.resType, resource.res.array.array == array);
  resource = {};
  sampling = filtered;
  SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
  SHOW(cudaGetTextureObjectTextureDesc(&sampling, texture));
  printf("%d %d %d\n", resource.res.array.array == array, sampling.addressMode[1],
         sampling.filterMode);

  int total = 0;
  cudaMemset(memory, 0, sizeof total);
  sum<<<1, 1>>>(texture, 20000, (int *)memory);
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaMemcpy(&total, memory, sizeof total, cudaMemcpyDeviceToHost));
  printf("destroyed while in use: %d\n", total);
  SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
  SHOW(cudaDestroyTextureObject(0));

  cudaResourceViewDesc view = {cudaResViewFormatSignedInt1, 4, 4, 4, 0, 0, 1, 2};
  texture = make_texture(
      array_resource(make_array(ints, {4, 4, 4}, cudaArrayLayered, values.data())), {}, &view);
  view = {};
  SHOW(cudaGetTextureObjectResourceViewDesc(&view, texture));
  printf("layers %u to %u\n", view.firstLayer, view.lastLayer);
  if (texture) print_layers<<<1, 1>>>(texture);

  const unsigned char levels[] = {10, 200};
  array = make_array(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X1>(), {2}, 0,
                     levels);
  SHOW(cudaDeviceSynchronize());
  for (const cudaTextureDesc &each : {filtered, normalised}) {
    SHOW(create(array_resource(array), each));
    if ((texture = make_texture(array_resource(array), each))) print_fraction<<<1, 1>>>(texture);
    cudaDeviceSynchronize();
  }
}
