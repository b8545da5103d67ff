// What a program's _exit and _Exit lead to; see exit.c, which can include no system header.
#ifndef CUEMU_RUNTIME_EXIT_H
#define CUEMU_RUNTIME_EXIT_H

__attribute__((visibility("default"))) _Noreturn void __cuemuExit(int status);

#endif
