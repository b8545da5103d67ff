// Lesson 10: coalescing. What counts is where the lanes of a warp read at the same moment.
//
// Global memory moves in sectors of 32 bytes. A warp that reads 32 floats side by side needs 4
// sectors. If the floats lie far apart it needs 32, and uses an eighth of each.
#include "check.h"

const int N = 1024;

struct Particle {
  float x, y, z, speed_x, speed_y, speed_z, mass, charge;
};

// An array of structures: one lane's mass is 32 bytes from the next lane's.
__global__ void weigh_structures(const Particle *particles, float *weights) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  weights[i] = 10 * particles[i].mass;
}

// With an array for each field, the masses lie side by side.
__global__ void weigh_array(const float *masses, float *weights) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  weights[i] = 10 * masses[i];
}

// Counts the wrong weights, and wipes them all for the next kernel.
int verify(const char *name, float *device_weights) {
  static float weights[N];
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(weights, device_weights, sizeof weights, cudaMemcpyDeviceToHost));
  CHECK(cudaMemset(device_weights, 0, sizeof weights));
  int wrong = 0;
  for (int i = 0; i < N; i++) wrong += weights[i] != 10 * (i + 1);
  printf("%s: %d wrong\n", name, wrong);
  return wrong;
}

int main() {
  static Particle particles[N];
  static float masses[N];
  for (int i = 0; i < N; i++) particles[i].mass = masses[i] = i + 1;

  Particle *device_particles;
  float *device_masses, *device_weights;
  CHECK(cudaMalloc(&device_particles, sizeof particles));
  CHECK(cudaMalloc(&device_masses, sizeof masses));
  CHECK(cudaMalloc(&device_weights, N * sizeof(float)));
  CHECK(cudaMemcpy(device_particles, particles, sizeof particles, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_masses, masses, sizeof masses, cudaMemcpyHostToDevice));

  weigh_structures<<<N / 128, 128>>>(device_particles, device_weights);
  int wrong = verify("an array of structures", device_weights);
  weigh_array<<<N / 128, 128>>>(device_masses, device_weights);
  wrong += verify("an array for each field", device_weights);

  CHECK(cudaFree(device_particles));
  CHECK(cudaFree(device_masses));
  CHECK(cudaFree(device_weights));
  return wrong != 0;
}
