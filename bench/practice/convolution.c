// The border has a loop of its own, so that the inner loop has no tests.
static float at_border(int width, int height, const float *mask, const float *in, int x, int y) {
  float sum = 0;
  for (int i = -1; i <= 1; i++)
    for (int j = -1; j <= 1; j++)
      if (y + i >= 0 && y + i < height && x + j >= 0 && x + j < width)
        sum += mask[(i + 1) * 3 + j + 1] * in[(y + i) * width + x + j];
  return sum;
}

void convolution(int width, int height, const float *restrict mask, const float *restrict in,
                 float *restrict out) {
#pragma omp parallel for
  for (int y = 0; y < height; y++) {
    float *row = out + y * width;
    if (y == 0 || y == height - 1) {
      for (int x = 0; x < width; x++) row[x] = at_border(width, height, mask, in, x, y);
      continue;
    }
    row[0] = at_border(width, height, mask, in, 0, y);
#pragma omp simd
    for (int x = 1; x < width - 1; x++) {
      float sum = 0;
      for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) sum += mask[i * 3 + j] * in[(y + i - 1) * width + x + j - 1];
      row[x] = sum;
    }
    row[width - 1] = at_border(width, height, mask, in, width - 1, y);
  }
}
