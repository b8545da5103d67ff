void thrust_reduce(int n, const int *in, int *out) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += in[i];
  *out = sum;
}
