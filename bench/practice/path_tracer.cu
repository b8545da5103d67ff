// A path tracer that walks a bounding volume hierarchy with a stack in local memory: divergent
// loops, and scattered loads.
#include "../practice.h"
#include "path_tracer.h"

#include <algorithm>

namespace path_tracer {

__global__ void render(int side, int samples, const Sphere *spheres, const Node *nodes,
                       Vector *image) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < side && y < side) image[y * side + x] = shade(nodes, spheres, x, y, side, samples);
}

void run(int side, int samples, const Sphere *spheres, const Node *nodes, Vector *image) {
  dim3 grid(blocks_for(side, 8), blocks_for(side, 8));
  render<<<grid, dim3(8, 8)>>>(side, samples, spheres, nodes, image);
}

// Fills nodes[at], splitting at the median on each axis in turn. Returns the next unused node.
int build(Node *nodes, int at, int unused, Sphere *spheres, int first, int count, int depth) {
  static float Vector::*const axes[] = {&Vector::z, &Vector::x, &Vector::y};
  Node &node = nodes[at];
  node = {spheres[first].centre, spheres[first].centre, first, count};
  for (int i = first; i < first + count; i++)
    for (auto axis : axes) {
      node.low.*axis = std::min(node.low.*axis, spheres[i].centre.*axis - spheres[i].radius);
      node.high.*axis = std::max(node.high.*axis, spheres[i].centre.*axis + spheres[i].radius);
    }
  if (count <= 2) return unused;
  auto axis = axes[depth % 3];
  std::sort(spheres + first, spheres + first + count,
            [=](const Sphere &a, const Sphere &b) { return a.centre.*axis < b.centre.*axis; });
  node.first = unused;
  node.count = 0;
  int half = count / 2;
  unused = build(nodes, node.first, unused + 2, spheres, first, half, depth + 1);
  return build(nodes, node.first + 1, unused, spheres, first + half, count - half, depth + 1);
}

PRACTICE(path_tracer) {
  const int side = b->is_small ? 8 : 96, count = 500, words = 4;
  // One rounding can send a path another way.
  b->tolerance = 1e-2;
  b->outliers = 0.01;
  pass_number(b, ELEMENT_INT, side);
  pass_number(b, ELEMENT_INT, 2);
  Sphere *spheres = (Sphere *)pass_random(b, ELEMENT_FLOAT, count * sizeof(Sphere) / words, 0, 1);
  for (int i = 0; i < count; i++) {
    Vector &centre = spheres[i].centre;
    centre = {20 * centre.x - 10, 20 * centre.y - 10, 20 * centre.z + 10};
    spheres[i].radius = 0.3f + 0.6f * spheres[i].radius;
    spheres[i].is_mirror = i % 4 == 0;
  }
  build((Node *)pass_zeros(b, ELEMENT_BYTE, 2 * count * sizeof(Node)), 0, 1, spheres, 0, count, 0);
  pass_zeros(b, ELEMENT_FLOAT, 3 * side * side);
}

} // namespace path_tracer
