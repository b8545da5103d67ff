# nvcc compiles and the host compiler links, with no word of cuemu.
TOOLKIT := $(dir $(realpath $(shell command -v nvcc)))..

app: main.o kernel.o square.o linked.o
	$(CXX) -o $@ $^ -L$(CUDA_HOME)/lib64 -lcudadevrt -lcudart

main.o: main.cpp
	$(CXX) -Wall -Wextra -Werror -I$(TOOLKIT)/include -c $<

%.o: %.cu
	nvcc -arch=sm_60 -I$(CUDA_PATH)/include -dc $<

linked.o: kernel.o square.o
	nvcc -arch=sm_60 -dlink $^ -o $@
