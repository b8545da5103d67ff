// The OpenCL twin of shuffle_reduce.cu. PoCL 3 has no sub-group shuffles, so the same sums come
// from a tree in local memory.
#define BLOCK 256

kernel void shuffle_reduce(int n, global const float *in, global float *sums) {
  local float partial[BLOCK];
  int t = get_local_id(0);
  int i = get_global_id(0);
  partial[t] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int offset = BLOCK / 2; offset > 0; offset /= 2) {
    if (t < offset) partial[t] += partial[t + offset];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}
