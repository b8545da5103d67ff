// Choosing and blending mipmap levels, by number and by gradient, and views of some of them. Each
// texel is 100 times its level, plus its index.
#include "support/textures.h"

__global__ void by_level(cudaTextureObject_t t) {
  for (float level = -0.5f; level < 4; level += 0.375f)
    printf(" %g", tex2DLod<float>(t, 0.5f, 0.25f, level));
  printf("\n");
}

__global__ void by_gradient(cudaTextureObject_t t) {
  for (float step = 1.0f / 32; step < 4; step *= 2)
    printf(" %g", tex2DGrad<float>(t, 0.5f, 0.25f, make_float2(step, 0), make_float2(0, step / 2)));
  printf(" and with none %g\n", tex2D<float>(t, 0.5f, 0.25f));
}

__global__ void other_geometries(cudaTextureObject_t line, cudaTextureObject_t volume,
                                 cudaTextureObject_t planes, cudaTextureObject_t cube) {
  const float4 across = {0.5f, 0, 0, 0}, none = {};
  printf("1D %g %g\n", tex1DLod<float>(line, 0.6f, 1), tex1DGrad<float>(line, 0.6f, 0.5f, 0));
  printf("3D %g %g\n", tex3DLod<float>(volume, 0.6f, 0.6f, 0.6f, 1),
         tex3DGrad<float>(volume, 0.6f, 0.6f, 0.6f, across, none));
  printf("layered %g %g\n", tex2DLayeredLod<float>(planes, 0.6f, 0.6f, 2, 1),
         tex2DLayeredGrad<float>(planes, 0.6f, 0.6f, 1, make_float2(0, 0), make_float2(0, 0.5f)));
  printf("cubemap %g %g\n", texCubemapLod<float>(cube, 0.1f, 0.1f, -1, 1),
         texCubemapGrad<float>(cube, 0.1f, 0.1f, 1, across, none));
}

cudaResourceDesc make_mipmap(cudaExtent extent, unsigned flags = 0) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, 4, flags);
  for (unsigned i = 0; i < 4; i++) {
    cudaArray_t level;
    cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i);
    copy_whole(level, counting<float>(element_count(extent), 100 * i).data(),
               cudaMemcpyHostToDevice);
  }
  return resource;
}

void show(const char *title, cudaTextureObject_t texture) {
  printf("%s (%s)\n", title, cudaGetErrorName(cudaGetLastError()));
  if (!texture) return;
  by_level<<<1, 1>>>(texture);
  by_gradient<<<1, 1>>>(texture);
  cudaDeviceSynchronize();
}

int main() {
  cudaResourceDesc plane = make_mipmap({8, 8, 0});
  cudaTextureDesc sampling = {};
  sampling.normalizedCoords = 1;
  show("clamped to the first level", make_texture(plane, sampling));
  sampling.maxMipmapLevelClamp = 9;
  show("nearest level", make_texture(plane, sampling));
  other_geometries<<<1, 1>>>(make_texture(make_mipmap({8, 0, 0}), sampling),
                             make_texture(make_mipmap({8, 4, 4}), sampling),
                             make_texture(make_mipmap({8, 4, 3}, cudaArrayLayered), sampling),
                             make_texture(make_mipmap({8, 8, 6}, cudaArrayCubemap), sampling));
  cudaDeviceSynchronize();
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  show("two levels", make_texture(plane, sampling));
  sampling.disableTrilinearOptimization = 1;
  sampling.filterMode = cudaFilterModeLinear;
  show("trilinear", make_texture(plane, sampling));
  cudaResourceViewDesc view = {cudaResViewFormatFloat1, 8, 8, 0, 1, 2};
  show("a view of levels 1 and 2", make_texture(plane, sampling, &view));
  sampling.mipmapLevelBias = 0.5f;
  sampling.minMipmapLevelClamp = 0.25f;
  sampling.maxMipmapLevelClamp = 2.5f;
  show("biased and clamped", make_texture(plane, sampling));
  SHOW(cudaFreeMipmappedArray(plane.res.mipmap.mipmap));
}
