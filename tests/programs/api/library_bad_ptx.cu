// What NVIDIA's assembler refuses spoils a whole library. What only the emulator lacks does not.
// only: emu (a GPU that loads lazily fails at the first use instead)
// status: 66
#include <cstdio>
#include <string>

static void try_text(const std::string &variables, const std::string &code) {
  std::string text = ".version 8.0\n.target sm_80\n.address_size 64\n" + variables +
                     ".entry good() {}\n.entry odd() { .reg .b32 r; " + code + " }";
  cudaLibrary_t library;
  cudaError_t error =
      cudaLibraryLoadData(&library, text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  printf("%s", cudaGetErrorName(error));
  for (const char *name : {"good", "odd"}) {
    cudaKernel_t kernel;
    if (!error && !cudaLibraryGetKernel(&kernel, library, name))
      printf(" %s", cudaGetErrorName(cudaLaunchKernel((void *)kernel, 1, 1, nullptr, 0, nullptr)));
  }
  printf("\n");
  cudaDeviceSynchronize();
}

int main() {
  try_text("", "frobnicate.b32 r;");
  try_text("", "add.bf16x2 r, r, r;");
  try_text(".const .b8 table[65537];", "");
  try_text(".const .b8 table[65536];", "vshl.u32.u32.u32.clamp r, r, r;");
  try_text(".shared .b8 tile[49153];", "mov.b32 r, tile;");
}
