// When a line or a launch is wasteful, and the sentence that says so.
#include <stdio.h>

#include "tools/profile/report.h"
#include "tools/watch/traffic.h"

// Below these, waste is normal: a stencil's reads straddle a sector, and edges idle a few lanes.
static const double WASTEFUL_RATIO = 1.5, DIVERGENT_SHARE = 0.25, WELL_USED_LANES = 0.9;

static const char SCATTERED[] = "neighbouring lanes use addresses that lie apart",
                  CONFLICT[] = "lanes want different words of one bank, and take turns";

static const struct {
  const char *access, *unit, *reason;
  double least_excess; // for each request
} kinds[COUNTER_COUNT] = {
    [GLOBAL_LOADS] = {"global loads", "sectors", SCATTERED, 2},
    [GLOBAL_STORES] = {"global stores", "sectors", SCATTERED, 2},
    [SHARED_LOADS] = {"shared loads", "wavefronts", CONFLICT, 0},
    [SHARED_STORES] = {"shared stores", "wavefronts", CONFLICT, 0},
    [CONSTANT_LOADS] = {"constant loads", "turns",
                        "constant memory serves a warp one address at a time", 0},
};

// Fewer than 32 where blocks are not whole warps.
static double lanes_launched(const Profile *profile) {
  return ratio_of(profile->threads_counted, profile->warps_counted);
}

bool advice_is_due(const Profile *profile, const ProfileLine *line, Counter counter) {
  const uint64_t *counts = line->counts;
  if (!counts[counter]) return false;
  if (counter == BRANCHES)
    return ratio_of(counts[DIVERGENT_BRANCHES], counts[BRANCHES]) >= DIVERGENT_SHARE &&
           active_lanes(profile->totals) < WELL_USED_LANES * lanes_launched(profile);
  if (!kinds[counter].access) return false;
  double taken = ratio_of(counts[counter + TAKEN], counts[counter]);
  double needed = ratio_of(counts[counter + NEEDED], counts[counter]);
  return taken >= WASTEFUL_RATIO * needed && taken - needed >= kinds[counter].least_excess;
}

// A whole number gets no decimals.
static int decimals_of(uint64_t part, uint64_t whole) { return part % whole != 0; }

bool advice_for_line(const Profile *profile, const ProfileLine *line, Counter counter, Text *text) {
  if (!advice_is_due(profile, line, counter)) return false;
  uint64_t requests = line->counts[counter];
  if (counter == BRANCHES) {
    text_printf(text,
                "warps split at %.0f%% of the branches here: "
                "some lanes sit idle while the others run",
                100 * ratio_of(line->counts[DIVERGENT_BRANCHES], requests));
    return true;
  }
  uint64_t taken = line->counts[counter + TAKEN], needed = line->counts[counter + NEEDED];
  text_printf(text, "%s take %.*f %s per request where %.*f would do: %s", kinds[counter].access,
              decimals_of(taken, requests), ratio_of(taken, requests), kinds[counter].unit,
              decimals_of(needed, requests), ratio_of(needed, requests), kinds[counter].reason);
  return true;
}

bool advice_for_shape(const Profile *profile, Text *text) {
  if (profile->shapes_differ || !profile->warps_counted ||
      lanes_launched(profile) >= WELL_USED_LANES * WARP_LANES)
    return false;
  unsigned threads = (unsigned)volume_of(profile->shape.block);
  text_printf(text,
              "a block of %u thread%s leaves %u lanes of %s empty: a multiple of 32 fills them",
              threads, threads == 1 ? "" : "s", WARP_LANES - threads % WARP_LANES,
              threads < WARP_LANES ? "its warp" : "its last warp");
  return true;
}
