// The OpenCL twin of softmax.cu.
#define BLOCK 256

kernel void softmax(int width, global const float *in, global float *out) {
  local float partial[BLOCK];
  int t = get_local_id(0);
  in += get_group_id(0) * width;
  out += get_group_id(0) * width;

  float largest = -INFINITY;
  for (int i = t; i < width; i += BLOCK) largest = fmax(largest, in[i]);
  partial[t] = largest;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] = fmax(partial[t], partial[t + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  largest = partial[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0;
  for (int i = t; i < width; i += BLOCK) {
    float weight = exp(in[i] - largest);
    out[i] = weight;
    sum += weight;
  }
  partial[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  sum = partial[0];

  for (int i = t; i < width; i += BLOCK) out[i] /= sum;
}
