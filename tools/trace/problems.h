// The emulator's faults and the checker's findings, with the step at which each happened.
#ifndef CUEMU_TOOLS_TRACE_PROBLEMS_H
#define CUEMU_TOOLS_TRACE_PROBLEMS_H

#include "tools/trace/recording.h"

void problem_add_fault(const FaultEvent *event);
void problem_add_block_fault(const WatchedBlock *block, const char *message);
void problem_add_finding(const ToolFinding *finding);
void problems_pack(Json *json);

#endif
