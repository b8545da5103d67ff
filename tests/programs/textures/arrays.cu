// Which arrays can be made, and every way of copying to and from them.
// flags: -Wno-deprecated-declarations
#include "support/textures.h"

const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<unsigned char>(),
                            words = cudaCreateChannelDesc<int>();
const cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

void describe(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
  cudaArrayGetInfo(&format, &extent, &flags, array);
  printf("  %d bits of kind %d, %zu by %zu by %zu, flags %u\n", format.x, format.f, extent.width,
         extent.height, extent.depth, flags);
}

cudaError_t create(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array;
  cudaError_t status = cudaMalloc3DArray(&array, &format, extent, flags);
  if (status != cudaSuccess) return status;
  describe(array);
  return cudaFreeArray(array);
}

void show_shapes() {
  SHOW(create({8, 8, 8, 0, cudaChannelFormatKindUnsigned}, {4}));
  SHOW(create({8, 16, 0, 0, cudaChannelFormatKindSigned}, {4}));
  SHOW(create({8, 0, 0, 0, cudaChannelFormatKindFloat}, {4}));
  SHOW(create({64, 0, 0, 0, cudaChannelFormatKindFloat}, {4}));
  SHOW(create({8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1}, {4}));
  SHOW(create({8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2}, {4}));
  SHOW(create(words, {0, 4}));
  SHOW(create(words, {4, 0, 4}));
  SHOW(create(words, {4, 0, 4}, cudaArrayLayered));
  SHOW(create(words, {4, 4, 0}, cudaArrayLayered));
  SHOW(create(words, {4, 5, 6}, cudaArrayCubemap));
  SHOW(create(words, {4, 4, 12}, cudaArrayCubemap));
  SHOW(create(words, {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered));
  SHOW(create(words, {4, 4, 4}, cudaArrayTextureGather));
  SHOW(create(words, {4, 4}, 16));
  SHOW(create(words, {131072}));
  SHOW(create(words, {131073}));
  SHOW(create(words, {4, 4, 2049}, cudaArrayLayered));
  SHOW(cudaFreeArray(nullptr));

  cudaMipmappedArray_t mipmap;
  cudaArray_t level;
  SHOW(cudaMallocMipmappedArray(&mipmap, &words, {10, 3, 5}, 99));
  for (unsigned i = 0; cudaGetMipmappedArrayLevel(&level, mipmap, i) == cudaSuccess; i++)
    describe(level);
  SHOW(cudaFreeMipmappedArray(mipmap));
}

template <class T> void print(const std::vector<T> &values) {
  for (T value : values) printf(" %d", value);
  printf("\n");
}

void show_rows(cudaStream_t stream) {
  auto in = counting<unsigned char>(64, 100), out = counting<unsigned char>(24);
  cudaArray_t a = make_array(bytes, {6, 4}, 0, out.data()),
              b = make_array(words, {2, 3}, 0, out.data());
  SHOW(cudaMemcpy2DToArray(a, 1, 1, in.data(), 8, 3, 2, UP));
  SHOW(cudaMemcpy2DToArrayAsync(a, 5, 0, in.data(), 10, 1, 4, UP, stream));
  SHOW(cudaMemcpy2DFromArray(out.data(), 6, a, 0, 0, 6, 4, DOWN));
  print(out);
  SHOW(cudaMemcpy2DArrayToArray(b, 4, 1, a, 2, 1, 4, 2));
  SHOW(cudaMemcpy2DFromArrayAsync(out.data(), 8, b, 0, 0, 8, 3, cudaMemcpyDefault, stream));
  cudaStreamSynchronize(stream);
  print(out);
  SHOW(cudaMemcpyToArray(a, 4, 0, in.data(), 10, UP));
  SHOW(cudaMemcpyToArrayAsync(a, 0, 3, in.data() + 30, 2, UP, stream));
  SHOW(cudaMemcpyArrayToArray(b, 4, 0, a, 3, 0, 16));
  SHOW(cudaMemcpyFromArray(out.data(), b, 0, 0, 24, DOWN));
  print(out);
  SHOW(cudaMemcpyFromArrayAsync(out.data(), a, 2, 2, 10, DOWN, stream));
  cudaStreamSynchronize(stream);
  print(out);

  SHOW(cudaMemcpy2DToArray(a, 1, 0, in.data(), 6, 6, 1, UP));
  SHOW(cudaMemcpy2DToArray(a, 0, 1, in.data(), 6, 6, 4, UP));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, in.data(), 4, 6, 2, UP));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, in.data(), 0, 6, 1, UP));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, in.data(), 6, 6, 1, DOWN));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, in.data(), 6, 6, 1, UP));
  SHOW(cudaMemcpy2DFromArray(out.data(), 6, a, 0, 0, 6, 1, UP));
  SHOW(cudaMemcpyToArray(a, 1, 0, in.data(), 24, UP));
}

void show_volumes(cudaStream_t stream) {
  auto values = counting<int>(24);
  cudaArray_t a = make_array(words, {4, 3, 2}, 0, values.data());
  cudaArray_t layers =
      make_array(words, {3, 2, 4}, cudaArrayLayered, counting<int>(24, 100).data());
  cudaMemcpy3DParms copy = {};
  copy.srcArray = layers, copy.srcPos = {1, 0, 2};
  copy.dstArray = a, copy.dstPos = {2, 1, 0};
  copy.extent = {2, 2, 2};
  copy.kind = cudaMemcpyDeviceToDevice;
  SHOW(cudaMemcpy3DAsync(&copy, stream));
  copy_whole(a, values.data(), cudaMemcpyDeviceToHost);
  print(values);

  copy.extent.width = 8;
  SHOW(cudaMemcpy3D(&copy));
  copy.extent.width = 2;
  copy.dstPtr = make_cudaPitchedPtr(values.data(), 16, 4, 3);
  SHOW(cudaMemcpy3D(&copy));
}

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  show_shapes();
  show_rows(stream);
  show_volumes(stream);
}
