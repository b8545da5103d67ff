// Compiling inside a program that has its own ideas about files, signals, children and exiting.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.h"
#include "support/os.h"
#include "tests/unit/library/fixture.h"

// Whatever this starts holds the pipe `alive` open, and is deaf to SIGTERM.
#define STARTED "trap '' TERM; exec 9>\"$HERE/alive\"; : >\"$TMPDIR/part\"; echo >&9; "
#define HANGS STARTED "sleep 600 & wait"
#define AWAITS_GO STARTED "until [ -f \"$HERE/go\" ]; do sleep 0.02; done; real \"$@\""

static int alive;

static void use_watched_mock(const char *script) {
  use_mock(script);
  ck_assert_int_eq(mkfifo("alive", 0600), 0);
  alive = open("alive", O_RDONLY | O_NONBLOCK);
}

static void await_start(void) {
  while (read(alive, &(char){0}, 1) != 1) nap();
}

// If it never ends, the test's time runs out.
static void await_end(void) {
  while (read(alive, &(char){0}, 1) != 0) nap();
}

static void *build(void *unused) {
  (void)unused;
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, NULL);
  return library_build(recipe_for(6), &(Text){0});
}

static pthread_t start_build(void) {
  use_watched_mock(AWAITS_GO);
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, build, NULL), 0);
  await_start();
  return thread;
}

static void finish_build(pthread_t thread) {
  put(whole_path("go"), "");
  void *library;
  pthread_join(thread, &library);
  ck_assert_int_eq(answer_of(library), 6);
  ck_assert_int_eq(answer_of(library_find(recipe_for(6))), 6);
}

START_TEST(the_standard_streams_are_left_alone) {
  put("input", "the program's");
  int input = open("input", O_RDONLY), output = open("output", O_WRONLY | O_CREAT, 0600);
  for (int stream = 0; stream <= STDERR_FILENO; stream++) dup2(stream ? output : input, stream);
  use_mock("cat; echo out; echo err >&2; real \"$@\"");
  assert_builds(1);
  ck_assert_int_eq(lseek(input, 0, SEEK_CUR), 0);
  ck_assert_str_eq(contents("output"), "");
}
END_TEST

START_TEST(the_standard_streams_may_be_closed) {
  for (int stream = 0; stream <= STDERR_FILENO; stream++) close(stream);
  assert_builds(1);
  ck_assert_int_eq(open("/dev/null", O_RDONLY), 0);
}
END_TEST

START_TEST(no_pipe_is_kept_open) {
  int ends[2];
  ck_assert_int_eq(pipe(ends), 0);
  dup2(ends[1], STDOUT_FILENO);
  pthread_t thread = start_build();
  close(ends[1]);
  close(STDOUT_FILENO);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  ck_assert_int_eq(read(ends[0], &(char){0}, 1), 0);
  finish_build(thread);
}
END_TEST

START_TEST(sigchld_may_be_ignored) {
  signal(SIGCHLD, SIG_IGN);
  assert_builds(1);
  use_mock("exit 5");
  const char *why = refusal(recipe_for(1));
  assert_contains(why, "status 5");
}
END_TEST

START_TEST(the_compiler_has_ordinary_signals) {
  use_mock("kill -s USR1 $$; real \"$@\"");
  signal(SIGUSR1, SIG_IGN);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &blocked, NULL);
  const char *why = refusal(recipe_for(1));
  assert_contains(why, "failed with status");
}
END_TEST

START_TEST(the_compiler_is_not_a_child_to_wait_for) {
  pthread_t thread = start_build();
  while (wait(NULL) > 0) continue; // at most the shell that started it, which ends at once
  ck_assert_int_eq(errno, ECHILD);
  finish_build(thread);
}
END_TEST

static void leave(int number) {
  (void)number;
  exit(0); // NOLINT(bugprone-signal-handler): programs do
}

// The signal comes as the first shell ends, which is while the job is being started.
START_TEST(a_signal_handler_may_exit) {
  use_mock("sleep 600");
  pid_t program = check_fork();
  if (!program) {
    signal(SIGCHLD, leave);
    library_build(recipe_for(1), &(Text){0});
    _exit(1);
  }
  int status;
  ck_assert(waitpid(program, &status, 0) == program && status == 0);
}
END_TEST

START_TEST(the_program_may_change_folder) {
  // A relative path counts from where the process started, and enough ".." lead to the root.
  Text relative = {0}, start = {0};
  path_anchor("", &start);
  for (const char *c = start.bytes; *c; c++) text_add(&relative, *c == '/' ? "../" : "");
  text_add(&relative, whole_path(CACHE) + 1);
  setenv("CUEMU_CACHE", relative.bytes, true);
  pthread_t thread = start_build();
  Text deep = {0};
  text_printf(&deep, "deep%sdeeper", start.bytes);
  ck_assert(folder_make(deep.bytes) && chdir(deep.bytes) == 0);
  finish_build(thread);
  ck_assert_int_eq(count_in(ENTRIES, ""), 1);
}
END_TEST

START_TEST(a_forked_child_builds_and_exits_by_itself) {
  pthread_t thread = start_build();
  pid_t child = check_fork();
  if (!child) {
    unsetenv("CUEMU_JIT_CC");
    assert_builds(2);
    exit(0);
  }
  int status;
  ck_assert(waitpid(child, &status, 0) == child && status == 0);
  finish_build(thread);
}
END_TEST

START_TEST(a_hanging_compiler_is_stopped) {
  use_watched_mock(HANGS);
  LibraryRecipe recipe = recipe_for(1);
  recipe.limit_milliseconds = 500;
  const char *why = refusal(recipe);
  assert_contains(why, "was stopped after 0.5 s");
  ck_assert_int_le(mock_runs(), 1);
  await_end();
}
END_TEST

typedef enum { EXITS, EXITS_ABRUPTLY, IS_KILLED, LEAVES_A_CHILD, ENDINGS } Ending;

static _Noreturn void end_while_compiling(Ending ending, int held[2]) {
  ck_assert(os_start_thread(build, NULL));
  await_start();
  if (ending == EXITS) exit(0);
  if (ending == IS_KILLED) raise(SIGKILL);
  if (ending == LEAVES_A_CHILD && fork() == 0) {
    close(held[1]);
    _exit((int)read(held[0], &(char){0}, 1)); // it lasts as long as the test
  }
  _exit(0);
}

START_TEST(nothing_outlives_the_program) {
  use_watched_mock(HANGS);
  if (_i >= ENDINGS) put(CACHE, "so that TMPDIR is used");
  Ending ending = (Ending)(_i % ENDINGS);
  int held[2];
  ck_assert_int_eq(pipe(held), 0);
  pid_t program = check_fork();
  if (!program) end_while_compiling(ending, held);
  ck_assert_int_eq(waitpid(program, NULL, 0), program);
  if (ending == EXITS) assert_no_litter();
  await_end();
  ck_assert_int_eq(mock_runs(), 1);
  ck_assert_ptr_null(library_find(recipe_for(6)));
}
END_TEST

void add_host_tests(TCase *tests) {
  tcase_add_test(tests, the_standard_streams_are_left_alone);
  tcase_add_test(tests, the_standard_streams_may_be_closed);
  tcase_add_test(tests, no_pipe_is_kept_open);
  tcase_add_test(tests, sigchld_may_be_ignored);
  tcase_add_test(tests, the_compiler_has_ordinary_signals);
  tcase_add_test(tests, the_compiler_is_not_a_child_to_wait_for);
  tcase_add_test(tests, a_signal_handler_may_exit);
  tcase_add_test(tests, the_program_may_change_folder);
  tcase_add_test(tests, a_forked_child_builds_and_exits_by_itself);
  tcase_add_test(tests, a_hanging_compiler_is_stopped);
  tcase_add_loop_test(tests, nothing_outlives_the_program, 0, 2 * ENDINGS);
}
