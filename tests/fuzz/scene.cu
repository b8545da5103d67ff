// The place where expressions are worked out. inputs/debug/scene_*.ptx are its PTX with debug
// information, from clang with no headers and from nvcc, less the comments and blanks.
#define TILE 4
#define AREA (TILE * TILE)
#define LOOSE 1 + 2
#define SELF (SELF + 1)

namespace shapes {
enum Colour { RED, GREEN = -2 };
struct Point {
  float x;
};
} // namespace shapes

struct Node : shapes::Point {
  Node *next;
  int low : 3;
  unsigned high : 20;
  union {
    char name[5];
    bool flag;
  };
};

typedef unsigned short Small;
__constant__ double table[2][3];

template <class T> __device__ __forceinline__ T twice(const T &value) { return value + value; }

extern "C" __global__ void scene(float *out, Node node) {
  extern __shared__ float spare[];
  __shared__ Small tile[TILE][TILE];
  shapes::Colour colour = shapes::GREEN;
  const char *text = node.name;
  long n = 0;
  for (int i = 0; i < colour; i++) n = twice(n);
  *out = spare[n] + (float)table[0][*text] + (float)tile[0][0];
}
