// When to stop. A command that resumes sets a goal, and each instruction is held against it.
//
// The stepper never steers: warps run in the emulator's order, and a goal only waits for its own.
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "tools/step/probe/probe.h"

enum { INSTRUCTIONS_BETWEEN_LOOKS = 1 << 14, LONGEST_WAIT_FOR_A_LINE = 1000 };

typedef enum {
  GOAL_NONE,
  GOAL_ANY_LINE,
  // The rest are for one warp.
  GOAL_STEP,
  GOAL_NEXT,
  GOAL_RETURN,
  GOAL_KERNEL_END,
  GOAL_PLACE, // of `advance`
  GOAL_SEEK,  // the line at which the focus was, in another warp
} GoalKind;

// The line that one of the warp's calls was at.
typedef struct {
  uint64_t depth;
  SourcePlace place;
} Mark;

static struct {
  GoalKind kind;
  uint32_t repeats; // steps left to take, or breakpoints to pass
  WarpName warp;
  unsigned chosen_lane;
  SourcePlace place;
  Mark marks[MOST_FRAMES_SHOWN]; // the outermost first
  unsigned mark_count;
  const PtxInstruction *from;
  bool has_left;       // `from`, so that coming to it again is a round of a loop
  bool has_run;        // any instruction of the warp
  uint32_t overtakers; // the block's other warps that have run
  bool passed_barrier;
  LaneTable results; // of the function that is being finished
} goal;

static struct {
  const WatchedBlock *block;
  unsigned warp;
  uint64_t count;
} latest; // instruction

uint64_t instructions_seen(void) { return latest.count; }

static void set_goal(GoalKind kind, uint32_t repeats) {
  free((char *)goal.place.name);
  table_free(&goal.results);
  memset(&goal, 0, sizeof goal);
  goal.kind = kind;
  goal.repeats = repeats;
  goal.chosen_lane = NO_LANE;
}

static void set_goal_place(SourcePlace place) {
  goal.place = (SourcePlace){must_have(strdup(place.name)), place.line};
}

// The warp steps from where its active lanes are, whichever lane is being looked at.
static void aim_at_focus(GoalKind kind, uint32_t repeats) {
  set_goal(kind, repeats);
  goal.warp = name_of_warp(focus.block, focus.warp);
  goal.chosen_lane = focus.chosen_lane;
  goal.has_run = true;
  uint32_t active = lanes_in_state(focus.block, focus.warp, THREAD_RUNNING);
  SourceFrame frames[MOST_FRAMES_SHOWN];
  unsigned lane = active && kind != GOAL_RETURN ? first_lane(active) : focus.lane;
  goal.mark_count =
      lane_backtrace(focus.block, focus.warp * WARP_LANES + lane, frames, COUNT_OF(frames));
  for (unsigned i = 0; i < goal.mark_count; i++)
    goal.marks[goal.mark_count - 1 - i] =
        (Mark){depth_of(&frames[i]), {frames[i].file, frames[i].line}};
  goal.from = goal.mark_count ? frames[0].call.at : NULL;
  goal.has_left = latest.block == focus.block && latest.warp == focus.warp;
}

static void aim_at_return(void) {
  aim_at_focus(GOAL_RETURN, 1);
  goal.mark_count -= focus.level < goal.mark_count ? focus.level : goal.mark_count;
  if (goal.mark_count <= 1) goal.kind = GOAL_KERNEL_END;
}

bool resume(const Packet *command) {
  if (command->command == COMMAND_CONTINUE) {
    set_goal(GOAL_NONE, command->number);
  } else if (!focus.block) {
    set_goal(GOAL_ANY_LINE, 1);
  } else if (command->command == COMMAND_FINISH) {
    aim_at_return();
  } else if (command->command == COMMAND_ADVANCE) {
    aim_at_focus(GOAL_PLACE, 1);
    set_goal_place(command->place);
  } else {
    aim_at_focus(command->command == COMMAND_STEP ? GOAL_STEP : GOAL_NEXT, command->number);
  }
  return true;
}

bool seek(WarpName warp, unsigned lane) {
  SourceFrame frame;
  if (launch_has_failed() || !focus_frame(&frame)) {
    decline("that warp has not started, and this launch cannot get to it");
    return false;
  }
  set_goal(GOAL_SEEK, 1);
  goal.warp = warp;
  goal.chosen_lane = lane;
  set_goal_place((SourcePlace){frame.file, frame.line});
  return true;
}

static void mention_overtakers(void) {
  if (!goal.overtakers || goal.kind == GOAL_SEEK) return;
  Text warps = {0};
  format_set(&warps, "warp", goal.overtakers);
  tell(STYLE_FAINT "Meanwhile %s ran%s." STYLE_OFF "\n", text_string(&warps),
       goal.passed_barrier ? ", and the whole block came to the barrier" : "");
  text_free(&warps);
}

void stop_in_warp(const WatchedBlock *block, unsigned warp, unsigned lane, const char *reason) {
  bool is_goal = goal.kind >= GOAL_STEP && is_warp(goal.warp, block, warp);
  announce_launch(block->launch);
  if (is_goal) mention_overtakers();
  if (*reason) tell("%s", reason);
  focus_on(block, warp, lane == NO_LANE && is_goal ? goal.chosen_lane : lane);
  if (lane == NO_LANE) focus_on_active_lane();
  show_focus(*reason || !is_goal || goal.kind == GOAL_SEEK);
  if (!*reason && is_goal && goal.repeats > 1 && !is_interrupted(true))
    aim_at_focus(goal.kind, goal.repeats - 1);
  else
    converse();
  focus.block = NULL;
}

// Printing nothing is the commonest surprise in stepping.
static void explain_printf(const PtxInstruction *instruction) {
  static bool explained;
  if (explained || strcmp(instruction->opcode, "call") != 0) return;
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    explained |= instruction->operands[i].kind == PTX_FUNCTION &&
                 strcmp(instruction->operands[i].function->name, "vprintf") == 0;
  if (explained)
    tell(STYLE_FAINT
         "As on a GPU, printf's text appears when the host next waits for the kernel." STYLE_OFF
         "\n");
}

static void note_results(const WarpEvent *event) {
  const PtxFunction *function = event->instruction->function;
  if (!function->debug || function->results.count != 1) return;
  FOR_EACH_LANE (lane, event->lanes) {
    SourceFrame frame;
    if (!source_backtrace(event->block, event->warp * WARP_LANES + lane, &frame, 1)) continue;
    DebugPlace place = {.range = {0, UINT32_MAX}, .variable = function->results.items[0]};
    DebugVariable result = {.type = function->debug->result, .places = {&place, 1, 1}};
    table_put(&goal.results, lane, &frame, value_of_variable(&frame, &result),
              (ValueStyle){.pointer = format_pointer});
  }
}

static bool has_returned(const WarpEvent *event, const Stop *at) {
  uint64_t depth = goal.marks[goal.mark_count - 1].depth;
  if (depth == depth_at(event->call_depth, 0) && is_return(event->instruction)) note_results(event);
  return depth_at(event->call_depth, at->inline_depth) < depth;
}

// Coming back from a call to the middle of the caller's line is no new line.
static bool is_new_line(const WarpEvent *event, const Stop *at) {
  uint64_t depth = depth_at(event->call_depth, at->inline_depth);
  while (goal.mark_count && goal.marks[goal.mark_count - 1].depth > depth) goal.mark_count--;
  if (!goal.mark_count) return true;
  const Mark *mark = &goal.marks[goal.mark_count - 1];
  if (depth > mark->depth) return goal.kind == GOAL_STEP;
  if (event->instruction == goal.from && goal.has_left) return true;
  goal.has_left |= event->instruction == goal.from;
  return event->instruction->user_line != mark->place.line ||
         strcmp(event->instruction->user_file, mark->place.name) != 0;
}

bool ends_warp(const WarpEvent *event) {
  return !event->call_depth && event->lanes == event->alive && is_return(event->instruction) &&
         event->instruction->guard == PTX_NONE;
}

static bool reaches_goal(const WarpEvent *event, const Stop *at, Text *reason) {
  switch (goal.kind) {
    case GOAL_RETURN: return has_returned(event, at);
    case GOAL_KERNEL_END: return ends_warp(event);
    case GOAL_PLACE:
    case GOAL_SEEK:
      if (place_is_here(goal.place, event->instruction, at)) return true;
      if (!ends_warp(event)) return false;
      if (goal.place.line)
        text_printf(reason, "The warp did not come to %s:%u.\n", path_name(goal.place.name),
                    goal.place.line);
      else
        text_printf(reason, "The warp did not call %s.\n", goal.place.name);
      return true;
    default: return is_new_line(event, at);
  }
}

static void give_up_on_finished_warp(void) {
  tell("Warp %u of block (%u,%u,%u) has finished.\n", goal.warp.warp, goal.warp.block[0],
       goal.warp.block[1], goal.warp.block[2]);
  set_goal(GOAL_ANY_LINE, 1);
}

static void see_other_warp(const WarpEvent *event) {
  latest.block = event->block;
  latest.warp = event->warp;
  if (goal.kind < GOAL_STEP || !is_warp(goal.warp, event->block, goal.warp.warp)) return;
  if (event->warp == goal.warp.warp)
    goal.has_run = true;
  else if (goal.has_run && !living_lanes(event->block, goal.warp.warp))
    give_up_on_finished_warp();
  else
    goal.overtakers |= 1U << event->warp;
}

void see_barrier_release(WatchedBlock *block, uint32_t barrier) {
  (void)barrier;
  goal.passed_barrier |= is_warp(goal.warp, block, goal.warp.warp);
}

void see_block_end(const WatchedBlock *block) {
  if (latest.block == block) latest.block = NULL;
  if (goal.kind >= GOAL_STEP && !launch_has_failed() && is_warp(goal.warp, block, goal.warp.warp))
    give_up_on_finished_warp();
}

void see_launch_end(const WatchedLaunch *launch, ExecStatus status) {
  if (goal.kind >= GOAL_STEP && goal.warp.launch == launch->number) set_goal(GOAL_ANY_LINE, 1);
  if (goal.kind == GOAL_ANY_LINE && launch_was_announced(launch))
    tell("The launch of %s has %s.\n", launch->kernel->plain_name,
         status == EXEC_OK ? "finished" : "failed");
}

// An empty endless loop has no instruction at which it may stop.
static bool stops_for_interrupt(const WarpEvent *event, const Stop *at) {
  static unsigned waited;
  if (!is_interrupted(latest.count % INSTRUCTIONS_BETWEEN_LOOKS == 0)) return false;
  if (!at->starts_line && ++waited < LONGEST_WAIT_FOR_A_LINE) return false;
  waited = 0;
  SourceFrame frame;
  if (!source_backtrace(event->block, event->warp * WARP_LANES + first_lane(event->lanes), &frame,
                        1))
    return false;
  stop_in_warp(event->block, event->warp, NO_LANE, STYLE_BOLD "Interrupted" STYLE_OFF "\n");
  return true;
}

// While one warp is being stepped, the others pass their breakpoints.
static void consider_stop(const WarpEvent *event, const Stop *at, bool is_goal) {
  Text reason = {0};
  unsigned lane = NO_LANE;
  bool stops = watchpoints_hit(event, &reason, &lane), singles_out = false;
  if (at->starts_line && (goal.kind < GOAL_STEP || (is_goal && goal.kind != GOAL_SEEK))) {
    uint32_t lanes = breakpoints_hit(event, at, &reason, &singles_out);
    if (singles_out) lane = first_lane(lanes);
    if (lanes && (goal.kind != GOAL_NONE || goal.repeats-- <= 1)) stops = true;
  }
  if (is_goal && reaches_goal(event, at, &reason)) {
    stops = true;
    if (goal.results.lanes)
      table_format(&reason, &goal.results, "Returned value", UINT32_MAX, (TableStyle){0});
  }
  if (stops || goal.kind == GOAL_ANY_LINE)
    stop_in_warp(event->block, event->warp, lane, text_string(&reason));
  text_free(&reason);
}

void see_instruction(const WarpEvent *event) {
  latest.count++;
  if (event->block != latest.block || event->warp != latest.warp) see_other_warp(event);
  const Stop *at = stop_at(event);
  if (stops_for_interrupt(event, at)) return;
  bool is_goal = goal.kind >= GOAL_STEP && is_warp(goal.warp, event->block, event->warp);
  if (at->allowed) consider_stop(event, at, is_goal);
  if (is_goal && goal.kind <= GOAL_NEXT) explain_printf(event->instruction);
}
