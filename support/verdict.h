// Why a run must end with EXIT_FINDINGS, whatever the program returns. The first reason is kept.
#ifndef CUEMU_SUPPORT_VERDICT_H
#define CUEMU_SUPPORT_VERDICT_H

#include "support/text.h"

// Names a file that gets the reason at once, for a command that waits for the program.
#define VERDICT_VARIABLE "CUEMU_VERDICT_FILE"

// The reason completes "the exit status is 66 because ...". Any thread may call this.
void verdict_fail(const char *format, ...) PRINTF_LIKE(1);
// Null while the run has not failed.
const char *verdict_reason(void);
// Prints the run's last line, unless that is left to such a command.
void verdict_announce(const char *reason);

#endif
