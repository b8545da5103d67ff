// Preloaded into one process, it says whether each send could block on macOS.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

__attribute__((constructor)) static void spare_children(void) { unsetenv("LD_PRELOAD"); }

ssize_t send(int fd, const void *buf, size_t n, int flags) {
  fputs(fcntl(fd, F_GETFL) & O_NONBLOCK ? "send cannot block\n" : "send could block\n", stderr);
  return sendto(fd, buf, n, flags & ~MSG_DONTWAIT, NULL, 0);
}
