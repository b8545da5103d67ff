// Reads a table of numbers as editors and spreadsheets save it. What could be read in two ways is
// refused, with its line.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "cc/strings.h"
#include "cli/launch/values.h"
#include "support/message.h"
#include "support/text_file.h"

typedef struct {
  const char *text;
  unsigned line;
} Cell;

typedef struct {
  const char *path;
  FileOptions options;
  char separator; // a space stands for any run of blanks
  Cell *cells;
  size_t count, columns;
  size_t indent; // empty columns before the first
} Table;

#define REFUSE(table, line, ...)                                                                   \
  (message_at(MESSAGE_ERROR, (table)->path, line, __VA_ARGS__), false)

// With plain blanks and minus signs; null if it is not text.
static char *decode(Text raw) {
  static const char *const plainer[][2] = {
      {"\xef\xbb\xbf", ""},
      {"\xc2\xa0", "\a"},
      {"\xe2\x80\xaf", "\a"},
      {"\xe2\x88\x92", "-"},
  };
  Text text = {0};
  const char *at = text_string(&raw), *end = at + raw.length;
  while (*at) {
    size_t i = *at >= ' ' && *at <= '~' ? COUNT_OF(plainer) : 0;
    while (i < COUNT_OF(plainer) && !starts_with(at, plainer[i][0])) i++;
    bool replaced = i < COUNT_OF(plainer);
    text_append(&text, replaced ? plainer[i][1] : at, replaced ? strlen(plainer[i][1]) : 1);
    at += replaced ? strlen(plainer[i][0]) : 1;
  }
  bool is_text = at == end;
  text_free(&raw);
  char *decoded = string_take(&text);
  return is_text ? decoded : NULL;
}

// decode makes \a of a space that does not break, which may group digits and so never separates.
static const char blanks[] = " \t\a";

static char *trim(char *text) {
  text += strspn(text, blanks);
  for (char *end = text + strlen(text); end > text && strchr(blanks, end[-1]);) *--end = '\0';
  return text;
}

static char separator_of(const Table *table, const char *line) {
  for (const char *mark = table->options.decimal_comma ? ";|\t" : ";|\t,"; *mark; mark++)
    for (const char *at = strchr(line, *mark); at; at = strchr(at + 1, *mark)) {
      // Tabs may also just indent, pad a comma or end a line.
      bool pads =
          at == line + strspn(line, " ") || strchr(",\t ", at[-1]) || !at[strspn(at, blanks)];
      if (*mark != '\t' || !pads) return *mark;
    }
  return ' ';
}

// Cuts up the line. Empty cells at its end are dropped.
static Words split(char *line, char separator) {
  Words cells = {0};
  const char *stops = separator == ' ' ? " \t" : (char[]){separator, '\0'};
  for (char *at = line, *next; at; at = next) {
    at += strspn(at, separator == '\t' ? " " : blanks);
    char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    next = strpbrk(closing ? closing : at, stops);
    if (next) *next++ = '\0';
    if (closing && !*trim(closing + 1)) {
      *closing = '\0';
      at++;
    }
    words_add(&cells, trim(at));
  }
  while (cells.count && !*cells.items[cells.count - 1]) cells.count--;
  return cells;
}

// A number that is mistyped, or has a unit, must not pass for a heading.
static bool is_heading(const Words *cells) {
  for (size_t i = 0; i < cells->count; i++)
    if (is_number(cells->items[i])) return false;
  const char *first = *cells->items;
  for (size_t i = 1; !*first; i++) first = cells->items[i];
  return !isdigit((unsigned char)first[strspn(first, "+-.,([{$")]);
}

static bool add_row(Table *table, const Words *cells, unsigned line) {
  size_t indent = 0;
  while (!*cells->items[indent] && (!table->count || indent < table->indent)) indent++;
  if (!table->count) {
    table->indent = indent;
    table->columns = cells->count - indent;
  }
  for (size_t i = indent; i < cells->count; i++) {
    if (!*cells->items[i]) return REFUSE(table, line, "column %zu is empty", i + 1);
    table->cells = grow_array(table->cells, table->count, sizeof *table->cells);
    table->cells[table->count++] = (Cell){cells->items[i], line};
  }
  if (cells->count - indent != table->columns)
    return REFUSE(table, line, "this row has %zu value%s, but line %u has %zu",
                  cells->count - indent, cells->count - indent == 1 ? "" : "s", table->cells->line,
                  table->columns);
  if (indent == table->indent) return true;
  return REFUSE(table, line, "this row starts in another column than line %u", table->cells->line);
}

static bool read_rows(Table *table, char *text) {
  char *next;
  for (unsigned line = 1; text; text = next, line++) {
    if ((next = strchr(text, '\n'))) *next++ = '\0';
    const char *start = text + strspn(text, blanks);
    // A spreadsheet's error values begin with # too.
    bool is_error = is_listed(start, "#N/A* #DIV/0!* #VALUE!* #REF!* #NUM!* #NAME?*");
    if ((*start == '#' && !is_error) || *start == '%' || starts_with(start, "//")) continue;
    if (!table->count) table->separator = separator_of(table, text);
    Words cells = split(text, table->separator);
    if (!cells.count) continue;
    if (!table->count && !is_error && is_heading(&cells))
      message_at(MESSAGE_NOTE, table->path, line, "this line is taken for a heading, and skipped");
    else if (!add_row(table, &cells, line))
      return false;
  }
  return table->count || REFUSE(table, 0, "the file has no numbers");
}

// As in 1,234.
static bool may_group_thousands(const char *text) {
  text += strspn(text, "+-");
  size_t before = strspn(text, "0123456789");
  return *text != '0' && before >= 1 && before <= 3 && text[before] == ',' &&
         strspn(text + before + 1, "0123456789") == 3 && strchr(",.", text[before + 4]);
}

static bool shows_decimal_commas(const Table *table) {
  for (size_t i = 0; i < table->count; i++)
    if (strchr(table->cells[i].text, ',') && !may_group_thousands(table->cells[i].text))
      return true;
  return false;
}

static bool read_cell(const Table *table, Cell cell, ElementType type, unsigned char *bytes) {
  char *text = string_copy(cell.text, strlen(cell.text)), *comma = strchr(text, ',');
  if (comma && table->options.decimal_comma) *comma = '.';
  const char *problem = NULL;
  if (table->options.decimal_comma && strchr(cell.text, '.'))
    problem = "has a point, but the file's decimal mark is a comma";
  else if (!table->options.decimal_comma && may_group_thousands(text))
    problem = "is ambiguous; remove the commas if they group thousands, or give --decimal-comma";
  else if (!(problem = number_read(text, type, bytes)))
    return true;
  memcpy(text, cell.text, strlen(cell.text) + 1);
  for (char *at = text; *at; at++)
    if (iscntrl((unsigned char)*at)) *at = ' ';
  return REFUSE(table, cell.line, "'%.60s' %s", text, problem);
}

bool values_read_file(const char *path, FileOptions options, Values *values) {
  Table table = {.path = path, .options = options};
  Text raw = {0};
  if (!text_file_read(path, &raw)) {
    message(MESSAGE_ERROR, "cannot read '%s': %s", path, strerror(errno));
    return false;
  }
  char *text = decode(raw);
  if (!text) return REFUSE(&table, 0, "this is not a text file; save it as CSV");
  if (!read_rows(&table, text)) return false;
  table.options.decimal_comma |= shows_decimal_commas(&table);

  values->count = table.count;
  values->bytes = allocate(values_size(values));
  size_t rows = table.count / table.columns, size = type_info[values->type].size;
  for (size_t i = 0; i < table.count; i++) {
    size_t place = options.column_major ? i % table.columns * rows + i / table.columns : i;
    if (!read_cell(&table, table.cells[i], values->type, values->bytes + place * size))
      return false;
  }
  return true;
}
