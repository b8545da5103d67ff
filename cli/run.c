// cuemu run: build if needed, then run.
#include "cli/commands.h"
#include "cli/program.h"
#include "support/message.h"

int command_run(Words words) {
  Request request;
  int status = request_parse(&words, &request);
  if (status) return status;
  const char *program = program_build(&request, FRONTEND_AUTO);
  if (!program) return EXIT_BUILD_FAILED;
  program_become(program, &request.arguments);
}
