// Times kernels on their own.
//
// usage: time-kernels small|SCALE LAUNCHES KERNEL...
//
// It prints a line for each, with times in ms: KERNEL BEST_WALL BEST_CPU FIRST_WALL WORK
#include "measure.h"
#include "timing.h"

#include <math.h>

// Operations, or bytes where there are none.
static double work_of(const Benchmark *b) {
  double operations = b->float_operations + b->double_operations;
  return operations > 0 ? operations : b->bytes_read + b->bytes_written;
}

int main(int argc, char **argv) {
  if (argc < 4) FAIL("usage: %s small|SCALE LAUNCHES KERNEL...", *argv);
  long launches = read_count(argv[2], "LAUNCHES");
  for (int i = 3; i < argc; i++) {
    Loaded loaded;
    load(argv[i], argv[1], &loaded);
    Times first = {INFINITY, INFINITY}, best = first;
    launch_and_keep_best(&loaded, &first);
    for (long launch = 0; launch < launches; launch++) launch_and_keep_best(&loaded, &best);
    printf("%s %f %f %f %.0f\n", argv[i], best.wall * 1e3, best.cpu * 1e3, first.wall * 1e3,
           work_of(&loaded.benchmark));
    unload(&loaded);
  }
  return 0;
}
