// Old programs often declare their references in a header, beside the kernels.
static texture<float, cudaTextureType2D, cudaReadModeElementType> image;

__global__ void print_row(float step, float y) {
  for (int i = -1; i < 6; i++) printf(" %g", tex2D(image, i * step, y));
  printf("\n");
}
