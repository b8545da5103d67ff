#include "tools/watch/tool.h"
#include "support/message.h"

static bool start(void) {
  message(MESSAGE_ERROR, "step is not in this version");
  return false;
}

const Tool step_tool = {.start = start};
