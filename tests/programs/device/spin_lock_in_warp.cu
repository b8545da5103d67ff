// Lanes of one warp contend for a spin lock. The holder must make progress while its neighbours
// spin (independent thread scheduling).
#include <cstdio>

const int maxSpins = 1 << 20;
struct Account {
  int lock, balance, visits, gaveUp;
};

__device__ void deposit(Account *a, int amount) {
  for (int spins = 0; atomicCAS(&a->lock, 0, 1) != 0; spins++) {
    if (spins == maxSpins) {
      atomicAdd(&a->gaveUp, 1);
      return;
    }
  }
  __threadfence();
  volatile Account *guarded = a;
  guarded->balance = guarded->balance + amount;
  guarded->visits = guarded->visits + 1;
  __threadfence();
  atomicExch(&a->lock, 0);
}

__global__ void contend(const int *amounts, Account *accounts) {
  __shared__ Account local;
  if (threadIdx.x == 0) local = {};
  __syncthreads();
  deposit(&accounts[0], amounts[threadIdx.x]);
  deposit(&local, -2 * amounts[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) accounts[1] = local;
}

int main() {
  int h[64], *amounts;
  Account a[2], *accounts;
  for (int i = 0; i < 64; i++) h[i] = i * i + 1;
  cudaMalloc(&amounts, sizeof h);
  cudaMalloc(&accounts, sizeof a);
  cudaMemcpy(amounts, h, sizeof h, cudaMemcpyHostToDevice);
  for (int threads : {2, 32, 64}) {
    cudaMemset(accounts, 0, sizeof a);
    contend<<<1, threads>>>(amounts, accounts);
    cudaMemcpy(a, accounts, sizeof a, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 2; i++)
      printf("%2d threads, %s lock: balance %d visits %d gave up %d\n", threads,
             i ? "shared" : "global", a[i].balance, a[i].visits, a[i].gaveUp);
  }
  return cudaGetLastError() != cudaSuccess;
}
