// Finds the first difference between two runs, and explains it.
#ifndef CUEMU_COMPARE_DIFFERENCE_H
#define CUEMU_COMPARE_DIFFERENCE_H

#include "tools/compare/recording.h"

// What the user says about the copies or managed allocations on a line, or a __managed__ variable.
typedef struct {
  const char *file; // the end of its path; null for any
  uint64_t line;
  const char *variable; // with neither this nor a line, the rule is for all of unknown type
  ElementLayout element;
} TypeRule;

typedef struct {
  Tolerance tolerance;
  bool compare_output;
  const TypeRule *rules;
  size_t rule_count;
} Criteria;

// The reference run comes first. Places are those of the second, whose sources are at hand.
typedef struct {
  const Recording *runs[2];
  const char *labels[2]; // such as "the GPU"
} RunPair;

// Returns 0 if they agree, EXIT_FINDINGS if not, or EXIT_FAILURE if there is nothing to compare;
// and says so.
int runs_compare(const RunPair *pair, const Criteria *criteria);

#endif
