// A replay holds each word here that starts with KEPT, and none that starts with the other word.
// clang-format off
// NOLINTBEGIN
#define UNUSED "SECRET_MACRO"
#define KEPT_INNER 3 // SECRET_REMARK
#ifndef KEPT_OUTER
#define KEPT_OUTER (KEPT_INNER + \
                    sizeof "KEPT_CONTINUED")
#endif
#define BOTH __host__ __device__
#define KERNEL(name) __global__ void name(int *out) { *out = 2; }
#define DECLARE(name) int name;

const char *before = "SECRET_BEFORE {";
__device__ int never_called() { return sizeof "SECRET_IDLE"; }

DECLARE(SECRET_DECLARED)
BOTH int KEPT_either(int x)
{
#ifdef __CUDA_ARCH__
  if (x) {
#else
  if (x > (int)sizeof "SECRET_HOST_BRANCH") {
#endif
    return '}' + sizeof R"(")}KEPT_LITERAL)";
  }
  return 0;
}
// SECRET_COMMENT
template <int KEPT_PARAMETER>
__global__ void first(int *out,
                      int KEPT_argument) {
  // KEPT_COMMENT names UNUSED
  *out = KEPT_either(KEPT_OUTER);
  if (*out == 1'000) {
    *out = sizeof "KEPT_UNTAKEN";
  }
} const char *after = "SECRET_AFTER";
int SECRET_left; __global__ void second(int *KEPT_out) { *KEPT_out = 1; } int SECRET_right;

template <class F> __global__ void apply(const char *, F f) { f(); }
KERNEL(third)
int main() {
  int *out, SECRET_local = 0;
  cudaMalloc(&out, sizeof *out);
  first<1><<<1, 1>>>(out, 0);
  second<<<1, 1>>>(out);
  second<<<1, 4096>>>(out + SECRET_local);
  third<<<1, 1>>>(out);
  apply<<<1, 1>>>("SECRET_ARGUMENT", [=] __device__() {
    *out = sizeof "KEPT_LAMBDA";
  }); SECRET_local++;
  cudaDeviceSynchronize();
}
// NOLINTEND
