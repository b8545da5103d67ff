// Prices of European options: exponentials, logarithms, roots and divisions.
#include "../benchmark.h"

// The normal distribution function, by formula 26.2.17 of Abramowitz and Stegun.
__device__ float normal_cdf(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * fabsf(x));
  float series = t * (0.31938153f +
                      t * (-0.35656378f + t * (1.7814779f + t * (-1.8212559f + t * 1.3302744f))));
  float tail = 0.39894228f * expf(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

__global__ void black_scholes(int n, float rate, float volatility, const float *prices,
                              const float *strikes, const float *years, float *calls, float *puts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float price = prices[i], strike = strikes[i], term = years[i];
  float spread = volatility * sqrtf(term);
  float d1 = (logf(price / strike) + (rate + 0.5f * volatility * volatility) * term) / spread;
  float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
  float discounted = strike * expf(-rate * term);
  calls[i] = price * n1 - discounted * n2;
  puts[i] = discounted * (1.0f - n2) - price * (1.0f - n1);
}

BENCHMARK(black_scholes) {
  const int n = b->is_small ? 1 << 14 : scaled(b, 1 << 20, 1, 256);
  b->block = dim3(256);
  b->grid = dim3(n / 256);
  b->bytes_read = 12.0 * n;
  b->bytes_written = 8.0 * n;
  b->float_operations = 55.0 * n;
  pass_number(b, ELEMENT_INT, n);
  pass_number(b, ELEMENT_FLOAT, 0.03);
  pass_number(b, ELEMENT_FLOAT, 0.25);
  pass_random(b, ELEMENT_FLOAT, n, 20, 80);
  pass_random(b, ELEMENT_FLOAT, n, 20, 80);
  pass_random(b, ELEMENT_FLOAT, n, 0.5, 5);
  pass_zeros(b, ELEMENT_FLOAT, n);
  pass_zeros(b, ELEMENT_FLOAT, n);
}
