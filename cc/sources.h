// Finds the user's files behind a source by following its #include lines. No #if is evaluated, so
// it may find more than the compiler reads; a file named through a macro is not found.
#ifndef CUEMU_CC_SOURCES_H
#define CUEMU_CC_SOURCES_H

#include "cc/options.h"
#include "cc/tokens.h"

typedef struct {
  const char *path, *real_path;
  const char *text;
  size_t length;
  const Token *tokens;
  bool mended; // the compiler would misread the file itself, and must be given this text
} SourceFile;

typedef struct {
  SourceFile *files;
  size_t count;
  Words outside;         // the names of needed headers that none of the user's folders holds
  Words toolkit_headers; // the paths of those that are a toolkit's, and so are not among the files
} Sources;

// The name in a TOKEN_HEADER.
const char *header_name(const Token *token);

Sources sources_find(const Options *options, const char *source);
bool sources_are_mended(const Sources *sources);

#endif
