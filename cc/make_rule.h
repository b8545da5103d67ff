// Reads and writes the rules that tell make which files an output needs.
#ifndef CUEMU_CC_MAKE_RULE_H
#define CUEMU_CC_MAKE_RULE_H

#include "cc/strings.h"

// The files after the colon of the first rule.
Words make_rule_read(const char *rule);
// `target` is in make's syntax already. With `empty_targets`, each file but the first gets a rule
// of its own, so that deleting a header does not stop make.
const char *make_rule_write(const char *target, const Words *files, bool empty_targets);
const char *make_rule_escape(const char *path);

#endif
