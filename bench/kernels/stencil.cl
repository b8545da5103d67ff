// The OpenCL twin of stencil.cu.
kernel void stencil(int width, int height, global const float *in, global float *out) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    int i = y * width + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  }
}
