// Reads a kernel's parameters from its demangled declaration.
#include "tools/compare/signature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/demangle.h"
#include "support/text.h"

static int nesting_change(char c) { return !!strchr("(<[{", c) - !!strchr(")>]}", c); }

static bool take_suffix(const char *start, const char **end, const char *suffix) {
  size_t length = strlen(suffix);
  if ((size_t)(*end - start) < length || memcmp(*end - length, suffix, length) != 0) return false;
  *end -= length;
  return true;
}

// Takes "T*", "T const*" and "T (*) [N]".
static bool parse_pointer(const char *start, const char *end, PointerParameter *pointer) {
  while (start < end && *start == ' ') start++;
  while (take_suffix(start, &end, "]"))
    while (end > start && !take_suffix(start, &end, "[")) end--;
  if (!take_suffix(start, &end, "*") && !take_suffix(start, &end, " (*) ")) return false;
  take_suffix(start, &end, " volatile");
  pointer->writable = !take_suffix(start, &end, " const");
  take_suffix(start, &end, " volatile");
  pointer->type = type_named(start, (size_t)(end - start));
  // These two are words of --type; here they can only be the user's own structs.
  if (pointer->type == TYPE_SKIP || pointer->type == TYPE_POINTER) pointer->type = TYPE_UNKNOWN;
  if (take_suffix(start, &end, "*")) pointer->type = TYPE_POINTER;
  return true;
}

// The bracket that opens the parameters, or null.
static const char *find_parameters(const char *declaration) {
  const char *at = declaration + strlen(declaration);
  if (at == declaration || at[-1] != ')') return NULL;
  for (int depth = 0; at > declaration;)
    if ((depth += nesting_change(*--at)) == 0) return *at == '(' ? at : NULL;
  return NULL;
}

Signature signature_parse(const char *declaration) {
  Signature signature = {0};
  const char *whole = declaration;
  if (strncmp(declaration, "void ", 5) == 0) declaration += 5;
  const char *open = find_parameters(declaration);
  snprintf(signature.name, sizeof signature.name, "%.*s",
           (int)(open ? (size_t)(open - declaration) : strlen(declaration)), declaration);
  if (!open) return signature;

  unsigned position = 0;
  int depth = 0;
  for (const char *start = open + 1, *at = start; *at; at++) {
    depth += nesting_change(*at);
    if (at[1] && (depth || *at != ',')) continue;
    PointerParameter pointer = {.position = position};
    if (signature.pointer_count < MAX_POINTER_PARAMETERS && parse_pointer(start, at, &pointer))
      signature.pointers[signature.pointer_count++] = pointer;
    // An empty parameter pack leaves only its comma.
    start += strspn(start, " ");
    if (position < MAX_NAMED_PARAMETERS) {
      signature.parameters[position].start = (unsigned)(start - whole);
      signature.parameters[position].length = (unsigned)(at - start);
    }
    position += start < at;
    start = at + 1;
  }
  signature.parameter_count = position;
  return signature;
}

Signature signature_of(const char *symbol) {
  char *declaration = demangle_declaration(symbol);
  Signature signature = signature_parse(declaration ? declaration : symbol);
  free(declaration);
  return signature;
}
