// The tokenizer behind the rewriter and the search for included files.
#include "cc/tokens.h"

#include "cc/strings.h"

enum { LONGEST_KEYWORD = 31, LONGEST_RAW_DELIMITER = 16 };

typedef struct {
  const char *next, *end;
  Token *tokens;
  size_t count;
  bool line_is_blank, in_directive;
} Scanner;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_name_part(char c) {
  return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' ||
         c & 0x80;
}

bool token_is(const Token *token, const char *list) {
  char word[LONGEST_KEYWORD + 1] = "";
  if (!token->length || token->length > LONGEST_KEYWORD) return false;
  memcpy(word, token->text, token->length);
  return is_listed(word, list);
}

// The length of the backslash and line end here that join two lines, or 0.
static size_t splice_length(const char *at) {
  if (*at != '\\') return 0;
  size_t blanks = strspn(at + 1, " \t\r");
  return at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

// Stops at the closing character, or at the end of the line if that comes first.
static const char *find_on_line(const char *at, const char *end, char closing, bool escapes) {
  while (at < end && *at != closing && *at != '\n') {
    size_t splice = splice_length(at);
    at += splice ? splice : escapes && *at == '\\' && at + 1 < end ? 2 : 1;
  }
  return at;
}

static const char *after_quoted(const char *at, const char *end, char closing, bool escapes) {
  at = find_on_line(at + 1, end, closing, escapes);
  return at + (at < end && *at == closing);
}

static const char *after_marker(const char *at, const char *end, const char *marker) {
  const char *found = memmem(at, (size_t)(end - at), marker, strlen(marker));
  return found ? found + strlen(marker) : end;
}

static const char *after_raw_string(const char *quote, const char *end) {
  size_t length = strcspn(quote + 1, "( \n");
  if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(') return quote;
  return after_marker(quote + 1, end, string_printf(")%.*s\"", (int)length, quote + 1));
}

// An apostrophe inside a number, as in 1'000, opens no literal.
static const char *after_number(const char *at) {
  while (is_name_part(*at) || *at == '.' || (*at == '\'' && is_name_part(at[1]))) at++;
  return at;
}

static void add_token(Scanner *scanner, TokenKind kind, const char *end) {
  scanner->tokens = grow_array(scanner->tokens, scanner->count, sizeof(Token));
  scanner->tokens[scanner->count++] =
      (Token){kind, scanner->next, (size_t)(end - scanner->next), scanner->in_directive};
  scanner->next = end;
}

static bool skip_blank(Scanner *scanner) {
  const char *at = scanner->next;
  if (*at == '\n') {
    if (scanner->in_directive) add_token(scanner, TOKEN_DIRECTIVE_END, at);
    scanner->in_directive = false;
    scanner->line_is_blank = true;
  }
  if (splice_length(at))
    scanner->next += splice_length(at);
  else if (starts_with(at, "//"))
    scanner->next = find_on_line(at, scanner->end, '\n', false);
  else if (starts_with(at, "/*"))
    scanner->next = after_marker(at + 2, scanner->end, "*/");
  else if ((unsigned char)*at <= ' ')
    scanner->next++;
  return scanner->next != at;
}

static void scan_name(Scanner *scanner) {
  const char *end = scanner->next;
  while (is_name_part(*end)) end++;
  Token name = {.text = scanner->next, .length = (size_t)(end - scanner->next)};
  if (*end == '"' && token_is(&name, "R LR uR UR u8R"))
    add_token(scanner, TOKEN_OTHER_LITERAL, after_raw_string(end, scanner->end));
  else
    add_token(scanner, TOKEN_NAME, end);
}

static void scan_token(Scanner *scanner) {
  const char *at = scanner->next, *end = scanner->end;
  const Token *last = &scanner->tokens[scanner->count - 1];
  if (*at == '#' && scanner->line_is_blank) scanner->in_directive = true;
  scanner->line_is_blank = false;

  if ((*at == '"' || *at == '<') && token_is(last, "include") && token_is(last - 1, "#"))
    add_token(scanner, TOKEN_HEADER, after_quoted(at, end, *at == '<' ? '>' : '"', false));
  else if (*at == '"' || *at == '\'')
    add_token(scanner, *at == '"' ? TOKEN_STRING : TOKEN_OTHER_LITERAL,
              after_quoted(at, end, *at, true));
  else if (is_digit(*at))
    add_token(scanner, TOKEN_NUMBER, after_number(at));
  else if (is_name_part(*at))
    scan_name(scanner);
  else
    add_token(scanner, TOKEN_PUNCTUATION, at + 1);
}

const Token *tokenize(const char *source, size_t length) {
  Scanner scanner = {.next = source, .end = source + length, .line_is_blank = true};
  add_token(&scanner, TOKEN_END, scanner.next);
  while (scanner.next < scanner.end)
    if (!skip_blank(&scanner)) scan_token(&scanner);
  scanner.in_directive = false;
  add_token(&scanner, TOKEN_END, scanner.end);
  return scanner.tokens + 1;
}
