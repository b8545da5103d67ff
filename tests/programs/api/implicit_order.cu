// What synchronizing, querying and recording mean for an idle stream while another is held up.
#include "show.h"

int main() {
  cudaStream_t blocking, independent;
  cudaEvent_t event;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaEventCreate(&event);

  printf("-- a blocking stream is held\n");
  Gate first(blocking);
  SHOW(cudaStreamQuery(0));
  cudaEventRecord(event, 0);
  SHOW(cudaEventQuery(event));
  first.open();
  SHOW(cudaStreamSynchronize(0));
  SHOW(cudaStreamQuery(blocking));

  printf("-- the legacy stream is held\n");
  Gate second(0);
  SHOW(cudaStreamQuery(blocking));
  SHOW(cudaStreamQuery(independent));
  cudaEventRecord(event, blocking);
  SHOW(cudaEventQuery(event));
  second.open();
  SHOW(cudaEventSynchronize(event));

  printf("-- a non-blocking stream is held\n");
  Gate third(independent);
  SHOW(cudaStreamSynchronize(0));
  SHOW(cudaStreamQuery(independent));
  third.open();
  SHOW(cudaDeviceSynchronize());
  return 0;
}
