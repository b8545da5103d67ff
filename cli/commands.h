// The commands of cuemu; main.c has their table. Each gets the words after its name, less the
// options of support/settings.def, and returns the exit status.
#ifndef CUEMU_CLI_COMMANDS_H
#define CUEMU_CLI_COMMANDS_H

#include "cc/strings.h"

int command_run(Words words);
extern const char run_help[];
int command_devices(Words words);
int command_doctor(Words words);
int command_env(Words words);
extern const char env_help[];
int command_compare(Words words);
extern const char compare_help[];
int command_launch(Words words);
extern const char launch_help[];
int command_step(Words words);
extern const char step_help[];
int command_trace(Words words);
extern const char trace_help[];
int command_profile(Words words);
extern const char profile_help[];
int command_check(Words words);
extern const char check_help[];

#endif
