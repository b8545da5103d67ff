// The options of cuemu's commands.
#include "cli/arguments.h"

#include <stdlib.h>

#include "support/message.h"
#include "support/settings.h"

// The position of the first word that is `option`, alone or with =VALUE; else words->count.
static size_t find(const Words *words, const char *option, bool with_value) {
  for (size_t i = 0; i < words->count && !equal(words->items[i], "--"); i++) {
    const char *word = words->items[i];
    if (equal(word, option)) return i;
    if (with_value && starts_with(word, option) && word[strlen(option)] == '=') return i;
  }
  return words->count;
}

static const char *remove_at(Words *words, size_t position) {
  const char *word = words->items[position];
  Words rest = {0};
  for (size_t i = 0; i < words->count; i++)
    if (i != position) words_add(&rest, words->items[i]);
  *words = rest;
  return word;
}

bool take_flag(Words *words, const char *name) {
  const char *option = string_printf("--%s", name);
  size_t before = words->count;
  for (size_t at; (at = find(words, option, false)) < words->count;) remove_at(words, at);
  return words->count < before;
}

static bool take_values(Words *words, const char *name, const char **value, bool joins) {
  const char *option = string_printf("--%s", name);
  for (size_t at; (at = find(words, option, true)) < words->count;) {
    const char *rest = remove_at(words, at) + strlen(option);
    if (!*rest && (at == words->count || equal(words->items[at], "--"))) {
      message(MESSAGE_ERROR, "the option '%s' needs a value", option);
      return false;
    }
    const char *given = *rest ? rest + 1 : remove_at(words, at);
    *value = joins && *value ? string_printf("%s,%s", *value, given) : given;
  }
  return true;
}

bool take_option(Words *words, const char *name, const char **value) {
  return take_values(words, name, value, false);
}

bool take_settings(Words *words) {
  for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
    const SettingInfo *info = &setting_info[setting];
    // A flag may still be given a value, as in --strict=0.
    bool flagged = info->kind == SETTING_KIND_FLAG && take_flag(words, info->option);
    const char *value = flagged ? "1" : NULL;
    if (!take_values(words, info->option, &value, info->kind == SETTING_KIND_LIST)) return false;
    if (value) setenv(info->variable, value, true);
  }
  return settings_check();
}

bool expect_no_more(const Words *words) {
  if (words->count) message(MESSAGE_ERROR, "unexpected argument '%s'", words->items[0]);
  return !words->count;
}
