// The OpenCL twin of mandelbrot.cu.
kernel void mandelbrot(int width, int height, int limit, global int *counts) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  float c_re = -2.0f + 3.0f * x / width, c_im = -1.5f + 3.0f * y / height;
  float re = 0, im = 0;
  int count = 0;
  while (count < limit && re * re + im * im <= 4.0f) {
    float next_re = re * re - im * im + c_re;
    im = 2.0f * re * im + c_im;
    re = next_re;
    count++;
  }
  counts[y * width + x] = count;
}
