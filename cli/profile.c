// cuemu profile: runs the program, optimised as usual, under the tool of tools/profile.
#include <stdlib.h>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/watch.h"
#include "support/files.h"
#include "support/message.h"

// An earlier run's report must not pass for this one's.
static bool report_nothing(const char *json) {
  static char empty[] = "{\n  \"cut\": null,\n  \"launches\": []\n}\n";
  message(MESSAGE_DETAIL, "nothing to count: no kernel was launched");
  return !json || file_deliver(json, &(Text){.bytes = empty, .length = strlen(empty)});
}

int command_profile(Words words) {
  const char *json = NULL;
  if (!take_option(&words, "json", &json)) return EXIT_USAGE;
  Request request = {0};
  int status = watch_prepare("profile", BUILD_OPTIMISED, &words, &request);
  if (status) return status;
  if (!watch_pass_output("json", json)) return EXIT_FAILURE;
  const char *program = program_build(&request, FRONTEND_FOR_TOOLS);
  if (!program) return EXIT_BUILD_FAILED;
  bool unwatched;
  status = watch_run(program, &request, &unwatched);
  if (unwatched && !report_nothing(json)) return EXIT_FAILURE;
  program_end_as(status);
}
