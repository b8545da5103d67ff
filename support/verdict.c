#include "support/verdict.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/files.h"
#include "support/message.h"

static const char *_Atomic kept_reason;

void verdict_fail(const char *format, ...) {
  static atomic_bool claimed;
  static char reason[2048];
  if (atomic_exchange(&claimed, true)) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  kept_reason = reason;
  const char *path = getenv(VERDICT_VARIABLE);
  if (path) file_replace(path, reason, strlen(reason));
}

const char *verdict_reason(void) { return kept_reason; }

void verdict_announce(const char *reason) {
  message(MESSAGE_ERROR, "the exit status is %d because %s", EXIT_FINDINGS, reason);
}
