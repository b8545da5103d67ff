// The CUEMU_* variables of settings.def. They are read from the environment at each call; an empty
// value counts as unset.
#ifndef CUEMU_SUPPORT_SETTINGS_H
#define CUEMU_SUPPORT_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define SETTING(name, option, kind, values, help) SETTING_##name,
#include "support/settings.def"
#undef SETTING
  SETTING_COUNT
} Setting;

typedef enum {
  SETTING_KIND_TEXT,
  SETTING_KIND_LIST,    // with commas; its option may be given several times
  SETTING_KIND_CHOICE,  // as a number: the position in the list
  SETTING_KIND_FLAG,    // 0 or 1
  SETTING_KIND_NUMBER,  // 0 or more
  SETTING_KIND_COUNT,   // 1 or more
  SETTING_KIND_SIZE,    // as a number: bytes
  SETTING_KIND_SECONDS, // as a number: nanoseconds
} SettingKind;

typedef struct {
  const char *variable, *option, *values, *help;
  SettingKind kind;
} SettingInfo;

extern const SettingInfo setting_info[SETTING_COUNT];

// Null when unset.
const char *setting_text(Setting setting);
// 0 when unset or invalid.
uint64_t setting_number(Setting setting);
// Whether a CHOICE has this value, set or by default.
bool setting_is(Setting setting, const char *choice);

// As for a variable of kind SECONDS.
bool parse_seconds(const char *text, uint64_t *nanoseconds);

// Prints an error for each variable with an invalid value, and returns whether all were valid.
bool settings_check(void);

#endif
