// Lets the tool report however the program ends, and keeps track of what it has missed.
#ifndef CUEMU_TOOLS_WATCH_FINISH_H
#define CUEMU_TOOLS_WATCH_FINISH_H

#include "runtime/hook.h"
#include "tools/watch/tool.h"

void finish_prepare(const Tool *chosen, const Selection *its_selection, const ToolHost *host);
void finish_note_seen(SelectionSeen more);
void finish_note_launch_begin(void);
void finish_note_launch_end(const WatchedLaunch *launch, ExecStatus status);
void finish_note_call(const ApiCall *call);
// As ApiHook's.
int finish_tool(void);

#endif
