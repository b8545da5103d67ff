// Refuses the library's requests for memory and threads, and counts what it holds.
#ifndef CUEMU_TESTS_SHIM_H
#define CUEMU_TESTS_SHIM_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Refuses the nth request from now, and perhaps all after it; 0 refuses none. REFUSE=n in the
// environment does so from the start of the process.
void shim_refuse(long nth, bool and_all_after);
long shim_refusals(void);
// Blocks and mappings that are not yet freed, and the most that there have been.
long shim_live(void);
long shim_peak(void);

#ifdef __cplusplus
}
#endif

#endif
