// Each element type, fetched from linear memory and moved through a surface.
#include "support/textures.h"

template <class T> __global__ void relay(cudaTextureObject_t from, cudaSurfaceObject_t via, T *to) {
  int i = threadIdx.x;
  surf1Dwrite(tex1Dfetch<T>(from, i - 1), via, i * sizeof(T));
  __syncthreads();
  surf1Dread(&to[i], via, i * sizeof(T));
}

// The first and last of the four fetches fall outside the texture.
template <class T> void show(const char *name) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  auto bytes = counting<unsigned char>(4 * sizeof(T), 0x7f);
  T *memory;
  cudaMalloc(&memory, 1024);
  cudaMemcpy(memory, bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
  cudaArray_t array;
  cudaMallocArray(&array, &format, 4, 0, cudaArraySurfaceLoadStore);
  relay<<<1, 4>>>(make_texture(linear_resource(memory, format, 2 * sizeof(T))), make_surface(array),
                  memory + 32);
  cudaMemcpy(bytes.data(), memory + 32, bytes.size(), cudaMemcpyDeviceToHost);
  printf("%s (%d %d %d %d, kind %d) ", name, format.x, format.y, format.z, format.w, format.f);
  for (unsigned char byte : bytes) printf("%02x", byte);
  printf("\n");
}

#define FAMILY(Scalar, stem)                                                                       \
  show<Scalar>(#Scalar), show<stem##1>(#stem "1"), show<stem##2>(#stem "2"),                       \
      show<stem##4>(#stem "4")

int main() {
  FAMILY(signed char, char);
  FAMILY(unsigned char, uchar);
  FAMILY(short, short);
  FAMILY(unsigned short, ushort);
  FAMILY(int, int);
  FAMILY(unsigned, uint);
  FAMILY(float, float);
  for (auto format : {cudaCreateChannelDesc<double>(), cudaCreateChannelDesc<float3>(),
                      cudaCreateChannelDescHalf2(),
                      cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized16X2>()})
    printf("%d %d %d %d, kind %d\n", format.x, format.y, format.z, format.w, format.f);
  SHOW(cudaDeviceReset());
}
