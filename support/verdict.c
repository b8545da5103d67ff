#include "support/verdict.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/files.h"
#include "support/message.h"

static const char *_Atomic kept_reason;
static atomic_bool claimed, is_handed_over;

// A child that is forked answers only for what it does itself.
static void forget(void) {
  kept_reason = NULL;
  claimed = is_handed_over = false;
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, forget); }

void verdict_fail(const char *format, ...) {
  static char reason[2048];
  if (atomic_exchange(&claimed, true)) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  kept_reason = reason;
  const char *path = getenv(VERDICT_VARIABLE);
  is_handed_over = path && file_replace(path, reason, strlen(reason));
}

const char *verdict_reason(void) { return kept_reason; }

void verdict_announce(const char *reason) {
  if (is_handed_over) return;
  message(MESSAGE_ERROR, "the exit status is %d because %s", EXIT_FINDINGS, reason);
}
