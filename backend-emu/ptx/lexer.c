// PTX text to tokens, and the parser's basic moves over them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend-emu/ptx/parser.h"

enum { QUOTED_LENGTH = 60 };

void parser_fail(Parser *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(p->module->error, sizeof p->module->error, format, arguments);
  va_end(arguments);
  p->module->error_line = p->token.line;
  longjmp(*p->zone->escape, PARSE_FAILED);
}

void parser_unexpected(Parser *p, const char *wanted) {
  Token token = p->token;
  if (token.kind == TOKEN_END) parser_fail(p, "expected %s, but the text ends", wanted);
  parser_fail(p, "expected %s, not '%s%.*s'", wanted, token.kind == TOKEN_DIRECTIVE ? "." : "",
              token.length < QUOTED_LENGTH ? (int)token.length : QUOTED_LENGTH, token.text);
}

// <ctype.h> would follow the program's locale.
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static char lower(char c) { return (char)(c | 0x20); }
static bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }
static bool in_word(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

static const char *end_of_word(const char *at) {
  while (in_word(*at)) at++;
  return at;
}

// Returns the position past a comment, or the same position if none starts there.
static const char *skip_comment(Parser *p, const char *at) {
  if (*at == '#' || (at[0] == '/' && at[1] == '/')) return at + strcspn(at, "\n");
  if (at[0] != '/' || at[1] != '*') return at;
  for (at += 2; *at && !(at[0] == '*' && at[1] == '/'); at++) p->line += *at == '\n';
  return *at ? at + 2 : at;
}

static const char *skip_blanks(Parser *p, const char *at) {
  for (;;) {
    while (*at == ' ' || (*at >= '\t' && *at <= '\r')) p->line += *at++ == '\n';
    const char *after = skip_comment(p, at);
    if (after == at) return at;
    at = after;
  }
}

static const char *end_of_string(const char *at) {
  for (at++; *at && *at != '"' && *at != '\n'; at++)
    if (*at == '\\' && at[1] && at[1] != '\n') at++;
  return at;
}

static const char *read_digits(Parser *p, const char *at, unsigned base) {
  const char *start = at;
  for (;; at++) {
    unsigned digit = is_digit(*at)    ? (unsigned)(*at - '0')
                     : is_letter(*at) ? (unsigned)(lower(*at) - 'a' + 10)
                                      : base;
    if (digit >= base) break;
    if (p->token.bits > (UINT64_MAX - digit) / base) parser_fail(p, "a number is too large");
    p->token.bits = p->token.bits * base + digit;
  }
  if (*at == 'U') at++;
  if (at == start || in_word(*at)) parser_fail(p, "a number is malformed");
  return at;
}

// The point is taken out first, because strtod expects the locale's.
static const char *read_decimal_float(Parser *p, const char *at) {
  char digits[400];
  size_t count = 0;
  long exponent = 0;
  for (bool fraction = false; is_digit(*at) || (*at == '.' && !fraction); at++) {
    if (count == sizeof digits - 32) parser_fail(p, "a number is too long");
    if (*at == '.') {
      fraction = true;
    } else {
      digits[count++] = *at;
      exponent -= fraction;
    }
  }
  if (lower(*at) == 'e') {
    char *end;
    long written = strtol(at + 1, &end, 10);
    if (end == at + 1 || written < -9999 || written > 9999) parser_fail(p, "a number is malformed");
    exponent += written;
    at = end;
  }
  snprintf(digits + count, sizeof digits - count, "e%ld", exponent);
  double value = strtod(digits, NULL);
  memcpy(&p->token.bits, &value, sizeof value);
  p->token.kind = TOKEN_FLOAT64;
  return at;
}

static const char *read_number(Parser *p, const char *at) {
  p->token.kind = TOKEN_INTEGER;
  switch (at[0] == '0' ? lower(at[1]) : 0) {
    case 'f': p->token.kind = TOKEN_FLOAT32; return read_digits(p, at + 2, 16);
    case 'd': p->token.kind = TOKEN_FLOAT64; return read_digits(p, at + 2, 16);
    case 'x': return read_digits(p, at + 2, 16);
    case 'b': return read_digits(p, at + 2, 2);
    default: break;
  }
  char after = at[strspn(at, "0123456789")];
  if (after == '.' || lower(after) == 'e') return read_decimal_float(p, at);
  return read_digits(p, at, at[0] == '0' ? 8 : 10);
}

void parser_advance(Parser *p) {
  const char *at = skip_blanks(p, p->next), *end = at + 1;
  p->token = (Token){.kind = TOKEN_MARK, .text = at, .line = p->line};
  if (!*at) {
    p->token.kind = TOKEN_END;
    end = at;
  } else if (is_digit(*at)) {
    end = read_number(p, at);
  } else if (in_word(*at) || (*at == '%' && in_word(at[1]))) {
    p->token.kind = TOKEN_WORD;
    end = end_of_word(at + 1);
  } else if (*at == '.' && in_word(at[1])) {
    p->token.kind = TOKEN_DIRECTIVE;
    p->token.text++;
    end = end_of_word(at + 1);
    while (end[0] == ':' && end[1] == ':') end = end_of_word(end + 2);
  } else if (*at == '"') {
    p->token.kind = TOKEN_STRING;
    end = end_of_string(at);
    if (*end++ != '"') parser_fail(p, "a string has no closing quote");
  } else if ((unsigned char)*at < ' ' || (unsigned char)*at > '~') {
    parser_fail(p, "byte 0x%02x is not PTX text", (unsigned char)*at);
  }
  p->token.length = (size_t)(end - p->token.text);
  p->next = end;
}

// From an opening brace to the token after its partner, without judging what lies between.
void parser_skip_braces(Parser *p) {
  if (!parser_at_mark(p, '{')) parser_unexpected(p, "'{'");
  const char *at = p->next;
  for (size_t depth = 1; depth; at++) {
    at = skip_blanks(p, at);
    if (*at == '"') at = end_of_string(at);
    if (!*at) parser_fail(p, "this '{' is never closed");
    p->line += *at == '\n';
    if (*at == '{') depth++;
    if (*at == '}') depth--;
  }
  p->next = at;
  parser_advance(p);
}

bool parser_at_mark(const Parser *p, char mark) {
  return p->token.kind == TOKEN_MARK && p->token.text[0] == mark;
}

bool parser_accept_mark(Parser *p, char mark) {
  if (!parser_at_mark(p, mark)) return false;
  parser_advance(p);
  return true;
}

void parser_expect_mark(Parser *p, char mark) {
  if (!parser_accept_mark(p, mark)) parser_unexpected(p, (char[]){'\'', mark, '\'', '\0'});
}

bool parser_accept(Parser *p, TokenKind kind, const char *text) {
  if (p->token.kind != kind || strncmp(p->token.text, text, p->token.length) != 0 ||
      text[p->token.length])
    return false;
  parser_advance(p);
  return true;
}

Token parser_expect(Parser *p, TokenKind kind, const char *wanted) {
  Token token = p->token;
  if (token.kind != kind) parser_unexpected(p, wanted);
  parser_advance(p);
  return token;
}

uint32_t parser_expect_count(Parser *p) {
  if (p->token.bits > INT32_MAX) parser_unexpected(p, "a smaller number");
  return (uint32_t)parser_expect(p, TOKEN_INTEGER, "a number").bits;
}

// A string loses its quotes and escapes.
char *parser_token_string(Parser *p, Token token) {
  if (token.kind != TOKEN_STRING) return zone_string(p->zone, token.text, token.length);
  char *string = zone_allocate(p->zone, token.length), *out = string;
  for (const char *at = token.text + 1; at < token.text + token.length - 1; out++) {
    bool escaped = *at == '\\';
    at += escaped;
    if (escaped && is_digit(*at)) {
      for (int i = 0; i < 3 && is_digit(*at); i++) *out = (char)(*out * 8 + *at++ - '0');
    } else {
      *out = *at++;
      if (escaped && *out == 't') *out = '\t';
      if (escaped && *out == 'n') *out = '\n';
    }
  }
  return string;
}
