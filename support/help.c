// Lays out the commands' --help.
#include "support/help.h"

#include <string.h>

enum { TERM_WIDTH = 32, LINE_WIDTH = 100 };

void help_print(FILE *stream, const char *term, const char *text) {
  int margin = *term ? fprintf(stream, "  %-*s  ", TERM_WIDTH, term) : 0, column = margin;
  if (!*term) fputc('\n', stream);
  while (*text) {
    int length = (int)strcspn(text, " ");
    if (column > margin && column + 1 + length > LINE_WIDTH) {
      fprintf(stream, "\n%*s", margin, "");
      column = margin;
    }
    column += fprintf(stream, "%s%.*s", column > margin ? " " : "", length, text);
    text += length + (text[length] == ' ');
  }
  fputc('\n', stream);
}
