// Variables of many types, in every kind of memory.
#define WIDTH 4
#define HALF (WIDTH / 2) // in parentheses
#define SLOPPY 1 + 1
namespace shapes {
struct Point {
  float x, y;
};
enum class Kind : short { ROUND = -1, FLAT = 7 };
__device__ int sides = 4;
} // namespace shapes
struct Base {
  int id;
};
struct Item : Base {
  unsigned small : 3;
  int negative : 5;
  union {
    int whole;
    float real;
  };
  char name[6];
  __device__ int twice() const { return 2 * id; }
};
struct Rows {
  int count;
  const double *data;
};
typedef unsigned long long Big;
constexpr float SCALE = 0.1f;
__constant__ int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
__device__ __forceinline__ int plus_one(int v) {
  int more = v + 1;
  return more;
}
template <class T, int N> __device__ T times(const T &value) { return value * N; }
__global__ void show(Item item, Rows rows, int *out) {
  extern __shared__ short spare[];
  int i = threadIdx.x;
  Big big = ~0ULL;
  shapes::Kind kind = shapes::Kind::ROUND;
  shapes::Point point = {SCALE, (float)i};
  const char *greeting = "hi\n";
  int own[2] = {i, table[1][i % 3]};
  spare[i] = (short)-i;
  auto add = [&](int more) { return more + i; };
  {
    int i = 100 + shapes::sides;
    out[threadIdx.x] = plus_one(i);
  }
  out[i] += times<int, 3>(own[1]) + item.twice() + add(1);
  out[i] += (int)big + (int)kind + (int)point.x + greeting[0] + rows.count;
}
int main() {
  Item item = {{21}, 5, -3, {0x3f800000}, "box"};
  double *data;
  int *out;
  cudaMallocManaged(&data, 3 * sizeof(double));
  cudaMallocManaged(&out, 8 * sizeof(int));
  for (int i = 0; i < 3; i++) data[i] = i + 0.25;
  show<<<1, 8, 8 * sizeof(short)>>>(item, {3, data}, out);
  cudaDeviceSynchronize();
  cudaFree(data);
  cudaFree(out);
}
