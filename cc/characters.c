// A source that is not UTF-8 does not say which code page it is in, and need not be decoded, since
// literals keep their bytes. All that matters is which bytes are backslashes, and which are blanks.
#include "cc/characters.h"

#include "support/message.h"
#include "support/utf8.h"

enum { MOST_EXPLAINED = 5 };

// The first byte of a double-byte character is beyond ASCII, so such bytes pair up.
static bool follows_unpaired_byte(const char *text, const char *at) {
  bool unpaired = false;
  for (; at > text && at[-1] & 0x80; at--) unpaired = !unpaired;
  return unpaired;
}

static bool starts_escape(char c) { return c && strchr("abefnrtvxuU01234567?'\"\n", c); }

// Whether the first of these backslashes, after a byte beyond ASCII, is half of a character. The
// answer decides whether the last of them escapes what follows.
static bool is_second_byte(const char *at, bool is_unpaired, bool in_quotation) {
  size_t count = strspn(at, "\\");
  char next = at[count];
  if (!is_unpaired) return count == 1 && !starts_escape(next);
  bool escapes = next == '"' ? in_quotation : next && strchr("nrt0\n", next);
  return count % 2 != escapes;
}

static bool is_escaped(const Text *text) {
  bool escaped = false;
  for (size_t i = text->length; i && text->bytes[i - 1] == '\\'; i--) escaped = !escaped;
  return escaped;
}

// Whether the text ends inside a literal that has escapes. `scanned` is where the last token that
// was seen starts, so that the next call need not go further back.
static bool ends_in_literal(const Text *text, size_t *scanned) {
  CScanner scanner = c_scanner(text->bytes + *scanned, text->length - *scanned);
  Token last = {0};
  for (Token token; (token = c_scanner_next(&scanner)).kind != TOKEN_END;) last = token;
  if (!last.length) return false;
  *scanned = (size_t)(last.text - text->bytes);
  return *scanned + last.length == text->length && strchr("\"'", *last.text);
}

// In GBK, Big5 and Shift-JIS, a character's second byte can be a backslash, which would join a
// comment to the next line, or begin an escape.
static const char *hide_second_bytes(const char *text, unsigned *ambiguous_line) {
  Text mended = {0};
  bool after_slashes = false, in_quotation = false; // the second, from one \" to the next
  size_t scanned = 0;
  unsigned line = 1;
  for (const char *at = text; *at; line += *at++ == '\n') {
    after_slashes = *at != '\n' && (after_slashes || starts_with(at, "//"));
    if (*at == '"' || *at == '\n') in_quotation = !in_quotation && is_escaped(&mended);
    text_append(&mended, at, 1);
    if (mended.failed) run_out_of_memory();
    if (*at != '\\' || at == text || !(at[-1] & 0x80)) continue;
    if (at[1 + strspn(at + 1, " \t")] == '\n') {
      if (after_slashes) mended.bytes[mended.length - 1] = '?';
      continue;
    }
    if (!ends_in_literal(&mended, &scanned)) continue;
    bool is_unpaired = follows_unpaired_byte(text, at);
    if (!*ambiguous_line && is_unpaired && starts_escape(at[strspn(at, "\\")]))
      *ambiguous_line = line;
    if (is_second_byte(at, is_unpaired, in_quotation)) text_add(&mended, "\\");
  }
  return string_take(&mended);
}

// Replaces a blank that is not ASCII's, if one is here, and returns its length.
static size_t mend_blank(const char *at, bool is_utf8, Text *mended) {
  static const struct {
    const char *bytes, *plain;
    bool is_utf8;
  } blanks[] = {
      {"\u00a0", " ", true},    {"\u2002", " ", true},    {"\u2003", " ", true},
      {"\u2007", " ", true},    {"\u2009", " ", true},    {"\u202f", " ", true},
      {"\u3000", " ", true},    {"\u00ad", "", true},     {"\u200b", "", true},
      {"\u200e", "", true},     {"\u2060", "", true},     {"\ufeff", "", true},
      {"\xa0", " ", false},     {"\xa1\xa1", " ", false}, {"\xa1\x40", " ", false},
      {"\x81\x40", " ", false},
  };
  for (size_t i = 0; i < COUNT_OF(blanks); i++) {
    if ((is_utf8 && !blanks[i].is_utf8) || !starts_with(at, blanks[i].bytes)) continue;
    // It would part a backslash from its line end.
    if (!mended->length || mended->bytes[mended->length - 1] != '\\')
      text_add(mended, blanks[i].plain);
    return strlen(blanks[i].bytes);
  }
  return 0;
}

static bool is_word(const Token *token) {
  return token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER;
}

// The tokenizer takes all that is not ASCII for part of a word.
static const char *mend_blanks(const char *text, bool is_utf8) {
  Text mended = {0};
  const char *copied = text;
  for (const Token *token = tokenize(text, strlen(text)); token->kind != TOKEN_END; token++) {
    for (const char *at = token->text; is_word(token) && at < token->text + token->length; at++) {
      if (at < copied || !(*at & 0x80)) continue;
      text_append(&mended, copied, (size_t)(at - copied));
      copied = at + mend_blank(at, is_utf8, &mended);
    }
  }
  text_add(&mended, copied);
  return string_take(&mended);
}

const char *characters_mend(const char *text, unsigned *ambiguous_line) {
  const char *at = text;
  while (*at && !(*at & 0x80)) at++;
  if (!*at) return text;
  while (*at && utf8_length(at)) at += utf8_length(at);
  bool is_utf8 = !*at;
  const char *mended =
      mend_blanks(is_utf8 ? text : hide_second_bytes(text, ambiguous_line), is_utf8);
  return equal(mended, text) ? text : mended;
}

void characters_warn(const Sources *sources) {
  static Words warned; // a source may be prepared several times
  for (const SourceFile *file = sources->files; file < sources->files + sources->count; file++) {
    if (!file->ambiguous_line || words_have(&warned, file->real_path)) continue;
    words_add(&warned, file->real_path);
    message_at(MESSAGE_WARNING, file->path, file->ambiguous_line,
               "the file is not UTF-8, so a backslash in this string may be an escape or half of a "
               "character, and may be misread; save the file as UTF-8");
  }
}

static const struct {
  const char *bytes, *windows_1252, *name;
  char plain;
} lookalikes[] = {
    {"“", "\x93", "curly quote", '"'},
    {"”", "\x94", "curly quote", '"'},
    {"‘", "\x91", "curly quote", '\''},
    {"’", "\x92", "curly quote", '\''},
    {"„", "\x84", "curly quote", '"'},
    {"–", "\x96", "dash", '-'},
    {"—", "\x97", "dash", '-'},
    {"−", NULL, "minus sign", '-'},
    {"×", NULL, "multiplication sign", '*'},
    {"∗", NULL, "asterisk operator", '*'},
    {"；", NULL, "full-width semicolon", ';'},
    {"，", NULL, "full-width comma", ','},
    {"（", NULL, "full-width bracket", '('},
    {"）", NULL, "full-width bracket", ')'},
};

static bool explain_token(const SourceFile *file, const Token *token, unsigned line) {
  bool is_open = token->kind == TOKEN_STRING && token->text[token->length - 1] != '"';
  if (!is_word(token) && !is_open) return false;
  const char *at = token->text, *end = at + token->length;
  for (; at < end; at += utf8_length(at) ? utf8_length(at) : 1) {
    for (size_t i = 0; *at & 0x80 && i < COUNT_OF(lookalikes); i++) {
      const char *bytes = utf8_length(at) ? lookalikes[i].bytes : lookalikes[i].windows_1252;
      if (!bytes || !starts_with(at, bytes)) continue;
      message_at(MESSAGE_DETAIL, file->path, line, "this line has the %s %s; type %c in its place",
                 lookalikes[i].name, lookalikes[i].bytes, lookalikes[i].plain);
      return true;
    }
  }
  return false;
}

void characters_explain(const SourceFile *file) {
  unsigned line = 1, explained_line = 0, count = 0;
  const char *at = file->text;
  for (const Token *token = file->tokens; token->kind != TOKEN_END; token++) {
    for (; at < token->text; at++) line += *at == '\n';
    if (line == explained_line || !explain_token(file, token, line)) continue;
    explained_line = line;
    if (++count == MOST_EXPLAINED) return;
  }
}
