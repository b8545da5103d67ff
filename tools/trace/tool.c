#include "tools/watch/tool.h"
#include "support/message.h"

static bool start(void) {
  message(MESSAGE_ERROR, "trace is not in this version");
  return false;
}

const Tool trace_tool = {.start = start};
