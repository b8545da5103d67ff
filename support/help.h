// Lays out the commands' --help.
#ifndef CUEMU_SUPPORT_HELP_H
#define CUEMU_SUPPORT_HELP_H

#include <stdio.h>

// Prints the term with its text beside it, in wrapped lines. An empty term starts a paragraph.
void help_print(FILE *stream, const char *term, const char *text);

#endif
