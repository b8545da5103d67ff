#include <string.h>

static void order(int *restrict low, int *restrict high, int count) {
  for (int i = 0; i < count; i++) {
    int a = low[i], b = high[i];
    low[i] = a < b ? a : b;
    high[i] = a < b ? b : a;
  }
}

// The same network without branches on the keys, which is faster than qsort at this length.
void bitonic_sort(int segments, int length, const int *in, int *out) {
#pragma omp parallel for
  for (int segment = 0; segment < segments; segment++) {
    int *keys = out + segment * length;
    memcpy(keys, in + segment * length, length * sizeof *keys);
    for (int size = 2; size <= length; size *= 2)
      for (int stride = size / 2; stride > 0; stride /= 2)
        for (int i = 0; i < length; i += 2 * stride) {
          if (i & size)
            order(keys + i + stride, keys + i, stride);
          else
            order(keys + i, keys + i + stride, stride);
        }
  }
}
