// The limits on the size and nesting of what cuemu reads. docs/limits.md states them for users.
#ifndef CUEMU_SUPPORT_INPUT_LIMITS_H
#define CUEMU_SUPPORT_INPUT_LIMITS_H

enum {
  LARGEST_FILE_MIB = 1024, // any file that is read whole
  LARGEST_TEXT_MIB = 256,  // a source, a module's PTX, or a file of numbers
  LARGEST_LOAD_MIB = 2048, // memory for parsing a module, and again for lowering a kernel

  // A PTX module
  MAX_NESTING = 200, // braces, operands, and the entries and types of debug information
  LONGEST_PATH = 4096,
  MAX_DIMENSIONS = 8,
  LARGEST_INITIALISERS_MIB = 256, // all together

  // A kernel, with all that it calls
  MOST_INSTRUCTIONS = 1000000, // each item of a list of targets or arguments counts as one
  LARGEST_PARAMETERS = 32764,
  LARGEST_FRAME_MIB = 16,
  LARGEST_REGISTERS_MIB = 256, // of a warp

  DEEPEST_EXPRESSION = 100, // in the stepper
  MOST_NUMBERS = 1 << 25,   // in a file
};

#define MIB(count) ((unsigned long long)(count) << 20)

#endif
