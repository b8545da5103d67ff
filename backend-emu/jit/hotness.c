// Compiling takes processor time from the kernel itself, so `auto` waits until the interpreter has
// spent about what that will cost, or is clearly going to. Looking in the cache costs far less, and
// comes sooner.
#include "backend-emu/jit/hotness.h"

// Estimates in nanoseconds: a fixed part, and one for each operation.
#define LOOK_UP_TIME(operations) (1000000 + 10000ULL * (operations))
#define COMPILE_TIME(operations) (60000000 + 1500000ULL * (operations))

enum { LOOK_UP_FACTOR = 16 }; // times its cost

bool is_worth_looking_up(const Hotness *hotness) {
  return hotness->earlier_launches + hotness->this_launch + hotness->still_expected >=
         LOOK_UP_FACTOR * LOOK_UP_TIME(hotness->operations);
}

bool is_worth_compiling(const Hotness *hotness) {
  uint64_t cost = COMPILE_TIME(hotness->operations);
  // Earlier launches suggest that more will follow.
  if (hotness->earlier_launches >= cost * 3 / 4) return true;
  if (hotness->still_expected >= 4 * cost) return true;
  if (hotness->leaves_a_core_idle) return hotness->this_launch >= cost / 2;
  // Finished blocks have shown that the launch would end before the code paid for itself. That
  // stands until a slow block proves it wrong.
  return hotness->this_launch >= (hotness->has_finished_a_block ? 4 * cost : cost * 3 / 2);
}

bool is_worth_replanning(uint32_t operations, uint64_t lost) {
  return lost >= COMPILE_TIME(operations) / 8;
}
