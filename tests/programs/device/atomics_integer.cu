// Every integer atomic, 32 and 64 bits wide, under contention in global and in shared memory.
#include <cstdio>

typedef unsigned long long u64;
struct Cells {
  int add, sub, smin, smax, tickets, ticketSum, exch, displaced, cas, winners;
  unsigned umin, umax, inc, dec, bitAnd, bitOr, bitXor;
  long long smin64, smax64;
  u64 add64, umin64, umax64, and64, or64, xor64;
};

__device__ void update(Cells *c, unsigned u) {
  u64 wide = u * 0x1000000f1ull;
  atomicAdd(&c->add, (int)u >> 12);
  atomicSub(&c->sub, (int)(u & 255));
  atomicMin(&c->smin, (int)u);
  atomicMax(&c->smax, (int)u);
  atomicAdd(&c->ticketSum, atomicAdd(&c->tickets, 1));
  atomicAdd(&c->displaced, atomicExch(&c->exch, (int)(u & 1023)));
  if (atomicCAS(&c->cas, 0, 42) == 0) atomicAdd(&c->winners, 1);
  atomicMin(&c->umin, u);
  atomicMax(&c->umax, u);
  atomicInc(&c->inc, 36);
  atomicDec(&c->dec, 36);
  atomicAnd(&c->bitAnd, u | 0xf00f0ff0);
  atomicOr(&c->bitOr, u & 0x0ff0f00f);
  atomicXor(&c->bitXor, u);
  atomicMin(&c->smin64, (long long)wide);
  atomicMax(&c->smax64, (long long)wide);
  atomicAdd(&c->add64, wide);
  atomicMin(&c->umin64, wide);
  atomicMax(&c->umax64, wide);
  atomicAnd(&c->and64, wide | 0xff000000ff00ull);
  atomicOr(&c->or64, wide & 0xff000000ff00ull);
  atomicXor(&c->xor64, wide);
}

__global__ void contend(const unsigned *in, Cells *cells) {
  __shared__ Cells local;
  unsigned u = in[blockIdx.x * blockDim.x + threadIdx.x];
  update(&cells[0], u);
  if (blockIdx.x != 0) return;
  if (threadIdx.x == 0) local = cells[1];
  __syncthreads();
  update(&local, u);
  __syncthreads();
  if (threadIdx.x == 0) cells[1] = local;
}

int main() {
  unsigned values[1000], *in;
  for (unsigned i = 0; i < 1000; i++) values[i] = (i + 1) * 2654435761u;
  Cells h[2] = {}, *cells;
  for (Cells &c : h) c.umin = c.bitAnd = ~0u, c.umin64 = c.and64 = ~0ull, c.inc = c.dec = 99;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&cells, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemcpy(cells, h, sizeof h, cudaMemcpyHostToDevice);
  contend<<<10, 100>>>(in, cells);
  cudaMemcpy(h, cells, sizeof h, cudaMemcpyDeviceToHost);
  for (Cells &c : h) {
    printf("%s: add %d sub %d min %d max %d\n", &c == h ? "global" : "shared", c.add, c.sub, c.smin,
           c.smax);
    printf("  tickets %d sum %d exchanged %d cas %d winners %d\n", c.tickets, c.ticketSum,
           c.exch + c.displaced, c.cas, c.winners);
    printf("  umin %x umax %x inc %u dec %u and %x or %x xor %x\n", c.umin, c.umax, c.inc, c.dec,
           c.bitAnd, c.bitOr, c.bitXor);
    printf("  64: min %lld max %lld add %llx\n", c.smin64, c.smax64, c.add64);
    printf("  64: umin %llx umax %llx and %llx or %llx xor %llx\n", c.umin64, c.umax64, c.and64,
           c.or64, c.xor64);
  }
  return cudaGetLastError() != cudaSuccess;
}
