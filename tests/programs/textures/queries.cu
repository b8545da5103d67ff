// Forms that only inline PTX reaches: queries, and fetches by integer coordinates.
#include "support/textures.h"

#define QUERY(instruction, object)                                                                 \
  do {                                                                                             \
    int answer;                                                                                    \
    asm(instruction ".b32 %0, [%1];" : "=r"(answer) : "l"(object));                                \
    printf("%s %d\n", instruction, answer);                                                        \
  } while (0)

__global__ void ask_surface(cudaSurfaceObject_t s) {
  QUERY("suq.width", s);
  QUERY("suq.height", s);
  QUERY("suq.depth", s);
}

__global__ void ask_texture(cudaTextureObject_t t) {
  QUERY("txq.width", t);
  QUERY("txq.height", t);
  QUERY("txq.depth", t);
}

__global__ void fetch(cudaTextureObject_t t, int x, int y, int z) {
  int4 v;
  asm("tex.3d.v4.s32.s32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
      : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
      : "l"(t), "r"(x), "r"(y), "r"(z));
  printf("(%d, %d, %d) holds %d %d %d %d\n", x, y, z, v.x, v.y, v.z, v.w);
}

int main() {
  cudaArray_t array = make_array(cudaCreateChannelDesc<int2>(), {5, 3, 2},
                                 cudaArraySurfaceLoadStore, counting<int>(60).data());
  cudaTextureObject_t texture = make_texture(array_resource(array));
  ask_surface<<<1, 1>>>(make_surface(array));
  ask_texture<<<1, 1>>>(texture);
  fetch<<<1, 1>>>(texture, 4, 1, 1);
  fetch<<<1, 1>>>(texture, 5, 1, 1);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
}
