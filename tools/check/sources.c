#include "tools/check/sources.h"

#include <ctype.h>
#include <string.h>

#include "support/files.h"
#include "support/text_file.h"

enum { LONGEST_SHOWN = 200, LINES_TO_FIND_A_USE = 12 };

const char *intern(const char *string) {
  static Table strings;
  size_t length = strlen(string);
  char *kept = table_find(&strings, string, length, 0);
  if (kept) return kept;
  kept = zone_string(&checker.zone, string, length);
  table_set(&strings, &checker.zone, kept, length, 0, kept);
  return kept;
}

static Line line_of(const PtxInstruction *at) {
  return (Line){intern(at->user_file), at->user_line};
}

CodePath path_of_thread(const WatchedBlock *block, unsigned thread) {
  ThreadFrame frames[DEEPEST_CALLS];
  CodePath path = {.depth = inspector->backtrace(block, thread, frames, DEEPEST_CALLS),
                   .thread = thread};
  for (unsigned i = 0; i < path.depth; i++) path.at[i] = frames[i].at;
  return path;
}

Line line_of_path(const CodePath *path) {
  for (unsigned i = 0; i < path->depth; i++)
    if (path->at[i]->user_file) return line_of(path->at[i]);
  return NO_LINE;
}

Line line_of_thread(const WatchedBlock *block, unsigned thread) {
  CodePath path = path_of_thread(block, thread);
  Line line = line_of_path(&path);
  return line.file ? line : line_of_call(&block->launch->spec->site);
}

Line line_of_event(const WarpEvent *event) {
  if (event->instruction && event->instruction->user_file) return line_of(event->instruction);
  return line_of_thread(event->block, thread_of(event, first_lane(event->lanes)));
}

Line line_of_call(const CallSite *site) {
  SourceLine found;
  return site && call_site_resolve(site, &found) ? (Line){intern(found.file), found.line} : NO_LINE;
}

// Files are read once. A relative name is from where the program started, wherever it is now.
static const char *contents_of(const char *file) {
  static Table files;
  char *contents = table_find(&files, NULL, 0, (uintptr_t)file);
  if (contents) return contents;
  Text path = {0}, text = {0};
  if (*file != '/' && checker.first_folder) text_printf(&path, "%s/", checker.first_folder);
  text_add(&path, file);
  if (is_file(text_string(&path))) text_file_read(text_string(&path), &text);
  contents = zone_string(&checker.zone, text_string(&text), text.length);
  table_set(&files, &checker.zone, NULL, 0, (uintptr_t)file, contents);
  text_free(&path);
  text_free(&text);
  return contents;
}

static const char *after_lines(const char *at, uint32_t count) {
  for (; count && *at; at++) count -= *at == '\n';
  return at;
}

static const char *start_of(Line line) {
  return line.file && line.number ? after_lines(contents_of(line.file), line.number - 1) : "";
}

bool quote_line(Line line, Text *text) {
  const char *start = start_of(line);
  size_t length = strcspn(start, "\r\n");
  for (size_t i = 0; i < length && i < LONGEST_SHOWN; i++) {
    unsigned char byte = (unsigned char)start[i];
    text_append(text, (byte < ' ' && byte != '\t') || byte == 127 ? "?" : start + i, 1);
  }
  if (length > LONGEST_SHOWN) text_add(text, "...");
  return length;
}

static bool is_name_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

static const char *before_spaces(const char *start, const char *at) {
  while (at > start && isspace((unsigned char)at[-1])) at--;
  return at;
}

static const char *before_name(const char *start, const char *at) {
  while (at > start && is_name_part(at[-1])) at--;
  return at;
}

// Whether a variable is mentioned again before it is next assigned.
static bool is_read_later(const char *name, size_t length, const char *from) {
  const char *end = after_lines(from, LINES_TO_FIND_A_USE);
  for (const char *at = from; at + length <= end; at++) {
    if (at[0] == '/' && at[1] == '/') at += strcspn(at, "\n") - 1;
    if (strncmp(at, name, length) != 0 || is_name_part(at[-1]) || is_name_part(at[length]))
      continue;
    const char *next = at + length + strspn(at + length, " \t");
    return *next != '=' || next[1] == '=';
  }
  return false;
}

// This reads C only as far as the one token before the call.
bool source_uses_result(Line line, const char *function) {
  if (!line.file || !line.number) return false;
  const char *start = start_of(line), *call = start;
  size_t length = strcspn(start, "\n"), name_length = strlen(function);
  // Adapters such as cudaMallocHost reach the library under another name.
  while (call < start + length && strncmp(call, function, name_length) != 0) call++;
  if (call == start + length && !(call = strstr(start, "cuda"))) return false;
  if (call >= start + length) return false;
  const char *file = contents_of(line.file), *end = before_spaces(file, call);
  if (end == file) return false;
  bool on_earlier_line = end <= start;
  if (end[-1] == '=' && end - 1 > file && !strchr("=!|", end[-2])) {
    const char *name_end = before_spaces(file, end - 1), *name = before_name(file, name_end);
    const char *outside = before_spaces(file, name);
    if (name == name_end || (outside > file && outside[-1] == '(')) return true;
    return is_read_later(name, (size_t)(name_end - name), call);
  }
  if (strchr(on_earlier_line ? "(=" : "(=!,&|?<", end[-1])) return true;
  return !on_earlier_line && strncmp(before_name(file, end), "return", 6) == 0;
}
