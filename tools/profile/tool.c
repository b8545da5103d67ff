#include "tools/watch/tool.h"
#include "support/message.h"

static bool start(void) {
  message(MESSAGE_ERROR, "profile is not in this version");
  return false;
}

const Tool profile_tool = {.start = start};
