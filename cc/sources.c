// Follows #include lines through the user's folders.
#include "cc/sources.h"

#include "support/files.h"

// Returns whether there is such a file.
static bool add_file(Sources *sources, const char *path) {
  const char *real_path = is_file(path) ? path_resolve(path) : NULL;
  if (!real_path) {
    words_add_once(&sources->absent, path);
    return false;
  }
  for (size_t i = 0; i < sources->count; i++)
    if (equal(sources->files[i].real_path, real_path)) return true;

  // The compiler will report a file that cannot be read.
  Text contents = {0};
  file_read(path, &contents);
  SourceFile file = {.path = path, .real_path = real_path, .length = contents.length};
  file.text = string_take(&contents);
  file.tokens = tokenize(file.text, file.length);
  sources->files = grow_array(sources->files, sources->count, sizeof file);
  sources->files[sources->count++] = file;
  return true;
}

static bool add_included(Sources *sources, const Options *options, const char *first_folder,
                         const char *name) {
  if (*name == '/') return add_file(sources, name);
  Words folders = {0};
  words_add(&folders, first_folder);
  words_extend(&folders, &options->include_folders);
  words_extend(&folders, &options->system_folders);
  for (size_t i = 0; i < folders.count; i++)
    if (add_file(sources, string_printf("%s/%s", folders.items[i], name))) return true;
  return false;
}

const char *header_name(const Token *token) {
  char *name = string_copy(token->text + 1, token->length > 2 ? token->length - 2 : 0);
  for (char *backslash = name; (backslash = strchr(backslash, '\\'));) *backslash = '/';
  return name;
}

Sources sources_find(const Options *options, const char *source) {
  Sources sources = {0};
  add_file(&sources, source);
  for (size_t i = 0; i < options->pre_includes.count; i++)
    add_included(&sources, options, ".", options->pre_includes.items[i]);
  for (size_t i = 0; i < sources.count; i++) {
    const char *folder = path_folder(sources.files[i].path);
    // A file that asks what there is can do without what there is not.
    bool asks = strstr(sources.files[i].text, "__has_include") != NULL;
    for (const Token *token = sources.files[i].tokens; token->kind != TOKEN_END; token++) {
      if (token->kind != TOKEN_HEADER) continue;
      const char *name = header_name(token);
      if (!add_included(&sources, options, *token->text == '"' ? folder : NULL, name) && !asks)
        words_add_once(&sources.outside, name);
    }
  }
  return sources;
}
