// The OpenCL twin of histogram.cu.
#define BINS 256

kernel void histogram(int n, global const unsigned char *values, global int *bins) {
  local int block_bins[BINS];
  block_bins[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int stride = get_num_groups(0) * get_local_size(0);
  for (int i = get_global_id(0); i < n; i += stride) atomic_add(&block_bins[values[i]], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], block_bins[get_local_id(0)]);
}
