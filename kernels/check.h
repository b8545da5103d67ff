// What the lessons share: the check of every CUDA call, and the reading of an argument.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

// Every CUDA call returns an error code, and a program that ignores them fails in silence.
//
// A launch returns nothing, so it takes two checks: cudaGetLastError() tells whether the kernel
// could start, and the next call that waits for it tells whether it ran to the end.
#define CHECK(call) check_cuda(call, __FILE__, __LINE__)

inline void check_cuda(cudaError_t error, const char *file, int line) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s:%d: error: %s\n", file, line, cudaGetErrorString(error));
  exit(1);
}

// The program's argument, from 1 to `most`, or `usual` if it has none.
inline int number_argument(int argc, char **argv, const char *meaning, int usual, int most) {
  if (argc == 1) return usual;
  char *end;
  long number = strtol(argv[1], &end, 10);
  if (argc == 2 && !*end && number >= 1 && number <= most) return number;
  fprintf(stderr, "error: the one argument is the number of %s, from 1 to %d\n", meaning, most);
  exit(2);
}

// Whether the program's argument asks for the mistake that the lesson can make on purpose.
inline bool asked_for(int argc, char **argv, const char *mistake) {
  if (argc == 1) return false;
  if (argc == 2 && strcmp(argv[1], mistake) == 0) return true;
  fprintf(stderr, "error: the one argument that this lesson takes is '%s'\n", mistake);
  exit(2);
}
