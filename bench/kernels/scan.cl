// The OpenCL twin of scan.cu.
#define BLOCK 256

kernel void scan(int n, global const int *in, global int *out, global int *block_totals) {
  local int totals[BLOCK];
  int t = get_local_id(0);
  int i = get_global_id(0);
  totals[t] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int offset = 1; offset < BLOCK; offset *= 2) {
    int earlier = t >= offset ? totals[t - offset] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[t] += earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n) out[i] = totals[t];
  if (t == BLOCK - 1) block_totals[get_group_id(0)] = totals[t];
}
