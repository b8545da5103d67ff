// Variables that every file which includes this defines.
template <class T> __device__ T total;

__device__ inline int take_ticket() {
  static int issued;
  total<int> += 10;
  return ++issued;
}

void take_elsewhere();
