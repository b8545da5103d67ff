// The OpenCL twin of stencil_double.cu.
kernel void stencil_double(int n, double rate, global const double *in, global double *out) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int z = get_global_id(2);
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
    int i = (z * n + y) * n + x;
    double around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
    out[i] = in[i] + rate * (around - 6.0 * in[i]);
  }
}
