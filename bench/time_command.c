// Prints the wall time of a command, which the shell has no portable way to measure.
//
// usage: time-command COMMAND [ARGUMENT...]
#include "measure.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc < 2) FAIL("usage: %s COMMAND [ARGUMENT...]", argv[0]);
  double start = seconds_on(CLOCK_MONOTONIC);
  pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execvp(argv[1], argv + 1);
    _exit(127);
  }
  int status = 1;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) FAIL("%s failed", argv[1]);
  printf("%.4f\n", seconds_on(CLOCK_MONOTONIC) - start);
  return 0;
}
