// Errors: each thread's last one, why a call was refused, and which the program never looked at.
#ifndef CUEMU_API_REPORT_H
#define CUEMU_API_REPORT_H

#include "backend-emu/api/emu.h"
#include "support/message.h"

// Says why the current call fails, once for each place in the program.
void explain_refusal(cudaError_t error, const char *format, ...) PRINTF_LIKE(2);
#define refuse(error, ...) (explain_refusal(error, __VA_ARGS__), error)
// The same for a kernel that a GPU would have run, and the emulator cannot. That fails the run.
void fail_for_unrun_kernel(cudaError_t error);
#define refuse_kernel(error, ...) (fail_for_unrun_kernel(error), refuse(error, __VA_ARGS__))

// Prints a message at the user's line, if that can be found. Needs no lock.
void report_at(MessageLevel level, const CallSite *site, const char *format, ...) PRINTF_LIKE(3);
// Adds "FILE:LINE" after a prefix, or nothing if the line cannot be found. Needs no lock.
void text_add_site(Text *text, const char *prefix, const CallSite *site);
// Excepts the warning or error just printed from those that fail a CUEMU_STRICT run.
void excuse_last_message(void);

cudaError_t error_of_status(ExecStatus status);

// Takes note of how a call ended.
void error_record(const ApiCall *call);
void error_mark_seen(cudaError_t error);
// At exit: warns of the first error that nobody looked at. Returns whether the run had any problem.
bool errors_conclude(void);

#endif
