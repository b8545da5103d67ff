// Which lines of a file of numbers are comments.
#ifndef CUEMU_LAUNCH_COMMENTS_H
#define CUEMU_LAUNCH_COMMENTS_H

#include <stddef.h>

// \a stands for a space that does not break, which may group digits and so never separates.
#define BLANKS " \t\a"

typedef enum {
  LINE_BLANK,
  LINE_COMMENT,
  LINE_HASHES, // ####: a ruled line, or a number that was too wide for its column
  LINE_ROW,
} LineKind;

// The line ends at a newline or a NUL.
LineKind kind_of_line(const char *line);
// The length of the spreadsheet's error value that the text starts with, or 0.
size_t error_length(const char *text);

#endif
