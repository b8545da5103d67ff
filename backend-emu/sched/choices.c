// Every choice that CUEMU_SEED makes: the order of a launch's groups, of the blocks in a group, and
// of a block's warps in each round. Each is a pure function of the seed and of where the run is, so
// on one worker the seed alone replays a run. Without a seed, everything goes in index order.
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend-emu/sched/scheduler.h"
#include "support/printf_mark.h"
#include "support/settings.h"

static bool is_seeded, may_mark_output;
static uint64_t program_seed;

void choices_configure(void) {
  is_seeded = setting_text(SETTING_SEED);
  program_seed = setting_number(SETTING_SEED);
  may_mark_output = getenv(PRINTF_MARK_VARIABLE);
}

// A permutation of 0 to count - 1: a bijection on the enclosing power of two, repeated until it
// lands in range.
static uint64_t shuffled(uint64_t number, uint64_t count, uint64_t seed) {
  if (count == 1) return 0;
  unsigned bits = 64 - (unsigned)__builtin_clzll(count - 1);
  uint64_t mask = UINT64_MAX >> (64 - bits);
  do {
    for (uint64_t round = 1; round <= 4; round++) {
      uint64_t key = mix_bits(mix_bits(seed, round), round);
      number = (number * (key | 1) + (key >> 32)) & mask;
      number ^= number >> (bits + 1) / 2;
    }
  } while (number >= count);
  return number;
}

static uint64_t choose_block(const Launch *launch, uint64_t number) {
  uint64_t size = launch->group_blocks, group = number / size;
  return shuffled(group, launch->block_count / size, launch->seed) * size +
         shuffled(number % size, size, launch->seed + group);
}

static void choose_warps(const Block *block, uint8_t indices[MAX_WARPS]) {
  const Launch *launch = block->launch;
  uint64_t seed = mix_bits(mix_bits(launch->seed, block->number), block->epoch);
  for (unsigned i = 0; i < launch->warp_count; i++)
    indices[i] = (uint8_t)shuffled(i, launch->warp_count, seed);
}

static bool output_is_marked(void) {
  const char *path = getenv(PRINTF_MARK_VARIABLE);
  struct stat named, output;
  return path && stat(path, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

void choices_prepare(Launch *launch) {
  static const RunOrder seeded = {choose_block, choose_warps};
  launch->marks_printf = may_mark_output && output_is_marked();
  if (!is_seeded) return;
  launch->order = &seeded;
  launch->seed = mix_bits(program_seed, launch->id << 32);
}
