// A library whose kernel goes on after dlclose.
__managed__ int answer = 8;

__global__ void outlast(volatile int *flags) {
  for (flags[0] = 1; !flags[1];) atomicAdd(&answer, 0);
  flags[0] = ++answer;
}

extern "C" void start(volatile int *flags) { outlast<<<1, 1>>>(flags); }
