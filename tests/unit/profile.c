// The rules for a warp's sectors and wavefronts.
#include <check.h>
#include <stdlib.h>

#include "support/text.h"
#include "tools/watch/traffic.h"

#define ALL UINT32_MAX

// Lane l's address is start + l / run % period * stride.
typedef struct {
  unsigned size, start, stride, run, period;
  uint32_t lanes;
  unsigned sectors, sectors_needed, load_wavefronts, store_wavefronts;
} Example;

static const Example examples[] = {
    {4, 0, 4, 1, 32, ALL, 4, 4, 1, 1},          // side by side
    {4, 12, 4, 1, 32, ALL, 5, 4, 1, 1},         // and off a sector's start
    {4, 0, 8, 1, 32, ALL, 8, 4, 2, 2},          // every other word
    {4, 0, 12, 1, 32, ALL, 12, 4, 1, 1},        // an odd stride meets every bank
    {4, 0, 128, 1, 32, ALL, 32, 4, 32, 32},     // a column of a tile
    {4, 0, 132, 1, 32, ALL, 32, 4, 1, 1},       // and of a padded one
    {4, 0, 0, 1, 32, ALL, 1, 1, 1, 1},          // a broadcast
    {4, 0, 128, 16, 32, ALL, 2, 1, 2, 2},       // two broadcasts from one bank
    {4, 0, 128, 1, 32, 0x80000101, 3, 1, 3, 3}, // idle lanes ask for nothing
    {4, 0, 4, 1, 32, 0, 0, 0, 0, 0},
    {1, 0, 1, 1, 32, ALL, 1, 1, 1, 1}, // bytes of one word do not conflict
    {2, 0, 64, 1, 32, ALL, 32, 2, 16, 16},
    {8, 0, 8, 1, 32, ALL, 8, 8, 2, 2},     // by halves of the warp
    {8, 0, 8, 1, 32, 0xffff, 4, 4, 1, 1},  // of which an idle one is free
    {8, 0, 16, 1, 32, ALL, 16, 8, 4, 4},   // and each has its own conflicts
    {8, 0, 8, 1, 16, ALL, 4, 4, 2, 2},     // the halves share nothing
    {8, 0, 8, 2, 32, ALL, 4, 4, 1, 2},     // lanes 0 and 1 pair up
    {8, 0, 8, 1, 2, ALL, 1, 1, 1, 2},      // lanes 0 and 2 pair up
    {16, 0, 16, 1, 32, ALL, 16, 16, 4, 4}, // by quarters
    {16, 0, 32, 1, 32, ALL, 32, 16, 8, 8},
    {16, 0, 0, 1, 32, ALL, 1, 1, 2, 4}, // pairing up joins only two quarters
};

START_TEST(follows_the_rules) {
  const Example *e = &examples[_i];
  uint64_t addresses[WARP_LANES];
  for (unsigned lane = 0; lane < WARP_LANES; lane++)
    addresses[lane] = (1ULL << 40) + e->start + (uint64_t)(lane / e->run % e->period) * e->stride;
  ck_assert_uint_eq(global_sectors(addresses, e->lanes, e->size).taken, e->sectors);
  ck_assert_uint_eq(global_sectors(addresses, e->lanes, e->size).needed, e->sectors_needed);
  ck_assert_uint_eq(shared_wavefronts(addresses, e->lanes, e->size, true).taken,
                    e->load_wavefronts);
  ck_assert_uint_eq(shared_wavefronts(addresses, e->lanes, e->size, false).taken,
                    e->store_wavefronts);
}

static uint64_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return *state >> 32;
}

// Among so many, plenty of pieces share a slot of the hash table.
START_TEST(counts_scattered_pieces_as_a_search_does) {
  uint64_t state = 1, addresses[WARP_LANES];
  for (unsigned round = 0; round < 20000; round++) {
    uint32_t lanes = round % 2 ? ALL : (uint32_t)next_random(&state);
    unsigned expected = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
      addresses[lane] = next_random(&state) % (64U << round % 25);
      bool is_new = lanes >> lane & 1;
      for (unsigned other = 0; other < lane; other++)
        if (lanes >> other & 1 && addresses[other] / SECTOR_BYTES == addresses[lane] / SECTOR_BYTES)
          is_new = false;
      expected += is_new;
    }
    if (distinct_pieces(addresses, lanes, SECTOR_BYTES) != expected)
      ck_abort_msg("round %u", round);
  }
}

int main(void) {
  TCase *tests = tcase_create("traffic");
  tcase_add_loop_test(tests, follows_the_rules, 0, COUNT_OF(examples));
  tcase_add_test(tests, counts_scattered_pieces_as_a_search_does);
  Suite *suite = suite_create("profile");
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
