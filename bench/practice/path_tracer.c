#include "path_tracer.h"

void path_tracer(int side, int samples, const Sphere *spheres, const Node *nodes, Vector *image) {
#pragma omp parallel for schedule(dynamic)
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) image[y * side + x] = shade(nodes, spheres, x, y, side, samples);
}
