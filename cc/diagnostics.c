// Merges what two passes of clang printed.
#include "cc/diagnostics.h"

static char *without_colour(const char *line, size_t length) {
  Text plain = {0};
  for (const char *end = line + length; line < end; line++) {
    if (*line == '\033')
      line += strcspn(line, "m\n");
    else
      text_append(&plain, line, 1);
  }
  return string_take(&plain);
}

// Quoted source is indented from clang 17 on; before that it seldom holds these words.
static bool is_headline(const char *line) {
  return *line != ' ' && (strstr(line, ": warning: ") || strstr(line, ": error: ") ||
                          strstr(line, ": fatal error: "));
}

// Returns the headlines, and adds to `merged` the diagnostics whose headline is not in `known`.
static Words add_new(const char *printed, const Words *known, Text *merged) {
  Words headlines = {0};
  Text includers = {0}; // they belong to whatever follows them
  bool wanted = true;
  while (*printed) {
    size_t length = strcspn(printed, "\n");
    length += printed[length] == '\n';
    const char *line = without_colour(printed, length);
    if (is_headline(line)) {
      wanted = !words_have(known, line);
      words_add(&headlines, line);
    }
    if (!strstr(line, " generated when compiling for ")) text_append(&includers, printed, length);
    if (!starts_with(line, "In file included from ")) {
      if (wanted) text_add(merged, text_string(&includers));
      text_free(&includers);
    }
    printed += length;
  }
  text_free(&includers);
  return headlines;
}

const char *diagnostics_merge(const char *first, const char *second) {
  Text merged = {0};
  Words known = add_new(first, &(Words){0}, &merged);
  add_new(second, &known, &merged);
  // A dropped line may have held the end of a colour.
  if (strchr(text_string(&merged), '\033')) text_add(&merged, "\033[0m");
  return string_take(&merged);
}

// What comes before the kind of message is path:line:column.
static void add_place(char *line, char *end, Words *places) {
  *end = '\0';
  char *numbers = end;
  for (int colons = 0; colons < 2 && numbers > line;) colons += *--numbers == ':';
  const char *path = path_resolve(string_copy(line, (size_t)(numbers - line)));
  if (path) words_add_once(places, string_printf("%s%s", path, numbers));
}

void diagnostics_find(const char *printed, const char *words, DiagnosticPart part, Words *places) {
  Words lines = words_split(printed, "\n");
  bool found = false;
  for (size_t i = 0; i < lines.count; i++) {
    char *line = without_colour(lines.items[i], strlen(lines.items[i]));
    char *note = strstr(line, ": note: "), *kind = strstr(line, ": error: ");
    if (!kind) kind = strstr(line, ": warning: ");
    if (is_headline(line)) found = kind && strstr(line, words);
    char *end = !found ? NULL : part == AT_HEADLINE ? kind : note;
    if (!end) continue;
    add_place(line, end, places);
    found = part == AT_EVERY_NOTE;
  }
}
