#include "cc/references.h"

#include <errno.h>

#include "cc/layout.h"
#include "cc/scratch.h"
#include "cc/step.h"
#include "support/files.h"
#include "support/message.h"

static const char template_names[] = "texture surface";

// Returns what follows `texture<...>`, or null if the token starts no such type.
static const Token *after_reference_type(const Token *token) {
  if (!token_is(token, template_names) || !token_is(token + 1, "<") || token_is(token - 1, ". >"))
    return NULL;
  token += 2;
  while (token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER || token_is(token, ", :"))
    token++;
  return token_is(token, ">") ? token + 1 : NULL;
}

bool declares_reference(const Token *token) {
  const Token *name = after_reference_type(token);
  return name && name->kind == TOKEN_NAME && !token_is(token - 1, "( , < : const typedef");
}

bool references_are_used(const Options *options, const Sources *sources) {
  bool named = false;
  for (size_t i = 0; i < sources->count && !options->no_compat; i++)
    for (const Token *token = sources->files[i].tokens; token->kind != TOKEN_END; token++) {
      if (!token_is(token, template_names)) continue;
      if (token_is(token - 1, "struct class using") && token_is(token - 2, ">")) return false;
      named |= declares_reference(token);
    }
  return named;
}

const char *references_header(void) {
  return string_printf("%s/cuemu/compat_textures.h", layout.include_folder);
}

static const char *mirrored_text(const SourceFile *file, bool uses_references) {
  Text text = {0};
  text_add(&text, "#line 1 \"");
  for (const char *at = file->path; *at; at++)
    text_printf(&text, strchr("\"\\\n", *at) ? "\\%03o" : "%c", *at);
  text_add(&text, "\"\n");
  const char *copied = file->text;
  for (const Token *token = file->tokens; token->kind != TOKEN_END; token++) {
    if (!uses_references || !declares_reference(token)) continue;
    text_append(&text, copied, (size_t)(token->text - copied));
    text_add(&text, "__device__ ");
    copied = token->text;
  }
  text_add(&text, copied);
  return string_take(&text);
}

const char *references_mirror(const Options *options, const Sources *sources, Words *folders) {
  const char *root = scratch_file("mirror");
  bool uses_references = references_are_used(options, sources);
  for (size_t i = 0; i < sources->count; i++) {
    const char *copy = string_printf("%s%s", root, sources->files[i].real_path);
    const char *text = mirrored_text(&sources->files[i], uses_references);
    if (!folder_make(path_folder(copy))) {
      message(MESSAGE_ERROR, "cannot make %s: %s", path_folder(copy), strerror(errno));
      return NULL;
    }
    if (!write_step_file(copy, text, strlen(text))) return NULL;
  }
  for (size_t i = 0; i < options->include_folders.count; i++) {
    const char *real = path_resolve(options->include_folders.items[i]);
    if (real) words_add(folders, string_printf("%s%s", root, real));
  }
  return string_printf("%s%s", root, sources->files[0].real_path);
}
