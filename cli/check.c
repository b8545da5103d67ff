// cuemu check: runs the program, built as written, under the tool of tools/check. The tool keeps
// its reports in scratch files, so that whatever ends the program, the latest are delivered.
#include <stdlib.h>

#include "cc/scratch.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/outcome.h"
#include "cli/watch.h"
#include "support/files.h"
#include "support/message.h"
#include "support/settings.h"
#include "tools/check/formats.h"

static const char *pass_scratch(const char *option) {
  const char *path = scratch_file(option);
  watch_pass(option, path);
  return path;
}

// There is none if the program never came to a CUDA call.
static Text read_report(const char *path, Format *format) {
  Json json = {0};
  if (!file_read(path, &json.text)) format(&json, &(Findings){0});
  return json.text;
}

int command_check(Words words) {
  Outcome outcome;
  const char *sarif = NULL;
  if (!outcome_take_options(&words, &outcome) || !take_option(&words, "sarif", &sarif) ||
      !watch_can_report_to(sarif) || !ignore_list_is_valid(setting_text(SETTING_IGNORE)))
    return EXIT_USAGE;
  Request request = {0};
  int status = watch_prepare("check", BUILD_AS_WRITTEN, &words, &request);
  if (status) return status;
  const char *findings = pass_scratch("findings"), *annotations = pass_scratch("sarif"),
             *found = pass_scratch("found");
  outcome_begin(&outcome);
  const char *program = program_build(&request, FRONTEND_FOR_TOOLS);
  outcome.was_built = program;
  bool unwatched;
  if (program) outcome.status = watch_run(program, &request, &unwatched);

  status = is_file(found) ? EXIT_FINDINGS : 0;
  // Or the reports would say that there are none.
  if (status && !(is_file(findings) && is_file(annotations))) {
    message(MESSAGE_ERROR, "there are findings, but no report of them could be written");
    return status;
  }
  Text text = read_report(annotations, format_as_sarif);
  if (sarif && !file_deliver(sarif, &text) && !status) status = EXIT_FAILURE;
  text_free(&text);
  text = read_report(findings, format_as_json);
  outcome_end(&outcome, string_take(&text), status);
}
