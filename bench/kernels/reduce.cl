// The OpenCL twin of reduce.cu.
#define BLOCK 256

kernel void reduce(int n, global const float *in, global float *sums) {
  local float partial[BLOCK];
  int t = get_local_id(0);
  int i = get_global_id(0);
  partial[t] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}
