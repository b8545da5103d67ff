#include "../halves.h"

#include <math.h>

void layer_norm(int rows, int width, const uint16_t *restrict in, const uint16_t *restrict gain,
                const uint16_t *restrict bias, uint16_t *restrict out) {
#pragma omp parallel for
  for (int row = 0; row < rows; row++) {
    const uint16_t *x = in + (size_t)row * width;
    uint16_t *y = out + (size_t)row * width;
    float sum = 0, squares = 0;
    for (int i = 0; i < width; i++) sum += float_of_bfloat16(x[i]);
    float mean = sum / (float)width;
    for (int i = 0; i < width; i++) {
      float deviation = float_of_bfloat16(x[i]) - mean;
      squares += deviation * deviation;
    }
    float scale = 1 / sqrtf(squares / (float)width + 1e-5F);
    for (int i = 0; i < width; i++) {
      float normal = (float_of_bfloat16(x[i]) - mean) * scale;
      y[i] = bfloat16_of_float(normal * float_of_bfloat16(gain[i]) + float_of_bfloat16(bias[i]));
    }
  }
}
