// cuemu: the table of commands, and the help that is made from it.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "cc/layout.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "config.h"
#include "support/message.h"
#include "support/settings.h"

typedef struct {
  const char *name, *arguments, *summary;
  int (*run)(Words words);
  const char *options; // help on its own options, in whole lines
} Command;

#define PROGRAM_ARGUMENTS "[options] SOURCE... | PROGRAM [-- ARGS]"

static const Command commands[] = {
    {"run", PROGRAM_ARGUMENTS, "build if needed, then run", command_run, run_help},
    {"devices", "[--json]", "list the devices and their limits", command_devices, NULL},
    {"doctor", "", "show what was found, what is missing, and how to mend it", command_doctor,
     NULL},
    {"compare", PROGRAM_ARGUMENTS,
     "run on the emulator and on the GPU, and show the first difference", command_compare,
     compare_help},
    {"launch", "FILE.cu|FILE.ptx KERNEL --grid G --block B ARG...",
     "run one kernel with no host program, and print its buffers", command_launch, launch_help},
    {"check", PROGRAM_ARGUMENTS, "run, and report bugs", command_check, check_help},
    {"profile", PROGRAM_ARGUMENTS, "run, and count divergence, coalescing and bank conflicts",
     command_profile, profile_help},
    {"trace", PROGRAM_ARGUMENTS, "run, and write a replay that opens in a browser", command_trace,
     trace_help},
    {"step", PROGRAM_ARGUMENTS, "step through kernels, a warp at a time", command_step, step_help},
    {"env", "[options]", "print shell exports that make cuemu stand in for a CUDA toolkit",
     command_env, env_help},
};

static void show_settings(FILE *stream) {
  fputs("\nOptions; each is also a variable, so --backend is CUEMU_BACKEND:\n", stream);
  for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
    const SettingInfo *info = &setting_info[setting];
    fprintf(stream, "  %-33s %s\n", string_printf("--%s %s", info->option, info->values),
            info->help);
  }
}

static void show_help(FILE *stream) {
  fputs("cuemu runs CUDA programs, with or without an NVIDIA GPU.\n\n", stream);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    fprintf(stream, "  cuemu %s%s%s\n      %s\n", commands[i].name,
            *commands[i].arguments ? " " : "", commands[i].arguments, commands[i].summary);
  fputs("  cuemu COMMAND --help, cuemu --version\n", stream);
  show_settings(stream);
}

static void show_command_help(const Command *command) {
  printf("usage: cuemu %s %s\n       %s\n", command->name, command->arguments, command->summary);
  if (command->options) printf("\n%s", command->options);
  show_settings(stdout);
}

static int run_command(const Command *command, Words words, const char *invoked_as) {
  if (take_flag(&words, "help") || (words.count && equal(words.items[0], "-h"))) {
    show_command_help(command);
    return EXIT_SUCCESS;
  }
  if (!take_settings(&words)) return EXIT_USAGE;
  layout_find(invoked_as);
  return command->run(words);
}

static int dispatch(const char *const *argv) {
  const char *name = argv[1];
  Words words = {0};
  words_add_array(&words, argv + 2);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    if (equal(name, commands[i].name)) return run_command(&commands[i], words, argv[0]);

  if (is_listed(name, "--help -h help")) {
    show_help(stdout);
  } else if (is_listed(name, "--version -V")) {
    puts("cuemu " PACKAGE_VERSION);
  } else {
    message(MESSAGE_ERROR, "unknown command '%s'; 'cuemu --help' lists them", name);
    if (strpbrk(name, "./")) message(MESSAGE_DETAIL, "to run a file: cuemu run %s", name);
    return EXIT_USAGE;
  }
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    show_help(stderr);
    return EXIT_USAGE;
  }
  int status = dispatch((const char *const *)argv);
  if (fflush(stdout) == 0) return status;
  message(MESSAGE_ERROR, "cannot write the output: %s", strerror(errno));
  return EXIT_FAILURE;
}
