// A scenario uses a part of the API. It stops at the first error, and undoes what it has done.
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#define TRY(call)                                                                                  \
  if (call) return false
#define LAUNCH(...)                                                                                \
  __VA_ARGS__;                                                                                     \
  TRY(cudaGetLastError())

// What must hold when no call has failed.
#define EXPECT(condition)                                                                          \
  if (!(condition)) fprintf(stderr, "FAILED at line %d: %s\n", __LINE__, #condition), _exit(1)

template <class Action> struct Undo {
  Action action;
  ~Undo() { action(); }
};
template <class Action> Undo<Action> undo(Action action) { return {action}; }

#define PASTE(a, b) a##b
#define NAMED(line) PASTE(undo, line)
#define AT_END(...) auto NAMED(__LINE__) = undo([&] { __VA_ARGS__; })

#define MAKE(Type, name, create, destroy)                                                          \
  Type name{};                                                                                     \
  TRY(create);                                                                                     \
  AT_END(destroy(name))

struct Scenario {
  const char *name;
  bool (*run)(); // returns whether every call succeeded
};
