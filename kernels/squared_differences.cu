// Lesson 6: a program in two files, and why a GPU's last bits differ from a CPU's.
//
// usage: squared_differences [ELEMENTS]
// flags: squared_differences/kernel.cu
#include "check.h"
#include "squared_differences/kernel.h"

#include <cmath>

const int MOST = 65536;
float a[MOST], b[MOST], sums[MOST];

// As a CPU usually does it: the product is rounded, and then the sum is.
float rounded_twice(int i, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) {
    volatile float square = (a[i] - b[j]) * (a[i] - b[j]); // volatile, or some compilers would fuse
    sum += square;
  }
  return sum;
}

// As a GPU does it: fmaf(x, y, z) is x * y + z with a single rounding.
float rounded_once(int i, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum = fmaf(a[i] - b[j], a[i] - b[j], sum);
  return sum;
}

int main(int argc, char **argv) {
  const int n = number_argument(argc, argv, "elements", MOST, MOST);
  const size_t bytes = n * sizeof(float);
  for (int i = 0; i < n; i++) {
    a[i] = i % 1009 / 1009.0f;
    b[i] = i % 251 / 251.0f;
  }

  float *device_a, *device_b, *device_sums;
  CHECK(cudaMalloc(&device_a, bytes));
  CHECK(cudaMalloc(&device_b, bytes));
  CHECK(cudaMalloc(&device_sums, bytes));
  CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));
  squared_differences<<<(n + 255) / 256, 256>>>(device_a, device_b, device_sums, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(sums, device_sums, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_sums));

  // One CPU core would need a long time for every sum, so it takes a sample.
  int sampled = 0, unlike_once = 0, unlike_twice = 0, wrong = 0;
  for (int i = 0; i < n; i += 1 + n / 256, sampled++) {
    float twice = rounded_twice(i, n);
    if (sums[i] != twice && unlike_twice++ == 0)
      printf("sum %d is %.9g on the device, and %.9g on the host\n", i, sums[i], twice);
    unlike_once += sums[i] != rounded_once(i, n);
    // The way to compare floats: with a tolerance that is relative to their size.
    wrong += !(fabsf(sums[i] - twice) <= 1e-4f * twice);
  }
  printf("of %d sums sampled from %d:\n", sampled, n);
  printf("%4d differ from the host's when it rounds twice\n", unlike_twice);
  printf("%4d differ from the host's when it rounds once\n", unlike_once);
  printf("%4d are wrong by more than 1 part in 10000\n", wrong);
  return wrong != 0;
}
