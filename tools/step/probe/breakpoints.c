// Whether a warp has come to a breakpoint, and for which lanes its condition holds.
#include <stdlib.h>
#include <string.h>

#include "support/demangle.h"
#include "tools/step/probe/probe.h"

typedef struct Breakpoint {
  uint32_t number, line;
  char *name;
  Expression condition; // without a root if there is none
  struct Breakpoint *next;
} Breakpoint;

static Breakpoint *breakpoints;

void breakpoint_add(const Packet *packet) {
  Breakpoint *added = must_have(calloc(1, sizeof *added)), **link = &breakpoints;
  added->number = packet->number;
  added->line = packet->place.line;
  added->name = must_have(strdup(packet->place.name));
  if (*packet->text) expression_parse(&added->condition, packet->text);
  while (*link) link = &(*link)->next;
  *link = added;
}

void breakpoint_remove(uint32_t number) {
  Breakpoint **link = &breakpoints;
  while (*link && (*link)->number != number) link = &(*link)->next;
  Breakpoint *removed = *link;
  if (!removed) return;
  *link = removed->next;
  expression_free(&removed->condition);
  free(removed->name);
  free(removed);
}

bool place_is_here(SourcePlace place, const PtxInstruction *instruction, const Stop *stop) {
  char plain[PLAIN_NAME_SIZE];
  if (place.line)
    return stop->starts_line && place.line == instruction->user_line &&
           path_matches(place.name, instruction->user_file);
  return stop->starts_function &&
         name_matches(place.name, stop->function ? stop->function->function
                                                 : demangle(instruction->function->name, plain));
}

// A condition that has no value stops the warp too, or a mistake in it would go unnoticed.
static uint32_t test_condition(const Breakpoint *breakpoint, const WarpEvent *event, Text *remark) {
  Evaluation e = {0};
  uint32_t holding = 0, failing = 0;
  FOR_EACH_LANE (lane, event->lanes) {
    SourceFrame frame;
    bool truth = false;
    if (!source_backtrace(event->block, event->warp * WARP_LANES + lane, &frame, 1)) continue;
    if (evaluate_truth(&e, &frame, breakpoint->condition.root, &truth))
      holding |= (uint32_t)truth << lane;
    else
      failing |= 1U << lane;
  }
  zone_free(&e.zone);
  if (!holding && !failing) return 0;
  text_add(remark, holding ? ": the condition holds in " : ": the condition has no value in ");
  format_set(remark, "lane", holding ? holding : failing);
  if (!holding) text_printf(remark, ": %s", e.problem);
  return holding ? holding : failing;
}

uint32_t breakpoints_hit(const WarpEvent *event, const Stop *stop, Text *reason,
                         bool *singles_out) {
  uint32_t stopped = 0;
  for (const Breakpoint *point = breakpoints; point; point = point->next) {
    if (!place_is_here((SourcePlace){point->name, point->line}, event->instruction, stop)) continue;
    Text remark = {0};
    uint32_t lanes = point->condition.root ? test_condition(point, event, &remark) : event->lanes;
    if (lanes) {
      tell_front(PACKET_HIT, point->number);
      text_printf(reason, STYLE_BOLD "Breakpoint %u" STYLE_OFF "%s\n", point->number,
                  text_string(&remark));
    }
    if (lanes && (!stopped || lanes != event->lanes)) stopped = lanes;
    text_free(&remark);
  }
  *singles_out = stopped && stopped != event->lanes;
  return stopped;
}
