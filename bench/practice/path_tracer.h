// The scene and the tracing of one pixel, which the kernel and its twin share: on a CPU, a path
// tracer is the same code in a loop over pixels.
#ifndef CUEMU_BENCH_PATH_TRACER_H
#define CUEMU_BENCH_PATH_TRACER_H

#include <math.h>
#include <stdbool.h>

#ifdef __CUDACC__
#define TRACING static __device__ inline
#else
#define TRACING static inline
#endif

enum { MAX_BOUNCES = 4, STACK_DEPTH = 32 };

typedef struct {
  float x, y, z;
} Vector;

typedef struct {
  Vector centre, colour;
  float radius;
  int is_mirror;
} Sphere;

// A leaf has `count` spheres from `first`. Any other node has its children at `first` and next to
// it.
typedef struct {
  Vector low, high;
  int first, count;
} Node;

TRACING Vector vector(float x, float y, float z) {
  Vector v = {x, y, z};
  return v;
}
TRACING Vector plus(Vector a, Vector b) { return vector(a.x + b.x, a.y + b.y, a.z + b.z); }
TRACING Vector minus(Vector a, Vector b) { return vector(a.x - b.x, a.y - b.y, a.z - b.z); }
TRACING Vector times(Vector a, Vector b) { return vector(a.x * b.x, a.y * b.y, a.z * b.z); }
TRACING Vector stretch(Vector a, float s) { return vector(a.x * s, a.y * s, a.z * s); }
TRACING float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
TRACING Vector unit(Vector a) { return stretch(a, 1 / sqrtf(dot(a, a))); }

TRACING float uniform(unsigned *state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return (float)(*state >> 8) * 0x1p-24F;
}

TRACING Vector random_direction(unsigned *state) {
  Vector v;
  do {
    v.x = 2 * uniform(state) - 1;
    v.y = 2 * uniform(state) - 1;
    v.z = 2 * uniform(state) - 1;
  } while (dot(v, v) > 1);
  return unit(v);
}

TRACING bool meets_box(const Node *node, Vector origin, Vector inverse, float limit) {
  Vector a = times(minus(node->low, origin), inverse),
         b = times(minus(node->high, origin), inverse);
  float enter = fmaxf(fmaxf(fminf(a.x, b.x), fminf(a.y, b.y)), fmaxf(fminf(a.z, b.z), 0));
  float leave = fminf(fminf(fmaxf(a.x, b.x), fmaxf(a.y, b.y)), fminf(fmaxf(a.z, b.z), limit));
  return enter <= leave;
}

// Returns the nearest sphere on the ray, or -1.
TRACING int nearest(const Node *nodes, const Sphere *spheres, Vector origin, Vector direction,
                    float *distance) {
  Vector inverse = vector(1 / direction.x, 1 / direction.y, 1 / direction.z);
  int stack[STACK_DEPTH], depth = 0, found = -1;
  *distance = 1e30F;
  stack[depth++] = 0;
  while (depth > 0) {
    const Node *node = &nodes[stack[--depth]];
    if (!meets_box(node, origin, inverse, *distance)) continue;
    if (node->count == 0) {
      stack[depth++] = node->first + 1;
      stack[depth++] = node->first;
    }
    for (int i = node->first; i < node->first + node->count; i++) {
      Vector offset = minus(spheres[i].centre, origin);
      float along = dot(offset, direction);
      Vector across = minus(offset, stretch(direction, along));
      float inside = spheres[i].radius * spheres[i].radius - dot(across, across);
      if (inside < 0) continue;
      float t = along - sqrtf(inside);
      if (t > 1e-3F && t < *distance) {
        *distance = t;
        found = i;
      }
    }
  }
  return found;
}

// The sky is the only light.
TRACING Vector trace(const Node *nodes, const Sphere *spheres, Vector direction, unsigned *state) {
  Vector origin = vector(0, 0, 0), filter = vector(1, 1, 1);
  for (int bounce = 0; bounce < MAX_BOUNCES; bounce++) {
    float distance;
    int hit = nearest(nodes, spheres, origin, direction, &distance);
    if (hit < 0) return times(filter, vector(0.7F - 0.3F * direction.y, 0.8F, 1));
    const Sphere *sphere = &spheres[hit];
    origin = plus(origin, stretch(direction, distance));
    Vector normal = unit(minus(origin, sphere->centre));
    if (sphere->is_mirror)
      direction = minus(direction, stretch(normal, 2 * dot(direction, normal)));
    else
      direction = unit(plus(normal, random_direction(state)));
    filter = times(filter, sphere->colour);
  }
  return vector(0, 0, 0);
}

TRACING Vector shade(const Node *nodes, const Sphere *spheres, int x, int y, int side,
                     int samples) {
  unsigned state = (unsigned)(y * side + x + 1) * 2654435761U;
  Vector sum = vector(0, 0, 0);
  for (int sample = 0; sample < samples; sample++) {
    float u = ((float)x + uniform(&state)) / (float)side - 0.5F;
    float v = ((float)y + uniform(&state)) / (float)side - 0.5F;
    sum = plus(sum, trace(nodes, spheres, unit(vector(u, v, 1)), &state));
  }
  return stretch(sum, 1 / (float)samples);
}

#endif
