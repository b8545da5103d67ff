// __host__ __device__ on a function's declaration or on its definition, but not on both.
#include <cstdio>

class Vector {
public:
  __host__ __device__ Vector(int x, int y);
  __host__ __device__ int sum() const;
  __host__ __device__ Vector operator*(int factor) const;
  template <class T> __host__ __device__ T first() const;
  int difference() const;

private:
  int x, y;
};

Vector::Vector(int x, int y) : x(x), y(y) {}
int Vector::sum() const { return int(x) + y; }
Vector Vector::operator*(int factor) const { return Vector(x * factor, y * factor); }
template <class T> T Vector::first() const { return T(x) / 2; }
__host__ __device__ int Vector::difference() const { return x - y; }

__host__ __device__ void show(const char *where, Vector vector);

void show(const char *where, Vector vector) {
  printf("%s %d %d %g\n", where, (vector * 3).sum(), vector.difference(), vector.first<float>());
}

__global__ void on_device() { show("device", Vector(5, 1)); }

int main() {
  show("host", Vector(7, 2));
  on_device<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
