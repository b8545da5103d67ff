#include "support/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/message.h"

const SettingInfo setting_info[SETTING_COUNT] = {
#define SETTING(name, option, kind, values, help)                                                  \
  {"CUEMU_" #name, option, values, help, SETTING_KIND_##kind},
#include "support/settings.def"
#undef SETTING
};

static bool parse_choice(const char *choices, const char *text, uint64_t *position) {
  for (*position = 0; *choices; ++*position) {
    size_t length = strcspn(choices, "|");
    if (length == strlen(text) && strncmp(choices, text, length) == 0) return true;
    choices += length + (choices[length] == '|');
  }
  return false;
}

// Digits with an optional fraction; strtod would follow the program's locale.
static const char *parse_decimal(const char *text, double *value) {
  const char *start = text;
  for (*value = 0; isdigit((unsigned char)*text); text++) *value = *value * 10 + (*text - '0');
  if (*text == '.' && isdigit((unsigned char)text[1])) {
    double place = 1;
    for (text++; isdigit((unsigned char)*text); text++) *value += (*text - '0') * (place /= 10);
  }
  return text == start ? NULL : text;
}

static bool round_positive(double value, uint64_t *number) {
  if (value < 1 || value >= 0x1p63) return false;
  *number = (uint64_t)(value + 0.5);
  return true;
}

static bool parse_size(const char *text, uint64_t *bytes) {
  static const char prefixes[] = "KMGT";
  double value;
  const char *unit = parse_decimal(text, &value);
  if (!unit) return false;
  const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
  if (prefix) {
    value *= (double)(1ULL << (10 * (prefix - prefixes + 1)));
    unit += strcasecmp(unit + 1, "iB") == 0 ? 2 : 1;
  }
  return (!*unit || strcasecmp(unit, "B") == 0) && round_positive(value, bytes);
}

bool parse_seconds(const char *text, uint64_t *nanoseconds) {
  double value;
  const char *end = parse_decimal(text, &value);
  return end && !*end && round_positive(value * 1e9, nanoseconds);
}

static bool parse_whole(const char *text, uint64_t *number) {
  char *end;
  errno = 0;
  *number = strtoull(text, &end, 10);
  return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool parse(const SettingInfo *info, const char *text, uint64_t *number) {
  switch (info->kind) {
    case SETTING_KIND_CHOICE: return parse_choice(info->values, text, number);
    case SETTING_KIND_FLAG: return parse_choice("0|1", text, number);
    case SETTING_KIND_NUMBER: return parse_whole(text, number);
    case SETTING_KIND_COUNT: return parse_whole(text, number) && *number > 0;
    case SETTING_KIND_SIZE: return parse_size(text, number);
    case SETTING_KIND_SECONDS: return parse_seconds(text, number);
    default: return true;
  }
}

const char *setting_text(Setting setting) {
  const char *text = getenv(setting_info[setting].variable);
  return text && *text ? text : NULL;
}

uint64_t setting_number(Setting setting) {
  const char *text = setting_text(setting);
  uint64_t number = 0;
  return text && parse(&setting_info[setting], text, &number) ? number : 0;
}

bool setting_is(Setting setting, const char *choice) {
  uint64_t position;
  return parse_choice(setting_info[setting].values, choice, &position) &&
         position == setting_number(setting);
}

bool settings_check(void) {
  static const char *const expected[] = {
      [SETTING_KIND_CHOICE] = "one of ",
      [SETTING_KIND_FLAG] = "0 or 1",
      [SETTING_KIND_NUMBER] = "a whole number",
      [SETTING_KIND_COUNT] = "a whole number above 0",
      [SETTING_KIND_SIZE] = "a size such as 512M or 4G",
      [SETTING_KIND_SECONDS] = "a number of seconds above 0",
  };
  bool valid = true;
  for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
    const SettingInfo *info = &setting_info[setting];
    const char *text = setting_text(setting);
    uint64_t number;
    if (!text || parse(info, text, &number)) continue;
    message(MESSAGE_ERROR, "%s (--%s) is '%s'; it must be %s%s", info->variable, info->option, text,
            expected[info->kind], info->kind == SETTING_KIND_CHOICE ? info->values : "");
    valid = false;
  }
  return valid;
}
