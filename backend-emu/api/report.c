// Nobody can see whether a program tests a call's result. So an error counts as looked at once its
// thread fetches the last error, or anyone asks for its name or text.
#include "backend-emu/api/report.h"

#include <string.h>

#include "runtime/error_names.h"
#include "support/verdict.h"

enum { MAX_UNREAD = 32, MAX_EXPLAINED = 64 };

typedef struct {
  const HostThread *thread;
  cudaError_t error;
  const char *subject;
  CallSite site;
} UnreadError;

static UnreadError unread[MAX_UNREAD];
static unsigned unread_count, excused_count;

void report_at(MessageLevel level, const CallSite *site, const char *format, ...) {
  Text body = {0};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&body, format, arguments);
  va_end(arguments);
  SourceLine found = {.line = 0};
  bool known = call_site_resolve(site, &found);
  message_at(level, known ? found.file : NULL, found.line, "%s",
             body.failed ? format : text_string(&body));
  text_free(&body);
}

void text_add_site(Text *text, const char *prefix, const CallSite *site) {
  SourceLine found;
  if (call_site_resolve(site, &found)) text_printf(text, "%s%s:%u", prefix, found.file, found.line);
}

void excuse_last_message(void) { excused_count++; }

static const char *subject_of(const ApiCall *call) {
  return call->launch_site ? "the kernel launch" : call->name;
}

static bool is_first_explanation(const CallSite *site, const char *format) {
  static struct {
    CallSite site;
    const char *format;
  } explained[MAX_EXPLAINED];
  static unsigned count;
  for (unsigned i = 0; i < count; i++)
    if (explained[i].format == format && memcmp(&explained[i].site, site, sizeof *site) == 0)
      return false;
  if (count == MAX_EXPLAINED) return false;
  explained[count].site = *site;
  explained[count++].format = format;
  return true;
}

void explain_refusal(cudaError_t error, const char *format, ...) {
  if (!is_first_explanation(current_site(), format)) return;
  Text reason = {0};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&reason, format, arguments);
  va_end(arguments);
  report_at(MESSAGE_ERROR, current_site(), "%s failed with %s: %s", subject_of(this_thread.call),
            error_name(error), text_string(&reason));
  observe((HostEvent){.kind = HOST_REFUSAL, .error = error, .reason = text_string(&reason)});
  text_free(&reason);
  // The program may yet handle it.
  excuse_last_message();
}

void fail_for_unrun_kernel(cudaError_t error) {
  if (verdict_reason()) return;
  Text place = {0};
  text_add_site(&place, " at ", current_site());
  verdict_fail("the emulator cannot run one of the program's kernels: %s%s failed with %s",
               subject_of(this_thread.call), text_string(&place), error_name(error));
  text_free(&place);
}

// A GPU too refuses to load text that is not PTX.
static bool loads_text(ApiFunction function) {
  return function == API_cudaLibraryLoadData || function == API_cudaLibraryLoadFromFile;
}

cudaError_t error_of_status(ExecStatus status) {
  switch (status) {
    case EXEC_OK: return cudaSuccess;
    case EXEC_OUT_OF_MEMORY: return cudaErrorMemoryAllocation;
    case EXEC_NOT_FOUND: return cudaErrorSymbolNotFound;
    case EXEC_INVALID_PTX: return cudaErrorInvalidPtx;
    case EXEC_ILLEGAL_ADDRESS:
    case EXEC_STACK_OVERFLOW: return cudaErrorIllegalAddress;
    case EXEC_MISALIGNED_ADDRESS: return cudaErrorMisalignedAddress;
    case EXEC_INVALID_PC: return cudaErrorInvalidPc;
    case EXEC_ASSERT: return cudaErrorAssert;
    case EXEC_DEADLOCK:
    case EXEC_TIMEOUT: return cudaErrorLaunchTimeout;
    default: return cudaErrorLaunchFailure;
  }
}

void error_record(const ApiCall *call) {
  cudaError_t error = call->result;
  if (!error || error == cudaErrorNotReady || call->function == API_cudaGetLastError ||
      call->function == API_cudaPeekAtLastError)
    return;
  if (error == cudaErrorInvalidPtx && !loads_text(call->function)) fail_for_unrun_kernel(error);
  this_thread.last_error = error;
  observe((HostEvent){.kind = HOST_ERROR_SET, .error = error, .reason = error_name(error)});
  for (unsigned i = 0; i < unread_count; i++)
    if (unread[i].thread == &this_thread && unread[i].error == error) return;
  if (unread_count < MAX_UNREAD)
    unread[unread_count++] = (UnreadError){&this_thread, error, subject_of(call), *current_site()};
}

static void forget_unread(const HostThread *thread, cudaError_t error) {
  unsigned kept = 0;
  for (unsigned i = 0; i < unread_count; i++)
    if (unread[i].thread != thread && unread[i].error != error) unread[kept++] = unread[i];
  unread_count = kept;
}

void error_mark_seen(cudaError_t error) {
  forget_unread(NULL, error);
  static const CallSite unknown;
  observe_host(&(HostEvent){
      .kind = HOST_ERROR_READ, .function = "cudaGetErrorString", .site = &unknown, .error = error});
}

cudaError_t emu_cudaPeekAtLastError(void) {
  cudaError_t error = this_thread.last_error;
  if (!error) return cudaSuccess;
  forget_unread(&this_thread, error);
  observe((HostEvent){.kind = HOST_ERROR_READ, .error = error});
  return error;
}

cudaError_t emu_cudaGetLastError(void) {
  cudaError_t error = emu_cudaPeekAtLastError();
  this_thread.last_error = cudaSuccess;
  return error;
}

bool errors_conclude(void) {
  if (unread_count && !(exec_observer && exec_observer->judges_host))
    report_at(MESSAGE_WARNING, &unread->site,
              "%s failed with %s (%s), and the program never looked at the error with "
              "cudaGetLastError or cudaGetErrorString",
              unread->subject, error_name(unread->error), error_text(unread->error));
  return message_problem_count() > excused_count;
}
