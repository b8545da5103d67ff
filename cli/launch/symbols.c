// Skims PTX for its declarations, since the runtime API can list neither variables nor types.
#include "cli/launch/symbols.h"

#include <ctype.h>
#include <stdlib.h>

#include "support/demangle.h"
#include "support/message.h"
#include "tools/compare/signature.h"

typedef struct {
  const char *start; // of the current token, which is empty at the end
  size_t length;
} Scanner;

static const char *after(const char *text, const char *closing) {
  const char *found = strstr(text, closing);
  return found ? found + strlen(closing) : text + strlen(text);
}

static void advance(Scanner *scanner) {
  const char *at = scanner->start + scanner->length;
  for (;;) {
    at += strspn(at, " \t\r\n");
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) break;
    at = after(at + 2, at[1] == '/' ? "\n" : "*/");
  }
  const char *end = *at == '"' ? after(at + 1, "\"") : at + (*at != '\0');
  if (*at && (isalnum((unsigned char)*at) || strchr("._$%", *at)))
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '$') end++;
  *scanner = (Scanner){at, (size_t)(end - at)};
}

static bool take(Scanner *scanner, const char *token) {
  if (scanner->length != strlen(token) || !starts_with(scanner->start, token)) return false;
  advance(scanner);
  return true;
}

static const char *take_any(Scanner *scanner) {
  const char *token = string_copy(scanner->start, scanner->length);
  advance(scanner);
  return token;
}

// What follows a state space. Returns the name.
static const char *read_storage(Scanner *scanner, Storage *storage) {
  *storage = (Storage){.type = ""};
  size_t lanes = 1;
  while (*scanner->start == '.') {
    const char *word = take_any(scanner);
    if (equal(word, ".align")) advance(scanner);
    if (equal(word, ".attribute"))
      while (scanner->length && !take(scanner, ")")) advance(scanner);
    storage->is_pointer |= equal(word, ".ptr");
    if (!word[1] || !isdigit((unsigned char)word[2])) continue;
    size_t number = strtoul(word + 2, NULL, 10);
    if (word[1] == 'v')
      lanes = number;
    else
      *storage = (Storage){word, number / 8, lanes > 1, storage->is_pointer};
  }
  storage->size *= lanes;
  const char *name = take_any(scanner);
  while (take(scanner, "[")) {
    storage->is_array = true;
    storage->size *= strtoul(take_any(scanner), NULL, 0);
    take(scanner, "]");
  }
  return name;
}

static Symbol read_kernel(Scanner *scanner) {
  Symbol kernel = {.symbol = take_any(scanner), .is_kernel = true};
  for (bool more = take(scanner, "("); more && take(scanner, ".param"); more = take(scanner, ",")) {
    kernel.parameters = grow_array(kernel.parameters, kernel.parameter_count, sizeof(Storage));
    read_storage(scanner, &kernel.parameters[kernel.parameter_count++]);
  }
  return kernel;
}

// String literals and the like.
static bool is_compilers_own(const char *symbol) {
  return strchr(symbol, '$') || is_listed(symbol, "__unnamed* __const* __cuda* _ZT*") ||
         is_listed(symbol, "threadIdx blockIdx blockDim gridDim");
}

Symbols symbols_read(const char *ptx) {
  Symbols symbols = {0};
  Scanner scanner = {ptx, 0};
  advance(&scanner);
  for (int depth = 0; scanner.length;) {
    Symbol symbol = {0};
    if (!depth && take(&scanner, ".entry")) {
      symbol = read_kernel(&scanner);
    } else if (!depth && (take(&scanner, ".global") || take(&scanner, ".const"))) {
      symbol.symbol = read_storage(&scanner, &symbol.storage);
      if (is_compilers_own(symbol.symbol)) continue;
    } else {
      depth += (*scanner.start == '{') - (*scanner.start == '}');
      advance(&scanner);
      continue;
    }
    // A kernel may be declared before it is defined.
    if (symbol.is_kernel && take(&scanner, ")") && take(&scanner, ";")) continue;
    symbols.items = grow_array(symbols.items, symbols.count, sizeof symbol);
    symbols.items[symbols.count++] = symbol;
  }
  return symbols;
}

static const char *plain_name(const Symbol *symbol) {
  return demangle(symbol->symbol, allocate(PLAIN_NAME_SIZE));
}

const char *symbol_declaration(const Symbol *symbol) {
  char *demangled = symbol->is_kernel ? signature_demangle(symbol->symbol) : NULL;
  if (!demangled) return plain_name(symbol);
  const char *kept = string_printf("%s", demangled + (starts_with(demangled, "void ") ? 5 : 0));
  free(demangled);
  return kept;
}

static bool equal_but_for_spaces(const char *a, const char *b) {
  for (;; a++, b++) {
    a += strspn(a, " ");
    b += strspn(b, " ");
    if (*a != *b || !*a) return *a == *b;
  }
}

typedef enum { MATCH_NONE, MATCH_WITHOUT_NAMESPACE, MATCH_NAME, MATCH_SYMBOL } Match;

static Match match(const Symbol *symbol, const char *name) {
  const char *declaration = symbol_declaration(symbol), *plain = plain_name(symbol);
  if (equal(symbol->symbol, name)) return MATCH_SYMBOL;
  if (equal(plain, name) || equal_but_for_spaces(declaration, name) ||
      equal_but_for_spaces(signature_parse(declaration).name, name))
    return MATCH_NAME;
  const char *colon = strrchr(plain, ':');
  return colon && equal(colon + 1, name) ? MATCH_WITHOUT_NAMESPACE : MATCH_NONE;
}

const Symbol *symbols_find(const Symbols *symbols, const char *name, bool is_kernel,
                           const char *file) {
  const Symbol *found = NULL;
  Match best = MATCH_NONE;
  size_t count = 0;
  for (size_t i = 0; i < symbols->count; i++) {
    const Symbol *each = &symbols->items[i];
    Match quality = match(each, name);
    if (each->is_kernel != is_kernel || quality < best) continue;
    count = quality == best ? count + 1 : 1;
    best = quality;
    found = each;
  }
  if (best && count == 1) return found;

  const char *noun = is_kernel ? "kernel" : "variable";
  if (best)
    message(MESSAGE_ERROR, "%s has %zu %ss named '%s'; name one in full", file, count, noun, name);
  else
    message(MESSAGE_ERROR, "%s has no %s '%s'%s", file, noun, name, count ? "" : ", nor any other");
  for (size_t i = 0; i < symbols->count; i++) {
    const Symbol *each = &symbols->items[i];
    if (each->is_kernel != is_kernel || match(each, name) != best) continue;
    if (best)
      message(MESSAGE_DETAIL, "it has %s, or %s", symbol_declaration(each), each->symbol);
    else
      message(MESSAGE_DETAIL, "it has %s", symbol_declaration(each));
  }
  return NULL;
}
