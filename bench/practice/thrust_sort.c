#include <omp.h>
#include <string.h>

enum { DIGITS = 256 };

// Sorts by one byte, stably. Each thread counts a part of the keys, and then moves that part.
static void distribute(int n, const unsigned *from, unsigned *to, int shift) {
  int parts = omp_get_max_threads(), places[parts][DIGITS];
  memset(places, 0, sizeof places);
#pragma omp parallel for
  for (long part = 0; part < parts; part++)
    for (long i = n * part / parts, end = n * (part + 1) / parts; i < end; i++)
      places[part][from[i] >> shift & (DIGITS - 1)]++;
  for (int digit = 0, place = 0; digit < DIGITS; digit++)
    for (int part = 0; part < parts; part++) {
      int count = places[part][digit];
      places[part][digit] = place;
      place += count;
    }
#pragma omp parallel for
  for (long part = 0; part < parts; part++)
    for (long i = n * part / parts, end = n * (part + 1) / parts; i < end; i++) {
      unsigned key = from[i];
      to[places[part][key >> shift & (DIGITS - 1)]++] = key;
    }
}

// A radix sort, as Thrust's is.
void thrust_sort(int n, const unsigned *in, unsigned *out, unsigned *spare) {
  distribute(n, in, spare, 0);
  distribute(n, spare, out, 8);
  distribute(n, out, spare, 16);
  distribute(n, spare, out, 24);
}
