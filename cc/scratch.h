// The command's temporary folder. It is made on first use and removed at the end, after a signal
// too, which is why signals are deferred while it exists.
#ifndef CUEMU_CC_SCRATCH_H
#define CUEMU_CC_SCRATCH_H

#include <stdbool.h>

// Ends the process, with a message, if no folder can be made.
const char *scratch_folder(void);
// A path in it that ends in `name`, and is new each time.
const char *scratch_file(const char *name);
bool scratch_holds(const char *path);

// Happens at exit by itself; call it before exec. A deferred signal takes effect here.
void scratch_remove(void);

#endif
