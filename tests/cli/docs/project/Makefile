# The Makefile of a reader's project.
NVCC = nvcc

prog: prog.cu
	$(NVCC) -o $@ prog.cu

test: prog
	./prog

clean:
	rm -f prog
