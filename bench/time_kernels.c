// Prints the name of each kernel linked into this program, and its best wall and CPU times in ms.
//
// usage: time-kernels LAUNCHES
#include "measure.h"
#include "timing.h"

#include <math.h>

int main(int argc, char **argv) {
  long launches = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (launches < 1) FAIL("usage: %s LAUNCHES", *argv);
  for (int i = 0; i < entry_count; i++) {
    Loaded loaded;
    load(&entries[i], false, &loaded);
    Times best = {INFINITY, INFINITY};
    // One more, since the first compiles and touches pages.
    for (long launch = 0; launch <= launches; launch++) launch_and_keep_best(&loaded, &best);
    unload(&loaded);
    printf("%s %.3f %.3f\n", entries[i].name, best.wall * 1e3, best.cpu * 1e3);
  }
  return 0;
}
