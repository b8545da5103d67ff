// The module's entry: starts the tool that was asked for, offers it the chosen part of the run, and
// lets it finish however the program ends.
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/hook.h"
#include "support/files.h"
#include "support/message.h"
#include "support/settings.h"
#include "tools/check/check.h"
#include "tools/watch/fault_note.h"
#include "tools/watch/options.h"
#include "tools/watch/pair.h"
#include "tools/watch/selection.h"
#include "tools/watch/sources.h"
#include "tools/watch/tool.h"

static const struct {
  const char *name;
  const Tool *tool;
} tools[] = {
#define TOOL(name) {#name, &name##_tool},
#include "tools/watch/tools.def"
#undef TOOL
    {NULL, NULL}};

const Inspector *inspector;

static const Tool *tool;
static bool is_paired; // with the checker
static Selection selection;
static Text cut;
static _Atomic uint64_t matching_launches;
static _Thread_local uint64_t offered_launch;
static atomic_bool offered_a_block;
static atomic_bool interrupted;
static bool (*ends_abruptly)(void);
static pid_t watched_process;

const char *tool_option(const char *name) {
  char variable[64];
  snprintf(variable, sizeof variable, WATCH_OPTION_PREFIX "%s", name);
  return getenv(variable);
}

const char *tool_cut(void) { return cut.length ? text_string(&cut) : NULL; }
bool tool_is_interrupted(void) { return interrupted || ends_abruptly(); }
bool tool_blocks_are_chosen(void) { return selection.blocks.count; }
uint64_t tool_launch_number(void) { return offered_launch; }

static bool unless_declined(bool watched) {
  if (!watched && (tool == &check_tool || is_paired)) checker_look_away();
  return watched;
}

static bool offer_launch(WatchedLaunch *launch) {
  return selection_has_kernel(&selection, launch->kernel->plain_name, launch->kernel->name) &&
         selection_has_launch(&selection, offered_launch = ++matching_launches) &&
         (!tool->observer.launch_begin || tool->observer.launch_begin(launch));
}

static bool offer_block(WatchedBlock *block) {
  if (!selection_has_block(&selection, block->index, block->launch->spec->grid)) return false;
  if (!offered_a_block) offered_a_block = true;
  return !tool->observer.block_begin || tool->observer.block_begin(block);
}

static bool begin_launch(WatchedLaunch *launch) { return unless_declined(offer_launch(launch)); }
static bool begin_block(WatchedBlock *block) { return unless_declined(offer_block(block)); }

static int finish(void) {
  static atomic_bool finished;
  if (getpid() != watched_process || atomic_exchange(&finished, true)) return 0;
  if (tool_cut() && !offered_a_block)
    message(MESSAGE_WARNING, "nothing was watched: the program did not run %s", tool_cut());
  return tool->finish ? tool->finish() : 0;
}

// This is not async-signal-safe, but the process is ending; the alarm ends it if this hangs.
static void finish_before_signal(int number) {
  signal(SIGALRM, SIG_DFL);
  alarm(LAST_REPORT_SECONDS);
  interrupted = true;
  bool was_asked_to_end = number == SIGINT || number == SIGTERM;
  if (finish() == EXIT_FINDINGS && !was_asked_to_end) {
    fflush(stdout);
    _exit(EXIT_FINDINGS);
  }
  signal(number, SIG_DFL);
  raise(number);
}

static void catch_fatal_signals(void) {
  static const int numbers[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGINT, SIGTERM};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct sigaction earlier;
    if (sigaction(numbers[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
      sigaction(numbers[i], &(struct sigaction){.sa_handler = finish_before_signal}, NULL);
  }
}

const ApiHook *cuemu_tool_attach(const ToolHost *host) {
  static const ApiHook hook = {.after = note_fault, .finish = finish},
                       plain_hook = {.after = note_fault};
  static Observer observer;
  if (tool_option("loaded")) file_write(tool_option("loaded"), "", 0);
  const char *name = tool_option("tool") ? tool_option("tool") : "check";
  if (strcmp(name, "run") == 0) {
    if (!setting_number(SETTING_CHECK)) return &plain_hook;
    name = "check";
  }
  for (size_t i = 0; tools[i].name; i++)
    if (strcmp(name, tools[i].name) == 0) tool = tools[i].tool;
  if (!tool || !host->watch) {
    message(MESSAGE_ERROR, tool ? "%s works on the emulator only" : "there is no tool '%s'", name);
    return NULL;
  }
  selection = (Selection){.kernels = tool_option("kernel"),
                          .launch_text = tool_option("launch"),
                          .block_text = tool_option("blocks")};
  if (!selection_parse(&selection)) return NULL;
  selection_describe(&selection, &cut);
  if ((is_paired = tool->finding)) tool = pair_with_checker(tool);
  observer = tool->observer;
  observer.launch_begin = begin_launch;
  observer.block_begin = begin_block;
  starting_folder_set(host->starting_folder);
  ends_abruptly = host->ends_abruptly;
  if (tool->start && !tool->start()) return NULL;
  inspector = host->watch(&observer);
  watched_process = getpid();
  catch_fatal_signals();
  return &hook;
}
