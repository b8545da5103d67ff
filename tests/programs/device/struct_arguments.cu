// Kernel arguments of mixed size and alignment, and a 4000-byte struct that each thread indexes
// and modifies as its own copy.
#include <cstdio>

struct Mixed {
  signed char tag;
  double weight;
  short counts[3];
  const int *table;
};
struct alignas(32) Aligned {
  float x, y;
};
struct Empty {};
struct Large {
  int values[1000];
};

__global__ void mixed(signed char c, Mixed m, bool flag, Aligned a, Empty, unsigned short u,
                      float4 v, long long big, double *out) {
  int t = threadIdx.x;
  double all[] = {(double)c,          (double)m.tag, m.weight, (double)m.counts[t % 3],
                  (double)m.table[t], (double)flag,  a.x,      a.y,
                  (double)u,          v.x,           v.w,      (double)big};
  out[t] = all[t];
}

__global__ void large(Large l, const int *index, double *out) {
  int t = threadIdx.x, sum = 0;
  l.values[index[t]] = -100000 * t;
  for (int v : l.values) sum += v;
  out[t] = sum + l.values[index[(t + 1) % 12]];
}

void show(const char *name, const double *out) {
  double h[12];
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  printf("%s:", name);
  for (double v : h) printf(" %.15g", v);
  printf("\n");
}

int main() {
  int h[12], *table;
  double *out;
  for (int i = 0; i < 12; i++) h[i] = 999 - i * 83;
  cudaMalloc(&table, sizeof h);
  cudaMalloc(&out, 12 * sizeof(double));
  cudaMemcpy(table, h, sizeof h, cudaMemcpyHostToDevice);
  mixed<<<1, 12>>>(-5, Mixed{-128, 2.125, {-300, 2, 3}, table}, true, Aligned{1.5f, -6}, Empty{},
                   65535, make_float4(9, 8, 7, 0.5f), -(1ll << 40), out);
  show("mixed", out);
  Large l;
  for (int i = 0; i < 1000; i++) l.values[i] = i * 3 + 1;
  large<<<1, 12>>>(l, table, out);
  l.values[0] = 1 << 20; // too late: the launch took a copy
  show("large", out);
  return cudaGetLastError() != cudaSuccess;
}
