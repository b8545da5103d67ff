// Concludes the run however the program exits, and has the last word on its status. A program that
// checks no errors would otherwise report success without having run anything.
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "runtime/exit.h"
#include "runtime/runtime.h"
#include "support/message.h"
#include "support/verdict.h"

// From the C++ ABI, which every C library provides. With no owner, the function outlasts the
// destructors of all shared objects.
int __cxa_atexit(void (*function)(void *), void *argument, void *owner);

static _Atomic pid_t process_in_charge;
static _Atomic int forced_status, tool_status;
static atomic_bool is_abrupt;

void ending_take_charge(void) { process_in_charge = getpid(); }
bool ending_is_abrupt(void) { return is_abrupt; }
void runtime_fail(int exit_status) { forced_status = exit_status; }

// Returns whether the program's own status is to be overruled.
static bool conclude(void) {
  static atomic_bool concluded;
  if (process_in_charge != getpid()) return verdict_reason();
  if (!atomic_exchange(&concluded, true)) {
    const Backend *backend = chosen_backend;
    if (backend && backend->shut_down) backend->shut_down(is_abrupt);
    if (api_hook && api_hook->finish) tool_status = api_hook->finish();
  }
  return forced_status || verdict_reason() || tool_status;
}

static _Noreturn void overrule(void) {
  if (forced_status || !verdict_reason()) _exit(forced_status ? forced_status : tool_status);
  verdict_announce(verdict_reason());
  _exit(EXIT_FINDINGS);
}

static void overrule_after_flushing(void *unused) {
  (void)unused;
  fflush(NULL);
  overrule();
}

// Libraries whose destructors come after ours may still have output to write.
__attribute__((destructor)) static void at_exit(void) {
  if (conclude() && __cxa_atexit(overrule_after_flushing, NULL, NULL) != 0)
    overrule_after_flushing(NULL);
}

// This may be a signal handler. A run with nothing to report does nothing here that is unsafe in
// one; in any other, the alarm ends the process if the report hangs.
static void at_abrupt_exit(void) {
  if (process_in_charge != getpid()) return;
  is_abrupt = true;
  signal(SIGALRM, SIG_DFL);
  alarm(LAST_REPORT_SECONDS);
  if (conclude()) overrule();
}

void __cuemuExit(int status) {
  at_abrupt_exit();
  _exit(status);
}

// While it is being loaded by dlopen, a library is not yet among the program's own.
static bool was_loaded_with_program(void) {
  void *program = dlopen(NULL, RTLD_LAZY);
  bool found = program && dlsym(program, "__cuemuExit");
  if (!found) dlerror();
  return found;
}

// When a library's destructor or atexit function calls exit again, the remaining destructors are
// skipped, but not the remaining atexit functions. After dlopen, ours would come too early.
__attribute__((constructor)) static void watch_exits(void) {
  if (was_loaded_with_program()) atexit(at_exit);
#ifdef HAVE_AT_QUICK_EXIT
  at_quick_exit(at_abrupt_exit);
#endif
}
