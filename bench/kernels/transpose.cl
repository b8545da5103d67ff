// The OpenCL twin of transpose.cu.
#define TILE_SIDE 32
#define BLOCK_ROWS 8

kernel void transpose(int width, int height, global const float *in, global float *out) {
  local float tile[TILE_SIDE][TILE_SIDE + 1];
  int tx = get_local_id(0), ty = get_local_id(1);
  int left = get_group_id(0) * TILE_SIDE, top = get_group_id(1) * TILE_SIDE;
  for (int j = 0; j < TILE_SIDE; j += BLOCK_ROWS)
    if (left + tx < width && top + ty + j < height)
      tile[ty + j][tx] = in[(top + ty + j) * width + left + tx];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < TILE_SIDE; j += BLOCK_ROWS)
    if (top + tx < height && left + ty + j < width)
      out[(left + ty + j) * height + top + tx] = tile[tx][ty + j];
}
