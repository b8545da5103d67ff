// Follows #include lines through the user's folders.
#include "cc/sources.h"

#include "cc/characters.h"
#include "cc/root.h"
#include "cc/toolkit.h"
#include "support/files.h"
#include "support/text_file.h"

// Compilers cope with CRLF and a byte-order mark, but not with UTF-16, a lone CR or DOS's ^Z.
static bool needs_decoding(const char *path) {
  Text contents = {0};
  file_read(path, &contents);
  const char *text = text_string(&contents), *mark = text;
  while ((mark = strpbrk(mark, "\r\x1a")) && starts_with(mark, "\r\n")) mark++;
  bool needed = mark || strlen(text) != contents.length;
  text_free(&contents);
  return needed;
}

// The compiler will report a file that cannot be read.
static void read_source(SourceFile *file) {
  Text contents = {0};
  text_file_read(file->path, &contents);
  size_t length = contents.length;
  const char *decoded = string_take(&contents);
  bool is_text = strlen(decoded) == length;
  file->text = is_text ? characters_mend(decoded) : decoded;
  file->length = is_text ? strlen(file->text) : length;
  file->tokens = tokenize(file->text, file->length);
  file->mended = file->text != decoded || (is_text && needs_decoding(file->path));

  // #include "..\common\timer.h"
  for (const Token *token = file->tokens; token->kind != TOKEN_END; token++) {
    if (token->kind != TOKEN_HEADER || memchr(token->text, '\n', token->length)) continue;
    for (char *mark; (mark = memchr(token->text, '\\', token->length)); file->mended = true)
      *mark = '/';
  }
}

// Returns whether there is such a file.
static bool add_file(Sources *sources, const char *path) {
  const char *real_path = is_file(path) ? path_resolve(path) : NULL;
  if (!real_path) return false;
  if (sources->count && is_toolkit_file(path)) {
    words_add_once(&sources->toolkit_headers, path);
    return true;
  }
  for (size_t i = 0; i < sources->count; i++)
    if (equal(sources->files[i].real_path, real_path)) return true;

  SourceFile file = {.path = path, .real_path = real_path};
  read_source(&file);
  sources->files = grow_array(sources->files, sources->count, sizeof file);
  sources->files[sources->count++] = file;
  return true;
}

static bool add_included(Sources *sources, const Words *searched, const char *first_folder,
                         const char *name) {
  if (*name == '/') return add_file(sources, name);
  Words folders = {0};
  words_add(&folders, first_folder);
  words_extend(&folders, searched);
  for (size_t i = 0; i < folders.count; i++)
    if (add_file(sources, string_printf("%s/%s", folders.items[i], name))) return true;
  return false;
}

const char *header_name(const Token *token) {
  return string_copy(token->text + 1, token->length > 2 ? token->length - 2 : 0);
}

static void add_user_folders(Words *searched, const Words *folders) {
  for (size_t i = 0; i < folders->count; i++)
    if (!is_part_of_root(folders->items[i])) words_add(searched, folders->items[i]);
}

Sources sources_find(const Options *options, const char *source) {
  Sources sources = {0};
  Words searched = {0};
  add_user_folders(&searched, &options->include_folders);
  add_user_folders(&searched, &options->system_folders);
  add_file(&sources, source);
  for (size_t i = 0; i < options->pre_includes.count; i++)
    add_included(&sources, &searched, ".", options->pre_includes.items[i]);
  for (size_t i = 0; i < sources.count; i++) {
    const char *folder = path_folder(sources.files[i].path);
    // A file that asks what there is can do without what there is not.
    bool asks = strstr(sources.files[i].text, "__has_include") != NULL;
    for (const Token *token = sources.files[i].tokens; token->kind != TOKEN_END; token++) {
      if (token->kind != TOKEN_HEADER) continue;
      const char *name = header_name(token);
      if (!add_included(&sources, &searched, *token->text == '"' ? folder : NULL, name) && !asks)
        words_add_once(&sources.outside, name);
    }
  }
  return sources;
}

bool sources_are_mended(const Sources *sources) {
  for (size_t i = 0; i < sources->count; i++)
    if (sources->files[i].mended) return true;
  return false;
}
