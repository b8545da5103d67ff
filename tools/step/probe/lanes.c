// Where the lanes of a warp are, and why those that are not running wait.
#include <string.h>

#include "support/files.h"
#include "tools/step/probe/probe.h"

typedef enum {
  LANE_ACTIVE,
  LANE_REJOINS,      // the active lanes are bound to come to it
  LANE_OTHER_BRANCH, // they may not
  LANE_READY,        // no lane is active
  LANE_DONE,         // at the kernel's end
  LANE_SPINNING,
  LANE_AT_WARP_SYNC,
  LANE_AT_BARRIER,
  LANE_EXITED,
  LANE_NOT_STARTED,
} LaneState;

// Each is followed by the place, if there is one.
static const struct {
  const char *words, *style;
} wordings[] = {
    [LANE_ACTIVE] = {"active", STYLE_ACTIVE},
    [LANE_REJOINS] = {"waiting to rejoin", STYLE_WAITING},
    [LANE_OTHER_BRANCH] = {"on the other branch, waiting", STYLE_WAITING},
    [LANE_READY] = {"ready to run", STYLE_WAITING},
    [LANE_DONE] = {"done, and waiting to exit", STYLE_FAINT},
    [LANE_SPINNING] = {"spinning in a loop", STYLE_WAITING},
    [LANE_AT_WARP_SYNC] = {"waiting for the lanes in their mask", STYLE_WAITING},
    [LANE_AT_BARRIER] = {"waiting at the barrier", STYLE_WAITING},
    [LANE_EXITED] = {"exited", STYLE_FAINT},
    [LANE_NOT_STARTED] = {"not started", STYLE_FAINT},
};

typedef struct {
  LaneState state;
  SourcePlace place;
  uint32_t lanes;
} LaneGroup;

typedef struct {
  LaneGroup items[WARP_LANES];
  unsigned count;
} LaneGroups;

uint32_t lanes_in_warp(const WatchedBlock *block, unsigned warp) {
  unsigned threads = threads_in_block(block->launch) - warp * WARP_LANES;
  return threads >= WARP_LANES ? UINT32_MAX : (1U << threads) - 1;
}

uint32_t lanes_in_state(const WatchedBlock *block, unsigned warp, ThreadState state) {
  uint32_t lanes = 0;
  FOR_EACH_LANE (lane, lanes_in_warp(block, warp))
    lanes |= (uint32_t)(inspector->state(block, warp * WARP_LANES + lane) == state) << lane;
  return lanes;
}

uint32_t living_lanes(const WatchedBlock *block, unsigned warp) {
  return lanes_in_warp(block, warp) & ~lanes_in_state(block, warp, THREAD_EXITED) &
         ~lanes_in_state(block, warp, THREAD_NOT_STARTED);
}

static bool format_strided(Text *text, uint32_t members) {
  enum { FEWEST = 5 };
  if (lane_count(members) < FEWEST) return false;
  unsigned first = first_lane(members), stride = first_lane(members & (members - 1)) - first;
  unsigned expected = first;
  FOR_EACH_LANE (member, members) {
    if (member != expected) return false;
    expected += stride;
  }
  if (stride > 1) text_printf(text, "%u,%u,...,%u", first, first + stride, expected - stride);
  return stride > 1;
}

void format_set(Text *text, const char *noun, uint32_t members) {
  text_printf(text, "%s%s ", noun, lane_count(members) == 1 ? "" : "s");
  if (format_strided(text, members)) return;
  for (const char *comma = ""; members; comma = ",") {
    unsigned first = first_lane(members), last = first;
    while (last + 1 < WARP_LANES && members >> (last + 1) & 1) last++;
    text_printf(text, first == last ? "%s%u" : "%s%u-%u", comma, first, last);
    members &= (uint32_t)(UINT64_MAX << (last + 1));
  }
}

void format_thread(Text *text, const WatchedBlock *block, unsigned thread) {
  uint32_t index[3];
  thread_index_of(block->launch, thread, index);
  text_printf(text, "(%u,%u,%u)", index[0], index[1], index[2]);
}

static LaneState reason_to_wait(const SourceFrame *frame, uint32_t active) {
  if (!frame->call_depth && is_return(frame->call.at)) return LANE_DONE;
  if (!active) return LANE_READY;
  SourceFrame frames[MOST_FRAMES_SHOWN];
  unsigned leader = frame->thread / WARP_LANES * WARP_LANES + first_lane(active);
  unsigned count = source_backtrace(frame->block, leader, frames, COUNT_OF(frames));
  for (unsigned i = 0; i < count; i++)
    if (frames[i].call_depth == frame->call_depth &&
        frames[i].call.function == frame->call.function)
      return must_pass(frames[i].call.at, frame->call.at) ? LANE_REJOINS : LANE_OTHER_BRANCH;
  return LANE_OTHER_BRANCH;
}

static LaneGroup locate(const WatchedBlock *block, unsigned thread, uint32_t active) {
  static const LaneState states[] = {[THREAD_NOT_STARTED] = LANE_NOT_STARTED,
                                     [THREAD_RUNNING] = LANE_ACTIVE,
                                     [THREAD_BRANCHED] = LANE_OTHER_BRANCH,
                                     [THREAD_SPINNING] = LANE_SPINNING,
                                     [THREAD_AT_WARP_SYNC] = LANE_AT_WARP_SYNC,
                                     [THREAD_AT_BARRIER] = LANE_AT_BARRIER,
                                     [THREAD_EXITED] = LANE_EXITED};
  LaneGroup group = {states[inspector->state(block, thread)], {"", 0}, 1U << thread % WARP_LANES};
  SourceFrame frame;
  if (!lane_backtrace(block, thread, &frame, 1)) return group;
  group.place = (SourcePlace){frame.file, frame.line};
  if (group.state == LANE_OTHER_BRANCH) group.state = reason_to_wait(&frame, active);
  return group;
}

static bool is_same_situation(const LaneGroup *a, const LaneGroup *b) {
  return a->state == b->state && a->place.line == b->place.line &&
         strcmp(a->place.name, b->place.name) == 0;
}

// In the order of LaneState, then of their first lanes.
static LaneGroups group_lanes(const WatchedBlock *block, unsigned warp) {
  LaneGroups groups = {.count = 0};
  uint32_t active = lanes_in_state(block, warp, THREAD_RUNNING);
  FOR_EACH_LANE (lane, lanes_in_warp(block, warp)) {
    LaneGroup one = locate(block, warp * WARP_LANES + lane, active);
    unsigned at = 0;
    while (at < groups.count && !is_same_situation(&groups.items[at], &one)) at++;
    if (at < groups.count) {
      groups.items[at].lanes |= one.lanes;
      continue;
    }
    for (groups.count++; at && groups.items[at - 1].state > one.state; at--)
      groups.items[at] = groups.items[at - 1];
    groups.items[at] = one;
  }
  return groups;
}

// What `here` already says is left out.
static void format_situation(Text *text, const LaneGroup *group, const SourceFrame *here) {
  bool same_file = here && strcmp(here->file, group->place.name) == 0;
  text_add(text, wordings[group->state].words);
  if (!group->place.line ||
      (same_file && group->state == LANE_ACTIVE && here->line == group->place.line))
    return;
  if (same_file)
    text_printf(text, " at line %u", group->place.line);
  else
    text_printf(text, " at %s:%u", path_name(group->place.name), group->place.line);
}

void show_lane_groups(void) {
  SourceFrame here;
  bool located = focus_frame(&here);
  LaneGroups groups = group_lanes(focus.block, focus.warp);
  Text text = {0};
  for (const LaneGroup *group = groups.items; group < groups.items + groups.count; group++) {
    text_printf(&text, "    %s", wordings[group->state].style);
    FOR_EACH_LANE (lane, lanes_in_warp(focus.block, focus.warp))
      text_printf(&text, "%s%c", lane && lane % 8 == 0 ? " " : "",
                  group->lanes >> lane & 1 ? '#' : '.');
    text_add(&text, STYLE_OFF "  ");
    format_set(&text, "lane", group->lanes);
    text_add(&text, " ");
    format_situation(&text, group, located ? &here : NULL);
    text_add(&text, "\n");
  }
  tell("%s", text_string(&text));
  text_free(&text);
}

void show_each_lane(void) {
  uint32_t active = lanes_in_state(focus.block, focus.warp, THREAD_RUNNING);
  Text text = {0};
  text_add(&text, "   lane  threadIdx\n");
  FOR_EACH_LANE (lane, lanes_in_warp(focus.block, focus.warp)) {
    unsigned thread = focus.warp * WARP_LANES + lane;
    LaneGroup one = locate(focus.block, thread, active);
    Text index = {0};
    format_thread(&index, focus.block, thread);
    text_printf(&text, "%s %4u  %-12s %s", lane == focus.lane ? "=>" : "  ", lane,
                text_string(&index), wordings[one.state].style);
    format_situation(&text, &one, NULL);
    text_add(&text, STYLE_OFF "\n");
    text_free(&index);
  }
  tell("%s", text_string(&text));
  text_free(&text);
}

static void format_warp(Text *text, const WatchedBlock *block, unsigned warp) {
  LaneGroups groups = group_lanes(block, warp);
  for (unsigned i = 0; i < groups.count; i++) {
    if (i) text_add(text, "; ");
    if (groups.count > 1) format_set(text, "lane", groups.items[i].lanes);
    if (groups.count > 1) text_add(text, " ");
    format_situation(text, &groups.items[i], NULL);
  }
}

// Warps that are alike share a line.
void format_warps(Text *text, const WatchedBlock *block, unsigned marked_warp) {
  Text texts[WARP_LANES] = {0};
  unsigned count = warps_in_block(block->launch);
  for (unsigned warp = 0; warp < count; warp++) format_warp(&texts[warp], block, warp);
  for (uint32_t left = (uint32_t)((1ULL << count) - 1), alike; left; left &= ~alike) {
    unsigned first = first_lane(left);
    alike = 1U << first;
    FOR_EACH_LANE (warp, left)
      if (first != marked_warp && warp != marked_warp &&
          strcmp(text_string(&texts[warp]), text_string(&texts[first])) == 0)
        alike |= 1U << warp;
    text_add(text, first == marked_warp ? "=> " : "   ");
    format_set(text, "warp", alike);
    text_printf(text, ": %s\n", text_string(&texts[first]));
  }
  for (unsigned warp = 0; warp < count; warp++) text_free(&texts[warp]);
}

void show_warps(void) {
  Text text = {0};
  format_warps(&text, focus.block, focus.warp);
  tell("%s", text_string(&text));
  text_free(&text);
}
