// Like the library of a well-known course, this ends the process from its own atexit function.
#include <stdio.h>
#include <stdlib.h>

int library_exits;

static void part(void) {
  if (!library_exits) return;
  puts("the library parts");
  exit(0);
}

__attribute__((constructor)) static void start(void) { atexit(part); }
