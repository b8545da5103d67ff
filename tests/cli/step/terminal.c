// Runs a command on a pseudo-terminal, and plays a user. Each line of stdin is "<" and text to wait
// for; ">" and keys to type, in which ^C stands for Ctrl-C and so on; "*" and keys to type until
// something is shown; or "+" and a file to make.
// What the terminal shows goes to stdout, and the command's exit status is this program's.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60, RETYPE_MILLISECONDS = 5000, TROUBLE = 99 };

static int terminal;

static _Noreturn void become(const char *device, char **command) {
  setsid();
  int own = open(device, O_RDWR);
  ioctl(own, TIOCSCTTY, 0);
  ioctl(own, TIOCSWINSZ, &(struct winsize){.ws_row = 40, .ws_col = 120});
  for (int stream = 0; stream < 3; stream++) dup2(own, stream);
  close(terminal);
  execvp(command[0], command);
  _exit(TROUBLE);
}

// With null, it waits for the end.
static bool wait_for(const char *text) {
  static char shown[1 << 16];
  for (size_t length = 0; length + 1 < sizeof shown && read(terminal, &shown[length], 1) == 1;) {
    putchar(shown[length]);
    shown[++length] = '\0';
    if (text && strstr(shown, text)) return true;
  }
  return false;
}

static bool type(const char *keys) {
  for (; *keys; keys++) {
    char key = *keys;
    if (key == '^' && keys[1]) key = (char)(*++keys & 0x1f);
    if (write(terminal, &key, 1) != 1) return false;
  }
  return true;
}

// libedit misses a Ctrl-C that comes between its echo and its next read.
static bool insist(const char *keys) {
  while (type(keys))
    if (poll(&(struct pollfd){.fd = terminal, .events = POLLIN}, 1, RETYPE_MILLISECONDS))
      return true;
  return false;
}

int main(int count, char **arguments) {
  terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (count < 2 || terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
    return TROUBLE;
  setvbuf(stdout, NULL, _IONBF, 0);
  alarm(PATIENCE_SECONDS);
  pid_t child = fork();
  if (child == 0) become(ptsname(terminal), arguments + 1);
  for (char line[256]; fgets(line, sizeof line, stdin);) {
    line[strcspn(line, "\n")] = '\0';
    bool done = line[0] == '<'   ? wait_for(line + 1)
                : line[0] == '>' ? type(line + 1)
                : line[0] == '*' ? insist(line + 1)
                                 : creat(line + 1, 0600) >= 0;
    if (!done) return TROUBLE;
  }
  wait_for(NULL);
  int status;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : TROUBLE;
}
