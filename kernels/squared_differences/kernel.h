// Both files include this, so the compiler sees to it that they agree on the kernel's parameters.
#pragma once

// sums[i] = (a[i] - b[0])^2 + ... + (a[i] - b[n - 1])^2
__global__ void squared_differences(const float *a, const float *b, float *sums, int n);
