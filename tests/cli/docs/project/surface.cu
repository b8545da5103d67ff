// The mistake of textures.md.
__global__ void store(cudaSurfaceObject_t image) {
  surf2Dwrite(1.0f, image, threadIdx.x, 0); // x should be in bytes
}

int main() {
  cudaResourceDesc what = {};
  what.resType = cudaResourceTypeArray;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&what.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t image;
  cudaCreateSurfaceObject(&image, &what);
  store<<<1, 4>>>(image);
  return cudaDeviceSynchronize() != cudaSuccess;
}
