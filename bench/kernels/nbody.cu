// Gravity between all pairs of bodies: dense arithmetic, and loads that a whole warp shares.
#include "../benchmark.h"

__global__ void nbody(int n, const float4 *bodies, float4 *accelerations) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 self = bodies[i];
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j];
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    float pull = other.w * inverse * inverse * inverse;
    ax += dx * pull;
    ay += dy * pull;
    az += dz * pull;
  }
  accelerations[i] = make_float4(ax, ay, az, 0);
}

BENCHMARK(nbody) {
  const int n = b->is_small ? 256 : scaled(b, 4096, 2, 256), floats = 4 * n;
  b->block = dim3(256);
  b->grid = dim3(n / 256);
  b->bytes_read = b->bytes_written = 4.0 * floats;
  b->float_operations = 19.0 * n * n;
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_FLOAT, floats, 0, 1);
  pass_zeros(b, ELEMENT_FLOAT, floats);
}
