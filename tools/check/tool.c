#include "tools/watch/tool.h"
#include "support/message.h"

static bool start(void) {
  message(MESSAGE_ERROR, "check is not in this version");
  return false;
}

const Tool check_tool = {.start = start};
