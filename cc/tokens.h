// Cuts C++ source into tokens without preprocessing it, so that text in comments and literals is
// never taken for code. Any bytes are accepted; judging them is the compiler's job.
#ifndef CUEMU_CC_TOKENS_H
#define CUEMU_CC_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  TOKEN_END, // before the first token and after the last
  TOKEN_NAME,
  TOKEN_NUMBER,
  TOKEN_STRING, // with its quotes
  TOKEN_OTHER_LITERAL,
  TOKEN_HEADER,        // what follows #include, with its quotes or angle brackets
  TOKEN_PUNCTUATION,   // always one character
  TOKEN_DIRECTIVE_END, // empty
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *text;
  size_t length;
  bool in_directive;
} Token;

// Returns the first token. A TOKEN_END stands on either side of them all. A NUL must follow the
// source.
const Token *tokenize(const char *source, size_t length);

// Whether the token is in a list such as "asm __asm__".
bool token_is(const Token *token, const char *list);

#endif
